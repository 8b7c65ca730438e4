import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../../agent/frontmatter.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { USER_KEYS, withoutUserKeys } from '../../claude/hooks.ts';
import type { AgentRecord } from '../../lock/lock.ts';
import { isMap } from '../../shared/values.ts';
import type { HookEntry } from '../../wiring/hook-entries.ts';
import { identifyCommand } from '../../wiring/identify.ts';

/** A `hooks` value that is no map stays as it is, for validation to refuse. */
export function withHookEntry(hooks: unknown, entry: unknown, position = Infinity): unknown {
  if (hooks && !isMap(hooks)) return hooks;
  return { ...(hooks || {}), PreToolUse: preToolUse(hooks).toSpliced(position, 0, entry) };
}

/** `hooks` without the handlers that any release wrote. */
export function withoutOwnHandlers(hooks: unknown): unknown {
  if (!preToolUse(hooks).flatMap(handlersOf).some(isOurs)) return hooks;
  const kept: unknown[] = [];
  for (const entry of preToolUse(hooks)) {
    const others = handlersOf(entry).filter((handler) => !isOurs(handler));
    if (!handlersOf(entry).some(isOurs)) kept.push(entry);
    else if (others.length > 0) kept.push({ ...(entry as Fields), hooks: others });
  }
  if (kept.length > 0) return { ...(hooks as Fields), PreToolUse: kept };
  const { PreToolUse: _, ...otherEvents } = hooks as Fields;
  return Object.keys(otherEvents).length > 0 ? otherEvents : undefined;
}

/**
 * Where `hooks` has our entry, in its present or an earlier wording, and what the user added to it.
 */
export function findHookEntry(hooks: unknown): { position: number; userKeys: Fields } | undefined {
  for (const [position, entry] of preToolUse(hooks).entries()) {
    const handler = handlersOf(entry).find(isOurs);
    if (!handler) continue;
    const added = Object.entries(handler).filter(([key]) => USER_KEYS.includes(key));
    return { position, userKeys: Object.fromEntries(added) };
  }
  return undefined;
}

export function withUserKeys(entry: HookEntry, userKeys: Fields = {}): HookEntry {
  return { ...entry, hooks: entry.hooks.map((handler) => ({ ...handler, ...userKeys })) };
}

/** Whether `hooks` has this entry, with or without a timeout or status message. */
export function hasHookEntry(hooks: unknown, entry: unknown): boolean {
  const wanted = comparableEntry(entry);
  return preToolUse(hooks).some((other) => isDeepStrictEqual(comparableEntry(other), wanted));
}

/**
 * The entry that we added to a generated agent. An earlier release may have worded it differently.
 */
export function ownEntry({ hook, text }: AgentRecord): HookEntry | undefined {
  return hook && (preToolUse(fieldsOf(text).hooks).at(-1) as HookEntry | undefined);
}

function preToolUse(hooks: unknown): unknown[] {
  return isMap(hooks) ? [hooks.PreToolUse ?? []].flat() : [];
}

function handlersOf(entry: unknown): unknown[] {
  return isMap(entry) && Array.isArray(entry.hooks) ? entry.hooks : [];
}

function isOurs(handler: unknown): boolean {
  return isMap(handler) && identifyCommand(handler.command) !== undefined;
}

function comparableEntry(entry: unknown): unknown {
  return isMap(entry) ? { ...entry, hooks: handlersOf(entry).map(withoutUserKeys) } : entry;
}
