import { dirname } from 'node:path';
import type { Inspection } from '../../check/inspect.ts';
import type { FileRepair, RepairAttempt } from '../../check/repairs.ts';
import { isOld } from '../../check/verdict/wiring.ts';
import { applyChanges } from '../../install/apply.ts';
import { foldersToLock, planChanges } from '../../install/plan-changes.ts';
import { readSnapshot } from '../../install/snapshot.ts';
import type { Context } from '../../shared/command.ts';
import { displayPath } from '../../shared/paths.ts';
import { commitPlan } from '../../shared/plan/commit.ts';
import { effective, type Plan } from '../../shared/plan/plan.ts';
import { planJson, showDiff, showPlan } from '../../shared/plan/show.ts';
import { confirm } from '../../shared/terminal/ask.ts';
import { count, escapeControls } from '../../shared/terminal/text.ts';
import { cached } from '../../shared/values.ts';
import { planLocalSettings, planSettings } from '../../wiring/settings-plan.ts';
import type { Target } from '../../wiring/target.ts';

interface FixFlags {
  dryRun?: boolean;
  trust?: boolean;
}

export interface FixResult {
  /** Whether any file was written. */
  changed: boolean;
  json: object[];
  text: string;
}

/** Fixes what `inspection` found, or with `dryRun` shows how it would. */
export async function fix(
  inspection: Inspection,
  flags: FixFlags,
  context: Context,
): Promise<FixResult> {
  const { cwd } = context;
  const dryRun = flags.dryRun === true;
  const repairable = inspection.findings.filter(({ fixable, fixAdds }) => fixable || fixAdds);
  const files = new Set(repairable.map(({ file }) => file));
  const textChanges: Plan = [];
  const folders: string[] = [];
  const gains: string[] = [];
  for (const repair of inspection.repairs.filter(({ source }) => files.has(source.file))) {
    const chosen = await chooseRepair(repair, flags, context);
    const { file: path, bytes, agentFolder } = repair.source;
    textChanges.push({ path, before: bytes.toString(), after: repair.wholeText(chosen) });
    const isInstalled = agentFolder.scope === 'project' || agentFolder.scope === 'user';
    if (isInstalled) folders.push(dirname(agentFolder.folder));
    if (chosen.gains.length > 0) gains.push(gainLine(repair, chosen.gains, cwd));
  }
  const restoration = restoreEntries(inspection);
  const planAgain = (): Plan => effective([...textChanges, ...restoration.plan()]);
  let plan = planAgain();
  if (!dryRun) {
    for (const target of restoration.targets) folders.push(...foldersToLock(target));
    plan = await commitPlan(plan, { folders: [...new Set(folders)], planAgain });
  }
  for (const target of restoration.outdated) {
    const planned = await planChanges(readSnapshot(target), [], context);
    const applied = await applyChanges(planned, {}, { dryRun }, context);
    plan = [...plan, ...effective(applied.plan)];
  }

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

interface Restoration {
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
function restoreEntries({ agents, findings }: Inspection): Restoration {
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
    const lack = cached(lacks, target.folder, () => ({ target, isLocalOnly: true }));
    lack.isLocalOnly &&= fixable.every(({ code }) => code === 'local-entry-missing');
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
