import { join, resolve } from 'node:path';
import { isSameContent } from '../../agent/sameness.ts';
import { restorationOf } from '../../install/adopt/change.ts';
import type { AgentChange } from '../../install/agent-change.ts';
import { applyInstall } from '../../install/apply.ts';
import { confirmLoss } from '../../install/consent.ts';
import type { WriteFlags } from '../../install/flags.ts';
import { editedSharedFiles, usesGuard } from '../../install/guard.ts';
import {
  type Installed,
  installedAgents,
  localText,
  readRecords,
} from '../../install/installed.ts';
import { previewInstall } from '../../install/plan.ts';
import { notProbed } from '../../install/probe.ts';
import { proposalRemovals } from '../../install/proposals.ts';
import { writtenJson } from '../../install/report.ts';
import { type Lock, lockFile } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { retryIfStale } from '../../shared/plan/commit.ts';
import { deletionOf, effective, type FileChange } from '../../shared/plan/plan.ts';
import { DRY_RUN, showPlan } from '../../shared/plan/show.ts';
import { refuseIfHidden } from '../../shared/plan/sparse.ts';
import { escapeControls, paragraphs, wrap } from '../../shared/terminal/text.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import { type Target, targetOf } from '../../wiring/target.ts';

export function run(names: string[], flags: WriteFlags, context: Context): Promise<Outcome> {
  return retryIfStale(() => remove(names, flags, context), context.interactive);
}

async function remove(names: string[], flags: WriteFlags, context: Context): Promise<Outcome> {
  const { cwd } = context;
  const target = targetOf(flags.user ? 'user' : 'project', cwd, context.env);
  await refuseIfHidden(lockFile(target.folder));
  const lock = readRecords(target);
  const agents = installedAgents(target, lock, names);
  refuseIfBorrowed(agents, cwd);
  const agentChanges = agents.map(removalOf);
  let plan = await previewInstall(target, agentChanges);

  const deleted = new Set(plan.filter(({ after }) => after === undefined).map(({ path }) => path));
  const allEdits = [...agents.flatMap(editsOf), ...editedSharedFiles(target, lock)];
  // An adopted agent's own policy is put back, over any edits.
  const replaced = effective(
    agentChanges.flatMap(({ files }) => files).filter(({ after }) => after),
  );
  const lost = new Set([...deleted, ...replaced.map(({ path }) => path)]);
  const edits = allEdits.filter(({ path }) => lost.has(path));
  const edited = edits.map(({ path }) => displayPath(path, cwd)).join(', ');
  if (!flags.force && !flags.dryRun) {
    await confirmLoss(edits, context, hasLocalEdits, 'Delete these local edits too?');
  }
  if (!flags.dryRun) plan = await applyInstall(target, agentChanges, plan);
  return {
    exitCode: 0,
    json: writtenJson(effective(plan), [], notProbed('Nothing was written.'), cwd),
    text: paragraphs([
      showPlan(effective(plan), cwd),
      keepsGuardForOthers(target, lock, agents, deleted) &&
        'The guard program stays, since a hook that was written or copied by hand runs it.',
      flags.dryRun && edits.length > 0 && `Local edits would be lost in ${escapeControls(edited)}.`,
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
  target: Target,
  lock: Lock,
  removed: Installed[],
  deleted: Set<string>,
): boolean {
  const removedUsers = removed.filter(({ record }) => usesGuard(record)).length;
  const allUsers = Object.values(lock.agents).filter(usesGuard).length;
  const goes = deleted.has(join(target.folder, GUARD_SCRIPT));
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

function removalOf(agent: Installed): AgentChange {
  const { name, record, target } = agent;
  if (record.adopted) return restorationOf(agent, record);
  const files = Object.keys(record.files ?? {}).map((file) =>
    deletionOf(join(target.folder, file)),
  );
  files.push(...proposalRemovals(agent));
  return { name, earlier: record, record: undefined, agent: deletionOf(agent.file), files };
}

/** Each edited file, as the change from what was generated to what is there. */
function editsOf({ file, record, target }: Installed): FileChange[] {
  const edits: FileChange[] = [];
  for (const [name, generated] of Object.entries({ [file]: record.text, ...record.files })) {
    const text = localText(target, name);
    if (text === undefined || isSameContent(name, text, generated)) continue;
    edits.push({ path: resolve(target.folder, name), before: generated, after: text });
  }
  return edits;
}
