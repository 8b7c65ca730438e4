import { join } from 'node:path';
import type { Context, Outcome } from '../cli/command.ts';
import type { WriteFlags } from '../cli/flags.ts';
import { Refusal } from '../errors.ts';
import { displayPath } from '../files/paths.ts';
import { normalized, readText } from '../files/read.ts';
import { scopeOf } from '../files/scope.ts';
import { guardEdits } from '../lock/guard.ts';
import { readLock } from '../lock/lock.ts';
import { planRevisions, type Revision, writeRevisions } from '../lock/revision.ts';
import { effective, type FileChange } from '../plan/plan.ts';
import { DRY_RUN, planJson, showDiff, showPlan } from '../plan/show.ts';
import { confirmOrCancel } from '../terminal/ask.ts';
import { paragraphs, plain } from '../terminal/text.ts';
import { type Installed, installedAgents } from './installed.ts';
import { proposalRemovals } from './proposals.ts';

export async function run(names: string[], flags: WriteFlags, context: Context): Promise<Outcome> {
  const { cwd } = context;
  const scope = scopeOf(flags.user ? 'user' : 'project', cwd, context.env);
  const lock = readLock(scope.folder);
  const agents = installedAgents(scope, lock, context, names);
  for (const agent of agents) refuseIfBorrowed(agent, cwd);
  const revisions = agents.map(removalOf);
  let plan = planRevisions(scope, revisions);

  const isDeleted = ({ path }: FileChange): boolean =>
    plan.some((change) => change.path === path && change.after === undefined);
  const edits = [...agents.flatMap(editsOf), ...guardEdits(scope.folder, lock, false)].filter(
    isDeleted,
  );
  const edited = edits.map(({ path }) => displayPath(path, cwd)).join(', ');
  if (edits.length > 0 && !flags.force && !flags.dryRun) {
    if (!context.interactive)
      throw new Refusal(
        `Nothing was removed: ${edited} has local edits.`,
        'Pass --force to delete them too.',
      );
    await confirmOrCancel(
      paragraphs(edits.map((edit) => showDiff(edit, cwd))),
      'Delete these local edits too?',
      false,
    );
  }
  if (!flags.dryRun) plan = await writeRevisions(scope, revisions, plan);
  return {
    exitCode: 0,
    json: {
      files: planJson(effective(plan), cwd),
      findings: [],
      probe: { status: 'skipped', reason: 'Nothing was written.' },
    },
    text: paragraphs([
      showPlan(effective(plan), cwd),
      flags.dryRun && edits.length > 0 && `Local edits would be lost in ${plain(edited)}.`,
      flags.dryRun ? DRY_RUN : `Removed ${agents.map(({ name }) => name).join(', ')}.`,
    ]),
  };
}

function refuseIfBorrowed({ name, borrowers: [borrower] }: Installed, cwd: string): void {
  if (borrower === undefined) return;
  const hint = 'Take that hook out of it, or delete it, then run the command again.';
  throw new Refusal(
    `Nothing was removed: ${displayPath(borrower, cwd)} uses the hook of ${name}.`,
    hint,
  );
}

function removalOf(agent: Installed): Revision {
  const { name, record, scope } = agent;
  const deletion = (path: string): FileChange => ({
    path,
    before: readText(path),
    after: undefined,
  });
  const files = Object.keys(record.files ?? {}).map((file) => deletion(join(scope.folder, file)));
  return {
    name,
    record: undefined,
    agent: deletion(agent.file),
    files: [...files, ...proposalRemovals(agent)],
  };
}

/** Each edited file, as the change from what was generated to what is there. */
function editsOf({ file, record, scope }: Installed): FileChange[] {
  const generated = Object.entries(record.files ?? {}).map(
    ([name, text]) => [join(scope.folder, name), text] as const,
  );
  return [[file, record.text] as const, ...generated].flatMap(([path, before]) => {
    const text = readText(path);
    return text === undefined || normalized(text) === before
      ? []
      : [{ path, before, after: normalized(text) }];
  });
}
