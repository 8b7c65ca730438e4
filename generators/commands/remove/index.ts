import { join, resolve } from 'node:path';
import { isSameContent } from '../../agent/sameness.ts';
import { restorationOf } from '../../install/adopt/change.ts';
import type { AgentChange } from '../../install/agent-change.ts';
import { applyChanges } from '../../install/apply.ts';
import type { WriteFlags } from '../../install/flags.ts';
import { type Installed, installedAgents, localText } from '../../install/installed.ts';
import { planChanges } from '../../install/plan-changes.ts';
import { proposalRemovals } from '../../install/proposals.ts';
import { type Snapshot, withSnapshot } from '../../install/snapshot.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { deletionOf, effective, type Plan } from '../../shared/plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../../shared/plan/show.ts';
import { escapeControls, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';

export function run(names: string[], flags: WriteFlags, context: Context): Promise<Outcome> {
  return withSnapshot(flags, context, (snapshot) => remove(snapshot, names, flags, context));
}

async function remove(
  snapshot: Snapshot,
  names: string[],
  flags: WriteFlags,
  context: Context,
): Promise<Outcome> {
  const { cwd } = context;
  const agents = installedAgents(snapshot, names);
  refuseIfBorrowed(agents, cwd);
  const planned = await planChanges(snapshot, agents.map(planRemoval), context);
  const loss = { question: 'Delete these local edits too?', refusal: hasLocalEdits };
  const applied = await applyChanges(planned, { loss }, flags, context);

  const plan = effective(applied.plan);
  const edited = planned.lostEdits.map(({ path }) => displayPath(path, cwd)).join(', ');
  return {
    exitCode: 0,
    json: { ...applied.json, files: planJson(plan, cwd) },
    text: paragraphs([
      showPlan(plan, cwd),
      keepsGuardForOthers(snapshot, agents, plan) &&
        'The guard program stays, since a hook that was written or copied by hand runs it.',
      planned.warnings.map(warning).join('\n'),
      flags.dryRun && edited !== '' && `Local edits would be lost in ${escapeControls(edited)}.`,
      flags.dryRun ? DRY_RUN : summaryOf(agents),
    ]),
  };
}

function hasLocalEdits(names: string): UserError {
  return new UserError(
    `Nothing was removed: ${names} has local edits.`,
    'Pass --force to delete them too.',
  );
}

function summaryOf(agents: Installed[]): string {
  const namesOf = (some: Installed[]): string =>
    escapeControls(some.map(({ name }) => name).join(', '));
  const adopted = agents.filter(({ record }) => record.adopted);
  const generated = agents.filter(({ record }) => !record.adopted);
  return paragraphs([
    generated.length > 0 && wrap(`Removed ${namesOf(generated)}.`),
    adopted.length > 0 &&
      wrap(`Given back as before adoption, with your later edits: ${namesOf(adopted)}.`),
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

function refuseIfBorrowed(agents: Installed[], cwd: string): void {
  const removed = new Set(agents.map(({ file }) => file));
  for (const { name, borrowers } of agents) {
    const borrower = borrowers.find((file) => !removed.has(file));
    if (borrower === undefined) continue;
    throw new UserError(
      `Nothing was removed: ${displayPath(borrower, cwd)} uses the hook of ${name}.`,
      'Take that hook out of it, or delete it, then run the command again.',
    );
  }
}

function planRemoval(agent: Installed): AgentChange {
  const { name, record, target } = agent;
  if (record.adopted) return { ...restorationOf(agent, record), lostEdits: findEdits(agent) };
  const files = Object.keys(record.files ?? {}).map((file) =>
    deletionOf(join(target.folder, file)),
  );
  files.push(...proposalRemovals(agent));
  const lostEdits = findEdits(agent, { [agent.file]: record.text });
  return {
    name,
    earlier: record,
    record: undefined,
    agent: deletionOf(agent.file),
    files,
    lostEdits,
  };
}

/** Each edited file, as the change from what was generated to what is there. */
function findEdits({ record, target }: Installed, more: Record<string, string> = {}): Plan {
  const edits: Plan = [];
  for (const [name, generated] of Object.entries({ ...more, ...record.files })) {
    const text = localText(target, name);
    if (text === undefined || isSameContent(name, text, generated)) continue;
    edits.push({ path: resolve(target.folder, name), before: generated, after: text });
  }
  return edits;
}
