import { NEEDS_CONSENT } from '../../install/grants.ts';
import { installedAgents } from '../../install/installed.ts';
import { applyInstall, planInstall } from '../../install/plan.ts';
import { probeWritten } from '../../install/probe.ts';
import { findingsJson } from '../../lint/finding.ts';
import { showFindings } from '../../lint/show.ts';
import { readLock } from '../../lock/lock.ts';
import { effective } from '../../plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../../plan/show.ts';
import { applyPlan } from '../../plan/writer.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { confirmOrCancel } from '../../shared/terminal/ask.ts';
import { paragraphs, wrap } from '../../shared/terminal/text.ts';
import { targetOf } from '../../wiring/target.ts';
import { gatherUpdates, type UpdateFlags } from './gather.ts';
import { conflictOf, consentOf, showHeld, showUpdates } from './output.ts';

export async function run(names: string[], flags: UpdateFlags, context: Context): Promise<Outcome> {
  const { cwd, interactive } = context;
  const { dryRun = false, trust } = flags;
  const target = targetOf(flags.user ? 'user' : 'project', cwd, context.env);
  const agents = installedAgents(target, readLock(target.folder), context, names);
  const { updates, refused } = await gatherUpdates(agents, names.length > 0, flags, context);

  const conflicted = updates.filter(({ conflicts }) => conflicts.length > 0);
  const unconsented =
    trust || dryRun || interactive ? [] : updates.filter(({ needsConsent }) => needsConsent);
  const held = [
    ...refused,
    ...conflicted.map((update) => conflictOf(update, dryRun, cwd)),
    ...unconsented.map(consentOf),
  ];
  const ready = updates.filter(
    (update) => !conflicted.includes(update) && !unconsented.includes(update),
  );
  const agentChanges = ready.map(({ agentChange }) => agentChange);
  const proposals = conflicted.flatMap(({ conflicts }) =>
    conflicts.map(({ proposal }) => proposal),
  );

  let plan = planInstall(target, agentChanges);
  const preview = paragraphs([
    showUpdates(updates, target, cwd),
    showPlan(effective([...plan, ...proposals]), cwd),
  ]);
  const widens = !trust && ready.some(({ needsConsent }) => needsConsent);
  const asks = interactive && !dryRun && effective(plan).length > 0;
  if (asks) {
    await confirmOrCancel(
      preview,
      widens ? 'This gives wider powers. Do you trust it?' : 'Apply the update?',
      !widens,
    );
  }
  if (!dryRun) {
    plan = await applyInstall(target, agentChanges, plan);
    applyPlan(proposals);
  }
  const changed = agentChanges.filter(
    ({ agent, files }) => effective([agent, ...files]).length > 0,
  );
  const probe = await probeWritten(flags.requireProbe ? agentChanges : changed, flags, context);

  const findings = ready
    .filter(({ agentChange }) => changed.includes(agentChange))
    .flatMap((update) => update.findings);
  const done = agentChanges.map((agentChange) => ({
    name: agentChange.name,
    status: changed.includes(agentChange) ? 'updated' : 'unchanged',
  }));
  const results = [...done, ...held].map((result) => ({
    ...result,
    powers: updates.find(({ agentChange }) => agentChange.name === result.name)?.powers ?? [],
  }));
  const state =
    effective(plan).length === 0 ? 'Already current' : dryRun ? 'Would be current' : 'Now current';
  return {
    exitCode: held.length > 0 || probe.failed ? 1 : 0,
    json: {
      files: planJson([...plan, ...proposals], cwd),
      findings: findingsJson(findings, cwd),
      probe: probe.json,
      agents: results,
    },
    text: paragraphs([
      !asks && preview,
      showFindings(findings, cwd),
      probe.text,
      ...held.map(showHeld),
      agents.length === 0 && 'No agent was generated here, so there is nothing to update.',
      done.length > 0 && wrap(`${state}: ${done.map(({ name }) => name).join(', ')}.`),
      dryRun && widens && NEEDS_CONSENT,
      dryRun && DRY_RUN,
    ]),
  };
}
