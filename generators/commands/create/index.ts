import nodePlop, { type NodePlopAPI } from 'node-plop';
import { findTemplate, openCatalog } from '../../catalog/catalog.ts';
import { Sources } from '../../catalog/sources/open.ts';
import type { Template, TemplateRef } from '../../catalog/template.ts';
import { readSession } from '../../claude/session.ts';
import { applyChanges } from '../../install/apply.ts';
import type { CreateFlags } from '../../install/flags.ts';
import { givenAnswers, overridesFrom, refuseUnknownAnswers } from '../../install/overrides.ts';
import { outlineAgent } from '../../install/preview.ts';
import type { Overrides } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { askAll } from '../../shared/terminal/ask.ts';
import { createLine, inlineCommand } from '../../shared/terminal/command-line.ts';
import { listed, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { distinctBy } from '../../shared/values.ts';
import { type Draft, isCustom } from '../../subagent/draft.ts';
import { defineGenerator } from '../../subagent/generator.ts';
import { listOffers, loadTemplates, type TemplateOffer } from '../../subagent/offers.ts';
import { type CreateOptions, planCreation } from '../../subagent/state.ts';
import { type Target, targetOf } from '../../wiring/target.ts';
import { refuseOtherName } from '../other-names.ts';

interface Selection {
  chosen: Pick<Draft, 'template' | 'isRecommended' | 'isOwn'>[];
  /** What `--recommended` leaves out, because it is there already. */
  installed: Template[];
}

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
    ...outlineAgent(record, session),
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

/** The templates of this run. In the wizard, `custom` may give way to one that it starts from. */
async function selectTemplates(
  ids: string[],
  flags: CreateFlags,
  templateRefs: TemplateRef[],
  target: Target,
  context: Context,
): Promise<Selection> {
  const selection = await namedOrPicked(ids, flags, templateRefs, target, context);
  const index = selection.chosen.findIndex(({ template }) => isCustom(template));
  const { set, answers, description, tools, prompt, promptFile } = flags;
  const hasBegun = [set, answers, description, tools, prompt, promptFile].some(Boolean);
  if (index < 0 || hasBegun || !context.interactive) return selection;

  const { pickStartingPoint } = await import('./pick.ts');
  const { templates } = loadTemplates(distinctBy(templateRefs, ({ id }) => id));
  const template = await pickStartingPoint(templates);
  if (template) selection.chosen[index] = { template, isOwn: true };
  return selection;
}

/** The templates that were named or recommended, or else those that the user picks. */
async function namedOrPicked(
  ids: string[],
  { recommended }: CreateFlags,
  templateRefs: TemplateRef[],
  target: Target,
  context: Context,
): Promise<Selection> {
  const [first = ''] = ids;
  if (!templateRefs.some(({ id }) => id === first)) refuseOtherName(first);
  const named = [...new Set(ids)].map((id) =>
    findTemplate(id, templateRefs, context.commandNames).load(),
  );
  const chosen = named.map((template) => ({ template, isRecommended: false }));
  if (named.length > 0 && !recommended) return { chosen, installed: [] };

  const offers = await listOffers(usableTemplates(templateRefs), target, context);
  const choose = ({ template, suits }: TemplateOffer) => ({ template, isRecommended: suits });
  if (!recommended) {
    const { pickOffers } = await import('./pick.ts');
    const picked = await pickOffers(offers);
    return { chosen: picked.map(choose), installed: [] };
  }

  for (const { template, suits, reason, filledBy } of offers) {
    if (filledBy) warn(`${template.id} is left out, since your agent ${filledBy} does that job.`);
    if (!suits && reason) warn(`${template.id} is left out. ${reason}`);
  }
  const isNamed = ({ id }: Template): boolean => named.some((template) => template.id === id);
  const suited = offers.filter(({ suits, template }) => suits && !isNamed(template));
  if (suited.length + named.length === 0 && !offers.some(({ filledBy }) => filledBy)) {
    throw new UserError(
      'No template is recommended for this repo.',
      `Name the ones that you want. ${inlineCommand('list')} shows them all.`,
    );
  }
  return {
    chosen: [...suited.filter(({ installed }) => !installed).map(choose), ...chosen],
    installed: suited.filter(({ installed }) => installed).map(({ template }) => template),
  };
}

/** The templates that load. Of two with one id, the first is kept. */
function usableTemplates(templateRefs: TemplateRef[]): Template[] {
  const { templates, problems } = loadTemplates(distinctBy(templateRefs, ({ id }) => id));
  for (const { message } of problems) warn(`Left out: ${message}`);
  if (templates.length > 0) return templates;
  throw new UserError(
    'No template can be used.',
    `${inlineCommand('list')} says what is wrong with each.`,
  );
}

function warn(text: string): void {
  process.stderr.write(`${warning(text)}\n`);
}
