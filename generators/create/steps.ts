import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { showFindings } from '../check/formats/human.ts';
import { Refusal, UsageError } from '../errors.ts';
import { displayPath } from '../files/paths.ts';
import { guardEdits, usesGuard } from '../lock/guard.ts';
import { readLock } from '../lock/lock.ts';
import { planRevisions, revisionOf, writeRevisions } from '../lock/revision.ts';
import { actionOf, effective, type Plan } from '../plan/plan.ts';
import { showDiff, showPlan } from '../plan/show.ts';
import { draftAgent } from '../render/draft.ts';
import { confirmOrCancel } from '../terminal/ask.ts';
import { count, paragraphs } from '../terminal/text.ts';
import { newGrants, showGrants } from './grants.ts';
import type { Job } from './job.ts';
import { showFile, showPowers } from './preview.ts';
import { probeWritten } from './probing.ts';
import { findingsFor, refuseErrors } from './validate.ts';

/** The generator's actions, in order. Each returns the line that plop prints for it. */
export const STEPS: ((job: Job) => Promise<string>)[] = [render, validate, approve, write, probe];

async function render(job: Job): Promise<string> {
  const { agents } = readLock(job.scope.folder);
  for (const order of job.orders) {
    const draft = await draftAgent(order, job.scope.kind);
    if (job.drafts.some(({ name }) => name === draft.name)) {
      throw new UsageError(
        `Two of these agents would be named "${draft.name}".`,
        'Create them one at a time, with --name.',
      );
    }
    job.drafts.push(draft);
    job.revisions.push(revisionOf(draft, agents[draft.name], job.scope));
  }
  job.grants = paragraphs(
    job.drafts.map((draft) => showGrants(draft, newGrants(draft.record, agents[draft.name]))),
  );
  return `rendered ${job.drafts.map(showPowers).join('\n')}`;
}

async function validate(job: Job): Promise<string> {
  job.plan = planRevisions(job.scope, job.revisions);
  job.findings = findingsFor(job.plan, job.context);
  refuseErrors(job.findings, job.context.cwd);
  return paragraphs([
    `validated, with ${count(job.findings.length, 'finding')}`,
    showFindings(job.findings, job.context.cwd),
  ]);
}

/** The files in which something that exists would be lost. */
export function replacedFiles({ scope, revisions }: Job): Plan {
  const own = revisions
    .flatMap(({ agent, files }) => [...files, agent])
    .filter((change) => actionOf(change) === 'change');
  const installsGuard = revisions.some(({ record }) => usesGuard(record));
  return [...own, ...(installsGuard ? guardEdits(scope.folder, readLock(scope.folder), true) : [])];
}

async function approve(job: Job): Promise<string> {
  const { flags, context, grants } = job;
  if (flags.dryRun || effective(job.plan).length === 0) return 'nothing to approve';
  const replaced = flags.force ? [] : replacedFiles(job);
  const needsTrust = grants !== '' && !flags.trust;
  if (!context.interactive) {
    if (needsTrust)
      throw new Refusal(
        `Nothing was written: this needs your consent.\n${stripVTControlCharacters(grants)}`,
        'Read it, then pass --trust.',
      );
    if (replaced.length === 0) return 'approved';
    const names = replaced.map(({ path }) => displayPath(path, context.cwd)).join(', ');
    const hint =
      '--dry-run shows the difference and --force replaces it. `create-subagent update` keeps your edits.';
    throw new Refusal(`Nothing was written: ${names} already exists and differs.`, hint);
  }
  process.stdout.write(
    `\n${paragraphs(job.drafts.flatMap((draft) => [showFile(draft.record.text), showPowers(draft)]))}\n`,
  );
  if (needsTrust) {
    await confirmOrCancel(grants, 'Do you trust the source with this?', false);
    job.flags = { ...flags, trust: true };
  }
  const diffs = replaced.map((change) => showDiff(change, context.cwd));
  const shown = paragraphs([
    showFindings(job.findings, context.cwd),
    ...diffs,
    showPlan(job.plan, context.cwd),
  ]);
  await confirmOrCancel(
    shown,
    diffs.length > 0 ? 'Replace what is there?' : 'Write these files?',
    diffs.length === 0,
  );
  return 'approved';
}

async function write(job: Job): Promise<string> {
  job.isNewFolder = !existsSync(join(job.scope.folder, 'agents'));
  if (!job.flags.dryRun) job.plan = await writeRevisions(job.scope, job.revisions, job.plan);
  return `written\n${showPlan(job.plan, job.context.cwd)}`;
}

async function probe(job: Job): Promise<string> {
  job.probe = await probeWritten(job.revisions, job.flags, job.context);
  return job.probe.text || 'not probed';
}
