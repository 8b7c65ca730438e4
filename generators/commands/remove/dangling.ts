import { findReferences } from '../../agent/references/find.ts';
import { lineNumber, pointsAt, type Reference } from '../../agent/references/reference.ts';
import { listAgents } from '../../check/lookup.ts';
import { describeOutcome, resolves } from '../../check/rules/names.ts';
import { NEWEST_VERSION } from '../../claude/versions.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { displayPath } from '../../shared/paths.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import type { Target } from '../../wiring/target.ts';

interface Dangling {
  file: string;
  line: number;
  name: string;
  /** What happens there once the agent is gone. */
  outcome: string;
}

/** The places that name one of these agents, and lead to no agent after the plan. */
export function findDangling(
  target: Target,
  names: string[],
  plan: Plan,
  { cwd, env }: Context,
): Dangling[] {
  const disk = new Disk(plan);
  const namesOne = (reference: Reference): boolean =>
    names.some((name) => pointsAt(reference, name));
  const references = findReferences(disk, target).filter(namesOne);
  if (references.length === 0) return [];
  // An adopted agent stays, and a built-in or another scope's agent may have the same name.
  const remaining = listAgents({ disk, cwd, env, version: NEWEST_VERSION });
  return references
    .filter((reference) => !resolves(reference, remaining))
    .map((reference) => ({
      file: displayPath(reference.file, cwd),
      line: lineNumber(reference),
      name: reference.name,
      outcome: describeOutcome(reference),
    }));
}

export function describeDangling({ file, line, name, outcome }: Dangling): string {
  return `${file}:${line} still names "${name}". Without that agent, ${outcome}.`;
}
