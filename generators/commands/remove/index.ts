import { join } from 'node:path';
import fs from 'fs-extra';
import { isSameContent } from '../../agent/sameness.ts';
import { planRestoration } from '../../install/adopt/change.ts';
import { type AgentChange, isRecorded } from '../../install/agent-change.ts';
import { applyChanges, hasLocalEdits } from '../../install/apply.ts';
import type { WriteFlags } from '../../install/flags.ts';
import { type Installed, installedAgents, refuseIfBorrowed } from '../../install/installed.ts';
import { planProposalRemovals } from '../../install/merge/proposals.ts';
import { readAgentFile, readOwnFile } from '../../install/own-files.ts';
import { planChanges } from '../../install/plan-changes.ts';
import { planOldFiles } from '../../install/rename/change.ts';
import { renamePath } from '../../install/rename/record.ts';
import { skillFolder } from '../../install/skills.ts';
import { type Snapshot, withSnapshot } from '../../install/snapshot.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { effective, type Plan, planDeletion } from '../../shared/plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../../shared/plan/show.ts';
import { normalized } from '../../shared/read.ts';
import { escapeControls, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import { describeDangling, findDangling } from './dangling.ts';

type RemoveFlags = WriteFlags & { all?: boolean };

export function run(names: string[], flags: RemoveFlags, context: Context): Promise<Outcome> {
  if (flags.all && names.length > 0) {
    throw new UsageError(
      '--all removes every agent, so it takes no names.',
      'Drop one of the two.',
    );
  }
  if (!flags.all && names.length === 0) {
    throw new UsageError('No agent was named.', 'Name the agents to remove, or pass --all.');
  }
  return withSnapshot(flags, context, (snapshot) => remove(snapshot, names, flags, context));
}

async function remove(
  snapshot: Snapshot,
  names: string[],
  flags: RemoveFlags,
  context: Context,
): Promise<Outcome> {
  const { cwd } = context;
  // Whoever gives the old name of a renamed agent has not asked to delete the new file.
  const agents = installedAgents(snapshot, names).map((agent) =>
    agent.former && !flags.all && !names.includes(agent.name) ? agent.former : agent,
  );
  refuseIfBorrowed(agents, cwd, 'removed');
  const changes = agents.map(planRemoval);
  const planned = await planChanges(snapshot, changes, context, { cleansUp: flags.all });
  const refusal = hasLocalEdits('removed', 'Pass --force to delete them too.');
  const loss = { question: 'Delete these local edits too?', refusal };
  const preview = showPlan(effective(planned.plan), cwd);
  const confirm = flags.all
    ? { preview, question: 'Remove all this?', byDefault: false }
    : undefined;
  const applied = await applyChanges(planned, { loss, confirm }, flags, context);

  const plan = effective(applied.plan);
  const removed = agents.map(({ name }) => name);
  const dangling = findDangling(snapshot.target, removed, plan, context);
  const edited = planned.lostEdits.map(({ path }) => displayPath(path, cwd)).join(', ');
  return {
    exitCode: 0,
    json: { ...applied.json, files: planJson(plan, cwd), dangling },
    text: paragraphs([
      !applied.wasPreviewed && showPlan(plan, cwd),
      keepsGuardForOthers(snapshot, agents, plan) &&
        'The guard program stays, since a hook that was written or copied by hand runs it.',
      [...planned.warnings, ...dangling.map(describeDangling)].map(warning).join('\n'),
      flags.dryRun && edited !== '' && `Local edits would be lost in ${escapeControls(edited)}.`,
      plan.length === 0 && 'No agent was generated or adopted here, so there is nothing to remove.',
      flags.dryRun ? DRY_RUN : showSummary(agents),
    ]),
  };
}

function showSummary(agents: Installed[]): string {
  const namesOf = (some: Installed[]): string =>
    escapeControls(some.map(({ name }) => name).join(', '));
  const adopted = agents.filter(({ record }) => record.adopted);
  const generated = agents.filter(({ record }) => !record.adopted);
  return paragraphs([
    generated.length > 0 && wrap(`Removed ${namesOf(generated)}.`),
    adopted.length > 0 &&
      wrap(
        `Took the guard off ${namesOf(adopted)}. An adopted agent stays, with any edits of yours.`,
      ),
  ]);
}

function keepsGuardForOthers(
  { target, lock }: Snapshot,
  removed: Installed[],
  plan: Plan,
): boolean {
  const removedUsers = removed.filter(({ record }) => record.hook).length;
  const allUsers = Object.values(lock.agents).filter(({ hook }) => hook).length;
  const goes = plan.some(({ path }) => path === join(target.folder, GUARD_SCRIPT));
  return removedUsers > 0 && removedUsers === allUsers && !goes;
}

function planRemoval(agent: Installed): AgentChange {
  const { name, record, target, former } = agent;
  // The lock has an agent that was renamed by hand under its old name, and so may its files be.
  const known = { earlier: former?.record ?? record, former };
  const oldFiles = former ? planOldFiles(agent, former) : [];
  if (record.adopted) {
    const change = planRestoration(agent, record);
    return { ...change, ...known, cleanup: oldFiles, lostEdits: findEdits(agent) };
  }
  const files = Object.keys(record.files ?? {}).map((file) =>
    planDeletion(join(target.folder, file)),
  );
  files.push(...oldFiles, ...planProposalRemovals(agent));
  const lostEdits = [
    ...findEdit(agent.file, record.text, readAgentFile(agent)),
    ...findEdits(agent),
  ];
  return { name, ...known, record: undefined, agent: planDeletion(agent.file), files, lostEdits };
}

function findEdits(agent: Installed): Plan {
  return Object.entries(agent.record.files ?? {}).flatMap(([file, generated]) => {
    const text = readOwnFile(agent, file);
    if (text && skillFolder(file) && isRecorded(agent.lock, file, text)) return [];
    const { folder } = agent.target;
    const hasMoved = fs.existsSync(join(folder, file));
    const place = hasMoved
      ? file
      : renamePath(file, { from: agent.name, to: agent.former?.name ?? '' });
    return findEdit(join(folder, place), generated, text);
  });
}

/** An edit is shown as the change from what was generated to what is there. */
function findEdit(path: string, generated: string, text: string | undefined): Plan {
  if (text === undefined || isSameContent(path, text, generated)) return [];
  return [{ path, before: generated, after: normalized(text) }];
}
