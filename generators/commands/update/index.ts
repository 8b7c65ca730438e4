import { showFindings } from '../../check/show.ts';
import { applyInstall } from '../../install/apply.ts';
import { NEEDS_CONSENT } from '../../install/grants.ts';
import { installedAgents, readRecords } from '../../install/installed.ts';
import { previewInstall } from '../../install/plan.ts';
import { probeWritten } from '../../install/probe.ts';
import { showSkipped, writtenJson } from '../../install/report.ts';
import { lockFile } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { retryIfStale } from '../../shared/plan/commit.ts';
import { effective } from '../../shared/plan/plan.ts';
import { DRY_RUN, showPlan } from '../../shared/plan/show.ts';
import { refuseIfHidden } from '../../shared/plan/sparse.ts';
import { confirmOrCancel } from '../../shared/terminal/ask.ts';
import { escapeControls, paragraphs, wrap } from '../../shared/terminal/text.ts';
import { targetOf } from '../../wiring/target.ts';
import { gatherUpdates, type UpdateFlags } from './gather.ts';
import { conflictOf, consentOf, showUpdates } from './output.ts';
import type { Update } from './prepare.ts';

export function run(names: string[], flags: UpdateFlags, context: Context): Promise<Outcome> {
  return retryIfStale(() => update(names, flags, context), context.interactive);
}

async function update(names: string[], flags: UpdateFlags, context: Context): Promise<Outcome> {
  const { cwd, interactive } = context;
  const { dryRun = false, trust } = flags;
  const target = targetOf(flags.user ? 'user' : 'project', cwd, context.env);
  await refuseIfHidden(lockFile(target.folder));
  const agents = installedAgents(target, readRecords(target), names);
  const isNamed = names.length > 0;
  const { updates, refused } = await gatherUpdates(target, agents, isNamed, flags, context);

  const mayWiden = trust || dryRun || interactive;
  const skipped = [...refused];
  const ready: Update[] = [];
  for (const each of updates) {
    if (each.conflicts.length > 0) skipped.push(conflictOf(each, dryRun, cwd));
    else if (each.needsConsent && !mayWiden) skipped.push(consentOf(each));
    else ready.push(each);
  }
  const changes = ready.map(({ agentChange }) => agentChange);
  const proposals = updates.flatMap(({ conflicts }) => conflicts.map(({ proposal }) => proposal));

  const previewed = await previewInstall(target, changes);
  const preview = paragraphs([
    showUpdates(updates, target, cwd),
    showPlan(effective([...previewed, ...proposals]), cwd),
  ]);
  const hasWork = effective(previewed).length > 0;
  const widens = !trust && ready.some(({ needsConsent }) => needsConsent);
  const asks = interactive && !dryRun && hasWork;
  if (asks) {
    const question = widens ? 'This gives wider powers. Do you trust it?' : 'Apply the update?';
    await confirmOrCancel(preview, question, !widens);
  }
  let plan = [...previewed, ...proposals];
  if (!dryRun) plan = await applyInstall(target, changes, previewed, proposals);

  const changed = ready.filter(changesFiles);
  const probed = (flags.requireProbe ? ready : changed).map(({ agentChange }) => agentChange);
  const probe = await probeWritten(probed, flags, context);
  const findings = [...new Set(changed.flatMap((each) => each.findings))];
  const done = ready.map((each) => ({
    name: each.agentChange.name,
    status: changesFiles(each) ? 'updated' : 'unchanged',
  }));
  const powers = new Map(updates.map((each) => [each.agentChange.name, each.powers]));
  const results = [...done, ...skipped].map((result) => ({
    ...result,
    powers: powers.get(result.name) ?? [],
  }));
  const doneNames = done.map(({ name }) => escapeControls(name)).join(', ');
  return {
    exitCode: skipped.length > 0 || probe.failed ? 1 : 0,
    json: {
      ...writtenJson(plan, findings, probe, cwd),
      agents: results,
      warnings: ready.flatMap(({ notice }) => notice ?? []),
    },
    text: paragraphs([
      !asks && preview,
      showFindings(findings, cwd),
      probe.text,
      ...skipped.map(showSkipped),
      agents.length === 0 && 'No agent was generated here, so there is nothing to update.',
      done.length > 0 && wrap(`${headline(hasWork, dryRun)}: ${doneNames}.`),
      dryRun && widens && NEEDS_CONSENT,
      dryRun && DRY_RUN,
    ]),
  };
}

function changesFiles({ agentChange: { agent, files, cleanup = [] } }: Update): boolean {
  return effective([agent, ...files, ...cleanup]).length > 0;
}

function headline(hasWork: boolean, isDryRun: boolean): string {
  if (!hasWork) return 'Already current';
  return isDryRun ? 'Would be current' : 'Now current';
}
