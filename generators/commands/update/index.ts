import { resolve } from 'node:path';
import { Sources } from '../../catalog/sources/open.ts';
import { showFindings } from '../../check/show.ts';
import { type AgentChange, changesFiles } from '../../install/agent-change.ts';
import { applyChanges } from '../../install/apply.ts';
import { NEEDS_CONSENT } from '../../install/grants.ts';
import { installedAgents } from '../../install/installed.ts';
import { planChanges } from '../../install/plan-changes.ts';
import { withoutTeammates } from '../../install/private-agents.ts';
import { Refusals, type SkippedAgent, showSkipped } from '../../install/refusals.ts';
import { type Snapshot, withSnapshot } from '../../install/snapshot.ts';
import { readLock } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { isFolder } from '../../shared/paths.ts';
import { effective } from '../../shared/plan/plan.ts';
import { DRY_RUN, showPlan } from '../../shared/plan/show.ts';
import { color, escapeControls, paragraphs, wrap } from '../../shared/terminal/text.ts';
import { targetOf } from '../../wiring/target.ts';
import { forEachRepo, showRepoErrors } from '../repos.ts';
import { gatherUpdates, type UpdateFlags } from './gather.ts';
import { showUpdates, skipForConflict, skipForConsent } from './output.ts';

interface RepoOutcome extends Outcome {
  json: { agents: object[] };
}

export async function run(
  operands: string[],
  flags: UpdateFlags,
  context: Context,
): Promise<Outcome> {
  const dirs = findRepos(operands, flags, context);
  const names = operands.filter((operand) => !dirs.includes(operand));
  const sources = new Sources(context);
  const updateIn = (cwd: string): Promise<RepoOutcome> => {
    const here = { ...context, cwd };
    return withSnapshot(flags, here, (snapshot) => update(snapshot, names, flags, here, sources));
  };
  if (dirs.length === 0) return updateIn(context.cwd);

  const repos: { dir: string; outcome: RepoOutcome }[] = [];
  const problems = await forEachRepo(dirs, flags, context, async ({ dir, cwd }) => {
    if (context.interactive) process.stdout.write(`\n${color.bold(escapeControls(dir))}\n`);
    repos.push({ dir, outcome: await updateIn(cwd) });
  });
  const fails = problems.length > 0 || repos.some(({ outcome }) => outcome.exitCode !== 0);
  return {
    exitCode: fails ? 1 : 0,
    json: {
      agents: repos.flatMap(({ dir, outcome }) =>
        outcome.json.agents.map((agent) => ({ dir, ...agent })),
      ),
      repos: repos.map(({ dir, outcome }) => ({ dir, ...outcome.json })),
      problems,
    },
    text: paragraphs([
      ...repos.map(({ dir, outcome }) => `${color.bold(escapeControls(dir))}\n${outcome.text}`),
      showRepoErrors(problems),
    ]),
  };
}

/** An operand is a repo if it is a path or a folder, unless an agent here has that name. */
function findRepos(operands: string[], flags: UpdateFlags, { cwd, env }: Context): string[] {
  const paths = operands.filter(
    (operand) => /[/\\]/.test(operand) || isFolder(resolve(cwd, operand)),
  );
  if (paths.length === 0) return [];
  const { agents } = readLock(targetOf(flags.user ? 'user' : 'project', cwd, env).folder);
  return paths.filter((path) => !agents[path]);
}

async function update(
  snapshot: Snapshot,
  names: string[],
  flags: UpdateFlags,
  context: Context,
  sources: Sources,
): Promise<RepoOutcome> {
  const { cwd, interactive } = context;
  const { dryRun = false, trust } = flags;
  const isNamed = names.length > 0;
  const listed = installedAgents(snapshot, names);
  const agents = isNamed ? listed : await withoutTeammates(listed, snapshot.lock);
  const refusals = new Refusals((error) => error instanceof UsageError && agents.length === 1);
  const updates = await gatherUpdates(agents, isNamed, flags, context, sources, refusals);

  const mayWiden = trust || dryRun || interactive;
  const waiting: SkippedAgent[] = [];
  const changes: AgentChange[] = [];
  for (const each of updates) {
    if (each.conflicts.length > 0) waiting.push(skipForConflict(each, dryRun, cwd));
    else if (each.needsConsent && !mayWiden) waiting.push(skipForConsent(each));
    else changes.push(each.change);
  }
  const install = await planChanges(snapshot, changes, context, { refusals });
  const ready = updates.filter(({ change }) => install.changes.includes(change));
  const shown = updates.filter(
    ({ change }) => !refusals.agents.some(({ name }) => name === change.name),
  );
  const proposals = updates.flatMap(({ conflicts }) => conflicts.map(({ proposal }) => proposal));
  const planned = {
    ...install,
    plan: [...install.plan, ...proposals],
    planAgain: () => [...install.planAgain(), ...proposals],
    warnings: [...ready.flatMap(({ notice }) => notice ?? []), ...install.warnings],
  };

  const preview = paragraphs([
    showUpdates(shown, install, cwd),
    showPlan(effective(planned.plan), cwd),
  ]);
  const hasWork = effective(install.plan).length > 0;
  const widens = !trust && ready.some(({ needsConsent }) => needsConsent);
  const question = widens ? 'This gives wider powers. Do you trust it?' : 'Apply the update?';
  const confirm = hasWork ? { preview, question, byDefault: !widens } : undefined;
  const { json, probe, wasPreviewed } = await applyChanges(planned, { confirm }, flags, context);

  const skipped = [...refusals.agents, ...waiting];
  const done = install.changes.map((change) => ({
    name: change.name,
    from: change.former?.name,
    status: changesFiles(change) ? 'updated' : 'unchanged',
  }));
  const powers = new Map(shown.map((each) => [each.change.name, each.powers]));
  const results = [...done, ...skipped].map((result) => ({
    ...result,
    powers: powers.get(result.name) ?? [],
  }));
  const doneNames = done.map(({ name }) => escapeControls(name)).join(', ');
  return {
    exitCode: skipped.length > 0 || probe.failed ? 1 : 0,
    json: { ...json, agents: results },
    text: paragraphs([
      !wasPreviewed && preview,
      showFindings(planned.findings, cwd),
      probe.text,
      ...done.map(
        ({ name, from }) =>
          from && wrap(escapeControls(`${name} is the agent that was named ${from}.`)),
      ),
      ...skipped.map(showSkipped),
      agents.length === 0 &&
        !hasWork &&
        'No agent was generated here, so there is nothing to update.',
      done.length > 0 && wrap(`${headline(hasWork, dryRun)}: ${doneNames}.`),
      dryRun && widens && NEEDS_CONSENT,
      dryRun && DRY_RUN,
    ]),
  };
}

function headline(hasWork: boolean, isDryRun: boolean): string {
  if (!hasWork) return 'Already current';
  return isDryRun ? 'Would update' : 'Updated';
}
