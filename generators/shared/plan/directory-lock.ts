import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'fs-extra';
import { errorCode, UserError } from '../errors.ts';
import { linkTarget } from './writer.ts';

const CLAIM = /^\.subagent-(\d+)\.busy$/;
const ABANDONED_AFTER_MS = 60_000;
const WAIT_LIMIT_MS = 120_000;

/**
 * Runs `work` while no other create-subagent writes to these folders.
 *
 * A run leaves a claim in each folder and goes ahead only if it sees no other. It takes all the
 * folders or none, so two runs cannot wait for each other. Claims carry a process id, so that a
 * killed run holds nobody up, as it would with a lock that has to time out.
 */
export async function withDirectoryLock<T>(folders: string | string[], work: () => T): Promise<T> {
  const all = [folders].flat();
  const claims = all.map((folder) => join(folder, `.subagent-${process.pid}.busy`));
  const isFree = (): boolean => all.every((folder) => clearDeadClaims(folder) === 0);
  const deadline = Date.now() + WAIT_LIMIT_MS;
  for (const folder of all) fs.ensureDirSync(linkTarget(folder));
  while (Date.now() < deadline) {
    if (isFree()) {
      try {
        for (const claim of claims) fs.writeFileSync(claim, '');
        if (isFree()) return work();
      } finally {
        for (const claim of claims) fs.removeSync(claim);
      }
    }
    await sleep(10 + Math.random() * 90);
  }
  throw new UserError(
    `Other runs kept ${all.join(' and ')} busy for two minutes.`,
    'Let them finish, then try again.',
  );
}

/**
 * Removes the claims that killed runs left, and counts those of other runs that are still going.
 */
export function clearDeadClaims(folder: string): number {
  let live = 0;
  for (const name of fs.readdirSync(folder)) {
    const pid = Number(CLAIM.exec(name)?.[1]);
    if (!pid || pid === process.pid) continue;
    const claim = join(folder, name);
    const stats = fs.statSync(claim, { throwIfNoEntry: false });
    if (!stats) continue;
    if (isRunning(pid) && Date.now() - stats.mtimeMs < ABANDONED_AFTER_MS) live++;
    else fs.removeSync(claim);
  }
  return live;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
