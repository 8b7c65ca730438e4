import type { Inspection } from '../../check/inspect.ts';
import { isOld } from '../../check/verdict/wiring.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { planLocalSettings, planSettings } from '../../wiring/settings-plan.ts';
import type { Target } from '../../wiring/target.ts';

export interface Restoration {
  /** The targets whose settings may change. */
  targets: Target[];
  /** Those that an earlier release wired, whose agents must all move to the current entries. */
  outdated: Target[];
  /** Reads the settings as they are when it is called. */
  plan: () => Plan;
}

/** What the agents of one target lack. */
interface Lack {
  target: Target;
  /** The committed settings file is in order, and is left alone. */
  isLocalOnly: boolean;
}

/** How `--fix` puts back the settings entries that our guards lack. */
export function restoreEntries({ agents, findings }: Inspection): Restoration {
  const counted = new Set(findings.map(({ file, agentFile }) => agentFile ?? file));
  const outdated = new Map<string, Target>();
  const lacks = new Map<string, Lack>();
  for (const { file, active, protection } of agents) {
    const { wiring, faults = [] } = protection ?? {};
    const fixable = faults.filter((fault) => fault.fixable);
    if (!wiring || !active || !counted.has(file) || fixable.length === 0) continue;
    const { target } = wiring;
    if (isOld(wiring)) {
      outdated.set(target.folder, target);
      continue;
    }
    const lack = lacks.get(target.folder) ?? { target, isLocalOnly: true };
    lack.isLocalOnly &&= fixable.every(({ code }) => code === 'local-entry-missing');
    lacks.set(target.folder, lack);
  }
  const all = [...lacks.values()];
  return {
    targets: all.map(({ target }) => target),
    outdated: [...outdated.values()],
    plan: () => all.flatMap(changesFor),
  };
}

function changesFor({ target, isLocalOnly }: Lack): Plan {
  const plan = isLocalOnly ? planLocalSettings : planSettings;
  return plan(target, { entries: 'add' });
}
