import nodePlop, { type NodePlopAPI } from 'node-plop';
import { openCatalog } from '../../catalog/catalog.ts';
import { Sources } from '../../catalog/sources/open.ts';
import type { Template } from '../../catalog/template.ts';
import { readSession } from '../../claude/session.ts';
import { applyChanges } from '../../install/apply.ts';
import type { CreateFlags } from '../../install/flags.ts';
import { givenAnswers, overridesFrom, refuseUnknownAnswers } from '../../install/overrides.ts';
import { outlineOf } from '../../install/preview.ts';
import type { Overrides } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { askAll } from '../../shared/terminal/ask.ts';
import { createLine, inlineCommand } from '../../shared/terminal/package-manager.ts';
import { listed, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { isCustom } from '../../subagent/draft.ts';
import { defineGenerator } from '../../subagent/generator.ts';
import { type CreateOptions, planCreation } from '../../subagent/state.ts';
import { targetOf } from '../../wiring/target.ts';
import { selectTemplates } from './select.ts';

export async function run(ids: string[], flags: CreateFlags, context: Context): Promise<Outcome> {
  const { cwd, env, interactive } = context;
  if (ids.length === 0 && !flags.recommended && !interactive) {
    throw new UsageError(
      'No template was named, and there is no terminal to ask on.',
      `Name one, as in \`${createLine('reviewer --yes')}\`, or pass --recommended. ` +
        `${inlineCommand('list')} shows them all.`,
    );
  }
  const overrides = overridesFrom(flags, cwd);
  const given = givenAnswers(flags, cwd);
  const target = targetOf(flags.user ? 'user' : 'project', cwd, env);
  const { templateRefs, warnings } = await openCatalog(flags.from, target, new Sources(context));
  for (const text of warnings) process.stderr.write(`${warning(text)}\n`);

  const { chosen, installed } = await selectTemplates(ids, flags, templateRefs, target, context);
  const templates = chosen.map(({ template }) => template);
  const questions = [...templates, ...installed].flatMap((template) => template.questions);
  refuseFlagsForOneAgent(templates, overrides);
  refuseUnknownAnswers(given, questions);

  const drafts = chosen.map((selection) => ({ ...selection, given, overrides }));
  const asking = interactive ? 'essential' : 'none';
  const options: CreateOptions = { context, flags, target, drafts, asking };
  const { json, failed, texts } = await runGenerator(options);
  const skipped = installed.map(({ id }) => id);
  return {
    exitCode: failed ? 1 : 0,
    json: { ...json, installed: skipped },
    text: paragraphs([
      skipped.length > 0 && wrap(`Already installed: ${listed(skipped)}.`),
      ...texts,
    ]),
  };
}

/** Runs the generator under node-plop, and gives what its actions have to say. */
async function runGenerator(
  options: CreateOptions,
): Promise<{ json: object; failed: boolean; texts: string[] }> {
  if (options.drafts.length === 0) {
    const { planned, flags, context } = await planCreation(options);
    const { json } = await applyChanges(planned, {}, flags, context);
    return { json: { ...json, agents: [] }, failed: false, texts: ['Nothing to change.'] };
  }
  const plop = (await nodePlop()) as NodePlopAPI & { inquirer: object };
  // The bundle leaves out node-plop's own, older inquirer, so its prompts are asked through ours.
  Object.assign(plop.inquirer, { prompt: askAll });
  const { generator, outcome } = defineGenerator(plop, 'subagent', options);
  const replies = await generator.runPrompts();
  const { changes, failures } = await generator.runActions(replies);
  const { state, applied } = await outcome(replies);
  const { failed } = applied.probe;
  if (failures.length > 0 && !failed) throw new Error(failures[0]?.error);

  const session = readSession(options.context);
  const agents = state.agents.map(({ name, record, change }) => ({
    name,
    file: displayPath(change.agent.path, options.context.cwd),
    ...outlineOf(record, session),
  }));
  // node-plop calls an action's result its path.
  const texts = changes.map(({ path }) => path.replace(/^\n/, ''));
  return { json: { ...applied.json, agents }, failed, texts };
}

function refuseFlagsForOneAgent(templates: Template[], { fields, prompt }: Overrides): void {
  const single = ['name', 'description'].find((key) => fields?.[key] !== undefined);
  if (single && templates.length > 1) {
    throw new UsageError(
      `--${single} fits one agent, but ${templates.length} were chosen.`,
      'Create them one at a time.',
    );
  }
  if (prompt !== undefined && !templates.every(isCustom)) {
    throw new UsageError(
      'A prompt of your own is for the template custom.',
      'Use custom, or edit the agent once it is written.',
    );
  }
}
