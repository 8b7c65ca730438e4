import nodePlop, { type CustomActionFunction } from 'node-plop';
import { STEPS } from './actions.ts';
import type { CreateState } from './state.ts';

/** The generator's steps as plop actions. They are functions, because plop's `add` would run the text through Handlebars. */
export function actionsFor(
  state: () => Promise<CreateState> | CreateState,
  onFailure: (error: unknown) => never,
): CustomActionFunction[] {
  return STEPS.map((step) => async () => {
    try {
      return await step(await state());
    } catch (error) {
      return onFailure(error);
    }
  });
}

/** Runs the generator under node-plop, from its questions to the probe. */
export async function runGenerator(prompts: () => Promise<CreateState>): Promise<CreateState> {
  // plop keeps only the message of what an action throws.
  const errors: unknown[] = [];
  const keep = (error: unknown): never => {
    errors.push(error);
    throw error;
  };
  const plop = await nodePlop();
  const generator = plop.setGenerator('subagent', {
    description: 'Create Claude Code subagents',
    prompts,
    actions: (state) => actionsFor(() => state as CreateState, keep),
  });
  const state: CreateState = await generator.runPrompts();
  await generator.runActions(state);
  if (errors.length > 0) throw errors[0];
  return state;
}
