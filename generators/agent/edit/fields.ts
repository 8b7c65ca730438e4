// Changes one field of an agent file and nothing else. Each way to do it is tried in turn, the
// least intrusive first, until Claude Code would read the result as intended.

import { isDeepStrictEqual } from 'node:util';
import { type Fields, splitFrontmatter } from '../../claude/frontmatter.ts';
import { loadAgent } from '../../claude/loader.ts';
import { TESTED_VERSIONS } from '../../claude/versions.ts';
import { UserError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { fieldsOf } from '../frontmatter.ts';
import {
  findEntry,
  type Style,
  splitLines,
  withNewEntry,
  withSpanReplaced,
  withValue,
} from './lines.ts';

/** The file up to and including the dashes that close its frontmatter. */
export function headOf(text: string): string {
  return text.slice(0, (splitFrontmatter(text)?.end ?? 0) + '---'.length);
}

/** Undefined removes the field. If `model` is a file with this value, its lines are used. */
export function setField(text: string, key: string, value: unknown, model = ''): string {
  const fields = fieldsOf(text);
  if (isDeepStrictEqual(fields[key], value)) return text;
  const wanted = { ...fields, [key]: value };
  for (const lines of editsOf(text, key, value, model)) {
    const edited = withFrontmatter(text, lines);
    if (readsAs(edited, wanted, text) && loadsWherever(edited, [text, model || text])) {
      return edited;
    }
  }
  throw new UserError(
    `Its "${key}" cannot be changed without changing how Claude Code reads another field.`,
    `Write its frontmatter as plain YAML, one "key: value" to a line. ${inlineCommand('check --fix')} may do that.`,
  );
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

function* editsOf(text: string, key: string, value: unknown, model: string): Generator<string[]> {
  const lines = frontmatterLines(text);
  const old = fieldsOf(text)[key];
  const newline = /^[^\n]*\r\n/.test(text) ? '\r\n' : '\n';
  const style: Style = { newline, comments: 'beside' };

  const span = findEntry(lines, key);
  const modelLines = frontmatterLines(model).map((line) => line.replace(/\r?\n/, newline));
  const modelSpan = findEntry(modelLines, key);
  if (span && modelSpan && isDeepStrictEqual(fieldsOf(model)[key], value)) {
    // The key may have been added a second time, as below.
    const isSingleInModel = !findEntry(withSpanReplaced(modelLines, modelSpan, []), key);
    if (isSingleInModel) yield withValue(lines, key, old, undefined, style);
    yield withSpanReplaced(lines, span, modelLines.slice(modelSpan.start, modelSpan.end));
  }
  yield withValue(lines, key, old, value, style);
  yield withValue(lines, key, old, value, { newline, comments: 'above' });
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

/** Whether `edited` loads in each version of Claude Code that loads all of `others`. */
function loadsWherever(edited: string, others: string[]): boolean {
  return TESTED_VERSIONS.every(
    (version) =>
      loadAgent(edited, version).loads || others.some((text) => !loadAgent(text, version).loads),
  );
}

/** The order of tools means nothing, so those that stay can stay where they are. */
function comparable(key: string, value: unknown): unknown {
  return key === 'tools' && Array.isArray(value) ? value.toSorted() : value;
}
