import { allowProblem } from '../../templates/guard/allow.ts';
import { splitCommands } from '../catalog/answers.ts';
import { answersFor } from '../catalog/ask.ts';
import { BUILTIN } from '../catalog/sources/address.ts';
import type { Template, TemplateRef } from '../catalog/template.ts';
import { defaultName } from '../catalog/template.ts';
import { inspect } from '../lint/inspect.ts';
import type { Overrides } from '../lock/lock.ts';
import { type AgentRequest, renderAgent } from '../render/agent.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';
import { ask, type Choice, confirm } from '../shared/terminal/ask.ts';
import { clipped, escapeControls } from '../shared/terminal/text.ts';
import type { Target, TargetKind } from '../wiring/target.ts';
import { agentFile } from '../wiring/target.ts';
import { hookChoices, namePrompt } from './questions.ts';

const MOST_IN_A_CHECKLIST = 20;

export async function pickTemplates(templateRefs: TemplateRef[]): Promise<Template[]> {
  const loaded = templateRefs.map(tryLoad).filter((template) => template !== undefined);
  const templates = loaded.filter(
    ({ id }, index) => loaded.findIndex((other) => other.id === id) === index,
  );
  if (templates.length === 0)
    throw new UserError(
      'No template can be used.',
      '`create-subagent list` says what is wrong with each.',
    );
  const width = Math.min(24, Math.max(...templates.map(({ id }) => id.length)));
  const choices = templates.map((template) => choiceFor(template, width));
  const isLong =
    templates.length > MOST_IN_A_CHECKLIST || templates.some((template) => template.plain);
  const picked = isLong ? await search(choices) : await checklist(choices);
  return picked.flatMap((value) => templates.filter(({ id }) => id === value));
}

function tryLoad(templateRef: TemplateRef): Template | undefined {
  try {
    return templateRef.load();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    process.stdout.write(`Left out: ${escapeControls(error.message)}\n`);
    return undefined;
  }
}

function choiceFor({ id, summary, source, plain: isPlain }: Template, width: number): Choice {
  const line = `${id.padEnd(width)}  ${source.label === BUILTIN || isPlain ? '' : '(team) '}${summary}`;
  const room = (process.stdout.columns || 80) - 5;
  return { value: id, short: escapeControls(id), name: clipped(line, room) };
}

function checklist(choices: Choice[]): Promise<string[]> {
  const validate = (picked: unknown[]): true | string =>
    picked.length > 0 || 'Pick at least one with the space bar.';
  return ask({
    type: 'checkbox',
    name: 'templates',
    message: 'Which agents do you want?',
    choices,
    validate,
  });
}

async function search(choices: Choice[]): Promise<string[]> {
  const source = (term: string = ''): Choice[] => {
    const words = term.toLowerCase().split(' ');
    return choices.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  };
  const picked = await ask<string>({
    type: 'search',
    name: 'template',
    message: 'Which agent? Type to search:',
    source,
  });
  const others = choices.filter(({ value }) => value !== picked);
  return others.length > 0 && (await confirm('Add another?', false))
    ? [picked, ...(await search(others))]
    : [picked];
}

export function pickScope(): Promise<TargetKind> {
  const choices = [
    { value: 'project', short: 'this project', name: 'This project, to commit and share' },
    { value: 'user', short: 'all my projects', name: 'All my projects (user scope)' },
  ];
  return ask({ type: 'list', name: 'scope', message: 'Where should it be available?', choices });
}

/** Asks what the flags left open about one agent. `earlier` are the orders of the same run. */
export async function askRequest(
  start: Omit<AgentRequest, 'answers'>,
  given: Map<string, unknown>,
  earlier: AgentRequest[],
  target: Target,
  context: Context,
): Promise<AgentRequest> {
  const { template } = start;
  let { overrides } = start;
  if (overrides.fields?.name === undefined) {
    const name = (
      await ask<string>(namePrompt(template, takenNames(earlier, target, context)))
    ).trim();
    if (name !== defaultName(template))
      overrides = { ...overrides, fields: { name, ...overrides.fields } };
  }
  const request = {
    template,
    overrides,
    answers: await answersFor(template, given, overrides, context),
  };
  if (overrides.hook || overrides.allowCommands || overrides.allowPaths) return request;
  return { ...request, overrides: { ...overrides, ...(await askHook(request, target)) } };
}

function takenNames(
  earlier: AgentRequest[],
  target: Target,
  context: Context,
): (name: string) => string | undefined {
  const { agents } = inspect({ cwd: context.cwd, env: context.env });
  const inScope = agents.filter(({ file }) => file.startsWith(target.folder));
  return (name) => {
    const isOrdered = earlier.some(
      ({ template, overrides }) => (overrides.fields?.name ?? defaultName(template)) === name,
    );
    if (isOrdered) return 'Another agent in this run has that name.';
    const other = inScope.find(
      (agent) => agent.name === name && agent.file !== agentFile(target, name),
    );
    return (
      other && `${escapeControls(displayPath(other.file, context.cwd))} already has that name.`
    );
  };
}

async function askHook(request: AgentRequest, target: Target): Promise<Overrides> {
  const own = (await renderAgent(request, target.kind)).record.hook?.kind ?? 'none';
  const script =
    own === 'script' ? [{ value: own, short: own, name: "script     the template's own" }] : [];
  const choices = [...script, ...hookChoices()];
  const hook = await ask<Overrides['hook']>({
    type: 'list',
    name: 'hook',
    message: 'Which hook checks its tool calls?',
    choices,
    default: own,
  });
  // The hook that fits an editing agent by default is open to the whole project, which is worth a question.
  if (hook === own && !(own === 'paths' && request.template.hook.kind === 'auto')) return {};
  if (hook !== 'commands' && hook !== 'paths') return { hook };

  const entriesOf = (text: string): string[] =>
    hook === 'paths'
      ? (text.match(/(?:\{[^}]*\}|[^,])+/g) ?? []).map((glob) => glob.trim()).filter(Boolean)
      : splitCommands(text);
  const validate = (text: string): true | string =>
    entriesOf(text).length === 0
      ? 'Name at least one.'
      : (entriesOf(text)
          .map((entry) => allowProblem(hook, entry))
          .find(Boolean) ?? true);
  const message =
    hook === 'paths'
      ? 'Where may it edit? (globs, separated by commas)'
      : 'Which commands may it run? (separated by ;)';
  const entries = entriesOf(
    await ask({
      type: 'input',
      name: 'allow',
      message,
      validate,
      default: hook === own ? '**' : undefined,
    }),
  );
  return hook === 'paths' ? { hook, allowPaths: entries } : { hook, allowCommands: entries };
}
