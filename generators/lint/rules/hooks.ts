import { GUARD_EVENTS, HOOK_EVENTS } from '../../claude/hook-shape.ts';
import { compiled, type Hook, matcherNames, matches } from '../../claude/hooks.ts';
import {
  EDIT_TOOLS,
  EVERY_TOOL,
  effectiveTools,
  kindOf,
  TOOL_NAMES,
  toolList,
  toolOf,
} from '../../claude/tools.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { isMap } from '../../claude/yaml.ts';
import { closest } from '../../shared/terminal/suggest.ts';
import { allGuards, isGuarded, type LoadedAgent, ownGuards } from '../agent.ts';
import { policyOf } from '../guard.ts';
import { defineRule, type Problem, quote } from '../rule.ts';

const TOOL_EVENTS = [...GUARD_EVENTS, 'PostToolUse', 'PostToolUseFailure', 'PermissionDenied'];

export const hookEvent = defineRule({
  id: 'hook-event',
  severity: 'error',
  summary: 'A hook sits under an event that does not exist',
  *check({ fields: { hooks } }) {
    for (const event of Object.keys(isMap(hooks) ? hooks : {})) {
      const at = { key: 'hooks', text: event };
      if (!HOOK_EVENTS.includes(event)) {
        const likely = closest(event, HOOK_EVENTS);
        yield {
          severity: GUARD_EVENTS.includes(likely ?? '') ? 'error' : 'warning',
          at,
          message: `There is no hook event ${quote(event)}, so these hooks never fire.`,
          hint: likely
            ? `Did you mean "${likely}"?`
            : 'Use an event such as PreToolUse, PostToolUse or Stop.',
        };
      }
    }
  },
});

export const hookMatcher = defineRule({
  id: 'hook-matcher',
  severity: 'error',
  summary: "A hook's matcher matches no tool",
  *check({ hooks, powers }) {
    for (const { event, matcher } of hooks.filter((hook) => TOOL_EVENTS.includes(hook.event))) {
      const names = matcherNames(matcher);
      const isDead = names ? names.every(isNoTool) : !mayMatch(matcher);
      const likelyFor = (name: string): string | undefined => closest(name, TOOL_NAMES);
      const slip = names?.find((name) => {
        const likely = kindOf(name) === 'unknown' ? likelyFor(name) : undefined;
        return likely && powers.tools.includes(likely) && !names.includes(likely);
      });
      if (!isDead && !slip) continue;
      const likely = likelyFor(slip ?? /\w+/.exec(matcher)?.[0] ?? '');
      const outcome = isDead
        ? 'matches no tool, so the hook never fires'
        : `does not match ${likely}`;
      yield {
        severity: GUARD_EVENTS.includes(event) ? 'error' : 'warning',
        at: { key: 'hooks', text: matcher },
        message: `The matcher ${quote(matcher)} ${outcome}.`,
        hint: `${likely ? `Did you mean "${likely}"? ` : ''}A matcher takes exact tool names joined by "|", never arguments.`,
      };
    }
  },
});

/** A matcher is compared with the whole name, so `mcp__server` alone matches nothing. */
function isNoTool(name: string): boolean {
  return name.startsWith('mcp__') ? name.split('__').length < 3 : !EVERY_TOOL.includes(name);
}

function mayMatch(pattern: string): boolean {
  if (EVERY_TOOL.some((tool) => matches(pattern, tool))) return true;
  // The names of MCP tools are not known, so any valid pattern that could be meant for them passes.
  return compiled(pattern) !== undefined && /mcp|__|^\W*\.[*+]/.test(pattern);
}

export const hookGap = defineRule({
  id: 'hook-gap',
  severity: 'warning',
  summary: 'A guard leaves out a tool that does the same as one it covers',
  *check(agent) {
    yield* gaps(agent);
    yield* editsBesideShellGuard(agent);
  },
});

function* gaps(agent: LoadedAgent): Iterable<Problem> {
  const guards = allGuards(agent);
  if (guards.length === 0) return;
  const covering = (tool: string): Hook | undefined =>
    guards.find(({ matcher }) => matches(matcher, tool));
  const named = toolList(agent.fields.tools).map(toolOf);
  const shells = [
    'Bash',
    'PowerShell',
    ...(behaviourOf(agent.version).bashMatcherCoversMonitor ? [] : ['Monitor']),
  ];
  for (const family of [
    shells,
    ['Write', 'Edit', ...(named.includes('NotebookEdit') ? ['NotebookEdit'] : [])],
  ]) {
    const guard = family.map(covering).find(Boolean);
    const open = family.filter((tool) => agent.powers.tools.includes(tool) && !covering(tool));
    if (!guard || open.length === 0) continue;
    yield {
      at: { key: 'hooks', text: 'matcher' },
      message: `The matcher ${quote(guard.matcher)} leaves out ${open.join(' and ')}, so the agent can go around the guard.`,
      hint: `Write "${[guard.matcher, ...open].join('|')}".`,
    };
  }
}

function* editsBesideShellGuard(agent: LoadedAgent): Iterable<Problem> {
  if (ownGuards(agent).length === 0) return;
  // What memory adds has a rule of its own.
  const edits = effectiveTools({ ...agent.fields, memory: undefined }).tools.filter((tool) =>
    EDIT_TOOLS.includes(tool),
  );
  const open = edits.filter((tool) => !isGuarded(agent, tool));
  const kind = open.length > 0 ? policyOf(agent)?.values.kind : undefined;
  if (kind === undefined || kind === 'paths') return;
  yield {
    at: { key: 'tools' },
    message: `The ${quote(kind)} guard covers only the shell. With ${open.join(' and ')} the agent can change any file, its own policy too.`,
    hint: 'Remove those tools, or use the "paths" guard.',
  };
}

export const hookAsync = defineRule({
  id: 'hook-async',
  severity: 'error',
  summary: 'A guard runs in the background, so it cannot block',
  *check(agent) {
    if (!ownGuards(agent).some(({ handler }) => handler.async === true)) return;
    const message =
      'With "async: true" the call goes ahead without waiting for the hook, so it cannot block.';
    yield {
      at: { key: 'hooks', text: 'async' },
      message,
      hint: 'Remove "async". To log calls, use PostToolUse.',
    };
  },
});
