import { basename } from 'node:path';
import { misspeltKey, safeRename } from '../../claude/spelling.ts';
import { type FieldLines, keyOf, parsedFields, type StepFilter } from './lines.ts';

export function renameKeys(entries: FieldLines[], takes: StepFilter): FieldLines[] {
  const fields = parsedFields(entries.flat()) ?? {};
  return entries.map((entry) => {
    const key = keyOf(entry);
    const field = key && safeRename(key, fields);
    if (!key || !field || !takes(`key:${field}`)) return entry;
    return entry.with(0, field + entry[0]?.slice(key.length));
  });
}

/** Names an agent after its file. */
export function addName(entries: FieldLines[], fileName: string, takes: StepFilter): FieldLines[] {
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
