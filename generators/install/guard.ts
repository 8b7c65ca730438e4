import { join } from 'node:path';
import { fieldsOf } from '../agent/frontmatter.ts';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { UserError } from '../shared/errors.ts';
import { changeTo, type Plan, planDeletion } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import {
  partOf,
  SHARED_PARTS,
  type SharedPart,
  sharedDigest,
  sharedFiles,
} from '../wiring/shared-files.ts';
import { hasStartCheck, startCheckFile } from '../wiring/start-check.ts';
import type { Target } from '../wiring/target.ts';

/** The shared parts that these agents need. */
export function partsFor(target: Target, records: (AgentRecord | undefined)[]): SharedPart[] {
  const hooked = records.filter((record) => record?.hook !== undefined) as AgentRecord[];
  if (hooked.length === 0) return [];
  const isChecked = hooked.some(({ text }) => hasStartCheck(fieldsOf(text).skills, target.kind));
  return isChecked ? SHARED_PARTS : ['guard'];
}

/** The parts that the lock says are in the target. */
export function installedParts(target: Target, lock: Lock): SharedPart[] {
  return [...new Set(Object.keys(lock.guard).map((file) => partOf(file, target.kind)))];
}

/**
 * Writes this release's files of some parts, and takes others away. Files of earlier ones go too.
 */
export function planSharedFiles(
  target: Target,
  lock: Lock,
  written: SharedPart[],
  removed: SharedPart[] = [],
): { files: Plan; digests: Lock['guard'] } {
  const texts = sharedFiles(target.kind, written);
  const files: Plan = [];
  const digests: Lock['guard'] = {};
  for (const name of Object.keys({ ...lock.guard, ...texts }).sort()) {
    const path = join(target.folder, name);
    const text = texts[name];
    if (text !== undefined) {
      const before = readText(path);
      digests[name] = sharedDigest(name, text);
      const isSame = before !== undefined && sharedDigest(name, before) === digests[name];
      files.push(isSame ? { path, before, after: before } : changeTo(path, before, text));
    } else if ([...written, ...removed].includes(partOf(name, target.kind))) {
      files.push(planDeletion(path));
    } else {
      digests[name] = lock.guard[name] as string;
    }
  }
  if (written.includes('startCheck')) refuseForeignSkill(target, lock);
  return { files: files.filter(({ before, after }) => (before ?? after) !== undefined), digests };
}

function refuseForeignSkill(target: Target, lock: Lock): void {
  const skill = startCheckFile(target.kind);
  const path = join(target.folder, skill);
  const text = readText(path);
  if (text === undefined || skill in lock.guard || text.includes('Internal start check')) return;
  throw new UserError(
    `${path} is a skill of your own, and the start check needs its name.`,
    'Rename its folder, or pass --no-start-check.',
  );
}

/** The changes to shared files that overwrite or delete a local edit. */
export function findLostEdits(plan: Plan, lock: Lock): Plan {
  const installed = Object.values(lock.guard);
  return plan.filter(({ path, before, after }) => {
    if (before === undefined || before === after) return false;
    return !installed.includes(sharedDigest(path, before));
  });
}
