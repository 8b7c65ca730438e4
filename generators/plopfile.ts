import { realpathSync } from 'node:fs';
import type { NodePlopAPI, PlopGeneratorConfig } from 'node-plop';
import { type Answer, defaultAnswer } from './catalog/answers.ts';
import { answersFor, promptFor } from './catalog/ask.ts';
import { openCatalog } from './catalog/catalog.ts';
import type { Question } from './catalog/schema.ts';
import { BUILTIN } from './catalog/sources/address.ts';
import { Sources } from './catalog/sources/open.ts';
import type { Template } from './catalog/template.ts';
import { defaultName } from './catalog/template.ts';
import type { AgentFlags } from './install/flags.ts';
import type { Overrides } from './lock/lock.ts';
import type { Context } from './shared/command.ts';
import { asUserError, UserError } from './shared/errors.ts';
import type { Choice, Prompt } from './shared/terminal/ask.ts';
import { escapeControls, escapeControlsInLines } from './shared/terminal/text.ts';
import { actionsFor } from './subagent/generator.ts';
import { hookChoices, namePrompt } from './subagent/questions.ts';
import { type CreateState, newState } from './subagent/state.ts';
import { type Target, targetOf } from './wiring/target.ts';

/** The second argument of `plop.load`. */
type PackConfig = Pick<
  AgentFlags,
  'from' | 'trust' | 'force' | 'probe' | 'requireProbe' | 'claude'
> & {
  destBasePath?: string;
};

const TEMPLATES_OWN = 'default';

/** What `await plop.load('create-subagent')` runs: adds a generator `subagent:<id>` for each template. */
export default async function pack(plop: NodePlopAPI, config: PackConfig = {}): Promise<void> {
  const context: Context = {
    cwd: realpathSync(config.destBasePath ?? '.'),
    env: process.env,
    interactive: false,
  };
  const target = targetOf('project', context.cwd, context.env);
  // plop hands its own --force to the team's plopfile, but not on to packs.
  const flags = {
    ...config,
    force: config.force ?? process.argv.some((arg) => arg === '--force' || arg === '-f'),
  };
  // A source that cannot be read must not break the team's other generators.
  const { templateRefs } = await openCatalog(
    config.from ?? BUILTIN,
    target,
    new Sources(context),
  ).catch((error: unknown) => {
    plop.setGenerator('subagent', failing(error));
    return { templateRefs: [] };
  });
  for (const templateRef of templateRefs) {
    plop.setGenerator(
      `subagent:${escapeControls(templateRef.id)}`,
      generatorFor(templateRef.load, target, flags, context),
    );
  }
}

function generatorFor(
  load: () => Template,
  target: Target,
  flags: AgentFlags,
  context: Context,
): PlopGeneratorConfig {
  let template: Template;
  try {
    template = load();
  } catch (error) {
    return failing(error);
  }
  const asked = template.questions.map((question) =>
    promptFor(question, detected(question, context.cwd)),
  );
  const needsNoList = ({ value }: Choice): boolean =>
    value === template.hook.kind || !['commands', 'paths'].includes(value);
  const hook: Prompt = {
    type: 'list',
    name: 'hook',
    message: 'Which hook checks its tool calls?',
    choices: [
      { value: TEMPLATES_OWN, name: "the template's own" },
      ...hookChoices().filter(needsNoList),
    ],
  };
  const stateFor = async (data: Record<string, unknown>): Promise<CreateState> => {
    const name = String(data.name ?? defaultName(template)).trim();
    const overrides: Overrides = {
      ...(name !== defaultName(template) && { fields: { name } }),
      ...(data.hook !== undefined &&
        data.hook !== TEMPLATES_OWN && { hook: data.hook as Overrides['hook'] }),
    };
    const answers = await answersFor(template, new Map(Object.entries(data)), overrides, context);
    return newState([{ template, answers, overrides }], target, flags, context);
  };
  return {
    description: escapeControls(template.summary),
    prompts: [namePrompt(template), ...asked, hook] as PlopGeneratorConfig['prompts'],
    actions(data = {}) {
      let state: Promise<CreateState> | undefined;
      const once = (): Promise<CreateState> => {
        state ??= stateFor(data);
        return state;
      };
      const verdict = async (): Promise<string> =>
        (await once()).probe.failed
          ? fail(new UserError('The probe failed.', 'See the line above.'))
          : 'done';
      return [...actionsFor(once, fail), verdict];
    },
  };
}

function failing(error: unknown): PlopGeneratorConfig {
  return {
    description: escapeControls(asUserError(error).message),
    prompts: [],
    actions: [async () => fail(error)],
  };
}

/** If a project file cannot be read, the question is asked with no default. */
function detected(question: Question, cwd: string): Answer | undefined {
  try {
    return defaultAnswer(question, cwd);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return undefined;
  }
}

function fail(error: unknown): never {
  const { message, hint } = asUserError(error);
  throw new Error(escapeControlsInLines(`${message}\n${hint}`));
}
