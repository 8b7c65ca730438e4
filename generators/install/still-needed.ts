import { settingsFiles } from '../claude/settings.ts';
import type { Lock } from '../lock/lock.ts';
import { displayPath } from '../shared/paths.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { GUARD_SCRIPT } from '../wiring/files.ts';
import { withoutHandlers } from '../wiring/settings-edit.ts';
import { SHARED_PARTS, type SharedPart } from '../wiring/shared-files.ts';
import type { Target } from '../wiring/target.ts';
import { hookPathsIn, presentAgents } from './agent-files.ts';
import { skillFolder } from './skills.ts';

/** What is still needed after a change: by a generated agent, one made by hand, or a setting. */
export interface StillNeeded {
  parts: SharedPart[];
  /** Takes the absolute path of a policy, a script or a skill's file. */
  hasFile: (path: string) => boolean;
}

export function neededAfter(target: Target, records: Lock['agents'], planned: Plan): StillNeeded {
  const generated = Object.values(records);
  const present = presentAgents(target, records, planned);
  const named = present.flatMap(({ hookPaths }) => hookPaths);
  const paths = [
    ...generated.flatMap(({ files = {} }) => Object.keys(files)),
    ...named,
    ...pathsInSettings(target),
  ];
  const borrowedSkills = present.flatMap(({ name = '', skills }) =>
    skills
      .map((skill) => `skills/${skill}`)
      .filter((folder) => !records[name]?.files?.[`${folder}/SKILL.md`]),
  );
  const isUsed: Record<SharedPart, boolean> = {
    guard: generated.some(({ hook }) => hook) || paths.includes(GUARD_SCRIPT),
    startCheck: present.some(({ hasStartCheck }) => hasStartCheck),
  };
  return {
    parts: SHARED_PARTS.filter((part) => isUsed[part]),
    hasFile: (path) => {
      const file = displayPath(path, target.folder);
      return paths.includes(file) || borrowedSkills.includes(skillFolder(file) ?? '');
    },
  };
}

/** What the user's own hooks name. Our entries come and go with the agents. */
function pathsInSettings(target: Target): string[] {
  const file = settingsFiles(target.folder).shared;
  return hookPathsIn(withoutHandlers({ file, text: readText(file) ?? '' }, () => true));
}
