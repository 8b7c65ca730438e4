import type { Fields } from '../../claude/frontmatter.ts';
import { EDIT_TOOLS, GUARDED_TOOLS, toolList } from '../../claude/tools.ts';
import { MEMORY_SCOPES, type MemoryScope } from '../../guard/index.ts';
import type { Overrides } from '../../lock/lock.ts';
import {
  DENY_LISTS,
  EDIT_LIST,
  HOOK_KIND_TABLE,
  type HookKind,
  NO_HOOK,
  POLICY_LISTS,
} from '../../wiring/hook-kinds.ts';
import type { HookSpec } from '../schema.ts';
import type { TemplateFile } from '../template.ts';

export interface HookRequest {
  name: string;
  fields: Fields;
  /** The template's hook, rendered. */
  spec: HookSpec;
  hookFiles: TemplateFile[];
  overrides: Overrides;
  /** Where the entry's hook stands. */
  place: string;
}

/** The kind that `--hook` names, or else the template's, fitted to the lists and the tools. */
export function chooseKind(request: HookRequest): HookKind {
  const { fields, overrides } = request;
  if (overrides.hook) return overrides.hook;
  const declared = declaredKind(request);
  const { installs, preset } = HOOK_KIND_TABLE[declared];
  if (installs === 'starter' || installs === 'script') return declared;

  const typedList = firstTypedList(overrides);
  if (typedList) return preset ?? typedList.kind;
  return holdsGuardedTool(fields) ? declared : NO_HOOK;
}

/** The first list of a policy that the user's flags add to. */
export function firstTypedList(overrides: Overrides): { flag: string; kind: HookKind } | undefined {
  return [...POLICY_LISTS, ...DENY_LISTS].find(({ override }) => overrides[override]?.length);
}

function declaredKind({ fields, spec, overrides }: HookRequest): HookKind {
  const { kind = NO_HOOK, preset } = spec;
  if (kind === 'auto' && preset?.trim() === 'work') return 'work';
  if (kind === 'auto') return allowsAnyTool(fields, EDIT_TOOLS) ? EDIT_LIST.kind : 'read-only';
  // `memory` gives Write and Edit for any file, so a reader that is given it gets a guard.
  const onlyReads = !allowsAnyTool(fields, GUARDED_TOOLS);
  if (kind === NO_HOOK && onlyReads && overrides.fields?.memory) return 'read-only';
  return kind;
}

/**
 * Whether the template's lists and examples still apply. `--hook` with another kind starts afresh.
 */
export function keepsTemplateHook(kind: HookKind, { spec, overrides }: HookRequest): boolean {
  return overrides.hook === undefined || kind === spec.kind;
}

function holdsGuardedTool(fields: Fields): boolean {
  return allowsAnyTool(fields, GUARDED_TOOLS) || memoryOf(fields) !== undefined;
}

export function memoryOf(fields: Fields): MemoryScope | undefined {
  return MEMORY_SCOPES.find((scope) => scope === fields.memory);
}

/** Whether the allowlist gives any of these tools. Those that `memory` adds do not count. */
export function allowsAnyTool(fields: Fields, tools: string[]): boolean {
  const listed = fields.tools === undefined ? ['*'] : toolList(fields.tools);
  const denied = toolList(fields.disallowedTools);
  const isListed = (tool: string): boolean => listed.includes(tool) || listed.includes('*');
  return tools.some((tool) => isListed(tool) && !denied.includes(tool));
}

/** EJS can render one item of a list to several lines, or to none. */
export function linesOf(items: string | string[] = []): string[] {
  const lines = [items].flat().flatMap((item) => item.split('\n'));
  return lines.map((line) => line.trim()).filter(Boolean);
}
