import { GUARD_EVENTS, HOOK_EVENTS } from '../../claude/hook-shape.ts';
import { compiled, matcherNames, matches } from '../../claude/hooks.ts';
import { EVERY_TOOL, kindOf, TOOL_NAMES } from '../../claude/tools.ts';
import { closest } from '../../shared/terminal/suggest.ts';
import { isMap } from '../../shared/values.ts';
import type { AgentFacts } from './agent.ts';

interface MatcherMistake {
  /** It matches no tool at all, as opposed to missing one. */
  matchesNothing: boolean;
  /** The tool that was probably meant. */
  intended: string | undefined;
}

/** Whether the frontmatter holds something that looks like a guard and can never stop a call. */
export function hasDeadGuard({ loaded, hooks, powers }: AgentFacts): boolean {
  const { hooks: written } = loaded.fields;
  const events = Object.entries(isMap(written) ? written : {});
  for (const [event, entries] of events) {
    if (!GUARD_EVENTS.includes(closest(event, HOOK_EVENTS) ?? '')) continue;
    // It is misspelt or malformed, or it stands in a plugin's agent.
    const isDropped = !hooks.some((hook) => hook.event === event) || !HOOK_EVENTS.includes(event);
    if (isDropped && [entries ?? []].flat().length > 0) return true;
  }
  const guards = hooks.filter(({ event }) => GUARD_EVENTS.includes(event));
  return guards.some(
    ({ handler, matcher }) => handler.async === true || matcherMistake(matcher, powers.tools),
  );
}

/** `tools` are the agent's: a misspelt name matters only if it holds the tool that was meant. */
export function matcherMistake(matcher: string, tools: string[]): MatcherMistake | undefined {
  const names = matcherNames(matcher);
  const matchesNothing = names ? names.every(isNoTool) : !mayMatch(matcher);
  const unknown = (names ?? []).filter((name) => kindOf(name) === 'unknown');
  const missed = unknown
    .map((name) => closest(name, TOOL_NAMES))
    .find((tool) => tool && tools.includes(tool) && !names?.includes(tool));
  if (!matchesNothing && !missed) return undefined;
  const firstWord = /\w+/.exec(matcher)?.[0] ?? '';
  return { matchesNothing, intended: missed ?? closest(firstWord, TOOL_NAMES) };
}

/** A matcher is compared with the whole name, so `mcp__server` alone matches nothing. */
function isNoTool(name: string): boolean {
  return name.startsWith('mcp__') ? name.split('__').length < 3 : !EVERY_TOOL.includes(name);
}

function mayMatch(pattern: string): boolean {
  if (EVERY_TOOL.some((tool) => matches(pattern, tool))) return true;
  // The names of MCP tools are not known, so any valid pattern that could be meant for them passes.
  return compiled(pattern) !== undefined && /mcp|__|^\W*\.[*+]/.test(pattern);
}
