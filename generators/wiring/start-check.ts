import { TARGET_KINDS, type Target, type TargetKind } from './target.ts';

/** The names differ because a user's skill would take the place of a project's of the same name. */
const SKILLS: Record<TargetKind, string> = {
  project: 'subagent-guard',
  user: 'subagent-guard-user',
  plugin: 'subagent-guard-plugin',
  json: 'subagent-guard-json',
};

/** How check.cjs opens its refusal, which Claude Code hands to the parent. */
export const NOT_STARTED = 'This agent was not started';

/** The skill that an agent preloads to get the start check. */
export function startCheckSkill(target: TargetKind): string {
  return SKILLS[target];
}

/** As `skills` lists it. Without the plugin's name, another plugin's skill could be taken. */
export function startCheckName({ kind, plugin }: Target): string {
  return plugin === undefined ? SKILLS[kind] : `${plugin}:${SKILLS[kind]}`;
}

/** The folder in the user's Claude Code folder where hook.sh leaves its proof. */
export const PROOF_FOLDER = 'subagent-guard';

export function startCheckCommand(
  target: TargetKind,
  skillFolder: string,
  launchFolder: string,
): string {
  // Where the command may not run at all, Claude Code shows the parent only the command itself.
  const note = 'Needs a shell and Node. See create-subagent --no-start-check';
  return `node "${skillFolder}/check.cjs" ${target} "${launchFolder}" "${note}"`;
}

/** Claude Code puts the skill's folder into its command as it is, between double quotes. */
export function canRunStartCheck(folder: string): boolean {
  return !/[$`"]/.test(folder);
}

/** Relative to the target's folder, as are its files. */
export function startCheckFolder(target: TargetKind): string {
  return `skills/${SKILLS[target]}`;
}

export function startCheckFiles(target: TargetKind): { skill: string; script: string } {
  const folder = startCheckFolder(target);
  return { skill: `${folder}/SKILL.md`, script: `${folder}/check.cjs` };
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
