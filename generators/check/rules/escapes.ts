// Ways in which a restricted agent gets work done that its list and its guard do not cover.

import { gainedPowers } from '../../agent/powers/compare.ts';
import { describePowers } from '../../agent/powers/describe.ts';
import { buildPowers, heldAmong } from '../../agent/powers/powers.ts';
import { BUILT_IN_AGENTS } from '../../claude/fields.ts';
import { isToolOf, isWholeServer } from '../../claude/mcp.ts';
import { findSetting } from '../../claude/session.ts';
import { inlineCommands } from '../../claude/skills.ts';
import { GUARDED_TOOLS, inlineServers, kindOf, toolsNamedIn } from '../../claude/tools.ts';
import { askGuard, presetPolicy } from '../../guard/index.ts';
import { listed } from '../../shared/terminal/text.ts';
import { splitAtSpaces } from '../../shared/values.ts';
import { isGuarded, type LoadedAgent } from '../agent.ts';
import type { CheckedFile } from '../checked-file.ts';
import { defineRule, type Problem, quote } from '../rule.ts';
import { skillsAround } from '../surroundings.ts';
import { readOnlyClaim } from './powers.ts';

export const skillEscape = defineRule({
  id: 'skill-escape',
  severity: 'warning',
  summary: 'A restricted agent can change files through a skill',
  *check(agent) {
    const { powers } = agent;
    const holdsSkill = powers.tools.includes('Skill') && !isGuarded(agent, 'Skill');
    const held = heldAmong(powers, GUARDED_TOOLS);
    const guarded = held.filter((tool) => isGuarded(agent, tool));
    const hint = powers.all
      ? 'Add Skill to "disallowedTools". To give it one skill, list that under "skills".'
      : 'Remove Skill from "tools". To give it one skill, list that under "skills".';
    const at = powers.all ? { key: 'name' } : { key: 'tools', text: 'Skill' };
    if (holdsSkill && guarded.length > 0) {
      const message = `With the Skill tool it gets around its guard: a skill with "context: fork" has its ${listed(guarded)} but not its hook, and no hook sees a skill's inline commands.`;
      yield { at, message, hint };
      return;
    }
    const isRestricted = guarded.length > 0 || (held.length === 0 && readOnlyClaim(agent));
    const writer = isRestricted ? findWritingSkill(agent, holdsSkill) : undefined;
    if (!writer) return;
    const message = `The skill ${quote(writer.name)} runs ${quote(writer.command)} as it loads, although the agent may not run that.`;
    if (powers.skills.includes(writer.name)) {
      yield {
        at: { key: 'skills', text: writer.name },
        message,
        hint: 'Take that command out of the skill, or the skill out of this list.',
      };
    } else {
      yield { at, message, hint };
    }
  },
});

/** A skill within the agent's reach whose inline command is known to change something. */
function findWritingSkill(
  agent: LoadedAgent,
  holdsSkill: boolean,
): { name: string; command: string } | undefined {
  const { skills, session, guard } = agent.powers;
  if (!session || (!holdsSkill && skills.length === 0)) return undefined;
  if (findSetting(session, 'disableSkillShellExecution')?.value === 'true') return undefined;
  const policy = guard.policy ?? presetPolicy('read-only');
  const writes = (command: string): boolean =>
    askGuard({ policy, agent: agent.name, folder: session.root, tool: 'Bash', input: { command } })
      ?.writes === true;
  for (const { names, text, isUserOnly } of skillsAround(agent)) {
    const name = names.find((each) => holdsSkill || skills.includes(each));
    if (name === undefined || isUserOnly) continue;
    const command = inlineCommands(text).find(writes);
    if (command !== undefined) return { name, command };
  }
  return undefined;
}

const READING_VERBS =
  splitAtSpaces(`browse check count describe explain fetch find get inspect list lookup preview query read
  resolve search show validate view`);
const WRITING_VERBS =
  splitAtSpaces(`add append apply approve archive assign cancel clear commit create delete deploy destroy drop
  edit insert kill merge modify move patch post publish purge push put remove rename replace reset
  save send set terminate transition truncate update upsert write`);

/** The first verb in a tool's name decides, so `list_deleted_items` and `get_update_log` only read. */
function isNamedForWriting(tool: string): boolean {
  const name = tool.split('__').slice(2).join('_');
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .split(/[_-]/);
  const verb = words.find((word) => READING_VERBS.includes(word) || WRITING_VERBS.includes(word));
  return verb !== undefined && WRITING_VERBS.includes(verb);
}

export const readOnlyMcp = defineRule({
  id: 'read-only-mcp',
  severity: 'warning',
  summary: 'An agent that is said to be read-only holds MCP tools that can write',
  *check(agent) {
    const { tools, inheritedServers } = agent.powers;
    const held = [...tools.filter((tool) => kindOf(tool) === 'mcp'), ...inheritedServers];
    const unjudged = held.filter((tool) => !isGuarded(agent, tool));
    if (unjudged.length === 0 || !readOnlyClaim(agent)) return;
    const writers = unjudged.filter(isNamedForWriting);
    if (writers.length > 0) {
      yield {
        at: { key: 'tools', text: writers[0] },
        message: `The agent looks read-only, but holds ${listed(writers)}, and no guard judges MCP calls.`,
        hint: 'List only the tools that read, or stop calling the agent read-only.',
      };
    }
    yield* wholeServerProblem(agent, unjudged.filter(isWholeServer));
  },
});

function* wholeServerProblem(
  { fields, powers }: LoadedAgent,
  servers: string[],
): Iterable<Problem> {
  // A server of `mcpServers` that the list leaves out has a rule of its own.
  const isAsked = (tool: string): boolean =>
    powers.all || toolsNamedIn(fields.tools).includes(tool);
  // Whoever denies some of a server's tools has looked at the rest.
  const denyRules = powers.session?.rules.filter(({ list }) => list === 'deny') ?? [];
  const denials = [...powers.denied, ...denyRules.map(({ tool }) => tool)];
  const isTrimmed = (tool: string): boolean =>
    denials.some((denied) => denied.startsWith(`${tool.replace(/__\*$/, '')}__`));
  const open = servers.filter((tool) => isAsked(tool) && !isTrimmed(tool));
  if (open.length === 0) return;
  // Nothing is known of a server that the project does not define, and it may well only read.
  const defined = [...(powers.session?.servers().shared ?? []), ...inlineServers(fields)];
  const isDefined = open.some((tool) => defined.some((name) => isToolOf(name, tool)));
  yield {
    severity: isDefined ? 'warning' : 'note',
    at: powers.all ? { key: 'name' } : { key: 'tools', text: open[0] },
    message: `The agent looks read-only, but ${powers.all ? 'inherits' : 'holds'} every tool of ${listed(open)}, and no guard judges MCP calls.`,
    hint: powers.all
      ? 'Add mcp__* to "disallowedTools", or list its tools.'
      : 'List only the tools that read, as mcp__server__tool.',
  };
}

export const observerEscape = defineRule({
  id: 'observer-escape',
  severity: 'warning',
  summary: 'The agent starts an observer that can do more than it can',
});

export function checkObservers(files: CheckedFile[]): void {
  for (const { summary, violations } of files) {
    const observer = summary?.powers.observer;
    if (!summary || !observer) continue;
    const other = files.find((file) => file.summary?.active && file.summary.name === observer.name);
    if (!other?.summary && !BUILT_IN_AGENTS.includes(observer.name)) continue;
    const powers = other?.summary?.powers ?? buildPowers({ fields: {} });
    if (gainedPowers(summary.powers, powers).length === 0) continue;
    const { tools, guard } = describePowers(powers);
    const when = observer.turnedOnBy ? '' : 'Wherever observers are turned on, ';
    violations.push({
      rule: observerEscape,
      severity: observer.turnedOnBy ? 'warning' : 'note',
      at: { key: 'observer' },
      message: `${when}${quote(observer.name)} starts as its observer, outside this agent's limits (tools: ${tools}; guard: ${guard}).`,
      hint: 'Remove "observer", or name an agent that can do no more than this one.',
    });
  }
}
