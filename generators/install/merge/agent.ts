import { isDeepStrictEqual } from 'node:util';
import { replaceFieldText, setField } from '../../agent/edit/fields.ts';
import { fieldsOf, fieldText, headOf } from '../../agent/frontmatter.ts';
import {
  findHookEntry,
  withHookEntry,
  withoutOwnHandlers,
  withUserKeys,
} from '../../catalog/render/hook-entry.ts';
import { TOOL_FIELDS } from '../../claude/fields.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { toolList } from '../../claude/tools.ts';
import type { HookEntry } from '../../wiring/hook-entries.ts';
import { startCheckIn, withoutStartCheck, withStartCheck } from '../../wiring/start-check.ts';
import {
  type Merged,
  mergeLines,
  mergeList,
  PROMPT,
  type Side,
  settle,
  type Versions,
} from './lines.ts';

const LIST_FIELDS = [...TOOL_FIELDS, 'skills'];

interface AgentMergeOptions {
  prefer?: Side;
  /** Fields that flags set in this run, which beat a local edit. */
  forced?: string[];
  /** Our own hook entry, before and now. Like the start check, it is refreshed, not merged. */
  entries?: { base?: HookEntry; template?: HookEntry };
}

/**
 * Merges the frontmatter field by field, in the local file's layout, and the prompt line by line.
 */
export function mergeAgent(versions: Versions, options: AgentMergeOptions = {}): Merged {
  if (versions.local === versions.base) return { text: versions.template, conflicts: [] };
  const { base, local, template } = versions;
  const afterHead = (text: string): string => text.slice(headOf(text).length);
  const head = mergeFrontmatter(versions, options);
  const prompts = { base: afterHead(base), local: afterHead(local), template: afterHead(template) };
  const prompt = mergeLines(prompts, PROMPT, options.prefer);
  return { text: head.text + prompt.text, conflicts: [...head.conflicts, ...prompt.conflicts] };
}

function mergeFrontmatter(
  versions: Versions,
  { prefer, forced = [], entries = {} }: AgentMergeOptions,
): Merged {
  const current = fieldsOf(versions.local);
  const isWired = (entries.base ?? entries.template) !== undefined;
  const withoutWiring = (text: string): Fields => {
    const fields = fieldsOf(text);
    if (!isWired) return fields;
    const hooks = withoutOwnHandlers(fields.hooks);
    return { ...fields, hooks, skills: withoutStartCheck(fields.skills) };
  };
  const base = withoutWiring(versions.base);
  const local = withoutWiring(versions.local);
  const template = withoutWiring(versions.template);

  const found = findHookEntry(current.hooks);
  const ourEntry = entries.template && withUserKeys(entries.template, found?.userKeys);
  const checked = ourEntry && startCheckIn(fieldsOf(versions.template).skills);
  const written = (key: string, value: unknown): unknown => {
    if (key === 'skills' && checked) {
      // A list that needs no change keeps its order and form.
      return withStartCheck(
        isDeepStrictEqual(value, local.skills) ? current.skills : value,
        checked,
      );
    }
    if (key === 'hooks' && ourEntry) return withHookEntry(value, ourEntry, found?.position);
    // A tool list keeps the form that the user gave it, and so the comments on its items.
    const staysList =
      TOOL_FIELDS.includes(key) && Array.isArray(current[key]) && value !== undefined;
    return staysList ? toolList(value) : value;
  };

  let text = headOf(versions.local);
  const conflicts: string[] = [];
  for (const key of Object.keys({ ...template, ...base })) {
    const values = { base: base[key], local: local[key], template: template[key] };
    const merged = forced.includes(key)
      ? { value: template[key] }
      : mergeField(key, values, prefer);
    if (!merged) conflicts.push(key);
    const value = merged && written(key, merged.value);
    if (merged && !isSame(key, current[key], value)) text = setField(text, key, value);
  }
  // Markers come last, since no field can be set in a file that does not load.
  for (const key of conflicts) {
    const show = (side: Fields): string => fieldText(key, written(key, side[key]));
    text = replaceFieldText(text, key, settle(show(local), show(template)));
  }
  return { text, conflicts: conflicts.map((key) => `the field ${key}`) };
}

/** Undefined for a conflict. */
function mergeField(
  key: string,
  values: Versions<unknown>,
  prefer: Side | undefined,
): { value: unknown } | undefined {
  const { base, local, template } = values;
  if (isSame(key, base, template) || isSame(key, local, template)) return { value: local };
  if (isSame(key, base, local)) return { value: template };
  const isList = (value: unknown): boolean =>
    Array.isArray(value) || (TOOL_FIELDS.includes(key) && typeof value === 'string');
  if (!LIST_FIELDS.includes(key) || ![base, local, template].every(isList)) {
    return prefer && { value: values[prefer] };
  }
  const lists = { base: toolList(base), local: toolList(local), template: toolList(template) };
  const merged = mergeList(lists);
  return { value: Array.isArray(local) || merged.length === 0 ? merged : merged.join(', ') };
}

/** A tool list means the same as a string or a list, in any order. */
function isSame(key: string, a: unknown, b: unknown): boolean {
  if (!TOOL_FIELDS.includes(key) || a === undefined || b === undefined) {
    return isDeepStrictEqual(a, b);
  }
  return isDeepStrictEqual(toolList(a).toSorted(), toolList(b).toSorted());
}
