import type { CustomActionFunction, NodePlopAPI, PlopGenerator, PromptQuestion } from 'node-plop';
import { asUserError } from '../shared/errors.ts';
import type { Replies } from '../shared/terminal/prompt.ts';
import { escapeControls, escapeControlsInLines } from '../shared/terminal/text.ts';
import { consent, probe, render, review, validate, write } from './actions.ts';
import { promptsFor } from './questions/index.ts';
import { nextSteps, preview } from './report.ts';
import { type CreateOptions, type CreateState, newState } from './state.ts';

/** An action returns the text to print for it. */
type GeneratorAction = (state: CreateState, replies: Replies) => string | Promise<string>;
/** Returns the reason to skip an action, if there is one. */
type SkipRule = (state: CreateState) => string | false;

// A template's questions are named like variables, so none can have this name.
const STATE_KEY = 'subagent-state';

const inDryRun: SkipRule = ({ flags }) => flags.dryRun === true && 'this is a dry run';
const withoutWizard: SkipRule = ({ context }) => !context.interactive && 'there is no wizard';
const afterReview: SkipRule = ({ context, flags }) =>
  context.interactive && !flags.dryRun && 'the summary has shown it';
const withoutProbe: SkipRule = (state) =>
  inDryRun(state) || (state.flags.probe === false && 'the probe is turned off');

/**
 * The generator's actions, in order. They are types of our own, because plop's `add` would run an
 * agent's text through Handlebars, and could not write all files or none.
 */
const ACTIONS: { type: string; run: GeneratorAction; skip?: SkipRule }[] = [
  { type: 'subagent:render', run: render },
  { type: 'subagent:validate', run: validate },
  { type: 'subagent:review', run: review, skip: withoutWizard },
  { type: 'subagent:preview', run: preview, skip: afterReview },
  { type: 'subagent:consent', run: consent, skip: inDryRun },
  { type: 'subagent:write', run: write, skip: inDryRun },
  { type: 'subagent:probe', run: probe, skip: withoutProbe },
  { type: 'subagent:next-steps', run: nextSteps, skip: inDryRun },
];

/**
 * Defines the generator that creates these agents. The command line and the plop pack both run it.
 * Afterwards, `state` tells what it did.
 */
export function defineGenerator(
  plop: NodePlopAPI,
  name: string,
  options: CreateOptions,
): { generator: PlopGenerator; state: CreateState } {
  const state = newState(options);
  for (const { type, run } of ACTIONS) plop.setActionType(type, plopAction(run));
  const data = { [STATE_KEY]: state };
  const actions = ACTIONS.map(({ type, skip }) => ({ type, data, skip: () => skip?.(state) }));
  const generator = plop.setGenerator(name, {
    description: options.drafts.map(({ template }) => escapeControls(template.summary)).join('; '),
    prompts: promptsFor(options) as PromptQuestion[],
    actions,
  });
  return { generator, state };
}

/** plop hands an action the replies, merged with the action's own data. */
function plopAction(run: GeneratorAction): CustomActionFunction {
  return async (data) => {
    const state: CreateState = data[STATE_KEY];
    try {
      const text = await run(state, data);
      // plop prints the action's type first, which would push a table's first row aside.
      return text && `\n${text}`;
    } catch (error) {
      state.error = error;
      throw plopError(error);
    }
  };
}

/** plop prints only an error's message, so the hint goes there too. */
export function plopError(error: unknown): Error {
  const { message, hint } = asUserError(error);
  return new Error(escapeControlsInLines(`${message}\n${hint}`));
}
