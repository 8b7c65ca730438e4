import { settingsFiles } from '../claude/settings.ts';
import { type Lock, lockChange } from '../lock/lock.ts';
import { actionOf, type FileChange, type Plan } from '../shared/plan/plan.ts';
import { refuseHiddenFiles } from '../shared/plan/sparse.ts';
import { isWiredOnOtherBranch, refuseIgnoredParts } from '../wiring/git.ts';
import { planAttributes } from '../wiring/git-files.ts';
import { planSettings, type SettingsRequest } from '../wiring/settings-plan.ts';
import type { SharedPart } from '../wiring/shared-files.ts';
import type { Target } from '../wiring/target.ts';
import type { AgentChange } from './agent-change.ts';
import { installedParts, partsFor, planSharedFiles } from './guard.ts';
import { readRecords } from './installed.ts';
import { neededAfter, type StillNeeded } from './still-needed.ts';

/** The whole plan: the agents' own files, and the guard, settings and lock that agents share. */
export function planInstall(target: Target, changes: AgentChange[]): Plan {
  return planWithHookFiles(target, changes, false).plan;
}

/**
 * As `planInstall`, for a plan that is to be written. It also heeds what git knows of the target.
 */
export async function previewInstall(target: Target, changes: AgentChange[]): Promise<Plan> {
  const isNeededOnBranch = await isHookNeededOnBranch(target, changes);
  const { plan, hookFiles } = planWithHookFiles(target, changes, isNeededOnBranch);
  await refuseHiddenFiles(plan);
  await refuseIgnoredGuard(target, changes, hookFiles);
  return plan;
}

/** git is asked only when an agent may be losing its hook. */
export async function isHookNeededOnBranch(
  target: Target,
  changes: AgentChange[],
): Promise<boolean> {
  const mayLoseHook = changes.some(({ earlier, record }) => earlier && !record?.hook);
  return mayLoseHook && isWiredOnOtherBranch(target);
}

export function planWithHookFiles(
  target: Target,
  changes: AgentChange[],
  isNeededOnBranch: boolean,
): { plan: Plan; hookFiles: Plan } {
  if (changes.length === 0) return { plan: [], hookFiles: [] };
  const lock = readRecords(target);
  const records = recordsAfter(lock, changes);
  const agents = changes.map(({ agent }) => agent);
  const names = changes.map(({ name }) => name);
  // Reading every agent is put off until there is something to delete.
  let needed: StillNeeded | undefined;
  const neededNow = (): StillNeeded => {
    needed ??= neededAfter(target, records, agents, names);
    return needed;
  };

  const written = partsFor(
    target,
    changes.map(({ record }) => record),
  );
  const removed = installedParts(target, lock).filter(
    (part) => !written.includes(part) && !neededNow().parts.includes(part),
  );
  const shared = planSharedFiles(target, lock, written, removed);
  const hookFiles = [...shared.files, ...planOwnFiles(changes, neededNow)];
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
function planOwnFiles(changes: AgentChange[], needed: () => StillNeeded): Plan {
  const byPath = new Map<string, FileChange>();
  for (const change of changes.flatMap(({ files }) => files)) {
    if (change.after === undefined && needed().files.has(change.path)) continue;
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
