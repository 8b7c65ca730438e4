import { join } from 'node:path';
import * as v from 'valibot';
import { Document, Scalar, visit } from 'yaml';
import { isMap } from '../claude/yaml.ts';
import { changeTo, type FileChange } from '../plan/plan.ts';
import { UserError } from '../shared/errors.ts';
import { readText } from '../shared/read.ts';
import { parseYaml } from '../shared/yaml-file.ts';
import { HOOK_KINDS } from '../wiring/files.ts';

const LOCK_FILE = 'subagents.lock.yaml';
const FORMAT = 1;
const HEADER = '# Written by create-subagent. Commit it: `update` merges your edits against it.\n';
const RESTORE = 'Restore it from git, or mend that line.';

export const AGENT_NAME = /^[a-z0-9][a-z0-9-]*$/;
/** The one name outside the rule: it has to match the built-in agent that it replaces. */
export const EXPLORE = 'Explore';
/** A lock comes with a cloned repo, so its paths are held to plain names under hooks/. */
export const HOOK_PATH = /^hooks(\/\w[\w.-]*)+$/;

const texts = v.array(v.string());
const hookPath = v.pipe(v.string(), v.regex(HOOK_PATH, 'must be a path under hooks/'));

const overridesSchema = v.object({
  /** null drops a field of the template. */
  fields: v.optional(v.record(v.string(), v.unknown())),
  prompt: v.optional(v.string()),
  hook: v.optional(v.picklist(HOOK_KINDS)),
  allowCommands: v.optional(texts),
  allowPaths: v.optional(texts),
});

const hookSchema = v.object({
  kind: v.picklist([...HOOK_KINDS, 'script']),
  /** The policy, or the script that the hook runs. */
  file: hookPath,
  /** The entry as written to the settings files. */
  settings: v.optional(v.unknown()),
  examples: v.object({ allow: texts, deny: texts }),
});

const recordSchema = v.object({
  template: v.string(),
  source: v.string(),
  commit: v.optional(v.string()),
  answers: v.record(v.string(), v.union([v.string(), v.boolean(), texts])),
  overrides: v.optional(overridesSchema),
  hook: v.optional(hookSchema),
  /** The agent's other files as generated, by path from the target's folder. */
  files: v.optional(v.record(hookPath, v.string())),
  text: v.string(),
});

const headSchema = v.object({
  version: v.literal(FORMAT),
  guard: v.optional(v.record(hookPath, v.string())),
  agents: v.custom<Record<string, unknown>>(isMap, 'must be a map of agents'),
});

/** What the user's flags changed in the template. */
export type Overrides = v.InferOutput<typeof overridesSchema>;
export type HookRecord = v.InferOutput<typeof hookSchema>;
export type AgentRecord = v.InferOutput<typeof recordSchema>;

export interface Lock {
  /** A digest of each file of the guard program as installed, which tells an old guard from an altered one. */
  guard: Record<string, string>;
  agents: Record<string, AgentRecord>;
  /** The file as it was read. A second reading could hide that another run has written since. */
  text?: string;
}

export function lockFile(folder: string): string {
  return join(folder, LOCK_FILE);
}

export function readLock(folder: string): Lock {
  const path = lockFile(folder);
  const text = readText(path);
  // No prototype, since an agent may be called "constructor".
  const agents: Lock['agents'] = Object.create(null);
  if (text === undefined) return { guard: {}, agents };
  if (text.trim() === '')
    throw new UserError(`${path} is empty.`, 'Restore it from git, or delete it to start afresh.');
  const marker = text.split('\n').findIndex((line) => /^(<{7}|={7}|>{7})(\s|$)/.test(line));
  if (marker >= 0) {
    const hint =
      "Finish the merge, keeping one side's whole record of each agent, then run `create-subagent update`.";
    throw new UserError(`${path}:${marker + 1}: the lock has merge conflict markers.`, hint);
  }
  const file = parseYaml(path, text, RESTORE);
  if (isMap(file.data) && Number(file.data.version) > FORMAT) {
    const message = `${path} has format version ${file.data.version}, which is newer than this create-subagent reads.`;
    throw new UserError(message, 'Run the newest release: npx create-subagent@latest');
  }
  const head = file.checked(headSchema, file.data);
  for (const [name, record] of Object.entries(head.agents)) {
    if (!AGENT_NAME.test(name) && name !== EXPLORE) {
      throw new UserError(
        `${file.place(['agents', name])}: "${name}" is not an agent name.`,
        RESTORE,
      );
    }
    agents[name] = file.checked(recordSchema, record, ['agents', name]);
  }
  return { guard: head.guard ?? {}, agents, text };
}

/** In a fixed order, so that the file does not depend on the order of runs. A lock with nothing in it goes. */
export function lockChange(folder: string, { guard, agents, text: before }: Lock): FileChange {
  const path = lockFile(folder);
  const sorted = Object.keys(agents)
    .sort()
    .map((name) => [name, v.parse(recordSchema, agents[name])] as const);
  const hasGuard = Object.keys(guard).length > 0;
  if (sorted.length === 0 && !hasGuard) return { path, before, after: undefined };
  const data = {
    version: FORMAT,
    guard: hasGuard ? guard : undefined,
    agents: new Map(sorted),
  };
  const document = new Document(data, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node): void {
      // As a block, text that starts with white space does not always read back the same.
      if (/^\s/.test(String(node.value))) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return changeTo(
    path,
    before,
    HEADER + document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true }),
  );
}
