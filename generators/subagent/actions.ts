import { stripVTControlCharacters } from 'node:util';
import fs from 'fs-extra';
import { applyInstall } from '../install/apply.ts';
import { confirmLoss, confirmTrust } from '../install/consent.ts';
import { probeWritten } from '../install/probe.ts';
import { UserError } from '../shared/errors.ts';
import { effective } from '../shared/plan/plan.ts';
import { showPlan } from '../shared/plan/show.ts';
import { inlineCommand } from '../shared/terminal/package-manager.ts';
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

/** A yes sets the flag that would have said the same, for the equivalent command. */
export async function consent(state: CreateState): Promise<string> {
  if (effective(state.plan).length === 0) return '';
  if (state.grants !== '' && !state.flags.trust) {
    await confirmTrust(state.grants, state.context);
    state.flags = { ...state.flags, trust: true };
  }
  const replaced = state.flags.force ? [] : replacedFiles(state);
  if (replaced.length > 0) {
    await confirmLoss(replaced, state.context, (names) => alreadyExists(names, replaced.length));
    state.flags = { ...state.flags, force: true };
  }
  return '';
}

function alreadyExists(names: string, count: number): UserError {
  return new UserError(
    `Nothing was written: ${names} already ${count === 1 ? 'exists and differs' : 'exist and differ'}.`,
    '--dry-run shows the difference and --force replaces it. ' +
      `${inlineCommand('update')} keeps your edits.`,
  );
}

export async function write(state: CreateState): Promise<string> {
  const changes = state.agents.map(({ change }) => change);
  state.isNewFolder = !fs.existsSync(agentsFolder(state.target));
  state.plan = await applyInstall(state.target, changes, state.plan);
  // The wizard's summary has named the other files, and should stay on the screen.
  const agentFiles = state.plan.filter(({ path }) =>
    changes.some(({ agent }) => agent.path === path),
  );
  return paragraphs([
    showPlan(state.context.interactive ? agentFiles : state.plan, state.context.cwd),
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
