import { resolve } from 'node:path';
import { parseDocument } from 'yaml';
import type { Question } from '../catalog/schema.ts';
import { FIELD_NAMES } from '../claude/fields.ts';
import type { Fields } from '../claude/frontmatter.ts';
import type { Overrides } from '../lock/lock.ts';
import { UsageError } from '../shared/errors.ts';
import { normalizedInput, readText } from '../shared/read.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { addToGroup, isMap } from '../shared/values.ts';
import { parseYaml } from '../shared/yaml-file.ts';
import { DENY_LISTS, POLICY_LISTS } from '../wiring/hook-kinds.ts';
import type { AgentFlags, CreateFlags } from './flags.ts';

const MAX_INPUT_BYTES = 1024 * 1024;
const TEXT_FIELDS = ['name', 'description', 'initialPrompt', 'model', 'color'];

/** The fields that have a flag of their own. */
const FIELD_FLAGS: Record<string, string> = {
  name: '--name',
  description: '--description',
  tools: '--tools',
  model: '--model',
  color: '--color',
  maxTurns: '--max-turns',
};

/** What the flags change in a template. */
export function overridesFrom(flags: CreateFlags, cwd: string): Overrides {
  const fields: Fields = {};
  for (const pair of flags.field ?? []) setField(fields, ...splitPair('--field', pair));
  const { name, description, tools, model, maxTurns, color } = flags;
  Object.assign(fields, withoutUndefined({ name, description, tools, model, color, maxTurns }));
  if (maxTurns !== undefined && /^\d+$/.test(maxTurns)) fields.maxTurns = Number(maxTurns);
  if (fields.tools !== undefined && /^[\s,]*$/.test(String(fields.tools ?? ''))) {
    throw new UsageError(
      'The tool list is empty.',
      'Name at least one tool, as in --tools Read,Grep,Glob.',
    );
  }
  return normalizedOverrides({
    fields,
    prompt: promptFrom(flags, cwd),
    instructions: flags.instruction,
    servers: flags.mcpServer,
    hook: flags.hook,
    allowCommands: flags.allowCommand,
    allowPaths: flags.allowPath,
    denyCommands: flags.denyCommand,
    denyPaths: flags.denyPath,
    startCheck: flags.startCheck,
  });
}

/**
 * Leaves out what is empty and orders the rest, so that the wizard and flags write the same files.
 */
export function normalizedOverrides(overrides: Overrides): Overrides {
  const { prompt, hook, startCheck } = overrides;
  const list = (items?: string[]): string[] | undefined => (items?.length ? items : undefined);
  const order = Object.keys(FIELD_FLAGS);
  const fields = Object.entries(withoutUndefined(overrides.fields ?? {}));
  fields.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  return withoutUndefined({
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    prompt,
    instructions: list(overrides.instructions),
    servers: list(overrides.servers),
    hook,
    allowCommands: list(overrides.allowCommands),
    allowPaths: list(overrides.allowPaths),
    denyCommands: list(overrides.denyCommands),
    denyPaths: list(overrides.denyPaths),
    startCheck,
  });
}

/** The reverse of `overridesFrom`: each flag that gives these overrides, with its value. */
export function overrideArguments(overrides: Overrides, promptFile?: string): string[][] {
  const { fields = {}, prompt, hook } = overrides;
  const args = Object.entries(fields).map(([key, value]) => fieldArgument(key, value));
  if (promptFile !== undefined) args.push(['--prompt-file', promptFile]);
  else if (prompt !== undefined) args.push(['--prompt', prompt]);
  for (const text of overrides.instructions ?? []) args.push(['--instruction', text]);
  for (const server of overrides.servers ?? []) args.push(['--mcp-server', server]);
  if (hook) args.push(['--hook', hook]);
  for (const { override, flag } of [...POLICY_LISTS, ...DENY_LISTS]) {
    for (const value of overrides[override] ?? []) args.push([flag, value]);
  }
  if (overrides.startCheck === false) args.push(['--no-start-check']);
  return args;
}

function fieldArgument(key: string, value: unknown): string[] {
  if (value === null) return ['--field', `${key}=`];
  if (typeof value === 'object') return ['--field', `${key}=${JSON.stringify(value)}`];
  const flag = FIELD_FLAGS[key];
  return flag ? [flag, String(value)] : ['--field', `${key}=${value}`];
}

/** The answers as given by `--answers` and `--set`, before any question has read them. */
export function givenAnswers(flags: AgentFlags, cwd: string): Map<string, unknown> {
  const typed = new Map<string, string[]>();
  for (const [key, value] of (flags.set ?? []).map((pair) => splitPair('--set', pair))) {
    addToGroup(typed, key, value);
  }
  if (flags.answers === undefined) return typed;
  const hint = 'Write one `question: answer` on each line, or a JSON object.';
  const { data } = parseYaml(flags.answers, inputFile('--answers', flags.answers, cwd), hint, true);
  if (data !== null && !isMap(data)) {
    throw new UsageError(`${flags.answers} is not a map of answers.`, hint);
  }
  return new Map([...Object.entries(data ?? {}), ...typed]);
}

export function refuseUnknownAnswers(given: Map<string, unknown>, questions: Question[]): void {
  const known = questions.map(({ name }) => name);
  for (const key of given.keys()) {
    if (known.includes(key)) continue;
    const otherwise =
      known.length > 0
        ? `The questions are: ${known.join(', ')}.`
        : 'There are no questions to answer.';
    const hint = FIELD_NAMES.includes(key)
      ? `That is a frontmatter field: use --field ${key}=…`
      : didYouMean(key, known, otherwise);
    throw new UsageError(`No question is called "${key}".`, hint);
  }
}

function splitPair(flag: string, pair: string): [string, string] {
  const at = pair.indexOf('=');
  if (at < 1) {
    throw new UsageError(
      `${flag} "${pair}" is not of the form key=value.`,
      `Write it as ${flag} key=value.`,
    );
  }
  return [pair.slice(0, at).trim(), pair.slice(at + 1)];
}

function setField(fields: Fields, path: string, text: string): void {
  const [key = '', ...inner] = path.split('.');
  if (!FIELD_NAMES.includes(key)) {
    throw new UsageError(`Claude Code has no field "${key}".`, didYouMean(key, FIELD_NAMES));
  }
  if (inner.length > 1) {
    throw new UsageError(
      `--field ${path} goes too deep.`,
      `Give ${key} as JSON: --field '${key}={…}'.`,
    );
  }
  const value = TEXT_FIELDS.includes(key) && text !== '' ? text : parseValue(path, text);
  const [innerKey] = inner;
  fields[key] = innerKey === undefined ? value : { ...(fields[key] as object), [innerKey]: value };
}

/**
 * Numbers, booleans, lists and maps as YAML spells them. Anything else stays the text that was
 * typed.
 */
function parseValue(key: string, text: string): unknown {
  if (!/^(\[|\{|-?\d+$|true$|false$|$)/.test(text)) return text;
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) {
    throw new UsageError(
      `--field ${key} is not a valid list or map: ${error.message.split('\n')[0]}`,
      'Write it as JSON.',
    );
  }
  return document.toJS();
}

function promptFrom({ prompt, promptFile }: AgentFlags, cwd: string): string | undefined {
  if (prompt !== undefined && promptFile !== undefined) {
    throw new UsageError('--prompt and --prompt-file both give the prompt.', 'Keep one.');
  }
  const text =
    promptFile === undefined
      ? prompt
      : normalizedInput(inputFile('--prompt-file', promptFile, cwd));
  if (text?.trim() === '') {
    throw new UsageError(
      `${promptFile ?? 'The prompt'} is empty.`,
      'Write the instructions for the agent there.',
    );
  }
  return text;
}

function inputFile(flag: string, file: string, cwd: string): string {
  const text = readText(resolve(cwd, file), MAX_INPUT_BYTES);
  if (text === undefined) {
    throw new UsageError(`${flag} ${file} does not exist.`, 'Check the path.');
  }
  return text;
}

function withoutUndefined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}
