import { isDeepStrictEqual } from 'node:util';
import { diff3Merge } from 'node-diff3';
import type { Fields } from '../claude/frontmatter.ts';
import { toolList } from '../claude/tools.ts';
import { fieldsOf, fieldText, joinParts, partsOf, spliceFields } from '../render/frontmatter.ts';
import { withHookEntry, withoutHookEntry } from '../render/hook-entry.ts';
import type { HookEntry } from '../wiring/entries.ts';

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
  /** Our own hook entry, before and now. It is refreshed, not merged. */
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
  const linesOf = (text: string): string[] => text.replace(/\n?$/, '\n').match(/[^\n]*\n/g) ?? [];
  if (local === base || base === template)
    return { text: local === base ? template : local, conflicts: [] };
  const regions = diff3Merge(linesOf(local), linesOf(base), linesOf(template), {
    excludeFalseConflicts: true,
  });
  const text = regions.map(({ ok = [], conflict }) =>
    conflict ? settle(conflict.a.join(''), conflict.b.join(''), prefer) : ok.join(''),
  );
  return {
    text: text.join(''),
    conflicts: !prefer && regions.some(({ conflict }) => conflict) ? [what] : [],
  };
}

/** Merges the frontmatter field by field, in the local file's layout, and the prompt line by line. */
export function mergeAgent(
  versions: Versions,
  { prefer, forced = [], entries = {} }: AgentMergeOptions = {},
): Merged {
  if (versions.local === versions.base) return { text: versions.template, conflicts: [] };
  const current = fieldsOf(versions.local);
  const withoutOurs = (text: string): Fields => {
    const fields = fieldsOf(text);
    return {
      ...fields,
      hooks: withoutHookEntry(withoutHookEntry(fields.hooks, entries.base), entries.template),
    };
  };
  const [base, local, template] = [
    withoutOurs(versions.base),
    withoutOurs(versions.local),
    withoutOurs(versions.template),
  ];
  const complete = (key: string, value: unknown): unknown =>
    key === 'hooks' && entries.template ? withHookEntry(value, entries.template) : value;

  const replacements = new Map<string, string>();
  const conflicts: string[] = [];
  for (const key of Object.keys({ ...template, ...base })) {
    const side = forced.includes(key) ? 'template' : (winner(key, base, local, template) ?? prefer);
    const [mine, theirs] = [complete(key, local[key]), complete(key, template[key])];
    if (side === undefined) {
      conflicts.push(`the field ${key}`);
      replacements.set(key, settle(fieldText(key, mine), fieldText(key, theirs)));
    } else if (!isSame(key, current[key], side === 'local' ? mine : theirs)) {
      replacements.set(key, fieldText(key, side === 'local' ? mine : theirs));
    }
  }
  const rest = (text: string): string => partsOf(text).rest;
  const prompt = mergeLines(
    { base: rest(versions.base), local: rest(versions.local), template: rest(versions.template) },
    'the prompt',
    prefer,
  );
  const frontmatter = spliceFields(partsOf(versions.local).frontmatter, current, replacements);
  return {
    text: joinParts({ frontmatter, rest: prompt.text }),
    conflicts: [...conflicts, ...prompt.conflicts],
  };
}

function winner(key: string, base: Fields, local: Fields, template: Fields): Side | undefined {
  if (isSame(key, base[key], template[key]) || isSame(key, local[key], template[key]))
    return 'local';
  return isSame(key, base[key], local[key]) ? 'template' : undefined;
}

/** A tool list means the same as a string or a list, in any order. */
function isSame(key: string, a: unknown, b: unknown): boolean {
  const isToolList =
    (key === 'tools' || key === 'disallowedTools') && a !== undefined && b !== undefined;
  return isToolList
    ? isDeepStrictEqual(toolList(a).toSorted(), toolList(b).toSorted())
    : isDeepStrictEqual(a, b);
}

function settle(local: string, template: string, prefer?: Side): string {
  return prefer
    ? { local, template }[prefer]
    : `<<<<<<< local\n${local}=======\n${template}>>>>>>> template\n`;
}
