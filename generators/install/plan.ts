import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { settingsFiles } from '../claude/settings.ts';
import { type AgentRecord, type Lock, lockChange, readLock } from '../lock/lock.ts';
import { commitPlan } from '../plan/commit.ts';
import {
  actionOf,
  changeTo,
  deletionOf,
  type FileChange,
  type Plan,
  StalePlanError,
} from '../plan/plan.ts';
import type { RenderedAgent } from '../render/agent.ts';
import { wiringOf } from '../render/hook.ts';
import { normalized, readText } from '../shared/read.ts';
import type { Wiring } from '../wiring/entries.ts';
import { GUARD_FOLDER } from '../wiring/files.ts';
import { guardDigests } from '../wiring/guard-program.ts';
import { hookKindOf } from '../wiring/hook-kinds.ts';
import { settingsChanges } from '../wiring/settings-plan.ts';
import { agentFile, type Target } from '../wiring/target.ts';
import { hookPathsIn, presentAgents } from './agent-files.ts';
import { guardChanges, guardEdits, usesGuard } from './guard.ts';

/** What is to become of one agent. */
export interface AgentChange {
  name: string;
  /** Its record in the lock when this change was worked out. */
  earlier: AgentRecord | undefined;
  /** Undefined if the agent goes. */
  record: AgentRecord | undefined;
  agent: FileChange;
  /** The other files that are its alone. */
  files: Plan;
  /** Files that a rerun would need if this run were killed, so they go only after the lock is written. */
  cleanup?: Plan;
}

/** Takes away a file that is no longer generated, unless the user has edited it. */
export function obsolete(path: string, generated: string | undefined): Plan {
  const deletion = deletionOf(path);
  const isUnedited = deletion.before !== undefined && normalized(deletion.before) === generated;
  return isUnedited ? [deletion] : [];
}

/** Writes a rendered agent over whatever is there. Only a stub stays, since it is the user's. */
export function replacementOf(
  { name, record }: RenderedAgent,
  earlier: AgentRecord | undefined,
  target: Target,
): AgentChange {
  const files: Plan = [];
  for (const file of Object.keys({ ...earlier?.files, ...record.files })) {
    const path = join(target.folder, file);
    const before = readText(path);
    const text = record.files?.[file];
    const isStarter = hookKindOf(record.hook).installs === 'starter' && file === record.hook?.file;
    if (text === undefined) files.push(...obsolete(path, earlier?.files?.[file]));
    else if (isStarter) files.push({ path, before, after: before ?? text });
    else files.push(changeTo(path, before, text));
  }
  const path = agentFile(target, name);
  return { name, earlier, record, files, agent: changeTo(path, readText(path), record.text) };
}

/** The whole plan: the agents' own files, and the guard, settings and lock that agents share. */
export function planInstall(target: Target, changes: AgentChange[]): Plan {
  if (changes.length === 0) return [];
  const lock = readLock(target.folder);
  const records = recordsAfter(lock, changes);
  const agents = changes.map(({ agent }) => agent);
  const settings = settingsChanges(target, wiringsOf(target, changes));
  const isInUse = usageAfter(target, records, agents, settings);
  const guard = planGuard(target, lock, changes, isInUse);
  const ownFiles = planOwnFiles(changes, isInUse);
  return inSafeOrder({
    agents,
    hookFiles: [...guard.files, ...ownFiles],
    settings,
    lock: lockChange(target.folder, { ...lock, guard: guard.digests, agents: records }),
    cleanup: changes.flatMap(({ cleanup = [] }) => cleanup),
  });
}

function recordsAfter(lock: Lock, changes: AgentChange[]): Lock['agents'] {
  const records = { ...lock.agents };
  for (const { name, record } of changes) {
    if (record) records[name] = record;
    else delete records[name];
  }
  return records;
}

function wiringsOf(target: Target, changes: AgentChange[]): Map<string, Wiring | undefined> {
  const wirings = new Map<string, Wiring | undefined>();
  for (const { name, record } of changes)
    wirings.set(name, record?.hook && wiringOf(name, target.kind, record.hook));
  return wirings;
}

/**
 * Tells whether anything will still need a file under `hooks/`, or the guard's folder: a generated
 * agent, one made by hand, or a hook in the shared settings.
 */
function usageAfter(
  target: Target,
  records: Lock['agents'],
  agents: Plan,
  settings: Plan,
): (path: string) => boolean {
  const findUsed = (): Set<string> => {
    const { shared } = settingsFiles(target.folder);
    const planned = settings.find(({ path }) => path === shared);
    const settingsText = planned ? planned.after : readText(shared);
    const used = [
      ...Object.values(records).flatMap(({ files = {} }) => Object.keys(files)),
      ...presentAgents(target, agents).flatMap(({ hookPaths }) => hookPaths),
      ...hookPathsIn(settingsText ?? ''),
    ];
    const needsGuard =
      Object.values(records).some(usesGuard) || used.some((path) => path.startsWith(GUARD_FOLDER));
    if (needsGuard) used.push(GUARD_FOLDER);
    return new Set(used.map((path) => join(target.folder, path)));
  };
  // Reading every agent is put off until there is something to delete.
  let used: Set<string> | undefined;
  return (path) => {
    used ??= findUsed();
    return used.has(path);
  };
}

function planGuard(
  { folder }: Target,
  lock: Lock,
  changes: AgentChange[],
  isInUse: (path: string) => boolean,
): { files: Plan; digests: Lock['guard'] } {
  if (changes.some(({ record }) => usesGuard(record)))
    return { files: guardChanges(folder, lock, true), digests: guardDigests() };
  const isInstalled = Object.keys(lock.guard).length > 0;
  if (!isInstalled || isInUse(join(folder, GUARD_FOLDER)))
    return { files: [], digests: lock.guard };
  return { files: guardChanges(folder, lock, false), digests: {} };
}

/** Agents from one collection may share a script, so each path is planned once. */
function planOwnFiles(changes: AgentChange[], isInUse: (path: string) => boolean): Plan {
  const byPath = new Map<string, FileChange>();
  for (const change of changes.flatMap(({ files }) => files)) {
    if (change.after === undefined && isInUse(change.path)) continue;
    byPath.set(change.path, change);
  }
  return [...byPath.values()];
}

interface InstallParts {
  agents: Plan;
  hookFiles: Plan;
  settings: Plan;
  lock: FileChange;
  cleanup: Plan;
}

/**
 * After a kill at any point, no agent is there without its guard. A changed agent lands before the
 * lock, or a kill between the two would make its old text look like a local edit.
 */
function inSafeOrder({ agents, hookFiles, settings, lock, cleanup }: InstallParts): Plan {
  const goes = ({ after }: FileChange): boolean => after === undefined;
  const removedAgents = agents.filter(goes);
  const changedAgents = agents.filter((agent) => actionOf(agent) === 'change');
  const otherAgents = agents.filter((agent) => !goes(agent) && actionOf(agent) !== 'change');
  const removedHookFiles = hookFiles.filter(goes);
  const writtenHookFiles = hookFiles
    .filter((file) => !goes(file))
    .map((file) => ({ ...file, executable: file.after?.startsWith('#!') }));
  return [
    removedAgents,
    writtenHookFiles,
    settings,
    changedAgents,
    removedHookFiles,
    lock,
    otherAgents,
    cleanup,
  ].flat();
}

/** All worktrees of a repo share the local settings of its main checkout. */
export function foldersToLock(target: Target): string[] {
  if (target.kind === 'user') return [target.folder];
  return [...new Set([target.folder, dirname(settingsFiles(target.folder).local)])];
}

/**
 * Applies the changes that `previewed` showed. The shared files are planned again, so runs for
 * different agents can go on side by side. A change to one of these agents stops the run.
 */
export function applyInstall(
  target: Target,
  changes: AgentChange[],
  previewed: Plan,
  proposals: Plan = [],
): Promise<Plan> {
  const planAgain = (): Plan => {
    const lock = readLock(target.folder);
    refuseChangedRecords(lock, changes);
    const plan = planInstall(target, changes);
    refuseUnseenGuardEdits(target, lock, plan, previewed);
    return [...plan, ...proposals];
  };
  return commitPlan([...previewed, ...proposals], { folders: foldersToLock(target), planAgain });
}

function refuseChangedRecords({ agents }: Lock, changes: AgentChange[]): void {
  for (const { name, earlier, record } of changes) {
    const now = agents[name];
    if (isDeepStrictEqual(now, earlier)) continue;
    // Another run may have made this very change. JSON drops the keys that the lock leaves out.
    if (isDeepStrictEqual(now, record && JSON.parse(JSON.stringify(record)))) continue;
    throw new StalePlanError(`The agent ${name}`);
  }
}

/** Edits to the guard are lost only after the user has been shown that. */
function refuseUnseenGuardEdits(target: Target, lock: Lock, plan: Plan, previewed: Plan): void {
  const changeIn = (changes: Plan, path: string): FileChange | undefined =>
    changes.find((change) => change.path === path && actionOf(change) !== 'unchanged');
  const files = [
    ...guardEdits(target.folder, lock, true),
    ...guardEdits(target.folder, lock, false),
  ];
  for (const { path, before } of files) {
    const isUnseen = changeIn(plan, path) && changeIn(previewed, path)?.before !== before;
    if (isUnseen) throw new StalePlanError(path);
  }
}
