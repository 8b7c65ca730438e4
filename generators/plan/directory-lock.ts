import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, UserError } from '../shared/errors.ts';
import { linkTarget } from './writer.ts';

const CLAIM = /^\.subagent-(\d+)\.busy$/;
const ABANDONED_AFTER_MS = 30_000;
const WAIT_LIMIT_MS = 120_000;

/**
 * Runs `work` while no other create-subagent writes to `folder`. Read the files to change inside `work`.
 * Each run leaves a claim and goes ahead only if it sees no other. Claims carry a process id, so that
 * a killed run holds nobody up, as it would with a lock that has to time out.
 */
export async function withDirectoryLock<T>(folder: string, work: () => T): Promise<T> {
  const claim = join(folder, `.subagent-${process.pid}.busy`);
  const deadline = Date.now() + WAIT_LIMIT_MS;
  mkdirSync(linkTarget(folder), { recursive: true });
  while (Date.now() < deadline) {
    if (clearDeadClaims(folder) === 0) {
      try {
        writeFileSync(claim, '');
        if (clearDeadClaims(folder) === 0) return work();
      } finally {
        rmSync(claim, { force: true });
      }
    }
    await sleep(10 + Math.random() * 90);
  }
  throw new UserError(
    `Other runs kept ${folder} busy for two minutes.`,
    'Let them finish, then try again.',
  );
}

/** Removes the claims that killed runs left, and counts those of other runs that are still going. */
export function clearDeadClaims(folder: string): number {
  return readdirSync(folder).filter((name) => {
    const pid = Number(CLAIM.exec(name)?.[1] ?? process.pid);
    if (pid === process.pid) return false;
    const claim = join(folder, name);
    const stats = statSync(claim, { throwIfNoEntry: false });
    if (!stats) return false;
    if (isRunning(pid) && Date.now() - stats.mtimeMs < ABANDONED_AFTER_MS) return true;
    rmSync(claim, { force: true });
    return false;
  }).length;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
