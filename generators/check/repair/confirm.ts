import type { Problem } from '../finding.ts';
import { repair } from '../repair.ts';
import type { AgentFile } from '../subject.ts';

/** Problems that are mended in settings files, not in the agent's text. */
export const MENDED_IN_SETTINGS = ['local-entry-missing', 'hook-needs-trust'];

/** The rules that can tell by themselves. They are the most frequent, so this saves much of a large check. */
const SURE = [...MENDED_IN_SETTINGS, 'retired-tool', 'unknown-tool'];

/** Keeps `fixable` only on the problems that are gone from the repaired text. */
export function confirmFixes(
  source: AgentFile,
  problems: Problem[],
  judge: (text: string) => Problem[],
): Problem[] {
  const isUnsure = ({ fixable, rule }: Problem): boolean =>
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
