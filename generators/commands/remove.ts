import { join } from 'node:path';
import type { WriteFlags } from '../install/flags.ts';
import { guardEdits } from '../install/guard.ts';
import { type Installed, installedAgents } from '../install/installed.ts';
import { type AgentChange, applyInstall, planInstall } from '../install/plan.ts';
import { proposalRemovals } from '../install/proposals.ts';
import { readLock } from '../lock/lock.ts';
import { effective, type FileChange } from '../plan/plan.ts';
import { DRY_RUN, planJson, showDiff, showPlan } from '../plan/show.ts';
import type { Context, Outcome } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';
import { normalized, readText } from '../shared/read.ts';
import { confirmOrCancel } from '../shared/terminal/ask.ts';
import { escapeControls, paragraphs } from '../shared/terminal/text.ts';
import { targetOf } from '../wiring/target.ts';

export async function run(names: string[], flags: WriteFlags, context: Context): Promise<Outcome> {
  const { cwd } = context;
  const target = targetOf(flags.user ? 'user' : 'project', cwd, context.env);
  const lock = readLock(target.folder);
  const agents = installedAgents(target, lock, context, names);
  for (const agent of agents) refuseIfBorrowed(agent, cwd);
  const agentChanges = agents.map(removalOf);
  let plan = planInstall(target, agentChanges);

  const isDeleted = ({ path }: FileChange): boolean =>
    plan.some((change) => change.path === path && change.after === undefined);
  const edits = [...agents.flatMap(editsOf), ...guardEdits(target.folder, lock, false)].filter(
    isDeleted,
  );
  const edited = edits.map(({ path }) => displayPath(path, cwd)).join(', ');
  if (edits.length > 0 && !flags.force && !flags.dryRun) {
    if (!context.interactive)
      throw new UserError(
        `Nothing was removed: ${edited} has local edits.`,
        'Pass --force to delete them too.',
      );
    await confirmOrCancel(
      paragraphs(edits.map((edit) => showDiff(edit, cwd))),
      'Delete these local edits too?',
      false,
    );
  }
  if (!flags.dryRun) plan = await applyInstall(target, agentChanges, plan);
  return {
    exitCode: 0,
    json: {
      files: planJson(effective(plan), cwd),
      findings: [],
      probe: { status: 'skipped', reason: 'Nothing was written.' },
    },
    text: paragraphs([
      showPlan(effective(plan), cwd),
      flags.dryRun && edits.length > 0 && `Local edits would be lost in ${escapeControls(edited)}.`,
      flags.dryRun ? DRY_RUN : `Removed ${agents.map(({ name }) => name).join(', ')}.`,
    ]),
  };
}

function refuseIfBorrowed({ name, borrowers: [borrower] }: Installed, cwd: string): void {
  if (borrower === undefined) return;
  const hint = 'Take that hook out of it, or delete it, then run the command again.';
  throw new UserError(
    `Nothing was removed: ${displayPath(borrower, cwd)} uses the hook of ${name}.`,
    hint,
  );
}

function removalOf(agent: Installed): AgentChange {
  const { name, record, target } = agent;
  const deletion = (path: string): FileChange => ({
    path,
    before: readText(path),
    after: undefined,
  });
  const files = Object.keys(record.files ?? {}).map((file) => deletion(join(target.folder, file)));
  return {
    name,
    record: undefined,
    agent: deletion(agent.file),
    files: [...files, ...proposalRemovals(agent)],
  };
}

/** Each edited file, as the change from what was generated to what is there. */
function editsOf({ file, record, target }: Installed): FileChange[] {
  const generated = Object.entries(record.files ?? {}).map(
    ([name, text]) => [join(target.folder, name), text] as const,
  );
  return [[file, record.text] as const, ...generated].flatMap(([path, before]) => {
    const text = readText(path);
    return text === undefined || normalized(text) === before
      ? []
      : [{ path, before, after: normalized(text) }];
  });
}
