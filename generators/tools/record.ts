// What the last export to a tool wrote. The guard reads each agent's limits from the same file.

import { join } from 'node:path';
import * as v from 'valibot';
import { TOOL_RECORD } from '../guard/tools/limits.ts';
import { planRecord, readRecord } from '../lock/json-record.ts';
import { type FileChange, planDeletion } from '../shared/plan/plan.ts';
import { isMap } from '../shared/values.ts';
import { fileStem } from '../wiring/files.ts';
import type { Format } from './adapter.ts';

const FORMAT = 1;
/** The parts of a hooks file, from the outermost in. */
const HOOK_FILE_PARTS = ['file', 'hooks', 'PreToolUse', 'entry'] as const;

const texts = v.optional(v.array(v.string()));
const agentSchema = v.object({
  tools: texts,
  denied: texts,
  guarded: v.optional(v.boolean()),
  unlocks: texts,
  /** What the user was told of how it differs from its source. */
  notes: texts,
  digest: v.string(),
});
const recordSchema = v.object({
  version: v.literal(FORMAT),
  // v.record would drop an agent named `constructor`.
  agents: v.pipe(
    v.custom<object>(isMap),
    v.transform((agents) => new Map(Object.entries(agents))),
    v.map(v.string(), agentSchema),
  ),
  /** The digest of our plugin. */
  plugin: v.optional(v.string()),
  /** The outermost part that we added to the hooks file, and so may take away. */
  addedHook: v.optional(v.picklist(HOOK_FILE_PARTS)),
});

export type ToolRecord = Omit<v.InferOutput<typeof recordSchema>, 'version'>;

export function recordFile(root: string, { folder }: Format): string {
  return join(root, folder, TOOL_RECORD);
}

export function exportedFile(
  root: string,
  { agentsFolder, extension }: Format,
  agent: string,
): string {
  return join(root, agentsFolder, fileStem(agent) + extension);
}

/** Without an export, it has no agents. */
export function readToolRecord(root: string, format: Format): ToolRecord {
  const lastResort = 'Or delete it, and export again.';
  return readRecord(recordSchema, recordFile(root, format), lastResort) ?? { agents: new Map() };
}

/** A record without agents is deleted. */
export function planToolRecord(root: string, format: Format, record: ToolRecord): FileChange {
  const path = recordFile(root, format);
  if (record.agents.size === 0) return planDeletion(path);
  return planRecord(path, {
    version: FORMAT,
    ...record,
    agents: Object.fromEntries(record.agents),
  });
}
