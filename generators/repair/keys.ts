import { basename } from 'node:path';
import { intendedField, safeRename } from '../claude/spelling.ts';
import { type Entry, fieldsOf, keyOf } from './lines.ts';

export function renameKeys(entries: Entry[]): Entry[] {
  const fields = fieldsOf(entries.flat()) ?? {};
  return entries.map((entry) => {
    const key = keyOf(entry);
    const field = key && safeRename(key, fields);
    return key && field ? entry.with(0, field + entry[0]?.slice(key.length)) : entry;
  });
}

/** Names an agent after its file. */
export function addName(entries: Entry[], fileName: string): Entry[] {
  const fields = fieldsOf(entries.flat());
  const stem = basename(fileName).replace(/(?:\.agent)?\.md$/i, '');
  const name = stem
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
  if (!fields || (fields.name ?? '') !== '' || !name || name === 'readme') return entries;
  if (Object.keys(fields).some((key) => intendedField(key) === 'name')) return entries;
  const line = `name: ${fieldsOf([`name: ${name}`])?.name === name ? name : `"${name}"`}`;
  const empty = entries.findLastIndex((entry) => keyOf(entry) === 'name');
  const entry = entries[empty];
  if (entry)
    return entries.with(empty, entry.with(0, line + (/\s+#.*/.exec(entry[0] ?? '')?.[0] ?? '')));
  return entries.toSpliced(Math.max(0, entries.findIndex(keyOf)), 0, [line]);
}
