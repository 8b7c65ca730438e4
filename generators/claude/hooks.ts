import { isMap, type Values } from '../shared/values.ts';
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

/**
 * The handlers in the `hooks` value of an agent or a settings file. Malformed parts are left out.
 */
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

/**
 * The tool names of a matcher such as `Edit|Write`, or undefined if Claude Code takes it as a
 * regular expression.
 */
export function matcherNames(matcher: string): string[] | undefined {
  if (!NAME_LIST.test(matcher)) return undefined;
  const names = matcher.split(/[|,]/).map((name) => name.trim());
  return names.filter(Boolean).map(currentName);
}

export function matches(matcher: string, tool: string): boolean {
  if (matcher === '' || matcher === '*') return true;
  const names = matcherNames(matcher);
  if (names) return names.includes(tool);
  // Such a pattern is not run, and is taken to match.
  if (mayBacktrackForLong(matcher)) return true;
  return compiled(matcher)?.test(tool) ?? false;
}

function mayBacktrackForLong(pattern: string): boolean {
  const repeatsGroup = /\)[*+{]/.test(pattern);
  const repeats = pattern.split(/[*+?{(]/).length;
  return repeatsGroup || repeats > MAX_REPEATS || pattern.length > MAX_LENGTH;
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

/** The `hooks` value of a frontmatter or a settings file. */
export function hooksValue(hooks: Hook[]): Record<string, object[]> {
  const value: Record<string, object[]> = {};
  for (const { event, matcher, handler } of hooks) {
    value[event] ??= [];
    value[event].push({ matcher, hooks: [handler] });
  }
  return value;
}

/** The keys of a handler that decide neither whether it runs nor what it runs. */
export const USER_KEYS = ['timeout', 'statusMessage'];

export function withoutUserKeys(handler: unknown): Values {
  const pairs = Object.entries(handler ?? {});
  return Object.fromEntries(pairs.filter(([key]) => !USER_KEYS.includes(key)));
}
