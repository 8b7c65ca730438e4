import type { Problem } from '../finding.ts';
import { repair } from '../repair.ts';
import type { AgentFile } from '../subject.ts';

/** Problems that are mended in settings files, not in the agent's text. */
export const MENDED_IN_SETTINGS = ['local-entry-missing', 'hook-needs-trust'];

/** Keeps `fixable` only on the problems that are gone from the repaired text. */
export function confirmFixes(source: AgentFile, problems: Problem[], judge: (text: string) => Problem[]): Problem[] {
  const isInText = ({ fixable, rule }: Problem): boolean => fixable === true && !MENDED_IN_SETTINGS.includes(rule);
  if (!problems.some(isInText)) return problems;
  const repaired = repair(source.text, source.file);
  const remaining = new Set((repaired === source.text ? problems : judge(repaired)).map(({ message }) => message));
  return problems.map((problem) =>
    isInText(problem) && remaining.has(problem.message) ? { ...problem, fixable: false } : problem,
  );
}
