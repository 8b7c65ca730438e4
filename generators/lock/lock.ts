import { join } from 'node:path';
import * as v from 'valibot';
import { Document, Scalar, visit } from 'yaml';
import type { AgentFolder } from '../claude/folders.ts';
import type { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { changeTo, type FileChange } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { inlineCommand } from '../shared/terminal/package-manager.ts';
import { isMap } from '../shared/values.ts';
import { parseYaml } from '../shared/yaml-file.ts';
import { packageFolders } from '../wiring/packages.ts';
import type { Target } from '../wiring/target.ts';
import { fromFormat1 } from './migrate.ts';
import {
  AGENT_NAME,
  type AgentRecord,
  EXPLORE,
  FORMAT,
  headSchema,
  recordSchema,
} from './schema.ts';

export {
  ADOPTED,
  type Adoption,
  AGENT_NAME,
  type AgentRecord,
  EXPLORE,
  HOOK_PATH,
  type HookRecord,
  type Overrides,
} from './schema.ts';

const LOCK_FILE = 'subagents.lock.yaml';
const HEADER = '# Written by create-subagent. Commit it: `update` merges your edits against it.\n';
const RESTORE = 'Restore it from git, or mend that line.';

export interface Lock {
  /** A digest of each shared file as installed, which tells an old one from an altered one. */
  guard: Record<string, string>;
  agents: Record<string, AgentRecord>;
  /** The file as it was read. A second reading could hide that another run has written since. */
  text?: string;
}

export function lockFile(folder: string): string {
  return join(folder, LOCK_FILE);
}

/** A run reads the lock at several steps, and parsing is most of what that costs. */
let lastRead: Lock | undefined;

/** Do not change what this returns: the next call may return it again. */
export function readLock(folder: string, disk?: Disk): Lock {
  const path = lockFile(folder);
  const text = disk ? disk.text(path) : readText(path);
  if (!lastRead || lastRead.text !== text) lastRead = parseLock(path, text);
  return lastRead;
}

function parseLock(path: string, text: string | undefined): Lock {
  // No prototype, since an agent may be called "constructor".
  const agents: Lock['agents'] = Object.create(null);
  if (text === undefined) return { guard: {}, agents };
  refuseDamaged(path, text);
  const file = parseYaml(path, text, RESTORE);
  if (isMap(file.data) && Number(file.data.version) > FORMAT) {
    const message = `${path} has format version ${file.data.version}, which is newer than this create-subagent reads.`;
    throw new UserError(message, 'Install the newest release of create-subagent.');
  }
  const head = file.checked(headSchema, file.data);
  for (const [name, data] of Object.entries(head.agents)) {
    const at = ['agents', name];
    const isAdopted = isMap(data) && data.adopted !== undefined;
    if (!isAdopted && !AGENT_NAME.test(name) && name !== EXPLORE) {
      throw new UserError(`${file.place(at)}: "${name}" is not an agent name.`, RESTORE);
    }
    const record = file.checked(recordSchema, data, at);
    agents[name] = head.version === 1 ? fromFormat1(record) : record;
  }
  return { guard: head.guard ?? {}, agents, text };
}

function refuseDamaged(path: string, text: string): void {
  if (text.trim() === '') {
    throw new UserError(`${path} is empty.`, 'Restore it from git, or delete it to start afresh.');
  }
  const marker = text.split('\n').findIndex((line) => /^(<{7}|={7}|>{7})(\s|$)/.test(line));
  if (marker < 0) return;
  throw new UserError(
    `${path}:${marker + 1}: the lock has merge conflict markers.`,
    `Finish the merge, keeping one side's whole record of each agent, then run ${inlineCommand('update')}.`,
  );
}

/**
 * In a fixed order, so that the file does not depend on the order of runs. A lock with nothing in
 * it goes.
 */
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

/** The agent folders of the packages in which agents were adopted. */
export function adoptedFolders(target: Target, records: Lock['agents']): AgentFolder[] {
  const files = Object.values(records).flatMap(({ adopted }) =>
    adopted ? join(target.folder, adopted.file) : [],
  );
  return packageFolders(target, files);
}
