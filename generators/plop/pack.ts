import { realpathSync } from 'node:fs';
import type { NodePlopAPI, PlopGeneratorConfig } from 'node-plop';
import type { Context } from '../cli/command.ts';
import type { AgentFlags } from '../cli/flags.ts';
import { type Job, newJob } from '../create/job.ts';
import {
  answersFor,
  defaultName,
  hookChoices,
  namePrompt,
  promptFor,
} from '../create/questions.ts';
import { asRefusal, Refusal } from '../errors.ts';
import { type Scope, scopeOf } from '../files/scope.ts';
import type { Overrides } from '../lock/lock.ts';
import { type Answer, defaultAnswer } from '../registry/answers.ts';
import { openCatalog } from '../registry/catalog.ts';
import type { Question } from '../registry/schema.ts';
import type { Template } from '../registry/template.ts';
import { BUILTIN } from '../sources/address.ts';
import { Sources } from '../sources/open.ts';
import type { Choice, Prompt } from '../terminal/ask.ts';
import { plain, plainLines } from '../terminal/text.ts';
import { actionsFor } from './generator.ts';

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
  const scope = scopeOf('project', context.cwd, context.env);
  // plop hands its own --force to the team's plopfile, but not on to packs.
  const flags = {
    ...config,
    force: config.force ?? process.argv.some((arg) => arg === '--force' || arg === '-f'),
  };
  // A source that cannot be read must not break the team's other generators.
  const { offers } = await openCatalog(config.from ?? BUILTIN, scope, new Sources(context)).catch(
    (error: unknown) => {
      plop.setGenerator('subagent', failing(error));
      return { offers: [] };
    },
  );
  for (const offer of offers) {
    plop.setGenerator(
      `subagent:${plain(offer.id)}`,
      generatorFor(offer.load, scope, flags, context),
    );
  }
}

function generatorFor(
  load: () => Template,
  scope: Scope,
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
  const jobFor = async (data: Record<string, unknown>): Promise<Job> => {
    const name = String(data.name ?? defaultName(template)).trim();
    const overrides: Overrides = {
      ...(name !== defaultName(template) && { fields: { name } }),
      ...(data.hook !== undefined &&
        data.hook !== TEMPLATES_OWN && { hook: data.hook as Overrides['hook'] }),
    };
    const answers = await answersFor(template, new Map(Object.entries(data)), overrides, context);
    return newJob([{ template, answers, overrides }], scope, flags, context);
  };
  return {
    description: plain(template.summary),
    prompts: [namePrompt(template), ...asked, hook] as PlopGeneratorConfig['prompts'],
    actions(data = {}) {
      let job: Promise<Job> | undefined;
      const once = (): Promise<Job> => {
        job ??= jobFor(data);
        return job;
      };
      const verdict = async (): Promise<string> =>
        (await once()).probe.failed
          ? fail(new Refusal('The probe failed.', 'See the line above.'))
          : 'done';
      return [...actionsFor(once, fail), verdict];
    },
  };
}

function failing(error: unknown): PlopGeneratorConfig {
  return {
    description: plain(asRefusal(error).message),
    prompts: [],
    actions: [async () => fail(error)],
  };
}

/** If a project file cannot be read, the question is asked with no default. */
function detected(question: Question, cwd: string): Answer | undefined {
  try {
    return defaultAnswer(question, cwd);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}

function fail(error: unknown): never {
  const { message, hint } = asRefusal(error);
  throw new Error(plainLines(`${message}\n${hint}`));
}
