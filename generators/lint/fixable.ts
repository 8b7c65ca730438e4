import { repair } from '../repair/index.ts';
import type { ReadFile } from './agent.ts';
import type { Violation } from './finding.ts';

/** Problems that are mended in settings files, not in the agent's text. */
export const MENDED_IN_SETTINGS = ['local-entry-missing', 'hook-needs-trust'];

/** The rules that can tell by themselves. They are the most frequent, so this saves much of a large check. */
const SURE = [...MENDED_IN_SETTINGS, 'retired-tool', 'unknown-tool'];

/** Keeps `fixable` only on the problems that are gone from the repaired text. */
export function confirmFixes(
  source: ReadFile,
  problems: Violation[],
  judge: (text: string) => Violation[],
): Violation[] {
  const isUnsure = ({ fixable, rule }: Violation): boolean =>
    fixable === true && !SURE.includes(rule);
  if (!problems.some(isUnsure)) return problems;
  const repaired = repair(source.text, source.file);
  const remaining = new Set(
    (repaired === source.text ? problems : judge(repaired)).map(({ message }) => message),
  );
  return problems.map((problem) =>
    isUnsure(problem) && remaining.has(problem.message) ? { ...problem, fixable: false } : problem,
  );
}
