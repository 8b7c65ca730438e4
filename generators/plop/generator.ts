import nodePlop, { type CustomActionFunction } from 'node-plop';
import type { Job } from '../create/job.ts';
import { STEPS } from '../create/steps.ts';

/** The generator's steps as plop actions. They are functions, because plop's `add` would run the text through Handlebars. */
export function actionsFor(
  job: () => Promise<Job> | Job,
  onFailure: (error: unknown) => never,
): CustomActionFunction[] {
  return STEPS.map((step) => async () => {
    try {
      return await step(await job());
    } catch (error) {
      return onFailure(error);
    }
  });
}

/** Runs the generator under node-plop, from its questions to the probe. */
export async function runGenerator(prompts: () => Promise<Job>): Promise<Job> {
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
    actions: (job) => actionsFor(() => job as Job, keep),
  });
  const job: Job = await generator.runPrompts();
  await generator.runActions(job);
  if (errors.length > 0) throw errors[0];
  return job;
}
