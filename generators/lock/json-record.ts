import * as v from 'valibot';
import { UserError } from '../shared/errors.ts';
import { changeTo, type FileChange } from '../shared/plan/plan.ts';
import { normalized, readText } from '../shared/read.ts';
import { isSameJson, jsonText, parseJsonMap } from '../shared/values.ts';

// The JSON files in which an export records what it wrote.

/** Undefined if there is no such file. `lastResort` says how to go on where the file is beyond repair. */
export function readRecord<Schema extends v.GenericSchema>(
  schema: Schema,
  file: string,
  lastResort: string,
): v.InferOutput<Schema> | undefined {
  const text = readText(file);
  if (text === undefined) return undefined;
  const parsed = v.safeParse(schema, parseJsonMap(normalized(text)));
  if (parsed.success) return parsed.output;
  throw new UserError(
    `${file} is damaged, or comes from a later release.`,
    `Restore it from git, or use the newest create-subagent. ${lastResort}`,
  );
}

/** A file that says the same stays, since a formatter may have laid it out anew. */
export function planRecord(path: string, record: object): FileChange {
  const before = readText(path);
  const isSame = isSameJson(parseJsonMap(normalized(before ?? '')), record);
  return isSame ? { path, before, after: before } : changeTo(path, before, jsonText(record));
}
