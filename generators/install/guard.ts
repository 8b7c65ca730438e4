import { join } from 'node:path';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { changeTo, deletionOf, type Plan } from '../plan/plan.ts';
import { digest } from '../shared/digest.ts';
import { normalized, readText } from '../shared/read.ts';
import { guardFiles } from '../wiring/guard-program.ts';
import { hookKindOf } from '../wiring/hook-kinds.ts';

export function usesGuard(record: AgentRecord | undefined): boolean {
  return hookKindOf(record?.hook).installs === 'policy';
}

/** Installs this release's guard, or takes the guard away. Files of an earlier one go in both cases. */
export function guardChanges(folder: string, lock: Lock, wanted: boolean): Plan {
  const files = wanted ? guardFiles() : {};
  const plan: Plan = [];
  for (const name of Object.keys({ ...lock.guard, ...files })) {
    const path = join(folder, name);
    const text = files[name];
    const change = text === undefined ? deletionOf(path) : changeTo(path, readText(path), text);
    if (change.before !== undefined || change.after !== undefined) plan.push(change);
  }
  return plan;
}

/** The changes among `guardChanges` that would overwrite or delete someone's edits to the guard. */
export function guardEdits(folder: string, lock: Lock, wanted: boolean): Plan {
  const installed = Object.values(lock.guard);
  return guardChanges(folder, lock, wanted).filter(({ before, after }) => {
    if (before === undefined || before === after) return false;
    return !installed.includes(digest(normalized(before)));
  });
}
