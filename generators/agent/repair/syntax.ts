import { FIELDS, TOOL_FIELDS } from '../../claude/fields.ts';
import { intendedField } from '../../claude/spelling.ts';
import { dependsOnVersion } from '../../claude/yaml-quirks.ts';
import { type FieldLines, keyOf, parsedFields } from './lines.ts';

/** Lines of a sample dialogue, which look like keys. */
const SPEAKER = /^(?:user|assistant|context|examples?|commentary|human|claude)$/i;
const BLOCK_HEADER = /^[|>][+-]?\d?(?:\s+#.*)?$/;

/** An entry taken apart. */
interface EntryParts {
  key: string;
  /** The text after the key, on its line. */
  value: string;
  /** The further lines of the value. */
  continuation: string[];
  /** The comments and blank lines that follow it. */
  trailer: string[];
}

/** Makes the frontmatter valid YAML that says what it appears to say. */
export function repairSyntax(written: FieldLines[]): FieldLines[] {
  let entries = written.map(withIndentedBracket);
  if (!parsedFields(entries.flat())) {
    entries = gatherDescription(entries.map(withPlainSpaces)).map(asValidYaml);
  }
  return entries.map(quotedIfCut);
}

/** Older versions reject an unindented `]` after a comma. */
function withIndentedBracket(entry: FieldLines): FieldLines {
  return entry.map((line, index) =>
    dependsOnVersion(`${entry[index - 1]}\n${line}`) ? `  ${line}` : line,
  );
}

/** Puts a plain space after a field's colon, and spaces in place of the tabs that indent. */
function withPlainSpaces([first = '', ...rest]: FieldLines): FieldLines {
  const spaced = first.replace(/^(\w+):(?:\u00a0|(?=\S))/, (whole, key) =>
    FIELDS.has(key) ? `${key}: ` : whole,
  );
  const indented = rest.map((line) => line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)));
  return [spaced, ...indented];
}

function fieldOf(entry: FieldLines): string | undefined {
  const key = keyOf(entry) ?? '';
  return FIELDS.has(key) ? key : intendedField(key);
}

/** Joins the unindented lines after the description to it, up to the next field. */
function gatherDescription(entries: FieldLines[]): FieldLines[] {
  const start = entries.findIndex((entry) => fieldOf(entry) === 'description');
  if (start < 0) return entries;
  const next = entries.findIndex((entry, index) => index > start && fieldOf(entry));
  const isProse = (entry: FieldLines): boolean =>
    !/^[a-z][\w-]*$/.test(keyOf(entry) ?? '') || SPEAKER.test(keyOf(entry) ?? '');
  const following = entries.slice(start + 1, next < 0 ? undefined : next);
  // Lines that all read as keys load as keys today, so nothing says that they belong to the
  // description.
  if (following.every(keyOf)) return entries;
  // The description itself, and all that follows it up to the last line of prose.
  const length = following.findLastIndex(isProse) + 2;
  return entries.toSpliced(start, length, entries.slice(start, start + length).flat());
}

function splitEntry(entry: FieldLines): EntryParts | undefined {
  const key = keyOf(entry);
  if (!key) return undefined;
  const end = entry.findLastIndex((line) => line.trim() && !line.startsWith('#')) + 1;
  const value = entry[0]?.slice(key.length + 1).trim() ?? '';
  return { key, value, continuation: entry.slice(1, end), trailer: entry.slice(end) };
}

/** "#12" is text. "# a note" may be a comment, so it stays one. */
function splitComment(value: string): { text: string; comment: string } {
  const [, text = value, comment = ''] = /^(.*?\S)(\s+# .*)$/.exec(value) ?? [];
  return { text, comment };
}

function asValidYaml(entry: FieldLines): FieldLines {
  const parts = splitEntry(entry);
  const isValid = Object.keys(parsedFields(entry) ?? {}).length === 1;
  if (!parts || isValid) return entry;
  const { value, continuation, trailer } = parts;
  const field = fieldOf(entry) ?? '';
  if (continuation.length > 0) {
    if (field === 'description') return asBlock(parts).concat(trailer);
    return withNestedQuotes(entry);
  }
  // An alias needs its anchor to parse.
  if (/^\*[\w-]+$/.test(value)) return entry;
  // Quotes would turn a broken list into names that nobody meant.
  if (TOOL_FIELDS.includes(field) && /^["'[]/.test(value)) return entry;
  // In a description, what follows a "#" is text too.
  if (field === 'description') return withQuotedValue(parts, withoutQuotes(value), '');
  const { text, comment } = splitComment(value);
  return withQuotedValue(parts, withoutQuotes(text), comment);
}

function withQuotedValue({ key, trailer }: EntryParts, text: string, comment: string): FieldLines {
  return [`${key}: ${quoted(text)}${comment}`, ...trailer];
}

/** Quotes one-line values below a key, such as a hook's command. */
function withNestedQuotes(entry: FieldLines): FieldLines {
  // The lines of a block scalar only look like such values.
  if (entry.some(opensBlock)) return entry;
  return entry.map((line) => {
    const [, lead, value = ''] = /^( +(?:- )?[\w-]+: +)(\S.*)$/.exec(line) ?? [];
    if (!lead || parsedFields([`key: ${value}`])) return line;
    // With a comment or a quote at both ends, it is not clear where the text stops.
    const isUnclear = / #|^\*\w|^(["']).*\1$|^[[{][^\]}]*$/.test(value);
    return isUnclear ? line : lead + quoted(value.trimEnd());
  });
}

function opensBlock(line: string): boolean {
  const header = /[:-] +([|>].*)/.exec(line)?.[1];
  return header !== undefined && BLOCK_HEADER.test(header);
}

function asBlock({ key, value, continuation }: EntryParts): string[] {
  const indents = continuation.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const margin = Math.min(...indents);
  const lines = continuation.map((line) => line.slice(margin));
  const hasHeader = BLOCK_HEADER.test(value);
  if (!hasHeader) lines.unshift(value);
  const text = withoutQuotes(lines.join('\n').trim());
  // Only double quotes can escape the dashes.
  if (text.includes('---')) return [`${key}: ${quoted(text)}`];
  const indented = text.split('\n').map((line) => line && `  ${line}`);
  return [`${key}: ${hasHeader ? value : '|-'}`, ...indented];
}

/**
 * The text inside quotes that were meant to go around all of it, but which a stray quote or
 * backslash broke.
 */
function withoutQuotes(value: string): string {
  const mark = value[0];
  if (value.length < 2 || (mark !== '"' && mark !== "'") || value.at(-1) !== mark) return value;
  const inner = value.slice(1, -1);
  if (mark === "'") return inner.replaceAll("''", "'");
  // In `"Fast" or "slow"` the first quote closes after a word, so the outer two are no pair.
  if (/^[^"]*[^\s\\]"\s[^"]*\s"/.test(inner)) return value;
  return inner.replace(/\\(["\\])/g, '$1');
}

function quoted(text: string): string {
  // The first pass leaves three dashes where five or more stood.
  return JSON.stringify(text).replace(/---/g, '-\\x2d-').replace(/---/g, '-\\x2d-');
}

/** Quotes a valid value of which Claude Code would read only a part, or not as text. */
function quotedIfCut(entry: FieldLines): FieldLines {
  const parts = splitEntry(entry);
  if (!parts) return entry;
  const { key, value, continuation } = parts;
  const field = fieldOf(entry);
  if (field === 'name' && /^\d[\d.]*$/.test(value)) return entry.with(0, `${key}: "${value}"`);
  if (field !== 'description') return entry;

  const written = [value, ...continuation].map((line) => line.trim()).join(' ');
  const { text, comment } = splitComment(written);
  const isUnquoted = /^[^"'|>&*![{]/.test(value) && !value.startsWith('# ');
  const isCutAtHash = isUnquoted && /(?:^| )#\S/.test(text);
  if (isCutAtHash) return withQuotedValue(parts, text, comment);

  if (!written.includes('---')) return entry;
  const [parsed] = Object.values(parsedFields(entry) ?? {});
  if (typeof parsed !== 'string' || !parsed.includes('---')) return entry;
  const keptComment = parsed.includes(comment.trim()) ? '' : comment;
  return withQuotedValue(parts, parsed, keptComment);
}
