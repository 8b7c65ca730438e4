// The three fields that adoption changes, and how each change is undone.

import { isDeepStrictEqual } from 'node:util';
import { headOf, renameField, setField } from '../../agent/edit/fields.ts';
import { fieldsOf } from '../../agent/frontmatter.ts';
import {
  findHookEntry,
  hasHookEntry,
  withHookEntry,
  withoutOwnHandlers,
  withUserKeys,
} from '../../catalog/render/hook-entry.ts';
import { misspeltKey } from '../../claude/spelling.ts';
import { effectiveTools, toolList } from '../../claude/tools.ts';
import { agentEntry } from '../../wiring/hook-entries.ts';
import { hasStartCheck, withoutStartCheck, withStartCheck } from '../../wiring/start-check.ts';
import type { TargetKind } from '../../wiring/target.ts';

/** A list under a misspelt key gets the right key, and stays where it is. */
export function withTools(text: string, tools: string[]): string {
  const fields = fieldsOf(text);
  const misspelt = fields.tools === undefined ? misspeltKey(fields, 'tools') : undefined;
  const renamed = misspelt === undefined ? text : renameField(text, misspelt, 'tools');
  const current = fieldsOf(renamed);
  const isSame = !effectiveTools(current).all && haveSameItems(toolList(current.tools), tools);
  if (isSame) return renamed;
  const isList = Array.isArray(current.tools) || tools.length === 0;
  return setField(renamed, 'tools', isList ? tools : tools.join(', '));
}

export function withGuard(
  text: string,
  name: string,
  target: TargetKind,
  startCheck: boolean,
): string {
  const { skills, hooks } = fieldsOf(text);
  const wanted = startCheck ? withStartCheck(skills, target) : withoutStartCheck(skills);
  const isRight = hasStartCheck(skills, target) === startCheck;
  const checked = isRight ? text : setField(text, 'skills', inFormOf(skills, wanted));

  const entry = agentEntry(target);
  if (hasHookEntry(hooks, entry)) return checked;
  const { position, userKeys } = findHookEntry(hooks, entry) ?? {};
  const others = withoutOwnHandlers(hooks, name);
  return setField(checked, 'hooks', withHookEntry(others, withUserKeys(entry, userKeys), position));
}

/** `original` and `adopted` are the file's frontmatter before and after adoption. */
export interface Heads {
  original: string;
  adopted: string;
}

/**
 * The file without the guard's hook and start check. Where it can, it uses the original's lines.
 */
export function withoutGuard(text: string, name: string, heads: Heads): string {
  const { hooks, skills } = fieldsOf(text);
  const bare = {
    hooks: withoutOwnHandlers(hooks, name),
    skills: inFormOf(skills, withoutStartCheck(skills)),
  };
  let edited = text;
  for (const [key, value] of Object.entries(bare)) {
    const wanted = isUnedited(text, key, heads) ? fieldsOf(heads.original)[key] : value;
    edited = setField(edited, key, wanted, heads.original);
  }
  return edited;
}

/** The file as it was before adoption, with the edits that were made to it since. */
export function restored(text: string, name: string, heads: Heads): string {
  const head = headOf(text);
  const prompt = text.slice(head.length);
  if (head === heads.adopted) return heads.original + prompt;
  // A checkout may have changed the line endings, so the rest goes field by field.
  const unguarded = withoutGuard(text, name, heads);
  return isUnedited(text, 'tools', heads) ? withOriginalTools(unguarded, heads) : unguarded;
}

function withOriginalTools(text: string, { original, adopted }: Heads): string {
  const fields = fieldsOf(original);
  const misspelt = misspeltKey(fields, 'tools');
  if (misspelt === undefined || misspelt in fieldsOf(adopted)) {
    return setField(text, 'tools', fields.tools, original);
  }
  const model = renameField(original, misspelt, 'tools');
  return renameField(setField(text, 'tools', fields[misspelt], model), 'tools', misspelt);
}

export function isUnedited(text: string, key: string, { adopted }: Heads): boolean {
  return isDeepStrictEqual(fieldsOf(text)[key], fieldsOf(adopted)[key]);
}

/** Names that their author separated by commas stay so. */
function inFormOf(old: unknown, list: unknown): unknown {
  return typeof old === 'string' && Array.isArray(list) ? list.join(', ') : list;
}

function haveSameItems(left: string[], right: string[]): boolean {
  return isDeepStrictEqual(left.toSorted(), right.toSorted());
}
