import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { settingsFiles } from '../claude/settings.ts';
import type { Lock } from '../lock/lock.ts';
import { commitPlan } from '../shared/plan/commit.ts';
import { actionOf, type FileChange, type Plan, StalePlanError } from '../shared/plan/plan.ts';
import type { Target } from '../wiring/target.ts';
import type { AgentChange } from './agent-change.ts';
import { editedSharedFiles, overwrittenEdits } from './guard.ts';
import { readRecords } from './installed.ts';
import { isHookNeededOnBranch, planWithHookFiles } from './plan.ts';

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
    const lock = readRecords(target);
    refuseChangedRecords(lock, changes);
    const { plan } = planWithHookFiles(target, changes, isNeededOnBranch);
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
