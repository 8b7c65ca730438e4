import { isMap } from '../shared/values.ts';
import { currentName } from './tools.ts';

/** One handler with the event and matcher that it sits under. */
export interface Hook {
  event: string;
  matcher: string;
  handler: Record<string, unknown>;
}

const NAME_LIST = /^[\w|, -]+$/;
const MAX_REPEATS = 6;
const MAX_LENGTH = 200;

/** The handlers in the `hooks` value of an agent or a settings file. Malformed parts are left out. */
export function hooksIn(hooks: unknown): Hook[] {
  if (!isMap(hooks)) return [];
  return Object.entries(hooks).flatMap(([event, entries]) =>
    mapsIn(entries).flatMap((entry) => {
      const matcher = typeof entry.matcher === 'string' ? entry.matcher : '';
      return mapsIn(entry.hooks).map((handler) => ({ event, matcher, handler }));
    }),
  );
}

function mapsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isMap) : [];
}

/** The tool names of a matcher such as `Edit|Write`, or undefined if Claude Code takes it as a regular expression. */
export function matcherNames(matcher: string): string[] | undefined {
  return NAME_LIST.test(matcher)
    ? (matcher.match(/[^|,\s](?:[^|,]*[^|,\s])?/g) ?? []).map(currentName)
    : undefined;
}

export function matches(matcher: string, tool: string): boolean {
  if (matcher === '' || matcher === '*') return true;
  const names = matcherNames(matcher);
  if (names) return names.includes(tool);
  // A pattern that could backtrack for hours is not run; it gets the benefit of the doubt.
  if (
    /\)[*+{]/.test(matcher) ||
    matcher.split(/[*+?{(]/).length > MAX_REPEATS ||
    matcher.length > MAX_LENGTH
  )
    return true;
  return compiled(matcher)?.test(tool) ?? false;
}

export function compiled(matcher: string): RegExp | undefined {
  try {
    return new RegExp(matcher);
  } catch {
    return undefined;
  }
}

export function commandOf({ handler }: Hook): string {
  return handler.type === 'command' && typeof handler.command === 'string' ? handler.command : '';
}
