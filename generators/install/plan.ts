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
import { refuseHiddenFiles } from '../plan/sparse.ts';
import type { RenderedAgent } from '../render/agent.ts';
import { digest } from '../shared/digest.ts';
import { UserError } from '../shared/errors.ts';
import { normalized, readText } from '../shared/read.ts';
import { pointerFile, policyFile } from '../wiring/files.ts';
import { isWiredOnOtherBranch, refuseIgnoredParts } from '../wiring/git.ts';
import { planAttributes } from '../wiring/git-files.ts';
import { hookKindOf } from '../wiring/hook-kinds.ts';
import { planSettings, type SettingsRequest } from '../wiring/settings-plan.ts';
import type { SharedPart } from '../wiring/shared-files.ts';
import { agentFile, type Target } from '../wiring/target.ts';
import {
  editedSharedFiles,
  installedParts,
  overwrittenEdits,
  partsFor,
  planSharedFiles,
} from './guard.ts';
import { type Usage, usageAfter } from './usage.ts';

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

/**
 * Takes away a file that is no longer generated, unless the user has edited it. An edited policy or
 * pointer would go on judging the agent, so it is set aside under another name.
 */
export function obsolete(target: Target, agent: string, file: string, generated?: string): Plan {
  const deletion = deletionOf(join(target.folder, file));
  const { path, before } = deletion;
  if (before === undefined) return [];
  if (normalized(before) === generated) return [deletion];
  if (file !== policyFile(agent) && file !== pointerFile(agent)) return [];
  const aside = `${path}.${digest(before).slice(0, 8)}.old`;
  return [{ path: aside, before: readText(aside), after: before }, deletion];
}

/** Writes a rendered agent over whatever is there. Only a stub stays, since it is the user's. */
export function replacementOf(
  { name, record }: RenderedAgent,
  earlier: AgentRecord | undefined,
  target: Target,
): AgentChange {
  refuseToReplaceAdopted(name, target);
  const files: Plan = [];
  for (const file of Object.keys({ ...earlier?.files, ...record.files })) {
    const path = join(target.folder, file);
    const before = readText(path);
    const text = record.files?.[file];
    const isStarter = hookKindOf(record.hook).installs === 'starter' && file === record.hook?.file;
    if (text === undefined) files.push(...obsolete(target, name, file, earlier?.files?.[file]));
    else if (isStarter) files.push({ path, before, after: before ?? text });
    else files.push(changeTo(path, before, text));
  }
  const path = agentFile(target, name);
  return { name, earlier, record, files, agent: changeTo(path, readText(path), record.text) };
}

/** The lock has no copy of an adopted agent's prompt, so not even --force may write over it. */
function refuseToReplaceAdopted(name: string, target: Target): void {
  for (const [other, { adopted }] of Object.entries(readLock(target.folder).agents)) {
    if (!adopted) continue;
    const hasItsFile = join(target.folder, adopted.file) === agentFile(target, name);
    if (other !== name && !hasItsFile) continue;
    throw new UserError(
      `Nothing was written: ${name} would replace ${other}, an agent of your own that is adopted.`,
      'Give the new agent another name with --name.',
    );
  }
}

/** The whole plan: the agents' own files, and the guard, settings and lock that agents share. */
export function planInstall(target: Target, changes: AgentChange[]): Plan {
  return planFiles(target, changes, false).plan;
}

/** As `planInstall`, for a plan that is to be written. It also heeds what git knows of the target. */
export async function previewInstall(target: Target, changes: AgentChange[]): Promise<Plan> {
  const { plan, hookFiles } = planFiles(
    target,
    changes,
    await isHookNeededOnBranch(target, changes),
  );
  await refuseHiddenFiles(plan);
  await refuseIgnoredGuard(target, changes, hookFiles);
  return plan;
}

/** git is asked only when an agent may be losing its hook. */
async function isHookNeededOnBranch(target: Target, changes: AgentChange[]): Promise<boolean> {
  return (
    changes.some(({ earlier, record }) => earlier && !record?.hook) && isWiredOnOtherBranch(target)
  );
}

function planFiles(
  target: Target,
  changes: AgentChange[],
  isNeededOnBranch: boolean,
): { plan: Plan; hookFiles: Plan } {
  if (changes.length === 0) return { plan: [], hookFiles: [] };
  const lock = readLock(target.folder);
  const records = recordsAfter(lock, changes);
  const agents = changes.map(({ agent }) => agent);
  const names = changes.map(({ name }) => name);
  // Reading every agent is put off until there is something to delete.
  let usage: Usage | undefined;
  const usageNow = (): Usage => {
    usage ??= usageAfter(target, records, agents, names);
    return usage;
  };

  const written = partsFor(
    target,
    changes.map(({ record }) => record),
  );
  const removed = installedParts(target, lock).filter(
    (part) => !written.includes(part) && !usageNow().parts.includes(part),
  );
  const shared = planSharedFiles(target, lock, written, removed);
  const hookFiles = [...shared.files, ...planOwnFiles(changes, usageNow)];
  const settings = planSettings(target, {
    entries: entriesRequest(written, removed),
    retired: names,
    isWiredOnOtherBranch: isNeededOnBranch,
  });
  const hasFiles = Object.keys({ ...records, ...shared.digests }).length > 0;
  const plan = inSafeOrder({
    agents,
    adopted: changes
      .filter(({ earlier, record }) => record?.adopted && !earlier)
      .map(({ agent }) => agent),
    hookFiles,
    settings: [...settings, ...planAttributes(target, hasFiles)],
    lock: lockChange(target.folder, { ...lock, guard: shared.digests, agents: records }),
    cleanup: changes.flatMap(({ cleanup = [] }) => cleanup),
  });
  return { plan, hookFiles };
}

function recordsAfter(lock: Lock, changes: AgentChange[]): Lock['agents'] {
  // No prototype, since an adopted agent may be called "__proto__".
  const records: Lock['agents'] = Object.assign(Object.create(null), lock.agents);
  for (const { name, record } of changes) {
    if (record) records[name] = record;
    else delete records[name];
  }
  return records;
}

function entriesRequest(written: SharedPart[], removed: SharedPart[]): SettingsRequest['entries'] {
  if (written.includes('hook')) return 'add';
  return removed.includes('hook') ? 'remove' : 'keep';
}

/** git is asked only when a guarded agent or a part of its guard is new. */
async function refuseIgnoredGuard(
  target: Target,
  changes: AgentChange[],
  hookFiles: Plan,
): Promise<void> {
  const agents = changes.filter(({ record }) => record?.hook).map(({ agent }) => agent);
  const parts = hookFiles.filter(({ after }) => after !== undefined);
  if (![...agents, ...parts].some((change) => actionOf(change) === 'create')) return;
  const pathsOf = (plan: Plan): string[] => plan.map(({ path }) => path);
  const { shared } = settingsFiles(target.folder);
  await refuseIgnoredParts(target, pathsOf(agents), [...pathsOf(parts), shared]);
}

/** Agents from one collection may share a script, so each path is planned once. */
function planOwnFiles(changes: AgentChange[], usage: () => Usage): Plan {
  const byPath = new Map<string, FileChange>();
  for (const change of changes.flatMap(({ files }) => files)) {
    if (change.after === undefined && usage().files.has(change.path)) continue;
    byPath.set(change.path, change);
  }
  return [...byPath.values()];
}

interface InstallParts {
  agents: Plan;
  /** Those of `agents` that are being adopted. */
  adopted: Plan;
  hookFiles: Plan;
  settings: Plan;
  lock: FileChange;
  cleanup: Plan;
}

/**
 * After a kill at any point, no agent is there without its guard. A changed agent lands before the
 * lock, or a kill between the two would make its old text look like a local edit. One that is
 * being adopted lands after it, since the lock then holds the only copy of the lines that change.
 */
function inSafeOrder(parts: InstallParts): Plan {
  const { agents, adopted, hookFiles, settings, lock, cleanup } = parts;
  const changes = (agent: FileChange): boolean =>
    actionOf(agent) === 'change' && !adopted.includes(agent);
  const goes = ({ after }: FileChange): boolean => after === undefined;
  const removedAgents = agents.filter(goes);
  const changedAgents = agents.filter(changes);
  const otherAgents = agents.filter((agent) => !goes(agent) && !changes(agent));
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
export async function applyInstall(
  target: Target,
  changes: AgentChange[],
  previewed: Plan,
  proposals: Plan = [],
): Promise<Plan> {
  const isNeededOnBranch = await isHookNeededOnBranch(target, changes);
  const planAgain = (): Plan => {
    const lock = readLock(target.folder);
    refuseChangedRecords(lock, changes);
    const { plan } = planFiles(target, changes, isNeededOnBranch);
    const edits = [...overwrittenEdits(target, lock, changes), ...editedSharedFiles(target, lock)];
    refuseUnseenEdits(edits, plan, previewed);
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
function refuseUnseenEdits(edits: Plan, plan: Plan, previewed: Plan): void {
  const changeIn = (changes: Plan, path: string): FileChange | undefined =>
    changes.find((change) => change.path === path && actionOf(change) !== 'unchanged');
  for (const { path, before } of edits) {
    const isUnseen = changeIn(plan, path) && changeIn(previewed, path)?.before !== before;
    if (isUnseen) throw new StalePlanError(path);
  }
}
