import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../claude/frontmatter.ts';
import { isMap } from '../claude/yaml.ts';
import type { AgentRecord } from '../lock/lock.ts';
import type { HookEntry } from '../wiring/entries.ts';
import { fieldsOf } from './frontmatter.ts';

/** A `hooks` value that is no map stays as it is, for validation to refuse. */
export function withHookEntry(hooks: unknown, entry: HookEntry): unknown {
  if (hooks && !isMap(hooks)) return hooks;
  return { ...(hooks || {}), PreToolUse: [...preToolUse(hooks), entry] };
}

export function withoutHookEntry(hooks: unknown, entry: HookEntry | undefined): unknown {
  if (!hasHookEntry(hooks, entry)) return hooks;
  const { PreToolUse: _, ...events } = hooks as Fields;
  const others = preToolUse(hooks).filter((other) => !isDeepStrictEqual(other, entry));
  if (others.length > 0) return { ...(hooks as Fields), PreToolUse: others };
  return Object.keys(events).length > 0 ? events : undefined;
}

export function hasHookEntry(hooks: unknown, entry: unknown): boolean {
  return preToolUse(hooks).some((other) => isDeepStrictEqual(other, entry));
}

/** The entry that we added to a generated agent. It is read back, since an earlier release may have worded it differently. */
export function ownEntry({ hook, text }: AgentRecord): HookEntry | undefined {
  return hook && (preToolUse(fieldsOf(text).hooks).at(-1) as HookEntry | undefined);
}

export function preToolUse(hooks: unknown): unknown[] {
  return isMap(hooks) ? [hooks.PreToolUse ?? []].flat() : [];
}
