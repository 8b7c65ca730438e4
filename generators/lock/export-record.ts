import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { manifestFileOf } from '../claude/plugin-manifest.ts';
import type { FileChange } from '../shared/plan/plan.ts';
import { planRecord, readRecord } from './json-record.ts';

const FORMAT = 1;
/** A record comes with a cloned repo, so it may name only places that an export writes to. */
const EXPORTED_PATH = /^(?:README\.md|(?:agents|hooks|skills)(?:\/(?!\.\.?(?:\/|$))[^/\\]+)+)$/;

const recordSchema = v.object({
  version: v.literal(FORMAT),
  /** By path from the export's folder. The digests leave out the layout of Markdown and JSON. */
  files: v.record(v.pipe(v.string(), v.regex(EXPORTED_PATH)), v.string()),
  /** Of the JSON file beside the folder. */
  json: v.optional(v.string()),
  /** Of the exact text of all that the folder was to hold. */
  content: v.optional(v.string()),
});

/** What the last export to a folder wrote, as digests. */
export type ExportRecord = Omit<v.InferOutput<typeof recordSchema>, 'version'>;

function recordFile(folder: string): string {
  return join(dirname(manifestFileOf(folder)), 'subagents.lock.json');
}

export function readExportRecord(folder: string): ExportRecord {
  const file = recordFile(folder);
  const lastResort = 'Without it, an export needs --force.';
  return readRecord(recordSchema, file, lastResort) ?? { files: {} };
}

export function exportRecordChange(folder: string, record: ExportRecord): FileChange {
  return planRecord(recordFile(folder), { version: FORMAT, ...record });
}
