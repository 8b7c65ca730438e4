import { join, sep } from 'node:path';
import type { Inspection } from '../../lint/inspect.ts';
import type { Rule } from '../../lint/rule.ts';
import { hookNeedsTrust, localEntryMissing } from '../../lint/rules/settings.ts';
import type { Plan } from '../../plan/plan.ts';
import { localSettingsChanges, settingsChanges } from '../../wiring/settings-plan.ts';
import type { Target } from '../../wiring/target.ts';

export interface Restoration {
  /** The projects whose settings may change. */
  targets: Target[];
  /** Reads the settings as they are when it is called. */
  plan: () => Plan;
}

/** How `--fix` puts back the settings entries that generated guards lack. */
export function restoreEntries({ agents, findings }: Inspection): Restoration {
  const filesWith = (rule: Rule): Set<string> =>
    new Set(
      findings.filter((each) => each.fixable && each.rule === rule.id).map(({ file }) => file),
    );
  const lackShared = filesWith(hookNeedsTrust);
  const lackLocal = filesWith(localEntryMissing);
  const lacking = agents.filter(
    ({ file, active }) => active && (lackShared.has(file) || lackLocal.has(file)),
  );
  const folders = new Set(lacking.map(({ file }) => claudeFolderOf(file)));
  const targets = [...folders].map((folder): Target => ({ kind: 'project', folder }));

  const changesIn = (target: Target): Plan => {
    const own = lacking.filter(({ file }) => claudeFolderOf(file) === target.folder);
    const wirings = own.flatMap(({ wiring }) => wiring ?? []);
    if (!own.some(({ file }) => lackShared.has(file))) return localSettingsChanges(target, wirings);
    return settingsChanges(target, new Map(wirings.map((wiring) => [wiring.agent, wiring])));
  };
  return { targets, plan: () => targets.flatMap(changesIn) };
}

function claudeFolderOf(file: string): string {
  return join(file.slice(0, file.lastIndexOf(`${sep}.claude${sep}agents${sep}`)), '.claude');
}
