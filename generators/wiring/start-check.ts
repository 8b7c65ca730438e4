import type { TargetKind } from './target.ts';

/** The names differ because a user's skill would take the place of a project's of the same name. */
const SKILLS: Record<TargetKind, string> = {
  project: 'subagent-guard',
  user: 'subagent-guard-user',
};

/** How check.cjs opens its refusal, which Claude Code hands to the parent. */
export const NOT_STARTED = 'This agent was not started';

/** The skill that an agent preloads to get the start check. */
export function startCheckSkill(target: TargetKind): string {
  return SKILLS[target];
}

/** The skill's files, relative to the target's folder. */
export function startCheckFiles(target: TargetKind): { skill: string; script: string } {
  const folder = `skills/${SKILLS[target]}`;
  return { skill: `${folder}/SKILL.md`, script: `${folder}/check.cjs` };
}

/** Whether an agent's `skills` field names the start check. Its files are another question. */
export function hasStartCheck(skills: unknown, target: TargetKind): boolean {
  return skillList(skills).includes(SKILLS[target]);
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
  const texts = [skills].flat().filter((item) => typeof item === 'string');
  return texts.flatMap((text) => text.split(/[\s,]+/)).filter(Boolean);
}
