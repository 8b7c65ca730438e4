// Claude Code asks its permission rules after the guard has let a call pass.

import { isAbsolute, resolve } from 'node:path';
import { isToolOf, isWholeServer, serverPartOf } from '../../claude/mcp.ts';
import {
  findCommandRule,
  findEditRule,
  namesTool,
  type PermissionRule,
  simpleCommands,
} from '../../claude/permissions.ts';
import { EDIT_TOOLS, kindOf } from '../../claude/tools.ts';
import { askGuard, entryText, expandBraces, parseEntry, presetPolicy } from '../../guard/index.ts';
import { heldAmong, type Powers } from './powers.ts';

const WEB_TOOLS = ['WebFetch', 'WebSearch'];
/** Past this, one rule for the whole project is easier to read. The guard still limits the agent. */
const MAX_EDIT_APPROVALS = 6;
const SQL_CLIENTS = ['sqlite3', 'psql'];

interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

/** Entries of the policy that one deny or ask rule stands in the way of. */
export interface StoppedWork {
  rule: PermissionRule;
  list: 'run' | 'edit';
  entries: string[];
}

/** The deny rule, or else the ask rule, that applies to a call of Bash or of an editing tool. */
export function findStoppingRule(
  { session }: Powers,
  { tool, input }: ToolCall,
): PermissionRule | undefined {
  if (!session) return undefined;
  if (typeof input.command === 'string') return findCommandRule(session.rules, input.command);
  const aboutFile = findEditRule(session, resolve(session.root, String(input.file_path)));
  const asksEachTime = (rule: PermissionRule): boolean =>
    rule.list === 'ask' && !rule.content && namesTool(rule, tool);
  return aboutFile ?? session.rules.find(asksEachTime);
}

export function findStoppedWork(powers: Powers): StoppedWork[] {
  const { run = [], edit = [] } = powers.guard.policy ?? {};
  const stopped: StoppedWork[] = [];
  const ask = (list: StoppedWork['list'], entry: string, input: Record<string, unknown>): void => {
    const rule = findStoppingRule(powers, { tool: list === 'run' ? 'Bash' : 'Write', input });
    if (!rule) return;
    const known = stopped.find((each) => each.rule === rule);
    if (known) known.entries.push(entry);
    else stopped.push({ rule, list, entries: [entry] });
  };
  if (powers.tools.includes('Bash')) {
    for (const entry of run) ask('run', entryText(entry), { command: parseEntry(entry).line });
  }
  if (heldAmong(powers, EDIT_TOOLS).length > 0) {
    for (const glob of edit) {
      const path = samplePath(glob, 'any-name');
      if (path !== undefined) ask('edit', glob, { file_path: path });
    }
  }
  return stopped;
}

/** A path in the project that the glob matches, with `name` for each wildcard. */
export function samplePath(glob: string, name: string): string | undefined {
  const path = glob
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .replace(/\[(.)[^\]]*\]/g, '$1')
    .replaceAll('**/', '')
    .replace(/\/$/, '/*')
    .replace(/\*+/g, name)
    .replaceAll('?', 'x');
  return isAbsolute(path) || /^[~!]|\.\.|[\\\n:]/.test(path) ? undefined : path;
}

/**
 * The rules for `--allowedTools` with which the agent can do its work where nobody answers prompts.
 * Allow rules in the project's settings are not counted, since a fresh clone ignores them.
 */
export function listApprovals(powers: Powers): string[] {
  const held = powers.toolsHere.filter((tool) => kindOf(tool) === 'mcp');
  const mcpTools = held.filter((tool) => !held.some((server) => tool.startsWith(`${server}__`)));
  const approvals = [
    ...shellApprovals(powers),
    ...editApprovals(powers),
    ...heldAmong(powers, WEB_TOOLS),
    ...mcpTools,
    ...powers.inheritedServers,
  ];
  return [...new Set(approvals)];
}

/** The same for one call. Claude Code approves commands that only read by itself. */
export function listApprovalsFor(powers: Powers, { input }: ToolCall): string[] {
  if (typeof input.command !== 'string') return editApprovals(powers);
  const question = {
    policy: presetPolicy('read-only'),
    agent: powers.name,
    folder: powers.session?.root ?? '.',
  };
  const needsApproval = ({ text }: { text: string }): boolean =>
    askGuard({ ...question, tool: 'Bash', input: { command: text } }) !== undefined;
  return simpleCommands(input.command)
    .filter(needsApproval)
    .map(({ text }) => `Bash(${text} *)`);
}

/** Each ends in `*`, since the guard lets some commands take more arguments, such as a test's name. */
function shellApprovals({ tools, guard: { policy } }: Powers): string[] {
  if (!tools.includes('Bash')) return [];
  if (!policy || policy.shell === 'work') return ['Bash'];
  const commands = policy.run.flatMap((entry) => simpleCommands(parseEntry(entry).line));
  const lines = commands.filter(({ words }) => words[0] !== 'cd').map(({ text }) => text);
  if (policy.shell === 'sql') lines.push(...SQL_CLIENTS);
  return lines.map((line) => `Bash(${line} *)`);
}

function editApprovals(powers: Powers): string[] {
  if (heldAmong(powers, EDIT_TOOLS).length === 0) return [];
  const globs = (powers.guard.policy?.edit ?? ['**']).flatMap(expandBraces);
  if (globs.length > MAX_EDIT_APPROVALS) return ['Edit(/**)'];
  return globs.map((glob) => `Edit(/${glob.replace(/^\.\//, '')})`);
}

/** Whether the rule decides a call that the agent can make and that its guard lets pass. */
export function bearsOn(rule: PermissionRule, powers: Powers): boolean {
  if (rule.tool.startsWith('mcp__')) {
    const held = [...powers.tools, ...powers.inheritedServers];
    const isOfServer = (tool: string): boolean =>
      isWholeServer(tool) && isToolOf(serverPartOf(tool), rule.tool);
    return held.some((tool) => namesTool(rule, tool) || isOfServer(tool));
  }
  if (rule.tool === 'Edit') return editApprovals(powers).length > 0;
  if (!powers.tools.some((tool) => namesTool(rule, tool))) return false;
  return rule.tool !== 'Bash' || coversGuardedCommand(rule, powers);
}

function coversGuardedCommand(rule: PermissionRule, { guard, session }: Powers): boolean {
  const { policy } = guard;
  if (!policy || !session) return true;
  const lines = policy.run.map((entry) => parseEntry(entry).line);
  // Claude Code approves commands that read by itself, so only a rule against them counts.
  if (rule.list !== 'allow') lines.push('git diff');
  if (lines.some((line) => findCommandRule([{ ...rule, list: 'deny' }], line))) return true;
  if (rule.list === 'allow' && policy.shell !== 'work') return false;
  const input = { command: (rule.content ?? 'ls').replace(/:?\*/g, '') };
  return !askGuard({ policy, agent: 'any', folder: session.root, tool: 'Bash', input });
}
