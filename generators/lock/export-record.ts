import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { manifestFileOf } from '../claude/plugin-manifest.ts';
import type { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { changeTo, type FileChange } from '../shared/plan/plan.ts';
import { normalized, readText } from '../shared/read.ts';

const FORMAT = 1;
/** A record comes with a cloned repo, so it may name only places that an export writes to. */
const EXPORTED_PATH = /^(?:README\.md|(?:agents|hooks|skills)(?:\/(?!\.\.?(?:\/|$))[^/\\]+)+)$/;

const recordSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    version: v.literal(FORMAT),
    files: v.record(v.pipe(v.string(), v.regex(EXPORTED_PATH)), v.string()),
    json: v.optional(v.string()),
    content: v.optional(v.string()),
  }),
);

/** What the last export to a folder wrote, as digests. */
export interface ExportRecord {
  /** By path from that folder. They leave out the layout of Markdown and JSON. */
  files: Record<string, string>;
  /** Of the JSON file beside the folder. */
  json?: string;
  /** Of the exact text of all that the folder was to hold. */
  content?: string;
}

function recordFile(folder: string): string {
  return join(dirname(manifestFileOf(folder)), 'subagents.lock.json');
}

export function readExportRecord(folder: string, disk?: Disk): ExportRecord {
  const file = recordFile(folder);
  const text = disk ? disk.text(file) : readText(file);
  if (text === undefined) return { files: {} };
  const parsed = v.safeParse(recordSchema, normalized(text));
  if (parsed.success) {
    const { files, json, content } = parsed.output;
    return { files, json, content };
  }
  throw new UserError(
    `${file} is damaged, or comes from a later release.`,
    'Restore it from git, or use the newest create-subagent. Without it, an export needs --force.',
  );
}

export function exportRecordChange(folder: string, record: ExportRecord): FileChange {
  const file = recordFile(folder);
  const before = readText(file);
  // A formatter may have laid it out anew.
  const isSame = before !== undefined && isDeepStrictEqual(readExportRecord(folder), record);
  if (isSame) return { path: file, before, after: before };
  return changeTo(file, before, `${JSON.stringify({ version: FORMAT, ...record }, null, 2)}\n`);
}
