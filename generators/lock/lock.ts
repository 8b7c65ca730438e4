import { join } from 'node:path';
import * as v from 'valibot';
import { Document, Scalar, visit } from 'yaml';
import type { AgentFolder } from '../claude/folders.ts';
import type { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { changeTo, type FileChange, type Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { isMap, isSameJson } from '../shared/values.ts';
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
  type SettingsLayouts,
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
  SKILL_PATH,
  type Splice,
} from './schema.ts';

const LOCK_FILE = 'subagents.lock.yaml';
const HEADER = '# Written by create-subagent. Commit it: `update` merges your edits against it.\n';
const PRIVATE_LOCK_FILE = 'subagents.local.yaml';
const PRIVATE_HEADER =
  '# Written by create-subagent for agents that git ignores. Do not commit it.\n';
const RESTORE = 'Restore it from git, or fix that line.';

/** One of a target's two lock files. */
interface LockFile {
  /** A digest of each shared file as installed, which tells an old one from an altered one. */
  guard: Record<string, string>;
  settings?: SettingsLayouts;
  agents: Record<string, AgentRecord>;
  /** The file as it was read. A second reading could hide that another run has written since. */
  text?: string;
}

/** The committed lock, with the agents of the private one among its own. */
export interface Lock extends LockFile {
  privateNames: string[];
  privateText?: string;
}

export function lockFile(folder: string): string {
  return join(folder, LOCK_FILE);
}

export function privateLockFile(folder: string): string {
  return join(folder, PRIVATE_LOCK_FILE);
}

/** Several parts of a run read the lock, and parsing is most of what that costs. */
let lastRead: Lock | undefined;

/** Do not change what this returns: the next call may return it again. */
export function readLock(folder: string, disk?: Disk): Lock {
  const read = (path: string): string | undefined => (disk ? disk.text(path) : readText(path));
  const text = read(lockFile(folder));
  const privateText = read(privateLockFile(folder));
  if (lastRead && lastRead.text === text && lastRead.privateText === privateText) return lastRead;
  const lock = parseLock(lockFile(folder), text);
  const { agents } = parseLock(privateLockFile(folder), privateText);
  Object.assign(lock.agents, agents);
  lastRead = { ...lock, privateNames: Object.keys(agents), privateText };
  return lastRead;
}

function parseLock(path: string, text: string | undefined): LockFile {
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
  return { guard: head.guard ?? {}, settings: head.settings, agents, text };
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

/** Writes both lock files. The private one is left out of the plan where there is none. */
export function planLock(folder: string, lock: Lock): Plan {
  const { agents, privateNames, privateText } = lock;
  const select = (isPrivate: boolean): Lock['agents'] =>
    Object.fromEntries(
      Object.entries(agents).filter(([name]) => privateNames.includes(name) === isPrivate),
    );
  const path = lockFile(folder);
  // Writing YAML takes long, and most updates change nothing.
  if (isAsRead(lock)) return [{ path, before: lock.text, after: lock.text }];
  const committed = lockChange(path, HEADER, { ...lock, agents: select(false) });
  if (privateNames.length === 0 && privateText === undefined) return [committed];
  const hidden = { guard: {}, agents: select(true), text: privateText };
  const local = lockChange(privateLockFile(folder), PRIVATE_HEADER, hidden);
  // A record that moves is written to its new file first, so that a kill does not lose it.
  const grows = (local.after ?? '').length > (privateText ?? '').length;
  return grows ? [local, committed] : [committed, local];
}

function isAsRead(lock: Lock): boolean {
  const isCurrent = lock.text?.includes(`\nversion: ${FORMAT}\n`) && lock.privateText === undefined;
  if (!isCurrent || lock.text !== lastRead?.text) return false;
  return isSameJson(lock, lastRead);
}

/** The order is fixed, so that it does not depend on that of runs. An empty lock is deleted. */
function lockChange(path: string, header: string, lock: LockFile): FileChange {
  const { guard, agents, text: before } = lock;
  const sorted = Object.keys(agents)
    .sort()
    .map((name) => [name, v.parse(recordSchema, agents[name])] as const);
  const hasGuard = Object.keys(guard).length > 0;
  if (sorted.length === 0 && !hasGuard) return { path, before, after: undefined };
  const data = {
    version: FORMAT,
    guard: hasGuard ? guard : undefined,
    settings: lock.settings,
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
    header + document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true }),
  );
}

/** The agent folders of the packages in which agents were adopted. */
export function adoptedFolders(target: Target, records: Lock['agents']): AgentFolder[] {
  const files = Object.values(records).flatMap(({ adopted }) =>
    adopted ? join(target.folder, adopted.file) : [],
  );
  return packageFolders(target, files);
}
