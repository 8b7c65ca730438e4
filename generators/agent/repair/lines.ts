import type { Fields } from '../../claude/frontmatter.ts';
import { readYaml } from '../../claude/yaml.ts';
import { isMap } from '../../shared/values.ts';
import { splitLines } from '../edit/lines.ts';

/**
 * A top-level line with the indented, blank and comment lines below it. No line holds its line
 * ending.
 */
export type FieldLines = string[];

/** Asked before each separate change, by the step's name. False leaves that change out. */
export type StepFilter = (step: string) => boolean;

/**
 * A file cut up as its author meant it, so that a repair can change some lines and keep the rest.
 */
interface FrontmatterLines {
  opening: string;
  entries: FieldLines[];
  /** From the closing `---` on. */
  rest: string;
  newline: string;
  /** For a file with mixed line endings: the ending that each line had. */
  endings: Map<string, string>;
}

const KEY = /^([A-Za-z_][\w .-]*?):(?=\s|$)/;

export function splitEntries(text: string): FrontmatterLines | undefined {
  const trimmed = text.trimStart();
  const [opening, newline] = /^---[ \t]*(\r?\n)/.exec(trimmed) ?? [];
  const end = trimmed.indexOf('\n---') + 1;
  if (!opening || !newline || end <= opening.length) return undefined;
  const entries: FieldLines[] = [];
  const endings = new Map<string, string>();
  for (const raw of splitLines(trimmed.slice(opening.length, end))) {
    const line = raw.replace(/\r?\n$/, '');
    endings.set(line, raw.slice(line.length));
    const previous = entries.at(-1);
    if (previous && /^(?:[\s#\]}]|-(?: |$)|$)/.test(line)) previous.push(line);
    else entries.push([line]);
  }
  return { opening, entries, rest: trimmed.slice(end), newline, endings };
}

export function joinEntries({
  opening,
  entries,
  rest,
  newline,
  endings,
}: FrontmatterLines): string {
  const lines = entries.flat().map((line) => line + (endings.get(line) ?? newline));
  return opening + lines.join('') + rest;
}

export function keyOf([first = '']: FieldLines): string | undefined {
  return KEY.exec(first)?.[1];
}

/** Undefined if the lines are not a valid YAML map. */
export function parsedFields(lines: string[]): Fields | undefined {
  const result = readYaml(`${lines.join('\n')}\n`);
  return 'value' in result && isMap(result.value) ? result.value : undefined;
}
