import { join, sep } from 'node:path';
import type { Finding } from '../../lint/finding.ts';
import type { Inspection } from '../../lint/inspect.ts';
import type { FileRepair, RepairAttempt } from '../../lint/repairs.ts';
import { hookNeedsTrust, localEntryMissing } from '../../lint/rules/settings.ts';
import { withDirectoryLock } from '../../plan/directory-lock.ts';
import { effective, type Plan } from '../../plan/plan.ts';
import { planJson, showDiff, showPlan } from '../../plan/show.ts';
import { applyPlan } from '../../plan/writer.ts';
import type { Context } from '../../shared/command.ts';
import { displayPath } from '../../shared/paths.ts';
import { confirm } from '../../shared/terminal/ask.ts';
import { count, escapeControls } from '../../shared/terminal/text.ts';
import type { Wiring } from '../../wiring/entries.ts';
import { localSettingsChanges, settingsChanges } from '../../wiring/settings-plan.ts';

export interface FixFlags {
  dryRun?: boolean;
  trust?: boolean;
}

export interface FixResult {
  /** Whether any file was written. */
  changed: boolean;
  json: object[];
  text: string;
}

/** Mends what `inspection` found, or with `dryRun` shows how it would. */
export async function fix(
  inspection: Inspection,
  flags: FixFlags,
  context: Context,
): Promise<FixResult> {
  const { cwd } = context;
  const dryRun = flags.dryRun === true;
  const mendable = inspection.findings.filter(({ fixable, fixAdds }) => fixable || fixAdds);
  const files = new Set(mendable.map(({ file }) => file));
  const textChanges: Plan = [];
  const gains: string[] = [];
  for (const repair of inspection.repairs.filter(({ source }) => files.has(source.file))) {
    const chosen = await chooseRepair(repair, flags, context);
    const { file: path, bytes } = repair.source;
    textChanges.push({ path, before: bytes.toString(), after: repair.wholeText(chosen) });
    if (chosen.gains.length > 0) gains.push(gainLine(repair, chosen.gains, cwd));
  }
  if (!dryRun) applyPlan(textChanges);
  const plan = effective([...textChanges, ...(await restoreEntries(inspection, dryRun))]);

  const amount = count(plan.length, 'file');
  let lines = [`Repaired ${amount}:`, showPlan(plan, cwd)];
  if (dryRun) {
    const diffs = plan.map((change) => `${showDiff(change, cwd)}\n`);
    lines = [...diffs, `Dry run: --fix would change ${amount}.`];
  }
  if (plan.length === 0) lines = ['--fix changed nothing.'];
  const text = [...lines, ...gains].join('\n');
  return { changed: !dryRun && plan.length > 0, json: planJson(plan, cwd), text };
}

/** The harmless repairs, and each further step that the user consents to. */
async function chooseRepair(
  repair: FileRepair,
  flags: FixFlags,
  context: Context,
): Promise<RepairAttempt> {
  if (flags.trust) return repair.trusted();
  let current = repair.harmless;
  if (!context.interactive || flags.dryRun) return current;
  for (const step of repair.harmless.without) {
    const next = repair.withStep(current, step);
    if (!next) continue;
    const gains = next.gains.filter((gain) => !current.gains.includes(gain));
    if (gains.length > 0) {
      const change = { path: repair.source.file, before: current.text, after: next.text };
      const diff = showDiff(change, context.cwd);
      process.stdout.write(`\n${diff}\n\n`);
      const question = `${gainLine(repair, gains, context.cwd)} Make this repair?`;
      if (!(await confirm(question, false))) continue;
    }
    current = next;
  }
  return current;
}

function gainLine({ source }: FileRepair, gains: string[], cwd: string): string {
  return escapeControls(`${displayPath(source.file, cwd)} gains ${gains.join(', ')}.`);
}

async function restoreEntries({ agents, findings }: Inspection, dryRun: boolean): Promise<Plan> {
  const changes: Plan = [];
  const lacking = (rule: { id: string }, file: string): boolean =>
    findings.some((each: Finding) => each.fixable && each.rule === rule.id && each.file === file);
  const wired = agents.filter(
    ({ file, wiring, active }) =>
      wiring && active && (lacking(hookNeedsTrust, file) || lacking(localEntryMissing, file)),
  );
  for (const folder of new Set(wired.map(({ file }) => claudeFolderOf(file)))) {
    const own = wired.filter(({ file }) => claudeFolderOf(file) === folder);
    const wirings = own.map(({ wiring }) => wiring as Wiring);
    const scope = { kind: 'project', folder } as const;
    const restore = (): Plan => {
      const plan = own.some(({ file }) => lacking(hookNeedsTrust, file))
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
