import { diff3Merge, diffIndices } from 'node-diff3';
import { splitLines } from '../../agent/edit/lines.ts';

export type Side = 'local' | 'template';

/** A text as it was generated, as it is on disk, and as the template gives it now. */
export interface Versions<Content = string> {
  base: Content;
  local: Content;
  template: Content;
}

export interface Merged {
  /** Holds conflict markers if there are conflicts. */
  text: string;
  conflicts: string[];
}

/** One side's lines in the place of the base's lines from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

export const PROMPT = 'the prompt';

export function hasConflictMarkers(text: string): boolean {
  return /^(<{7}|>{7})( |$)/m.test(text);
}

/** Keeps the local entries and their order, less what the template removed, plus what it added. */
export function mergeList<Entry>(
  { base, local, template }: Versions<Entry[]>,
  toKey: (entry: Entry) => string = String,
): Entry[] {
  const has = (list: Entry[], entry: Entry): boolean => list.map(toKey).includes(toKey(entry));
  const kept = local.filter((entry) => has(template, entry) || !has(base, entry));
  const added = template.filter((entry) => !has(base, entry) && !has(kept, entry));
  return [...kept, ...added];
}

/** `what` names the text in a conflict. */
export function mergeLines(
  { base, local, template }: Versions,
  what: string,
  prefer?: Side,
): Merged {
  if (local === base) return { text: template, conflicts: [] };
  if (template === base) return { text: local, conflicts: [] };
  const [a, o, b] = [local, base, template].map((text) => splitLines(text.replace(/\n?$/, '\n')));
  const merged: Merged = { text: '', conflicts: [] };
  for (const { ok = [], conflict } of diff3Merge(a ?? [], o ?? [], b ?? [])) {
    const region = conflict && { base: conflict.o, local: conflict.a, template: conflict.b };
    // In a script, the order of two additions can matter, so the user decides it.
    const lines = region ? mergeAdditions(region, what === PROMPT) : ok;
    if (lines) {
      merged.text += lines.join('');
    } else if (region) {
      merged.text += settle(region.local.join(''), region.template.join(''), prefer);
      if (!prefer) merged.conflicts = [what];
    }
  }
  return merged;
}

/**
 * diff3 takes any two changes that touch for a conflict. They are none where one of them only adds
 * lines. With `joinsAdditions`, lines that both sides add in one place stay too, the user's last.
 */
function mergeAdditions(region: Versions<string[]>, joinsAdditions: boolean): string[] | undefined {
  const { base } = region;
  const theirs = findHunks(base, region.template);
  const ours = findHunks(base, region.local);
  const repeated = new Set<Hunk>();
  for (const local of ours) {
    for (const template of theirs.filter((hunk) => touches(hunk, local))) {
      const [addition, other] = isAddition(local) ? [local, template] : [template, local];
      const isInside = other.start < addition.start && addition.start < other.end;
      if (!isAddition(addition) || isInside) return undefined;
      if (holdsLines(other, addition)) repeated.add(addition);
      else if (isAddition(other) && holdsLines(addition, other)) repeated.add(other);
      else if (isAddition(other) && !joinsAdditions) return undefined;
    }
  }
  const hunks = [...theirs, ...ours].filter((hunk) => !repeated.has(hunk));
  hunks.sort((left, right) => left.start - right.start || left.end - right.end);
  return hunks.reduceRight(
    (lines, hunk) => lines.toSpliced(hunk.start, hunk.end - hunk.start, ...hunk.lines),
    base,
  );
}

function findHunks(base: string[], side: string[]): Hunk[] {
  return diffIndices(base, side).flatMap(({ buffer1: [start, length], buffer2Content: lines }) => {
    if (lines.length !== length) return { start, end: start + length, lines };
    // Lines that were changed one for one leave room for an addition between them.
    return lines.map((line, at) => ({ start: start + at, end: start + at + 1, lines: [line] }));
  });
}

function isAddition({ start, end }: Hunk): boolean {
  return start === end;
}

function touches(left: Hunk, right: Hunk): boolean {
  return left.start <= right.end && right.start <= left.end;
}

function holdsLines(whole: Hunk, part: Hunk): boolean {
  return `\n${whole.lines.join('')}`.includes(`\n${part.lines.join('')}`);
}

/** One side's text, or both between conflict markers. */
export function settle(local: string, template: string, prefer?: Side): string {
  if (prefer) return { local, template }[prefer];
  return `<<<<<<< local\n${local}=======\n${template}>>>>>>> template\n`;
}
