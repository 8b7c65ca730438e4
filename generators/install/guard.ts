import { join } from 'node:path';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { changeTo, type FileChange, type Plan } from '../plan/plan.ts';
import { digest } from '../shared/digest.ts';
import { normalized, readText } from '../shared/read.ts';
import { isGuardKind } from '../wiring/files.ts';
import { guardFiles } from '../wiring/guard-program.ts';

export function usesGuard(record: AgentRecord | undefined): boolean {
  return isGuardKind(record?.hook?.kind ?? '');
}

/** Installs this release's guard, or takes the guard away. Files of an earlier one go in both cases. */
export function guardChanges(folder: string, lock: Lock, wanted: boolean): Plan {
  const files = wanted ? guardFiles() : {};
  return Object.keys({ ...lock.guard, ...files }).flatMap((name) => {
    const path = join(folder, name);
    const [before, text] = [readText(path), files[name]];
    if (text !== undefined) return [changeTo(path, before, text)];
    return before === undefined ? [] : [{ path, before, after: undefined }];
  });
}

/** The changes among `guardChanges` that would overwrite or delete someone's edits to the guard. */
export function guardEdits(folder: string, lock: Lock, wanted: boolean): Plan {
  const installed = Object.values(lock.guard);
  const isEdit = ({ before, after }: FileChange): boolean =>
    before !== undefined && before !== after && !installed.includes(digest(normalized(before)));
  return guardChanges(folder, lock, wanted).filter(isEdit);
}
