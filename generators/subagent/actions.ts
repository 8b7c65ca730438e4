import { stripVTControlCharacters } from 'node:util';
import fs from 'fs-extra';
import { applyInstall } from '../install/plan.ts';
import { probeWritten } from '../install/probe.ts';
import { effective } from '../plan/plan.ts';
import { showDiff, showPlan } from '../plan/show.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';
import { confirmOrCancel } from '../shared/terminal/ask.ts';
import type { Replies } from '../shared/terminal/prompt.ts';
import { paragraphs } from '../shared/terminal/text.ts';
import { agentsFolder } from '../wiring/target.ts';
import { planAgents, renderDrafts, replacedFiles } from './plan-agents.ts';
import { answeredDrafts } from './questions/index.ts';
import type { CreateState } from './state.ts';

// Each action returns the text to print for it.

export async function render(state: CreateState, replies: Replies): Promise<string> {
  state.drafts = await answeredDrafts(state.start, replies);
  await renderDrafts(state);
  return '';
}

export async function validate(state: CreateState): Promise<string> {
  await planAgents(state);
  return '';
}

export async function review(state: CreateState): Promise<string> {
  const { reviewAgents } = await import('./wizard/review.ts');
  await reviewAgents(state);
  return '';
}

/** A source's scripts and the loss of a file each need a flag, or a yes of their own. */
export async function consent(state: CreateState): Promise<string> {
  if (effective(state.plan).length === 0) return '';
  if (state.grants !== '' && !state.flags.trust) await askTrust(state);
  if (!state.flags.force) await askToReplace(state);
  return '';
}

async function askTrust(state: CreateState): Promise<void> {
  if (!state.context.interactive) {
    throw new UserError(
      `Nothing was written: this needs your consent.\n${stripVTControlCharacters(state.grants)}`,
      'Read it, then pass --trust.',
    );
  }
  await confirmOrCancel(state.grants, 'Do you trust the source with this?', false);
  state.flags = { ...state.flags, trust: true };
}

async function askToReplace(state: CreateState): Promise<void> {
  const { cwd, interactive } = state.context;
  const replaced = replacedFiles(state);
  if (replaced.length === 0) return;
  if (!interactive) {
    const names = replaced.map(({ path }) => displayPath(path, cwd)).join(', ');
    throw new UserError(
      `Nothing was written: ${names} already exists and differs.`,
      '--dry-run shows the difference and --force replaces it. ' +
        '`create-subagent update` keeps your edits.',
    );
  }
  const diffs = paragraphs(replaced.map((change) => showDiff(change, cwd)));
  await confirmOrCancel(diffs, 'Replace what is there?', false);
  state.flags = { ...state.flags, force: true };
}

export async function write(state: CreateState): Promise<string> {
  const changes = state.agents.map(({ change }) => change);
  state.isNewFolder = !fs.existsSync(agentsFolder(state.target));
  state.plan = await applyInstall(state.target, changes, state.plan);
  return paragraphs([
    showPlan(state.plan, state.context.cwd),
    effective(state.plan).length === 0 && 'Nothing to change.',
  ]);
}

export async function probe(state: CreateState): Promise<string> {
  const changes = state.agents.map(({ change }) => change);
  state.probe = await probeWritten(changes, state.flags, state.context);
  if (state.probe.failed) {
    throw new UserError(stripVTControlCharacters(state.probe.text), 'The files were written.');
  }
  return state.probe.text;
}
