import { type Lock, lockFile, readLock } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { retryIfStale } from '../shared/plan/commit.ts';
import { refuseIfHidden } from '../shared/plan/sparse.ts';
import { type Target, targetOf } from '../wiring/target.ts';
import { fromFormat2 } from './adopt/give-back.ts';

/** A target with its lock as a command found it. All of the command's changes start from this. */
export interface Snapshot {
  target: Target;
  /** Every record is in the present format. */
  lock: Lock;
  /** The adopted agents whose whole frontmatter is still in the lock's file. */
  unredacted: string[];
}

export function readSnapshot(target: Target): Snapshot {
  const lock = readLock(target.folder);
  const agents: Lock['agents'] = Object.create(null);
  for (const [name, record] of Object.entries(lock.agents)) agents[name] = fromFormat2(record);
  const unredacted = Object.keys(agents).filter((name) => agents[name] !== lock.agents[name]);
  return { target, lock: { ...lock, agents }, unredacted };
}

/** Runs a command on the target that `--user` chooses, and again if its plan goes stale. */
export function withSnapshot<Result>(
  flags: { user?: boolean },
  { cwd, env, interactive }: Context,
  command: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  const target = targetOf(flags.user ? 'user' : 'project', cwd, env);
  return retryIfStale(async () => {
    await refuseIfHidden(lockFile(target.folder));
    return command(readSnapshot(target));
  }, interactive);
}
