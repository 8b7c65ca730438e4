import { join } from 'node:path';
import { settingsFiles } from '../claude/settings.ts';
import type { Lock } from '../lock/lock.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { GUARD_SCRIPT, HOOK_SCRIPT } from '../wiring/files.ts';
import { withoutHandlers } from '../wiring/settings-edit.ts';
import { SHARED_PARTS, type SharedPart } from '../wiring/shared-files.ts';
import type { Target } from '../wiring/target.ts';
import { foldersOf, hookPathsIn, presentAgents } from './agent-files.ts';
import { usesGuard } from './guard.ts';

/** What is still needed after a change: by a generated agent, one made by hand, or a setting. */
export interface StillNeeded {
  parts: SharedPart[];
  /** Absolute paths under `hooks/`. */
  files: Set<string>;
}

/** `changed` are the names of the agents whose files are `planned`. */
export function neededAfter(
  target: Target,
  records: Lock['agents'],
  planned: Plan,
  changed: string[],
): StillNeeded {
  const generated = Object.values(records);
  const present = presentAgents(target, foldersOf(target, records), planned);
  const named = present.flatMap(({ hookPaths }) => hookPaths);
  const paths = [
    ...generated.flatMap(({ files = {} }) => Object.keys(files)),
    ...named,
    ...pathsInSettings(target, changed),
  ];
  // A copy that names the hook script needs the guard as soon as it is given a policy.
  const hasCopy = present.some(
    ({ name = '', hookPaths }) => !records[name]?.hook && hookPaths.includes(HOOK_SCRIPT),
  );
  const isUsed: Record<SharedPart, boolean> = {
    guard: generated.some(usesGuard) || hasCopy || paths.includes(GUARD_SCRIPT),
    hook:
      named.includes(HOOK_SCRIPT) ||
      generated.some(({ hook, text }) => hook && text.includes(HOOK_SCRIPT)),
    startCheck: present.some(({ hasStartCheck }) => hasStartCheck),
  };
  return {
    parts: SHARED_PARTS.filter((part) => isUsed[part]),
    files: new Set(paths.map((path) => join(target.folder, path))),
  };
}

/** Leaves out the entries of format 1 that go with these agents. */
function pathsInSettings(target: Target, changed: string[]): string[] {
  const file = settingsFiles(target.folder).shared;
  const text = withoutHandlers(
    { file, text: readText(file) ?? '' },
    (own) => own.form === 'format-1' && changed.includes(own.agent),
  );
  return hookPathsIn(text);
}
