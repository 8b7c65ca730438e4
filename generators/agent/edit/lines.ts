// Edits YAML line by line. Claude Code loads frontmatter that no YAML library reads, so the lines
// are found by their indent alone, and the caller checks how the result reads.

import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../../claude/frontmatter.ts';
import { isMap, isText } from '../../shared/values.ts';
import { FORMATTER_MARK, fieldText, writeFrontmatter, writeYaml } from '../frontmatter.ts';
import { carryComments } from './comments.ts';

/** A map's entry or a list's item, without the comments and blank lines after it. */
interface Span {
  start: number;
  end: number;
}

/** How new lines are written. */
export interface Style {
  newline: string;
  /** Claude Code's retry reads a comment beside a value as part of it. */
  comments: 'beside' | 'above';
}

const KEY = /^[ \t]*(["']?)([^\s"'#][^:]*?)\1[ \t]*:(?=\s|$)/;
const ITEM = /^[ \t]*-(?=\s|$)/;
const KEY_ALONE = /^[^#:]+:\s*(?:\s#.*\s*)?$/;
/** Text that reads the same with either kind of quotes around it, or none. */
const PLAIN_TEXT = /^\w(?:[\w ,()*/.-]|:(?=\S))*$/;

/** Each line keeps its ending. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The entries in the lines of a map. */
export function findEntries(lines: string[]): (Span & { key: string })[] {
  const spans = findSpans(lines, (line) => !ITEM.test(line) && !/^\s*[\]}]/.test(line));
  return spans.map((span) => ({ ...span, key: KEY.exec(lines[span.start] ?? '')?.[2] ?? '' }));
}

/** Of several entries with this key, the last one counts. */
export function findEntry(lines: string[], key: string): Span | undefined {
  return findEntries(lines).findLast((entry) => entry.key === key);
}

/** The lines of a map, with the value of one key changed from `old`. Undefined removes the key. */
export function withValue(
  lines: string[],
  key: string,
  old: unknown,
  value: unknown,
  style: Style,
): string[] {
  const span = findEntry(lines, key);
  if (!span) return withNewEntry(lines, key, value, style, 'end');
  if (value === undefined) return withoutEntry(lines, span, style);
  const entry = lines.slice(span.start, span.end);
  return withSpanReplaced(lines, span, editedEntry(entry, key, old, value, style));
}

/** The entry's comments stay, and the formatter's mark above it goes. */
export function withoutEntry(lines: string[], { start, end }: Span, style: Style): string[] {
  const comments = rewritten(lines.slice(start, end), '', style);
  const isMarked = lines[start - 1]?.trim() === FORMATTER_MARK.trim();
  return withSpanReplaced(lines, { start: isMarked ? start - 1 : start, end }, comments);
}

export function withNewEntry(
  lines: string[],
  key: string,
  value: unknown,
  style: Style,
  place: 'start' | 'end',
): string[] {
  const indent = leadingSpace(lines.find(hasContent));
  const text = indent ? fieldText(key, value) : writeFrontmatter({ [key]: value });
  const entry = indented(text, indent, style);
  // A `---` in the middle of a line ends the frontmatter there.
  const isCutShort = !lines.at(-1)?.endsWith('\n');
  if (place === 'start' || isCutShort) return entry.concat(lines);
  return lines.concat(entry);
}

export function withSpanReplaced(
  lines: string[],
  { start, end }: Span,
  others: string[],
): string[] {
  return lines.toSpliced(start, end - start, ...others);
}

function editedEntry(
  entry: string[],
  key: string,
  old: unknown,
  value: unknown,
  style: Style,
): string[] {
  const [first = '', ...below] = entry;
  if (below.length === 0 && isText(old) && isText(value) && PLAIN_TEXT.test(value)) {
    // The line keeps its quotes and spacing.
    const at = first.indexOf(old, first.indexOf(':'));
    if (old !== '' && at > 0) return [first.slice(0, at) + value + first.slice(at + old.length)];
  }
  const firstBelow = below.find(hasContent) ?? '';
  const isNested = KEY_ALONE.test(first);
  if (isNested && KEY.test(firstBelow) && isMap(old) && isMap(value)) {
    return [first, ...editedMap(below, old, value, style)];
  }
  const isBlockList = isNested && ITEM.test(firstBelow);
  if (isBlockList && Array.isArray(old) && Array.isArray(value) && value.length > 0) {
    return [first, ...editedList(below, old, value, style)];
  }
  const text = isBlockList ? writeYaml({ [key]: value }, 'lines') : fieldText(key, value);
  return rewritten(entry, text, style);
}

/** `text` at the indent of `old`, and with its comments. */
function rewritten(old: string[], text: string, style: Style): string[] {
  const commented =
    style.comments === 'above'
      ? carryComments(unindented(old), '') + text
      : carryComments(unindented(old), text);
  return indented(commented, leadingSpace(old[0]), style);
}

function editedMap(lines: string[], old: Fields, map: Fields, style: Style): string[] {
  let edited = lines;
  for (const key of Object.keys({ ...old, ...map })) {
    if (isDeepStrictEqual(old[key], map[key])) continue;
    edited = withValue(edited, key, old[key], map[key], style);
  }
  return edited;
}

/**
 * Items that stay keep their lines. New ones take the place of the first that goes, or come last.
 */
function editedList(lines: string[], old: unknown[], list: unknown[], style: Style): string[] {
  const added = [...list];
  const gone: Span[] = [];
  for (const [index, span] of findSpans(lines, (line) => ITEM.test(line)).entries()) {
    const position = added.findIndex((item) => isDeepStrictEqual(item, old[index]));
    if (position < 0) gone.push(span);
    else added.splice(position, 1);
  }
  const listText = added.length > 0 ? writeYaml({ list: added }, 'lines') : '';
  const itemsText = unindented(splitLines(listText).slice(1));
  const indent = leadingSpace(lines.find(hasContent));
  if (gone.length === 0) return lines.concat(indented(itemsText, indent, style));

  let edited = lines;
  for (const span of gone.toReversed()) {
    const item = lines.slice(span.start, span.end);
    const replacement = span === gone[0] ? itemsText : '';
    edited = withSpanReplaced(edited, span, rewritten(item, replacement, style));
  }
  return edited;
}

/** The parts that begin at the outermost indent, on a line that `opens` accepts. */
function findSpans(lines: string[], opens: (line: string) => boolean): Span[] {
  const indent = leadingSpace(lines.find(hasContent));
  const spans: Span[] = [];
  for (const [index, line] of lines.entries()) {
    if (!hasContent(line)) continue;
    const last = spans.at(-1);
    if (leadingSpace(line) === indent && opens(line)) spans.push({ start: index, end: index + 1 });
    else if (last) last.end = index + 1;
  }
  return spans;
}

function hasContent(line: string): boolean {
  return !/^\s*(#|$)/.test(line);
}

function leadingSpace(line = ''): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

function indented(text: string, indent: string, { newline }: Style): string[] {
  return splitLines(text).map((line) => indent + line.replace('\n', newline));
}

function unindented(lines: string[]): string {
  const indent = leadingSpace(lines[0]);
  const shifted = lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return shifted.join('').replaceAll('\r\n', '\n');
}
