import { isFolder } from '../paths.ts';
import { clearDeadClaims, withDirectoryLock } from './directory-lock.ts';
import { effective, type Plan, StalePlanError } from './plan.ts';
import { refuseHiddenFiles } from './sparse.ts';
import { applyPlan } from './writer.ts';

const MAX_ATTEMPTS = 3;

interface CommitOptions {
  /** The folders whose files other runs may be changing too. */
  folders: string[];
  /** Plans from the files as they are once the folders are locked. It may throw StalePlanError. */
  planAgain?: () => Plan;
}

/**
 * Writes a plan while no other run does. Gives the plan that was applied. If a file is no longer
 * as the plan read it, this throws StalePlanError and writes nothing.
 */
export async function commitPlan(plan: Plan, { folders, planAgain }: CommitOptions): Promise<Plan> {
  await refuseHiddenFiles(plan);
  if (effective(plan).length === 0) {
    for (const folder of folders.filter(isFolder)) clearDeadClaims(folder);
    return plan;
  }
  return withDirectoryLock(folders, () => {
    const current = planAgain ? planAgain() : plan;
    applyPlan(current);
    return current;
  });
}

/**
 * Starts a command over if its plan went stale. One that asks the user fails instead, since the
 * user agreed to the old plan.
 */
export async function retryIfStale<T>(command: () => Promise<T>, asksUser: boolean): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await command();
    } catch (error) {
      if (!(error instanceof StalePlanError) || asksUser || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
