import { join } from 'node:path';
import { settingsFiles } from '../claude/settings.ts';
import type { Lock } from '../lock/lock.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { GUARD_SCRIPT } from '../wiring/files.ts';
import { withoutHandlers } from '../wiring/settings-edit.ts';
import { SHARED_PARTS, type SharedPart } from '../wiring/shared-files.ts';
import type { Target } from '../wiring/target.ts';
import { foldersOf, hookPathsIn, presentAgents } from './agent-files.ts';

/** What is still needed after a change: by a generated agent, one made by hand, or a setting. */
export interface StillNeeded {
  parts: SharedPart[];
  /** Absolute paths under `hooks/`. */
  files: Set<string>;
}

export function neededAfter(target: Target, records: Lock['agents'], planned: Plan): StillNeeded {
  const generated = Object.values(records);
  const present = presentAgents(target, foldersOf(target, records), planned);
  const named = present.flatMap(({ hookPaths }) => hookPaths);
  const paths = [
    ...generated.flatMap(({ files = {} }) => Object.keys(files)),
    ...named,
    ...pathsInSettings(target),
  ];
  const isUsed: Record<SharedPart, boolean> = {
    guard: generated.some(({ hook }) => hook) || paths.includes(GUARD_SCRIPT),
    startCheck: present.some(({ hasStartCheck }) => hasStartCheck),
  };
  return {
    parts: SHARED_PARTS.filter((part) => isUsed[part]),
    files: new Set(paths.map((path) => join(target.folder, path))),
  };
}

/** What the user's own hooks name. Our entries come and go with the agents. */
function pathsInSettings(target: Target): string[] {
  const file = settingsFiles(target.folder).shared;
  return hookPathsIn(withoutHandlers({ file, text: readText(file) ?? '' }, () => true));
}
