import { basename } from 'node:path';
import { RESTRICTING_FIELDS } from '../../claude/fields.ts';
import { loadAgent } from '../../claude/loader.ts';
import { intendedField, misspeltKey, safeRename } from '../../claude/spelling.ts';
import { holdsTool, READING_TOOLS, TOOL_NAMES } from '../../claude/tools.ts';
import {
  type FieldLines,
  joinEntries,
  keyOf,
  parsedFields,
  type StepFilter,
  splitEntries,
} from './lines.ts';
import { repairSyntax } from './syntax.ts';
import { repairToolNames } from './tools.ts';

const MAX_FRONTMATTER_LENGTH = 50_000;

interface Repaired {
  text: string;
  /** The separate changes that were made, in order, such as `name` or `tools:Bash`. */
  steps: string[];
}

interface RepairOptions {
  /** Steps to leave out. */
  without?: string[];
  /** A tool name that is not to be fixed is removed, where it would otherwise stay as written. */
  removesUnrepaired?: boolean;
}

/**
 * Makes the repairs that have one right answer, and leaves every other character as it is. If the
 * result would not load, the text comes back unchanged: half a repair only hides the cause.
 * The result may hold more powers than the original, so callers compare the two.
 */
export function repairText(text: string, fileName: string, options: RepairOptions = {}): Repaired {
  const unchanged = { text, steps: [] };
  const lines = splitEntries(text);
  if (!lines || text.length - lines.rest.length > MAX_FRONTMATTER_LENGTH) return unchanged;
  const before = loadAgent(text);
  if (before.yamlFailure?.tooComplex) return unchanged;

  const steps = new Set<string>();
  const takes = (step: string): boolean => {
    if (options.without?.includes(step)) return false;
    steps.add(step);
    return true;
  };
  // Every other step needs YAML that parses, so leaving this one out leaves out all.
  if (!takes('syntax')) return unchanged;
  let entries = repairSyntax(lines.entries);
  entries = renameKeys(entries, takes);
  entries = addName(entries, fileName, takes);
  entries = repairToolNames(entries, takes, options.removesUnrepaired);

  const repaired = joinEntries({ ...lines, entries });
  const after = loadAgent(repaired);
  if (repaired === text || !after.loads || after.yamlFailure) return unchanged;
  const apparent = before.loads
    ? Object.keys(before.fields)
    : lines.entries.flat().map(apparentField);
  const losesLimit = RESTRICTING_FIELDS.some(
    (field) => apparent.includes(field) && !(field in after.fields),
  );
  return losesLimit ? unchanged : { text: repaired, steps: [...steps] };
}

/** The field that a line seems to set, even if it is misspelt or misaligned. */
function apparentField(line: string): string {
  const key = /^[ \t]*([\w-]+)[ \t]*[:\uff1a]/.exec(line)?.[1] ?? '';
  return intendedField(key) ?? key;
}

/**
 * Repairs a file that the user has chosen to install, so it may start to load. A tool name that is
 * unknown in the original is removed, unless fixing it gives the agent no more than a reading
 * tool.
 */
export function repairForInstall(text: string, fileName: string): string {
  const published = loadAgent(text).fields;
  const without = TOOL_NAMES.filter((tool) => !READING_TOOLS.includes(tool))
    .filter((tool) => !holdsTool(published, tool))
    .map((tool) => `tools:${tool}`);
  return repairText(text, fileName, { without, removesUnrepaired: true }).text;
}

function renameKeys(entries: FieldLines[], takes: StepFilter): FieldLines[] {
  const fields = parsedFields(entries.flat()) ?? {};
  return entries.map((entry) => {
    const key = keyOf(entry);
    const field = key && safeRename(key, fields);
    if (!key || !field || !takes(`key:${field}`)) return entry;
    return entry.with(0, field + entry[0]?.slice(key.length));
  });
}

/** Names an agent after its file. */
function addName(entries: FieldLines[], fileName: string, takes: StepFilter): FieldLines[] {
  const fields = parsedFields(entries.flat());
  if (!fields || (fields.name ?? '') !== '') return entries;
  if (misspeltKey(fields, 'name')) return entries;
  const name = nameOfFile(fileName);
  if (!name || name === 'readme' || !takes('name')) return entries;

  const readsAsText = parsedFields([`name: ${name}`])?.name === name;
  const line = readsAsText ? `name: ${name}` : `name: "${name}"`;
  const index = entries.findLastIndex((entry) => keyOf(entry) === 'name');
  const emptyEntry = entries[index];
  if (emptyEntry) {
    const comment = /\s+#.*/.exec(emptyEntry[0] ?? '')?.[0] ?? '';
    return entries.with(index, emptyEntry.with(0, line + comment));
  }
  const firstField = Math.max(0, entries.findIndex(keyOf));
  return entries.toSpliced(firstField, 0, [line]);
}

function nameOfFile(fileName: string): string {
  const stem = basename(fileName).replace(/(?:\.agent)?\.md$/i, '');
  return stem
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}
