// Names in skills, commands, settings and agents that should lead to an agent.

import { basename } from 'node:path';
import {
  lineNumber,
  looseName,
  pointsAt,
  type Reference,
  type ReferenceKind,
} from '../../agent/references/reference.ts';
import { BUILT_IN_AGENTS } from '../../claude/fields.ts';
import { parseSkill } from '../../claude/skills.ts';
import { displayPath } from '../../shared/paths.ts';
import { closest } from '../../shared/terminal/suggest.ts';
import { listed } from '../../shared/terminal/text.ts';
import { groupBy } from '../../shared/values.ts';
import { bareName } from '../../wiring/target.ts';
import type { NamedFile } from '../lookup.ts';
import { isInExample } from '../prose.ts';
import { defineRule, quote, type Violation } from '../rule.ts';

export const unknownAgent = defineRule({
  id: 'unknown-agent',
  severity: 'warning',
  summary: 'A skill, a command, a setting or a hook names an agent that does not exist',
});

export const skillNeedsFork = defineRule({
  id: 'skill-needs-fork',
  severity: 'warning',
  summary: 'A skill names an agent, but lacks context: fork',
});

/** What the references of one project or plugin can lead to. */
interface Reach {
  agents: NamedFile[];
  /** The name of the plugin that holds the references. */
  plugin?: string;
  /** The settings enable plugins, whose agents are not read. */
  hasOtherPlugins: boolean;
  cwd: string;
}

const OUTCOMES: Record<ReferenceKind, string> = {
  skill: 'general-purpose runs in its place, with every tool',
  delegation: 'the call fails with "Agent type not found"',
  setting: 'the session starts without an agent, and with every tool',
  tool: 'this entry covers no agent',
  permission: 'this rule covers no agent',
  matcher: 'the hook never fires for it',
  observer: 'no observer starts',
};

/** Words that stand in for a name in instructions, as in `subagent_type: "my-agent"`. */
const PLACEHOLDER =
  /^(?:.|[A-Z_]+|(?:my|your|some|the|an?|example|custom|foo|bar|other|plugin)(?:[-_: ].*)?|(?:.*[-_: ])?(?:name|type|id|here)|(?:sub)?agent|str(?:ing)?|null|none|x+)$/;

/** One violation for each name in each file, at the first line that holds it. */
export function checkReferences(references: Reference[], reach: Reach): Violation[] {
  const groups = groupBy(references, ({ file, kind, name, pattern }) =>
    [file, kind, name, pattern].join('\0'),
  );
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    return (first.kind === 'skill' && missingFork(first)) || danglingName(group, reach) || [];
  });
}

export function resolves(reference: Reference, agents: NamedFile[]): boolean {
  // `fork` is a type for the Agent tool alone.
  const builtIn = reference.kind === 'delegation' ? [...BUILT_IN_AGENTS, 'fork'] : BUILT_IN_AGENTS;
  if (builtIn.some((name) => pointsAt(reference, name))) return true;
  return agents.some(({ name, loads }) => loads && pointsAt(reference, name));
}

/** What happens where the name leads to no agent. */
export function describeOutcome({ kind }: Reference): string {
  return OUTCOMES[kind];
}

function missingFork(reference: Reference): Violation | undefined {
  const { name, text, offset } = reference;
  if (parseSkill(text).fields.context === 'fork') return undefined;
  return {
    rule: skillNeedsFork,
    // The main thread has the same tools as general-purpose, so no limit is lost.
    severity: name === 'general-purpose' ? 'note' : 'warning',
    elsewhere: reference,
    at: { offset },
    message: `Without "context: fork", the skill runs in the main thread with all of its tools, and ${quote(name)} never starts.`,
    hint: 'Add the line "context: fork", or remove "agent".',
  };
}

function danglingName(references: Reference[], reach: Reach): Violation | undefined {
  const [first] = references;
  if (!first || resolves(first, reach.agents) || isOfUnreadPlugin(first, reach)) return undefined;
  const meant = agentMeantBy(first, reach);
  const isProse = first.kind === 'delegation';
  if (isProse && !meant && PLACEHOLDER.test(first.name)) return undefined;
  const [reference, ...others] = references.filter(
    ({ text, offset }) => !isProse || !isInExample(text, offset),
  );
  if (!reference) return undefined;

  const { name, offset, pattern } = reference;
  const problem =
    name === pattern ? `No agent matches ${quote(name)}` : `No agent is named ${quote(name)}`;
  const lines = [...new Set(others.slice(0, 10).map((other) => `${lineNumber(other)}`))];
  const where = `${lines.length > 1 ? 'lines' : 'line'} ${listed(lines)}`;
  const repeats = lines.length > 0 ? ` The name is also on ${where}.` : '';
  return {
    rule: unknownAgent,
    severity: !meant && mayMeanUnreadAgent(reference, reach) ? 'note' : 'warning',
    elsewhere: reference,
    at: { offset },
    message: `${problem}, so ${describeOutcome(reference)}.${repeats}`,
    hint: meant ?? guessHint(reference, reach),
  };
}

/** Installed plugins are not read, so a name with an unknown prefix may well be right. */
function isOfUnreadPlugin({ name }: Reference, { agents, plugin }: Reach): boolean {
  const prefix = /([\w-]*)\W*:/.exec(name.replaceAll('(?:', '('))?.[1];
  if (prefix === undefined || prefix === plugin) return false;
  return !agents.some((agent) => agent.name.startsWith(`${prefix}:`));
}

/** Some names need no prefix to fit a plugin's agent, and a plugin's hook may be for its users'. */
function mayMeanUnreadAgent({ kind, name, pattern }: Reference, reach: Reach): boolean {
  if (name.includes(':')) return false;
  if (kind === 'matcher' && reach.plugin) return true;
  return reach.hasOtherPlugins && (kind === 'setting' || pattern !== undefined);
}

/** The hint for a name that is one of the usual slips for an agent that is here. */
function agentMeantBy(reference: Reference, { agents, plugin, cwd }: Reach): string | undefined {
  const unloaded = agents.find(({ name }) => pointsAt(reference, name));
  if (unloaded) return `Fix ${displayPath(unloaded.file, cwd)}, which does not load.`;

  const typed = looseName(reference.name);
  const names = [...agents.map(({ name }) => name), ...BUILT_IN_AGENTS];
  const respelt = names.find((name) => looseName(name) === typed);
  if (respelt) return `Write "${respelt}". Here the spelling must be exact.`;

  const own = agents.filter(({ name }) => name.startsWith(`${plugin}:`));
  const nearestFirst = [...own, ...agents];
  const bare = bareName(typed).replace(/^@(?:agent)?/, '');
  const prefixed = nearestFirst.find(({ name }) => looseName(bareName(name)) === bare);
  if (prefixed?.name.includes(':')) {
    return `Write "${prefixed.name}". A plugin's agent needs its whole prefix, even inside the plugin.`;
  }
  if (prefixed) return `Write "${prefixed.name}".`;
  const byFile = nearestFirst.find(({ file }) => looseName(basename(file, '.md')) === bare);
  return byFile && `Write "${byFile.name}". An agent goes by its "name", not by its file's name.`;
}

function guessHint({ name }: Reference, { agents }: Reach): string {
  const names = [...new Set(agents.filter(({ loads }) => loads).map((agent) => agent.name))];
  const likely = closest(name, [...names, ...BUILT_IN_AGENTS]);
  if (likely) return `Did you mean "${likely}"?`;
  if (names.length === 0) return 'Create that agent, or remove the name.';
  if (names.length > 5) return 'If the agent was renamed, write its new name.';
  return `If the agent was renamed, write its new name. The agents here are ${listed(names.map(quote))}.`;
}
