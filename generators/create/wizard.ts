import { allowProblem } from '../../templates/guard/allow.ts';
import { inspect } from '../check/inspect.ts';
import type { Context } from '../cli/command.ts';
import { Refusal } from '../errors.ts';
import { displayPath } from '../files/paths.ts';
import type { Scope, ScopeKind } from '../files/scope.ts';
import type { Overrides } from '../lock/lock.ts';
import { agentFile } from '../lock/revision.ts';
import { splitCommands } from '../registry/answers.ts';
import type { Offer, Template } from '../registry/template.ts';
import { draftAgent, type Order } from '../render/draft.ts';
import { BUILTIN } from '../sources/address.ts';
import { ask, type Choice, confirm } from '../terminal/ask.ts';
import { clipped, plain } from '../terminal/text.ts';
import { answersFor, defaultName, hookChoices, namePrompt } from './questions.ts';

const MOST_IN_A_CHECKLIST = 20;

export async function pickTemplates(offers: Offer[]): Promise<Template[]> {
  const loaded = offers.map(tryLoad).filter((template) => template !== undefined);
  const templates = loaded.filter(
    ({ id }, index) => loaded.findIndex((other) => other.id === id) === index,
  );
  if (templates.length === 0)
    throw new Refusal(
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

function tryLoad(offer: Offer): Template | undefined {
  try {
    return offer.load();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    process.stdout.write(`Left out: ${plain(error.message)}\n`);
    return undefined;
  }
}

function choiceFor({ id, summary, source, plain: isPlain }: Template, width: number): Choice {
  const line = `${id.padEnd(width)}  ${source.label === BUILTIN || isPlain ? '' : '(team) '}${summary}`;
  const room = (process.stdout.columns || 80) - 5;
  return { value: id, short: plain(id), name: clipped(line, room) };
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

export function pickScope(): Promise<ScopeKind> {
  const choices = [
    { value: 'project', short: 'this project', name: 'This project, to commit and share' },
    { value: 'user', short: 'all my projects', name: 'All my projects (user scope)' },
  ];
  return ask({ type: 'list', name: 'scope', message: 'Where should it be available?', choices });
}

/** Asks what the flags left open about one agent. `earlier` are the orders of the same run. */
export async function askOrder(
  start: Omit<Order, 'answers'>,
  given: Map<string, unknown>,
  earlier: Order[],
  scope: Scope,
  context: Context,
): Promise<Order> {
  const { template } = start;
  let { overrides } = start;
  if (overrides.fields?.name === undefined) {
    const name = (
      await ask<string>(namePrompt(template, takenNames(earlier, scope, context)))
    ).trim();
    if (name !== defaultName(template))
      overrides = { ...overrides, fields: { name, ...overrides.fields } };
  }
  const order = {
    template,
    overrides,
    answers: await answersFor(template, given, overrides, context),
  };
  if (overrides.hook || overrides.allowCommands || overrides.allowPaths) return order;
  return { ...order, overrides: { ...overrides, ...(await askHook(order, scope)) } };
}

function takenNames(
  earlier: Order[],
  scope: Scope,
  context: Context,
): (name: string) => string | undefined {
  const { agents } = inspect({ cwd: context.cwd, env: context.env });
  const inScope = agents.filter(({ file }) => file.startsWith(scope.folder));
  return (name) => {
    const isOrdered = earlier.some(
      ({ template, overrides }) => (overrides.fields?.name ?? defaultName(template)) === name,
    );
    if (isOrdered) return 'Another agent in this run has that name.';
    const other = inScope.find(
      (agent) => agent.name === name && agent.file !== agentFile(scope, name),
    );
    return other && `${plain(displayPath(other.file, context.cwd))} already has that name.`;
  };
}

async function askHook(order: Order, scope: Scope): Promise<Overrides> {
  const own = (await draftAgent(order, scope.kind)).record.hook?.kind ?? 'none';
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
  if (hook === own && !(own === 'paths' && order.template.hook.kind === 'auto')) return {};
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
