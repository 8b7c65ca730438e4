import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../files/digest.ts';
import { packagePath } from '../files/paths.ts';
import { normalized, readText } from '../files/read.ts';
import { GUARD_FOLDER, isGuardKind } from '../hooks/policy.ts';
import { changeTo, type FileChange, type Plan } from '../plan/plan.ts';
import type { AgentRecord, Lock } from './lock.ts';

let bundled: Record<string, string> | undefined;
let digests: Lock['guard'] | undefined;

/** This release's guard program, by path from the scope's folder. All guarded agents of a scope share one copy. */
function guardFiles(): Record<string, string> {
  const folder = packagePath('dist/guard');
  bundled ??= Object.fromEntries(
    readdirSync(folder)
      .sort()
      .map((name) => [`${GUARD_FOLDER}/${name}`, readFileSync(join(folder, name), 'utf8')]),
  );
  return bundled;
}

export function guardDigests(): Lock['guard'] {
  digests ??= Object.fromEntries(
    Object.entries(guardFiles()).map(([path, text]) => [path, digest(text)]),
  );
  return digests;
}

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
