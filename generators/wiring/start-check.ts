import { GUARD_SCRIPT } from './files.ts';
import { TARGET_KINDS, type Target, type TargetKind } from './target.ts';

export { NOT_STARTED } from '../guard/door/names.ts';

/** The names differ because a user's skill would take the place of a project's of the same name. */
const SKILLS: Record<TargetKind, string> = {
  project: 'subagent-guard',
  user: 'subagent-guard-user',
  plugin: 'subagent-guard-plugin',
  json: 'subagent-guard-json',
};

/** The skill that an agent preloads to get the start check. */
export function startCheckSkill(target: TargetKind): string {
  return SKILLS[target];
}

/** As `skills` lists it. Without the plugin's name, another plugin's skill could be taken. */
export function startCheckName({ kind, plugin }: Target): string {
  return plugin === undefined ? SKILLS[kind] : `${plugin}:${SKILLS[kind]}`;
}

export function startCheckCommand(
  target: TargetKind,
  skillFolder: string,
  launchFolder: string,
): string {
  // Where the command may not run at all, Claude Code shows the parent only the command itself.
  const note = 'Needs a shell and Node. See create-subagent --no-start-check';
  const guard = `${skillFolder}/../../${GUARD_SCRIPT}`;
  return `node "${guard}" --start-check ${target} "${launchFolder}" "${note}"`;
}

/** Claude Code puts the skill's folder into its command as it is, between double quotes. */
export function canRunStartCheck(folder: string): boolean {
  return !/[$`"]/.test(folder);
}

/** Relative to the target's folder. */
export function startCheckFolder(target: TargetKind): string {
  return `skills/${SKILLS[target]}`;
}

export function startCheckFile(target: TargetKind): string {
  return `${startCheckFolder(target)}/SKILL.md`;
}

/** Whether an agent's `skills` field names the start check. Its files are another question. */
export function hasStartCheck(skills: unknown, target: TargetKind): boolean {
  return skillList(skills).includes(SKILLS[target]);
}

/** The kind of target whose start check the field names, if any. */
export function startCheckIn(skills: unknown): TargetKind | undefined {
  return TARGET_KINDS.find((target) => hasStartCheck(skills, target));
}

export function withStartCheck(skills: unknown, target: TargetKind): unknown {
  return hasStartCheck(skills, target) ? skills : [...skillList(skills), SKILLS[target]];
}

/** The `skills` field without the start check of any target, or undefined if nothing is left. */
export function withoutStartCheck(skills: unknown): unknown {
  const listed = skillList(skills);
  const others = listed.filter((skill) => !Object.values(SKILLS).includes(skill));
  if (others.length === listed.length) return skills;
  return others.length > 0 ? others : undefined;
}

/** Claude Code takes a list, or names separated by commas or spaces. */
function skillList(skills: unknown): string[] {
  if (Array.isArray(skills)) return skills;
  return typeof skills === 'string' ? skills.split(/[\s,]+/).filter(Boolean) : [];
}
