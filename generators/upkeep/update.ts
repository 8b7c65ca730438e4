import { findingsJson } from '../check/finding.ts';
import { showFindings } from '../check/formats/human.ts';
import type { Context, Outcome } from '../cli/command.ts';
import { NEEDS_CONSENT } from '../create/grants.ts';
import { probeWritten } from '../create/probing.ts';
import { scopeOf } from '../files/scope.ts';
import { readLock } from '../lock/lock.ts';
import { planRevisions, writeRevisions } from '../lock/revision.ts';
import { effective } from '../plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../plan/show.ts';
import { applyPlan } from '../plan/writer.ts';
import { confirmOrCancel } from '../terminal/ask.ts';
import { paragraphs, wrap } from '../terminal/text.ts';
import { gatherUpdates, type UpdateFlags } from './gather.ts';
import { installedAgents } from './installed.ts';
import { conflictOf, consentOf, showHeld, showUpdates } from './update-text.ts';

export async function run(names: string[], flags: UpdateFlags, context: Context): Promise<Outcome> {
  const { cwd, interactive } = context;
  const { dryRun = false, trust } = flags;
  const scope = scopeOf(flags.user ? 'user' : 'project', cwd, context.env);
  const agents = installedAgents(scope, readLock(scope.folder), context, names);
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
  const revisions = ready.map(({ revision }) => revision);
  const proposals = conflicted.flatMap(({ conflicts }) =>
    conflicts.map(({ proposal }) => proposal),
  );

  let plan = planRevisions(scope, revisions);
  const preview = paragraphs([
    showUpdates(updates, scope, cwd),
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
    plan = await writeRevisions(scope, revisions, plan);
    applyPlan(proposals);
  }
  const changed = revisions.filter(({ agent, files }) => effective([agent, ...files]).length > 0);
  const probe = await probeWritten(flags.requireProbe ? revisions : changed, flags, context);

  const findings = ready
    .filter(({ revision }) => changed.includes(revision))
    .flatMap((update) => update.findings);
  const done = revisions.map((revision) => ({
    name: revision.name,
    status: changed.includes(revision) ? 'updated' : 'unchanged',
  }));
  const results = [...done, ...held].map((result) => ({
    ...result,
    powers: updates.find(({ revision }) => revision.name === result.name)?.powers ?? [],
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
