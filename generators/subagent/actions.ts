import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { newGrants, showGrants } from '../install/grants.ts';
import { guardEdits, usesGuard } from '../install/guard.ts';
import { applyInstall, planInstall, replacementOf } from '../install/plan.ts';
import { showFile, showPowers } from '../install/preview.ts';
import { probeWritten } from '../install/probe.ts';
import { findingsFor, refuseErrors } from '../install/validate.ts';
import { showFindings } from '../lint/show.ts';
import { readLock } from '../lock/lock.ts';
import { actionOf, effective, type Plan } from '../plan/plan.ts';
import { showDiff, showPlan } from '../plan/show.ts';
import { renderAgent } from '../render/agent.ts';
import { UsageError, UserError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';
import { confirmOrCancel } from '../shared/terminal/ask.ts';
import { count, paragraphs } from '../shared/terminal/text.ts';
import type { CreateState } from './state.ts';

/** The generator's actions, in order. Each returns the line that plop prints for it. */
export const STEPS: ((state: CreateState) => Promise<string>)[] = [
  render,
  validate,
  approve,
  write,
  probe,
];

async function render(state: CreateState): Promise<string> {
  const { agents } = readLock(state.target.folder);
  for (const request of state.requests) {
    const rendered = await renderAgent(request, state.target.kind);
    if (state.renderedAgents.some(({ name }) => name === rendered.name)) {
      throw new UsageError(
        `Two of these agents would be named "${rendered.name}".`,
        'Create them one at a time, with --name.',
      );
    }
    state.renderedAgents.push(rendered);
    state.agentChanges.push(replacementOf(rendered, agents[rendered.name], state.target));
  }
  state.grants = paragraphs(
    state.renderedAgents.map((rendered) =>
      showGrants(rendered, newGrants(rendered.record, agents[rendered.name])),
    ),
  );
  return `rendered ${state.renderedAgents.map(showPowers).join('\n')}`;
}

async function validate(state: CreateState): Promise<string> {
  state.plan = planInstall(state.target, state.agentChanges);
  state.findings = findingsFor(state.plan, state.context);
  refuseErrors(state.findings, state.context.cwd);
  return paragraphs([
    `validated, with ${count(state.findings.length, 'finding')}`,
    showFindings(state.findings, state.context.cwd),
  ]);
}

/** The files in which something that exists would be lost. */
export function replacedFiles({ target, agentChanges }: CreateState): Plan {
  const own = agentChanges
    .flatMap(({ agent, files }) => [...files, agent])
    .filter((change) => actionOf(change) === 'change');
  const installsGuard = agentChanges.some(({ record }) => usesGuard(record));
  return [
    ...own,
    ...(installsGuard ? guardEdits(target.folder, readLock(target.folder), true) : []),
  ];
}

async function approve(state: CreateState): Promise<string> {
  const { flags, context, grants } = state;
  if (flags.dryRun || effective(state.plan).length === 0) return 'nothing to approve';
  const replaced = flags.force ? [] : replacedFiles(state);
  const needsTrust = grants !== '' && !flags.trust;
  if (!context.interactive) {
    if (needsTrust)
      throw new UserError(
        `Nothing was written: this needs your consent.\n${stripVTControlCharacters(grants)}`,
        'Read it, then pass --trust.',
      );
    if (replaced.length === 0) return 'approved';
    const names = replaced.map(({ path }) => displayPath(path, context.cwd)).join(', ');
    const hint =
      '--dry-run shows the difference and --force replaces it. `create-subagent update` keeps your edits.';
    throw new UserError(`Nothing was written: ${names} already exists and differs.`, hint);
  }
  process.stdout.write(
    `\n${paragraphs(state.renderedAgents.flatMap((rendered) => [showFile(rendered.record.text), showPowers(rendered)]))}\n`,
  );
  if (needsTrust) {
    await confirmOrCancel(grants, 'Do you trust the source with this?', false);
    state.flags = { ...flags, trust: true };
  }
  const diffs = replaced.map((change) => showDiff(change, context.cwd));
  const shown = paragraphs([
    showFindings(state.findings, context.cwd),
    ...diffs,
    showPlan(state.plan, context.cwd),
  ]);
  await confirmOrCancel(
    shown,
    diffs.length > 0 ? 'Replace what is there?' : 'Write these files?',
    diffs.length === 0,
  );
  return 'approved';
}

async function write(state: CreateState): Promise<string> {
  state.isNewFolder = !existsSync(join(state.target.folder, 'agents'));
  if (!state.flags.dryRun)
    state.plan = await applyInstall(state.target, state.agentChanges, state.plan);
  return `written\n${showPlan(state.plan, state.context.cwd)}`;
}

async function probe(state: CreateState): Promise<string> {
  state.probe = await probeWritten(state.agentChanges, state.flags, state.context);
  return state.probe.text || 'not probed';
}
