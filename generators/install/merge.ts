import { isDeepStrictEqual } from 'node:util';
import { diff3Merge } from 'node-diff3';
import { fieldsOf, fieldText, joinParts, partsOf, spliceFields } from '../agent/frontmatter.ts';
import {
  findHookEntry,
  withHookEntry,
  withoutHookEntry,
  withUserKeys,
} from '../catalog/render/hook-entry.ts';
import { TOOL_FIELDS } from '../claude/fields.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { toolList } from '../claude/tools.ts';
import type { HookEntry } from '../wiring/hook-entries.ts';
import { startCheckIn, withoutStartCheck, withStartCheck } from '../wiring/start-check.ts';

export type Side = 'local' | 'template';

/** A text as it was generated, as it is on disk, and as the template gives it now. */
export interface Versions {
  base: string;
  local: string;
  template: string;
}

export interface Merged {
  /** Holds conflict markers if there are conflicts. */
  text: string;
  conflicts: string[];
}

export interface AgentMergeOptions {
  prefer?: Side;
  /** Fields that flags set in this run, which beat a local edit. */
  forced?: string[];
  /** Our own hook entry, before and now. Like the start check, it is refreshed, not merged. */
  entries?: { base?: HookEntry; template?: HookEntry };
}

export function hasConflictMarkers(text: string): boolean {
  return /^(<{7}|>{7})( |$)/m.test(text);
}

export function mergeLines(
  { base, local, template }: Versions,
  what: string,
  prefer?: Side,
): Merged {
  if (local === base) return { text: template, conflicts: [] };
  if (template === base) return { text: local, conflicts: [] };
  const regions = diff3Merge(linesOf(local), linesOf(base), linesOf(template), {
    excludeFalseConflicts: true,
  });
  const text = regions.map(({ ok = [], conflict }) =>
    conflict ? settle(conflict.a.join(''), conflict.b.join(''), prefer) : ok.join(''),
  );
  const isSettled = prefer !== undefined || regions.every(({ conflict }) => !conflict);
  return { text: text.join(''), conflicts: isSettled ? [] : [what] };
}

function linesOf(text: string): string[] {
  return text.replace(/\n?$/, '\n').match(/[^\n]*\n/g) ?? [];
}

/**
 * Merges the frontmatter field by field, in the local file's layout, and the prompt line by line.
 */
export function mergeAgent(versions: Versions, options: AgentMergeOptions = {}): Merged {
  if (versions.local === versions.base) return { text: versions.template, conflicts: [] };
  const frontmatter = mergeFrontmatter(versions, options);
  const prompts = {
    base: partsOf(versions.base).rest,
    local: partsOf(versions.local).rest,
    template: partsOf(versions.template).rest,
  };
  const prompt = mergeLines(prompts, 'the prompt', options.prefer);
  return {
    text: joinParts({ frontmatter: frontmatter.text, rest: prompt.text }),
    conflicts: [...frontmatter.conflicts, ...prompt.conflicts],
  };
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
    const hooks = withoutHookEntry(fields.hooks, entries.base, entries.template);
    return { ...fields, hooks, skills: withoutStartCheck(fields.skills) };
  };
  const base = withoutWiring(versions.base);
  const local = withoutWiring(versions.local);
  const template = withoutWiring(versions.template);

  const found = findHookEntry(current.hooks, entries.base, entries.template);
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

  const replacements = new Map<string, string>();
  const conflicts: string[] = [];
  for (const key of Object.keys({ ...template, ...base })) {
    const side = forced.includes(key) ? 'template' : (winner(key, base, local, template) ?? prefer);
    const values = { local: written(key, local[key]), template: written(key, template[key]) };
    if (side === undefined) {
      conflicts.push(`the field ${key}`);
      replacements.set(key, settle(fieldText(key, values.local), fieldText(key, values.template)));
    } else if (!isSame(key, current[key], values[side])) {
      replacements.set(key, fieldText(key, values[side]));
    }
  }
  const text = spliceFields(partsOf(versions.local).frontmatter, current, replacements);
  return { text, conflicts };
}

function winner(key: string, base: Fields, local: Fields, template: Fields): Side | undefined {
  if (isSame(key, base[key], template[key]) || isSame(key, local[key], template[key])) {
    return 'local';
  }
  return isSame(key, base[key], local[key]) ? 'template' : undefined;
}

/** A tool list means the same as a string or a list, in any order. */
function isSame(key: string, a: unknown, b: unknown): boolean {
  if (!TOOL_FIELDS.includes(key) || a === undefined || b === undefined) {
    return isDeepStrictEqual(a, b);
  }
  return isDeepStrictEqual(toolList(a).toSorted(), toolList(b).toSorted());
}

function settle(local: string, template: string, prefer?: Side): string {
  if (prefer) return { local, template }[prefer];
  return `<<<<<<< local\n${local}=======\n${template}>>>>>>> template\n`;
}
