import { GUARD_EVENTS, HOOK_EVENTS } from '../../claude/hook-shape.ts';
import { matches } from '../../claude/hooks.ts';
import { toolsNamedIn } from '../../claude/tools.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { closest, suggest } from '../../shared/terminal/suggest.ts';
import { isMap } from '../../shared/values.ts';
import { defineRule, quote } from '../rule.ts';
import { matcherMistake } from '../verdict/dead-hooks.ts';
import { covers, listGuards } from '../verdict/verdict.ts';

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
          hint: suggest(likely, 'Use an event such as PreToolUse, PostToolUse or Stop.'),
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
      const mistake = matcherMistake(matcher, powers.tools);
      if (!mistake) continue;
      const { matchesNothing, intended } = mistake;
      const outcome = matchesNothing
        ? 'matches no tool, so the hook never fires'
        : `does not match ${intended}`;
      const suggestion = intended ? `Did you mean "${intended}"? ` : '';
      yield {
        severity: GUARD_EVENTS.includes(event) ? 'error' : 'warning',
        at: { key: 'hooks', text: matcher },
        message: `The matcher ${quote(matcher)} ${outcome}.`,
        hint: `${suggestion}A matcher takes exact tool names joined by "|", never arguments.`,
      };
    }
  },
});

export const hookGap = defineRule({
  id: 'hook-gap',
  severity: 'warning',
  summary: 'A guard leaves out a tool that does the same as one it covers',
  *check({ protection, fields, powers, version }) {
    if (protection.hooks.length === 0) return;
    const shells = ['Bash', 'PowerShell'];
    if (!behaviourOf(version).bashMatcherCoversMonitor) shells.push('Monitor');
    const editors = ['Write', 'Edit'];
    if (toolsNamedIn(fields.tools).includes('NotebookEdit')) editors.push('NotebookEdit');

    for (const family of [shells, editors]) {
      const guard = listGuards(protection).find(({ matcher }) =>
        family.some((tool) => matches(matcher, tool)),
      );
      const open = family.filter(
        (tool) => powers.tools.includes(tool) && !covers(protection, tool),
      );
      if (!guard || open.length === 0) continue;
      yield {
        at: { key: 'hooks', text: 'matcher' },
        message: `The matcher ${quote(guard.matcher)} leaves out ${open.join(' and ')}, so the agent can go around the guard.`,
        hint: `Write "${[guard.matcher, ...open].join('|')}".`,
      };
    }
  },
});

export const hookAsync = defineRule({
  id: 'hook-async',
  severity: 'error',
  summary: 'A guard runs in the background, so it cannot block',
  *check({ hooks }) {
    if (!hooks.some(({ event, handler }) => event === 'PreToolUse' && handler.async === true)) {
      return;
    }
    yield {
      at: { key: 'hooks', text: 'async' },
      message:
        'With "async: true" the call goes ahead without waiting for the hook, so it cannot block.',
      hint: 'Remove "async". To log calls, use PostToolUse.',
    };
  },
});
