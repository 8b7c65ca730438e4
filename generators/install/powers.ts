import { fieldsOf } from '../agent/frontmatter.ts';
import {
  hasHookEntry,
  ownEntry,
  preToolUse,
  withoutHookEntry,
} from '../catalog/render/hook-entry.ts';
import { entryKey, hookLabel, policyIn, policyOf } from '../catalog/render/policy.ts';
import { isWiderMode } from '../claude/fields.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { matches } from '../claude/hooks.ts';
import {
  EDIT_TOOLS,
  effectiveTools,
  OPTIONAL_TOOLS,
  READING_TOOLS,
  toolsNamedIn,
} from '../claude/tools.ts';
import { opensEverything, type Policy, parseEntry } from '../guard/index.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { startCheckIn } from '../wiring/start-check.ts';

export interface Powers {
  tools: string[];
  hasEveryTool: boolean;
  /** The `disallowedTools` field. */
  denied: string[];
  isIsolated: boolean;
  servers: string[];
  mode: string;
  /** The `memory` field. */
  memory: unknown;
  hasHook: boolean;
  hasStartCheck: boolean;
  /** The hook's label. */
  hook: string;
  policy: Policy | undefined;
  /** The `hooks` field without our own entry. */
  otherHooks: unknown;
}

export interface PowerChange {
  subject:
    | 'tools'
    | 'disallowedTools'
    | 'isolation'
    | 'mcpServers'
    | 'permissionMode'
    | 'memory'
    | 'hook'
    | 'startCheck'
    | 'hooks'
    | 'allow';
  text: string;
  wider: boolean;
  /** The tool, server, command or glob, where the change is about one. */
  item?: string;
}

/** What an agent may do, given its text and its policy's. Both default to what was generated. */
export function powersOf(
  record: AgentRecord,
  text: string = record.text,
  policyText?: string,
): Powers {
  const fields = fieldsOf(text);
  const { tools, all } = effectiveTools(fields);
  const generated = policyOf(record);
  const entry = ownEntry(record);
  let policy = generated && (policyIn(policyText) ?? generated);
  // The first release judged edits only under `paths`.
  const editsFreely = (tool: string): boolean =>
    EDIT_TOOLS.includes(tool) && !matches(entry?.matcher ?? '', tool);
  if (policy && tools.some(editsFreely)) policy = { ...policy, edit: ['**'] };
  return {
    tools,
    hasEveryTool: all,
    ...powersInFields(fields),
    hasHook: record.hook !== undefined,
    hasStartCheck: startCheckIn(fields.skills) !== undefined,
    hook: hookLabel(record, policy),
    policy,
    otherHooks: withoutHookEntry(fields.hooks, entry),
  };
}

export function powersInFields(
  fields: Fields,
): Pick<Powers, 'denied' | 'isIsolated' | 'servers' | 'mode' | 'memory'> {
  return {
    denied: toolsNamedIn(fields.disallowedTools),
    isIsolated: fields.isolation === 'worktree',
    servers: [fields.mcpServers ?? []].flat().map((server) => JSON.stringify(server)),
    mode: String(fields.permissionMode ?? 'default'),
    memory: fields.memory,
  };
}

export function powerChanges(before: Powers, after: Powers): PowerChange[] {
  const kinds = [
    toolChanges,
    denialChanges,
    isolationChanges,
    serverChanges,
    modeChanges,
    hookChanges,
    startCheckChanges,
    otherHookChanges,
    runChanges,
    editChanges,
    memoryChanges,
  ];
  return kinds.flatMap((changesOf) => changesOf(before, after));
}

function toolChanges(before: Powers, after: Powers): PowerChange[] {
  if (after.hasEveryTool && !before.hasEveryTool) {
    return [{ subject: 'tools', text: 'gains every tool', wider: true }];
  }
  const changes = listChanges('tools', before.tools, after.tools, 'gains', 'loses');
  // With Bash, Claude Code leaves out Grep and Glob, which is neither a gain nor a loss.
  const hasBash = before.tools.includes('Bash') || after.tools.includes('Bash');
  return hasBash ? changes.filter(({ item }) => item !== 'Grep' && item !== 'Glob') : changes;
}

/** MCP tools and optional ones can be held without showing in the list of tools. */
function denialChanges(before: Powers, after: Powers): PowerChange[] {
  const isMcp = (tool: string): boolean => tool.startsWith('mcp__');
  const holdsMcp = after.hasEveryTool || after.tools.some(isMcp);
  const mayHold = (tool: string): boolean => {
    if (isMcp(tool)) return holdsMcp && !after.denied.includes('mcp__*');
    return after.hasEveryTool && OPTIONAL_TOOLS.includes(tool);
  };
  return before.denied
    .filter((tool) => !after.denied.includes(tool) && !after.tools.includes(tool) && mayHold(tool))
    .map((item) => ({
      subject: 'disallowedTools',
      item,
      text: `is no longer denied ${item}`,
      wider: true,
    }));
}

function isolationChanges(before: Powers, after: Powers): PowerChange[] {
  if (!before.isIsolated || after.isIsolated) return [];
  const text = 'works in your checkout, and no longer in a worktree of its own';
  return [{ subject: 'isolation', text, wider: !onlyReads(after) }];
}

function onlyReads({ tools }: Powers): boolean {
  return tools.every((tool) => READING_TOOLS.includes(tool));
}

function serverChanges({ servers: before }: Powers, { servers: after }: Powers): PowerChange[] {
  return listChanges('mcpServers', before, after, 'gains the MCP server', 'loses the MCP server');
}

function modeChanges(before: Powers, after: Powers): PowerChange[] {
  if (before.mode === after.mode) return [];

  const text = `permission mode: ${before.mode} → ${after.mode}`;
  return [{ subject: 'permissionMode', text, wider: isWiderMode(after.mode, before.mode) }];
}

function hookChanges(before: Powers, after: Powers): PowerChange[] {
  if (before.hook === after.hook) return [];
  // Between two policies with one shell, the lists say all that changed.
  const keepsShell = before.policy !== undefined && before.policy.shell === after.policy?.shell;
  const wider = before.hasHook && !keepsShell && !onlyReads(after);
  return [{ subject: 'hook', text: `hook: ${before.hook} → ${after.hook}`, wider }];
}

function startCheckChanges(before: Powers, after: Powers): PowerChange[] {
  if (!before.hasHook || !after.hasHook || before.hasStartCheck === after.hasStartCheck) return [];
  const wider = before.hasStartCheck;
  const text = `${wider ? 'starts even' : 'no longer starts'} where its guard would not run`;
  return [{ subject: 'startCheck', text, wider }];
}

function otherHookChanges(before: Powers, after: Powers): PowerChange[] {
  const isKept = (entry: unknown): boolean => hasHookEntry(after.otherHooks, entry);
  if (preToolUse(before.otherHooks).every(isKept)) return [];
  const text = 'a PreToolUse hook is removed or altered';
  return [{ subject: 'hooks', text, wider: true }];
}

function runChanges(before: Powers, after: Powers): PowerChange[] {
  const keysOf = ({ policy }: Powers): string[] => policy?.run.map(entryKey) ?? [];
  const changes = policyListChanges(before, after, keysOf, 'allows');
  for (const change of changes) {
    const { item = '', wider } = change;
    if (!wider) continue;
    if (keysOf(before).includes(`${parseEntry(item).line} *`)) change.wider = false;
    else if (opensEverything(item)) change.text += ', which can run any program';
  }
  return changes;
}

function editChanges(before: Powers, after: Powers): PowerChange[] {
  return policyListChanges(before, after, ({ policy }) => policy?.edit ?? [], 'allows edits to');
}

/**
 * An agent that had no hook gains nothing from a list, and one that loses its policy loses nothing.
 */
function policyListChanges(
  before: Powers,
  after: Powers,
  listOf: (powers: Powers) => string[],
  verb: string,
): PowerChange[] {
  if (!after.policy) return [];
  const gains = `its guard ${verb}`;
  const loses = `its guard no longer ${verb}`;
  const changes = listChanges('allow', listOf(before), listOf(after), gains, loses);
  return changes.map((change) => ({ ...change, wider: change.wider && before.hasHook }));
}

/** A policy that only catches up with the agent's `memory` field gives it nothing new. */
function memoryChanges(before: Powers, after: Powers): PowerChange[] {
  const scope = after.policy?.memory;
  if (scope === undefined || scope === before.policy?.memory) return [];
  const text = `its guard allows edits to its ${scope} memory`;
  return [{ subject: 'memory', text, wider: scope !== before.memory }];
}

function listChanges(
  subject: PowerChange['subject'],
  before: string[],
  after: string[],
  gains: string,
  loses: string,
): PowerChange[] {
  const changes: PowerChange[] = [];
  for (const item of after) {
    if (!before.includes(item)) {
      changes.push({ subject, item, text: `${gains} ${item}`, wider: true });
    }
  }
  for (const item of before) {
    if (!after.includes(item)) {
      changes.push({ subject, item, text: `${loses} ${item}`, wider: false });
    }
  }
  return changes;
}
