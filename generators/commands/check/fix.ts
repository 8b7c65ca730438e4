import { join, sep } from 'node:path';
import type { Finding } from '../../lint/finding.ts';
import { MENDED_IN_SETTINGS } from '../../lint/fixable.ts';
import { type Inspection, type InspectOptions, inspect } from '../../lint/inspect.ts';
import { withDirectoryLock } from '../../plan/directory-lock.ts';
import { effective, type Plan } from '../../plan/plan.ts';
import { planJson, showDiff, showPlan } from '../../plan/show.ts';
import { applyPlan } from '../../plan/writer.ts';
import { repair } from '../../repair/index.ts';
import { readText } from '../../shared/read.ts';
import { count } from '../../shared/terminal/text.ts';
import type { Wiring } from '../../wiring/entries.ts';
import { localSettingsChanges, settingsChanges } from '../../wiring/settings-plan.ts';

export interface Repairs {
  /** Whether any file was written. */
  changed: boolean;
  json: object[];
  text: string;
}

/** Mends the fixable findings, or with `dryRun` shows how it would. */
export async function fix(
  options: InspectOptions,
  inspection: Inspection,
  dryRun: boolean,
): Promise<Repairs> {
  const { cwd } = options;
  const plan = await mend(options, inspection, dryRun);
  const files = count(plan.length, 'file');
  const report = dryRun
    ? `${plan.map((change) => showDiff(change, cwd)).join('\n\n')}\n\nDry run: --fix would change ${files}.`
    : `Repaired ${files}:\n${showPlan(plan, cwd)}`;
  const text = plan.length > 0 ? report : 'There is nothing that --fix can mend.';
  return { changed: !dryRun && plan.length > 0, json: planJson(plan, cwd), text };
}

async function mend(
  options: InspectOptions,
  { agents, findings }: Inspection,
  dryRun: boolean,
): Promise<Plan> {
  const fixable = findings.filter((finding) => finding.fixable);
  const repairs = withoutNewClashes(options, findings, textRepairs(fixable));
  if (!dryRun) applyPlan(repairs);
  const changes = [...repairs];
  const lacking = (rule: string, file: string): boolean =>
    fixable.some((each) => each.rule === rule && each.file === file);
  const wired = agents.filter(
    ({ file, wiring, active }) =>
      wiring && active && MENDED_IN_SETTINGS.some((rule) => lacking(rule, file)),
  );
  for (const folder of new Set(wired.map(({ file }) => claudeFolderOf(file)))) {
    const own = wired.filter(({ file }) => claudeFolderOf(file) === folder);
    const wirings = own.map(({ wiring }) => wiring as Wiring);
    const scope = { kind: 'project', folder } as const;
    const restore = (): Plan => {
      const plan = own.some(({ file }) => lacking('hook-needs-trust', file))
        ? settingsChanges(scope, new Map(wirings.map((wiring) => [wiring.agent, wiring])))
        : localSettingsChanges(scope, wirings);
      if (!dryRun) applyPlan(plan);
      return effective(plan);
    };
    changes.push(...(dryRun ? restore() : await withDirectoryLock(folder, restore)));
  }
  return changes;
}

function claudeFolderOf(file: string): string {
  return join(file.slice(0, file.lastIndexOf(`${sep}.claude${sep}agents${sep}`)), '.claude');
}

function textRepairs(fixable: Finding[]): Plan {
  const files = new Set(
    fixable.filter(({ rule }) => !MENDED_IN_SETTINGS.includes(rule)).map(({ file }) => file),
  );
  return effective(
    [...files].map((path) => {
      const before = readText(path);
      return { path, before, after: before && repair(before, path) };
    }),
  );
}

/** A file that starts to load must not push aside a working agent of the same name. */
function withoutNewClashes(options: InspectOptions, before: Finding[], plan: Plan): Plan {
  if (plan.length === 0) return plan;
  const clashing = (findings: Finding[]): Set<string> =>
    new Set(findings.filter(({ rule }) => rule === 'duplicate-name').map(({ file }) => file));
  const [earlier, later] = [
    clashing(before),
    clashing(inspect({ ...options, planned: plan }).findings),
  ];
  return plan.filter(({ path }) => earlier.has(path) || !later.has(path));
}
