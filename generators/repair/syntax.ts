import { FIELDS } from '../claude/fields.ts';
import { intendedField } from '../claude/spelling.ts';
import { readYaml } from '../claude/yaml.ts';
import { dependsOnVersion } from '../claude/yaml-quirks.ts';
import { type Entry, fieldsOf, keyOf } from './lines.ts';

/** Lines of a sample dialogue, which look like keys. */
const SPEAKER = /^(?:user|assistant|context|examples?|commentary|human|claude)$/i;
const BLOCK_HEADER = /^[|>][+-]?\d?(?:\s+#.*)?$/;
const TOOL_KEYS = ['tools', 'disallowedTools'];

/** Makes the frontmatter valid YAML that says what it appears to say. */
export function mendSyntax(written: Entry[]): Entry[] {
  const entries = written.map(withIndentedBracket);
  if (fieldsOf(entries.flat())) return entries.map((entry) => keptWhole(entry));
  const tidied = entries.map((entry) =>
    entry.map((line, index) => (index > 0 ? withSpaces(line) : spaced(line))),
  );
  return gatherDescription(tidied).map((entry) => keptWhole(valid(entry)));
}

/** Older versions reject an unindented `]` after a comma. */
function withIndentedBracket(entry: Entry): Entry {
  return entry.map((line, index) =>
    dependsOnVersion(`${entry[index - 1]}\n${line}`) ? `  ${line}` : line,
  );
}

function withSpaces(line: string): string {
  return line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length));
}

function spaced(line: string): string {
  return line.replace(/^(\w+):(?:\u00a0|(?=\S))/, (whole, key) =>
    FIELDS.has(key) ? `${key}: ` : whole,
  );
}

function fieldOf(entry: Entry): string | undefined {
  const key = keyOf(entry) ?? '';
  return FIELDS.has(key) ? key : intendedField(key);
}

/** Joins the unindented lines after the description to it, up to the next field. */
function gatherDescription(entries: Entry[]): Entry[] {
  const start = entries.findIndex((entry) => fieldOf(entry) === 'description');
  if (start < 0) return entries;
  const next = entries.findIndex((entry, index) => index > start && fieldOf(entry));
  const isProse = (entry: Entry): boolean =>
    !/^[a-z][\w-]*$/.test(keyOf(entry) ?? '') || SPEAKER.test(keyOf(entry) ?? '');
  const following = entries.slice(start + 1, next < 0 ? undefined : next);
  // Lines that all read as keys load as keys today, so nothing says that they belong to the description.
  if (following.every(keyOf)) return entries;
  const length = following.findLastIndex(isProse) + 2;
  return entries.toSpliced(start, length, entries.slice(start, start + length).flat());
}

/** An entry as its key, its text, and the comments and blank lines that follow. */
function partsOf(
  entry: Entry,
): { key: string; value: string; more: string[]; trailer: string[] } | undefined {
  const key = keyOf(entry);
  if (!key) return undefined;
  const end = entry.findLastIndex((line) => line.trim() && !line.startsWith('#')) + 1;
  const value = entry[0]?.slice(key.length + 1).trim() ?? '';
  return { key, value, more: entry.slice(1, end), trailer: entry.slice(end) };
}

function valid(entry: Entry): Entry {
  const parts = partsOf(entry);
  if (!parts) return entry;
  const { key, value, more, trailer } = parts;
  const isDescription = fieldOf(entry) === 'description';
  const fields = fieldsOf(entry);
  if (fields && Object.keys(fields).length === 1) return entry;
  if (more.length > 0)
    return isDescription ? [...block(key, value, more), ...trailer] : withNestedQuotes(entry);
  // An alias needs its anchor to parse, and quotes would turn a broken list into names that nobody meant.
  if (
    /^\*[\w-]+$/.test(value) ||
    (TOOL_KEYS.includes(fieldOf(entry) ?? '') && /^["'[]/.test(value))
  )
    return entry;
  const [, text = value, comment = ''] = isDescription
    ? []
    : (/^(.*?\S)(\s+# .*)$/.exec(value) ?? []);
  return [`${key}: ${quoted(withoutQuotes(text))}${comment}`, ...trailer];
}

/** Quotes one-line values below a key, such as a hook's command. Lines of a block scalar only look like those. */
function withNestedQuotes(entry: Entry): Entry {
  if (
    entry.some(
      (line) =>
        /[:-] +[|>]/.test(line) && BLOCK_HEADER.test(line.replace(/^.*?[:-] +(?=[|>])/, '')),
    )
  )
    return entry;
  return entry.map((line) => {
    const [, lead, value = ''] = /^( +(?:- )?[\w-]+: +)(\S.*)$/.exec(line) ?? [];
    // With a comment or a quote at both ends, it is not clear where the text stops.
    const isUnclear = / #|^\*\w|^(["']).*\1$|^[[{][^\]}]*$/.test(value);
    return !lead || isUnclear || fieldsOf([`key: ${value}`])
      ? line
      : lead + quoted(value.trimEnd());
  });
}

function block(key: string, first: string, more: string[]): string[] {
  const margin = Math.min(...more.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const isBlock = BLOCK_HEADER.test(first);
  const lines = [...(isBlock ? [] : [first]), ...more.map((line) => line.slice(margin))];
  const text = withoutQuotes(lines.join('\n').trim());
  if (text.includes('---')) return [`${key}: ${quoted(text)}`];
  return [
    `${key}: ${isBlock ? first : '|-'}`,
    ...text.split('\n').map((line) => line && `  ${line}`),
  ];
}

/** The text inside quotes that were meant to go around all of it, but which a stray quote or backslash broke. */
function withoutQuotes(value: string): string {
  const mark = value[0];
  if (value.length < 2 || (mark !== '"' && mark !== "'") || value.at(-1) !== mark) return value;
  const inner = value.slice(1, -1);
  // In `"Fast" or "slow"` the first quote closes after a word, so the outer two are no pair.
  if (/^[^"]*[^\s\\]"\s[^"]*\s"/.test(inner) && mark === '"') return value;
  return mark === '"' ? inner.replace(/\\(["\\])/g, '$1') : inner.replaceAll("''", "'");
}

function quoted(text: string): string {
  return JSON.stringify(text).replace(/---/g, '-\\x2d-').replace(/---/g, '-\\x2d-');
}

/** Quotes a valid value of which Claude Code would read only a part, or not as text. */
function keptWhole(entry: Entry): Entry {
  const parts = partsOf(entry);
  if (!parts) return entry;
  const { key, value, more, trailer } = parts;
  const field = fieldOf(entry);
  if (field === 'name' && /^\d[\d.]*$/.test(value))
    return [`${key}: "${value}"`, ...entry.slice(1)];
  if (field !== 'description') return entry;
  const isPlain = /^[^"'|>&*![{]/.test(value) && !value.startsWith('# ');
  // "#12" is text. "# a note" may be a comment, so it stays one.
  const written = [value, ...more].map((line) => line.trim()).join(' ');
  const [, words = written, comment = ''] = /^(.*?\S)(\s+# .*)$/.exec(written) ?? [];
  if (isPlain && /(?:^| )#\S/.test(words))
    return [`${key}: ${quoted(words)}${comment}`, ...trailer];
  if (!written.includes('---')) return entry;
  const read = readYaml(`${entry.join('\n')}\n`);
  const text = 'value' in read ? Object.values(read.value as object)[0] : undefined;
  if (typeof text !== 'string' || !text.includes('---')) return entry;
  return [`${key}: ${quoted(text)}${text.includes(comment.trim()) ? '' : comment}`, ...trailer];
}
