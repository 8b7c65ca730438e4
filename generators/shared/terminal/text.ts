import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';

// picocolors would also colour piped output whenever CI is set.
const wantsColor = process.env.FORCE_COLOR
  ? process.env.FORCE_COLOR !== '0'
  : process.stdout.isTTY === true;
export const color = picocolors.createColors(
  wantsColor && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
);

/** Control characters and marks of direction. With `\p{Cc}`, every run would load Unicode tables. */
const UNPRINTABLE = /[^ -~\xa0-\uffff]|[\u2028-\u202e\u2066-\u2069]/g;

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Makes other people's text safe to print on one line, by showing its control characters. */
export function escapeControls(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : unicodeEscape(character),
  );
}

/** As `escapeControls`, cut to a width. */
export function clipped(text: string, width: number): string {
  const safe = escapeControls(text);
  return safe.length > width ? `${safe.slice(0, width - 1)}…` : safe;
}

/** As `escapeControls`, but line breaks and tabs stay. */
export function escapeControlsInLines(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (character) =>
      '\n\t'.includes(character) ? character : unicodeEscape(character),
    );
}

/** JSON.stringify leaves C1 and direction controls raw; their escapes parse to the same strings. */
export function printableJson(value: object): string {
  return escapeControlsInLines(JSON.stringify(value, null, 2));
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

function widthOf(text: string): number {
  return stripVTControlCharacters(text).length;
}

/**
 * Breaks a line at spaces to fit the terminal less `margin`, and indents the rest. Piped output
 * stays whole, for grep. Loading wrap-ansi for this would slow the start of every run.
 */
export function wrap(line: string, indent: number = 0, margin: number = 0): string {
  if (!process.stdout.columns) return line;
  return fillLines(line.split(' '), process.stdout.columns - margin, indent).join('\n');
}

/** Puts as many words on each line as fit. The lines after the first are indented. */
export function fillLines(
  [first = '', ...words]: string[],
  width: number,
  indent: number,
): string[] {
  const lines: string[] = [];
  let current = first;
  for (const word of words) {
    const used = widthOf(current);
    if (used > indent && used + 1 + widthOf(word) > width) {
      lines.push(current);
      current = ' '.repeat(indent) + word;
    } else {
      current += ` ${word}`;
    }
  }
  return [...lines, current];
}

/** Wraps each line but the indented ones, which are commands or paths to copy. */
export function wrapProse(text: string): string {
  return text.replace(/^\S.*/gm, (line) => wrap(line));
}

/** Aligns rows under a header. The last column wraps, so the long one goes there. */
export function table(header: string[], rows: string[][]): string {
  const all = [header.map(color.dim), ...rows];
  const widestIn = (column: number): number =>
    all.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), 0);
  const widths = header.slice(0, -1).map((_, column) => widestIn(column) + 2);
  const indent = widths.reduce((sum, width) => sum + width, 0);
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
  return all.map((row) => wrap(row.map(pad).join('').trimEnd(), indent)).join('\n');
}

/** Joins the parts that have something in them, with a blank line between. */
export function paragraphs(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Marks text as a file's own, with a bar before each line. */
export function quoted(text: string): string {
  return text.replace(/^/gm, color.dim('│ '));
}

export function warning(text: string): string {
  return wrap(`${color.yellow('!')} ${escapeControls(text)}`, 2);
}

/** As in "a, b and c". */
export function listed(items: string[], conjunction: 'and' | 'or' = 'and'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}
