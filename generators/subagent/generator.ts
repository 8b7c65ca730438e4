import { stripVTControlCharacters } from 'node:util';
import fs from 'fs-extra';
import type { CustomActionFunction, NodePlopAPI, PlopGenerator, PromptQuestion } from 'node-plop';
import { applyChanges } from '../install/apply.ts';
import { asUserError, UserError } from '../shared/errors.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import type { Replies } from '../shared/terminal/prompt.ts';
import { escapeControls, escapeControlsInLines } from '../shared/terminal/text.ts';
import { cached, once } from '../shared/values.ts';
import { agentsFolder } from '../wiring/target.ts';
import { answeredDrafts, promptsFor } from './questions/index.ts';
import { type Creation, showNextSteps, showPreview, showWritten } from './report.ts';
import { type CreateOptions, type CreateState, planCreation } from './state.ts';

/** One run's steps. Each starts from the value of the one before, and runs once. */
interface Steps {
  render: () => Promise<CreateState>;
  apply: () => Promise<Creation>;
}

/**
 * The generator's actions, in order, each giving the text to print. They are types of our own,
 * because plop's `add` would run an agent's text through Handlebars, and could not write all files
 * or none.
 */
const ACTIONS: Record<string, (steps: Steps) => Promise<string>> = {
  'subagent:render': async ({ render }) => showPreview(await render()),
  'subagent:apply': async ({ apply }) => showWritten(await apply()),
  'subagent:next-steps': async ({ apply }) => {
    const creation = await apply();
    const { failed, text } = creation.applied.probe;
    if (failed) throw new UserError(stripVTControlCharacters(text), 'The files were written.');
    return showNextSteps(creation);
  },
};

/**
 * Defines the generator that creates these agents. The command line and the plop pack both run it.
 * plop keeps only the text of an action's result or error, so `outcome` gives either one whole.
 */
export function defineGenerator(
  plop: NodePlopAPI,
  name: string,
  options: CreateOptions,
): { generator: PlopGenerator; outcome: (replies: Replies) => Promise<Creation> } {
  const runs = new WeakMap<Replies, Steps>();
  const stepsFor = (replies: Replies): Steps =>
    cached(runs, replies, () => defineSteps(options, replies));
  for (const type of Object.keys(ACTIONS)) plop.setActionType(type, runAction);
  const generator = plop.setGenerator(name, {
    description: options.drafts.map(({ template }) => escapeControls(template.summary)).join('; '),
    prompts: promptsFor(options) as PromptQuestion[],
    actions: Object.entries(ACTIONS).map(([type, action]) => ({
      type,
      run: (replies: Replies) => action(stepsFor(replies)),
    })),
  });
  return { generator, outcome: (replies) => stepsFor(replies).apply() };
}

const runAction: CustomActionFunction = async (replies, { run }) => {
  try {
    const text: string = await run(replies);
    // plop prints the action's type first, which would push a table's first row aside.
    return text && `\n${text}`;
  } catch (error) {
    throw plopError(error);
  }
};

/** plop prints only an error's message, so the hint goes there too. */
export function plopError(error: unknown): Error {
  const { message, hint } = asUserError(error);
  return new Error(escapeControlsInLines(`${message}\n${hint}`));
}

function defineSteps(options: CreateOptions, replies: Replies): Steps {
  const render = once(() => renderAgents(options, replies));
  return { render, apply: once(async () => writeAgents(await render())) };
}

async function renderAgents(options: CreateOptions, replies: Replies): Promise<CreateState> {
  const state = await planCreation({ ...options, drafts: await answeredDrafts(options, replies) });
  if (!options.context.interactive) return state;
  const { reviewAgents } = await import('./wizard/review.ts');
  return reviewAgents(state);
}

async function writeAgents(state: CreateState): Promise<Creation> {
  const { planned, grants, flags, target, context } = state;
  const isNewFolder = !fs.existsSync(agentsFolder(target));
  const exist = planned.lostEdits.length === 1 ? 'exists and differs' : 'exist and differ';
  const refusal = (names: string): UserError =>
    new UserError(
      `Nothing was written: ${names} already ${exist}.`,
      `--dry-run shows the difference and --force replaces it. ${inlineCommand('update')} keeps your edits.`,
    );
  const applied = await applyChanges(planned, { grants, loss: { refusal } }, flags, context);
  return { state, applied, isNewFolder };
}
