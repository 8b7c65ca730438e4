// What the last export to a tool wrote. The guard reads each agent's limits from the same file.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { TOOL_RECORD } from '../guard/tools/limits.ts';
import { UserError } from '../shared/errors.ts';
import { changeTo, type FileChange } from '../shared/plan/plan.ts';
import { normalized, readText } from '../shared/read.ts';
import { isMap } from '../shared/values.ts';
import { fileStem } from '../wiring/files.ts';
import type { Format } from './adapter.ts';

const FORMAT = 1;
/** The parts of a hooks file, from the outermost in. */
export const HOOK_FILE_PARTS = ['file', 'hooks', 'PreToolUse', 'entry'] as const;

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
const recordSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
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
  }),
);

export type ExportedAgent = v.InferOutput<typeof agentSchema>;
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
  const file = recordFile(root, format);
  const text = readText(file);
  if (text === undefined) return { agents: new Map() };
  const parsed = v.safeParse(recordSchema, normalized(text));
  if (parsed.success) return parsed.output;
  throw new UserError(
    `${file} is damaged, or comes from a later release.`,
    'Restore it from git, or use the newest create-subagent. Or delete it, and export again.',
  );
}

/** A record without agents is deleted. */
export function planToolRecord(root: string, format: Format, record: ToolRecord): FileChange {
  const path = recordFile(root, format);
  const before = readText(path);
  if (record.agents.size === 0) return { path, before, after: undefined };
  const stored = { version: FORMAT, ...record, agents: Object.fromEntries(record.agents) };
  const text = `${JSON.stringify(stored, null, 2)}\n`;
  // A formatter may have laid it out anew.
  const isSame = before && isDeepStrictEqual(JSON.parse(normalized(before)), JSON.parse(text));
  return isSame ? { path, before, after: before } : changeTo(path, before, text);
}
