// The one editor of frontmatter. It changes one field and nothing else: each way to do that is
// tried in turn, the least intrusive first, until Claude Code would read the result as intended.
import { isDeepStrictEqual } from 'node:util';
import { type Fields, splitFrontmatter } from '../../claude/frontmatter.ts';
import { loadAgent } from '../../claude/loader.ts';
import { TESTED_VERSIONS } from '../../claude/versions.ts';
import { UserError } from '../../shared/errors.ts';
import { normalized } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { fieldsOf } from '../frontmatter.ts';
import { carryComments } from './comments.ts';
import {
  findEntries,
  findEntry,
  type Style,
  splitLines,
  withNewEntry,
  withoutEntry,
  withSpanReplaced,
  withValue,
} from './lines.ts';

/**
 * Undefined removes the field. `written` holds frontmatter lines to reuse, if they give the field
 * this value.
 */
export function setField(text: string, key: string, value: unknown, written: string = ''): string {
  const fields = fieldsOf(text);
  if (isDeepStrictEqual(fields[key], value)) return text;
  const wanted = { ...fields, [key]: value };
  for (const edited of reusingLines(text, key, written)) {
    if (readsAs(edited, wanted, text)) return edited;
  }
  for (const lines of candidateEdits(text, key, value)) {
    const edited = withFrontmatter(text, lines);
    if (readsAs(edited, wanted, text) && loadsWherever(edited, text)) return edited;
  }
  throw new UserError(
    `Its "${key}" cannot be changed without changing how Claude Code reads another field.`,
    `Write its frontmatter as plain YAML, one "key: value" to a line. ${inlineCommand('check --fix')} may do that.`,
  );
}

/** Gives the file exactly these fields. */
export function setFields(text: string, fields: Fields): string {
  const keys = Object.keys({ ...fieldsOf(text), ...fields });
  return keys.reduce((edited, key) => setField(edited, key, fields[key]), text);
}

/** Puts any text, such as conflict markers, in the place of a field. The result may not load. */
export function replaceFieldText(text: string, key: string, replacement: string): string {
  const lines = frontmatterLines(text);
  const span = findEntry(lines, key) ?? { start: lines.length, end: lines.length };
  const old = lines.slice(span.start, span.end).join('');
  return withFrontmatter(text, withSpanReplaced(lines, span, [carryComments(old, replacement)]));
}

/** The lines that set these fields, as they are written but with LF. */
export function writtenLines(text: string, keys: string[]): string {
  const lines = frontmatterLines(normalized(text));
  const entries = findEntries(lines).filter(({ key }) => keys.includes(key));
  return entries.flatMap(({ start, end }) => lines.slice(start, end)).join('');
}

/** Gives the text back as it is if the key cannot be renamed. */
export function renameField(text: string, from: string, to: string): string {
  const lines = frontmatterLines(text);
  const start = findEntry(lines, from)?.start;
  if (start === undefined) return text;
  const line = (lines[start] ?? '').replace(from, () => to);
  const edited = withFrontmatter(text, lines.with(start, line));
  const fields = fieldsOf(text);
  const wanted = { ...fields, [from]: undefined, [to]: fields[from] };
  return readsAs(edited, wanted, text) ? edited : text;
}

/** The texts that result from putting back the lines in which a field was once written. */
export function reusingLines(text: string, key: string, written: string): string[] {
  const style = detectStyle(text);
  const lines = frontmatterLines(text);
  const reused = splitLines(written).map((line) => line.replace('\n', style.newline));
  const present = findEntries(lines).filter((entry) => entry.key === key);
  const earlier = findEntries(reused).filter((entry) => entry.key === key);
  const [span, source] = [present.at(-1), earlier.at(-1)];
  if (!span || !source) return [];
  const edits = [withSpanReplaced(lines, span, reused.slice(source.start, source.end))];
  // The key may have been added a second time, as `candidateEdits` does in the end.
  if (present.length > earlier.length) edits.unshift(withoutEntry(lines, span, style));
  return edits.map((edit) => withFrontmatter(text, edit));
}

function* candidateEdits(text: string, key: string, value: unknown): Generator<string[]> {
  const lines = frontmatterLines(text);
  const old = fieldsOf(text)[key];
  const style = detectStyle(text);
  yield withValue(lines, key, old, value, style);
  // Without the old value the whole entry is written anew, which a reordered list needs.
  yield withValue(lines, key, undefined, value, style);
  yield withValue(lines, key, old, value, { ...style, comments: 'above' });
  yield [inBraces(lines.join(''), key, old, value)];
  if (value === undefined) return;

  // Of two equal keys the last one counts, and a key beats one that is merged in.
  yield withNewEntry(lines, key, value, style, 'end');
  // Nothing can follow a last line of `...`.
  yield withNewEntry(lines, key, value, style, 'start');
}

/** For frontmatter that is one map in braces, as JSON is. */
function inBraces(frontmatter: string, key: string, old: unknown, value: unknown): string {
  const pairOf = (each: unknown): string => `, ${JSON.stringify(key)}: ${JSON.stringify(each)}`;
  const bare = frontmatter.replace(pairOf(old), '');
  const isDone = value === undefined || isDeepStrictEqual(fieldsOf(`---\n${bare}---`)[key], value);
  if (isDone || !/^(\s*#.*\n)*\s*\{/.test(bare)) return bare;
  return bare.replace(/(?=,?\s*\}\s*$)/, () => pairOf(value));
}

function detectStyle(text: string): Style {
  return { newline: /^[^\n]*\r\n/.test(text) ? '\r\n' : '\n', comments: 'beside' };
}

function frontmatterLines(text: string): string[] {
  return splitLines(splitFrontmatter(text)?.frontmatter ?? '');
}

function withFrontmatter(text: string, lines: string[]): string {
  const { start = 0, end = 0 } = splitFrontmatter(text) ?? {};
  return text.slice(0, start) + lines.join('') + text.slice(end);
}

/** Whether `edited` has these fields and the prompt of `text`. */
function readsAs(edited: string, wanted: Fields, text: string): boolean {
  const agent = loadAgent(edited);
  if (!agent.loads || agent.body !== loadAgent(text).body) return false;
  const hasValue = (key: string): boolean =>
    isDeepStrictEqual(comparable(key, agent.fields[key]), comparable(key, wanted[key]));
  return Object.keys({ ...agent.fields, ...wanted }).every(hasValue);
}

/** Whether `edited` loads in each version of Claude Code that loads `text`. */
function loadsWherever(edited: string, text: string): boolean {
  return TESTED_VERSIONS.every(
    (version) => loadAgent(edited, version).loads || !loadAgent(text, version).loads,
  );
}

/** The order of tools means nothing, so those that stay can stay where they are. */
function comparable(key: string, value: unknown): unknown {
  return key === 'tools' && Array.isArray(value) ? value.toSorted() : value;
}
