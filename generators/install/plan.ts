import { dirname } from 'node:path';
import type { RenderedAgent } from '../catalog/render/agent.ts';
import { settingsFiles } from '../claude/settings.ts';
import { type Lock, planLock } from '../lock/lock.ts';
import { Disk } from '../shared/disk.ts';
import { displayPath } from '../shared/paths.ts';
import { combined, type FileChange, inSafeOrder, type Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { distinctBy, once } from '../shared/values.ts';
import { GUARD_SCRIPT } from '../wiring/files.ts';
import { planAttributes, stopIgnoringLocalSettings } from '../wiring/git-files.ts';
import { ownCommandsIn, withoutHandlers } from '../wiring/settings-edit.ts';
import { planSettings, type SettingsRequest } from '../wiring/settings-plan.ts';
import { SHARED_PARTS, type SharedPart } from '../wiring/shared-files.ts';
import type { Target } from '../wiring/target.ts';
import { type AgentChange, planReplacement, recordsAfter } from './agent-change.ts';
import { hookPathsIn, presentAgents } from './agent-files.ts';
import { findLostEdits, installedParts, partsFor, planSharedFiles } from './guard.ts';
import { planExclusions } from './private-agents.ts';
import { planRewiring } from './rewire.ts';
import { keepSettingsLayout } from './settings-layout.ts';
import { skillFolder } from './skills.ts';
import { readSnapshot, type Snapshot } from './snapshot.ts';

/** What a plan must know of the rest of the repo. */
export interface RepoFacts {
  isWiredOnOtherBranch: boolean;
  privateNames: string[];
  /** An export to another coding tool goes on calling the guard. */
  isCalledByExport?: boolean;
  /** The user is leaving, so all that nothing needs goes, even if no agent changes. */
  cleansUp?: boolean;
}

export interface InstallPlan {
  plan: Plan;
  /** Those of the plan's changes that are to policies, scripts and the guard program. */
  hookFiles: Plan;
  /** Those that overwrite or delete an edit to a shared file. */
  lostEdits: Plan;
  /** The lock as the plan leaves it. */
  lock: Lock;
}

/** What is still needed after a change: by a generated agent, one made by hand, or a setting. */
interface StillNeeded {
  parts: SharedPart[];
  /** Takes the absolute path of a policy, a script or a skill's file. */
  hasFile: (path: string) => boolean;
}

/** Plans the agents' own files, and the guard, settings and lock that agents share. */
export function planInstall(
  { target, lock, unredacted }: Snapshot,
  changes: AgentChange[],
  facts: RepoFacts,
): InstallPlan {
  const planned = changes.map(({ agent }) => agent);
  const cleanup = changes.flatMap((change) => change.cleanup ?? []);
  const { records, ...rewiring } = planRewiring(target, recordsAfter(lock, changes), [
    ...planned,
    ...cleanup,
  ]);
  const agents = distinctBy([...rewiring.agents, ...planned], ({ path }) => path);
  if (agents.length === 0 && !facts.cleansUp) {
    // The lock may still hold the secrets of a teammate's private agent.
    const plan = unredacted.length > 0 ? planLock(target.folder, lock) : [];
    return { plan, hookFiles: [], lostEdits: [], lock };
  }
  // Parsing every agent is put off until there is something to delete.
  const neededNow = once(() => neededAfter(target, records, agents));

  const changed = changes.map(({ record }) => record);
  const written = [...partsFor(target, changed), ...rewiring.parts];
  const kept: SharedPart[] = facts.isCalledByExport ? [...written, 'guard'] : written;
  const removed = installedParts(target, lock).filter(
    (part) => !kept.includes(part) && !neededNow().parts.includes(part),
  );
  const shared = planSharedFiles(target, lock, kept, removed);
  const hookFiles = [...shared.files, ...rewiring.files, ...planOwnFiles(changes, neededNow)];
  const settings = planSettings(target, {
    entries: entriesRequest(written, removed),
    isWiredOnOtherBranch: facts.isWiredOnOtherBranch,
  });
  const layout = keepSettingsLayout(target, settings, lock.settings);
  const hasScripts = Object.values(records).some(({ hook }) => hook?.kind === 'script');
  const lockAfter = {
    ...lock,
    guard: shared.digests,
    settings: layout.remembered,
    agents: records,
    privateNames: facts.privateNames,
  };
  const support = [
    ...hookFiles.map((file) => ({ ...file, executable: file.after?.startsWith('#!') })),
    ...layout.changes,
    ...planAttributes(target, hasScripts),
  ];
  // A changed agent lands before the lock, or a kill between the two would make its old text look
  // like a local edit. One that is adopted lands after it, since the lock then holds the only copy
  // of the lines that change.
  const lateFiles = changes
    .filter(
      ({ agent, earlier, record }) => agent.before === undefined || (record?.adopted && !earlier),
    )
    .map(({ agent }) => agent.path);
  const late = agents.filter(({ path, after }) => after !== undefined && lateFiles.includes(path));
  const early = agents.filter((agent) => !late.includes(agent));
  let plan = [
    ...planExclusions(target, lock, lockAfter),
    ...inSafeOrder(early, support),
    ...planLock(target.folder, lockAfter),
    ...late,
    ...cleanup,
  ];
  for (const { followUp } of changes) if (followUp) plan = combined(plan, followUp(new Disk(plan)));
  if (facts.cleansUp) plan = combined(plan, planUnignoring(target, new Disk(plan)));
  return { plan, hookFiles, lostEdits: findLostEdits(shared.files, lock), lock: lockAfter };
}

/** Plans these agents into a scratch project, which has no lock and no git to heed. */
export function planFirstInstall(
  target: Target,
  agents: RenderedAgent[],
): { plan: Plan; changes: AgentChange[] } {
  const snapshot = readSnapshot(target);
  const changes = agents.map((agent) => planReplacement(agent, snapshot));
  const facts = { isWiredOnOtherBranch: false, privateNames: [] };
  return { plan: planInstall(snapshot, changes, facts).plan, changes };
}

/** Once nothing in the local settings is ours, git treats that file as it did before. */
function planUnignoring(target: Target, disk: Disk): Plan {
  const { local } = settingsFiles(target.folder);
  const isOurs = target.kind === 'user' || ownCommandsIn(disk.text(local)).length > 0;
  return isOurs ? [] : stopIgnoringLocalSettings(dirname(local));
}

function entriesRequest(written: SharedPart[], removed: SharedPart[]): SettingsRequest['entries'] {
  if (written.includes('guard')) return 'add';
  return removed.includes('guard') ? 'remove' : 'keep';
}

/** Agents from one collection may share a script, so each path is planned once. */
function planOwnFiles(changes: AgentChange[], needed: () => StillNeeded): Plan {
  const byPath = new Map<string, FileChange>();
  for (const change of changes.flatMap(({ files }) => files)) {
    if (change.after === undefined && needed().hasFile(change.path)) continue;
    byPath.set(change.path, change);
  }
  return [...byPath.values()];
}

function neededAfter(target: Target, records: Lock['agents'], planned: Plan): StillNeeded {
  const generated = Object.values(records);
  const present = presentAgents(target, records, planned);
  const named = present.flatMap(({ hookPaths }) => hookPaths);
  const paths = [
    ...generated.flatMap(({ files = {} }) => Object.keys(files)),
    ...named,
    ...pathsInSettings(target),
  ];
  const borrowedSkills = present.flatMap(({ name = '', skills }) =>
    skills
      .map((skill) => `skills/${skill}`)
      .filter((folder) => !records[name]?.files?.[`${folder}/SKILL.md`]),
  );
  const isUsed: Record<SharedPart, boolean> = {
    guard: generated.some(({ hook }) => hook) || paths.includes(GUARD_SCRIPT),
    startCheck: present.some(({ hasStartCheck }) => hasStartCheck),
  };
  return {
    parts: SHARED_PARTS.filter((part) => isUsed[part]),
    hasFile: (path) => {
      const file = displayPath(path, target.folder);
      return paths.includes(file) || borrowedSkills.includes(skillFolder(file) ?? '');
    },
  };
}

/** What the user's own hooks name. Our entries come and go with the agents. */
function pathsInSettings(target: Target): string[] {
  const file = settingsFiles(target.folder).shared;
  return hookPathsIn(withoutHandlers({ file, text: readText(file) ?? '' }, () => true));
}
