import { resolve } from 'node:path';
import { parseDocument } from 'yaml';
import type { Question } from '../catalog/schema.ts';
import { FIELD_NAMES } from '../claude/fields.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { isMap } from '../claude/yaml.ts';
import type { Overrides } from '../lock/lock.ts';
import { UsageError } from '../shared/errors.ts';
import { normalizedInput, readText } from '../shared/read.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { parseYaml } from '../shared/yaml-file.ts';
import type { AgentFlags, CreateFlags } from './flags.ts';

const MAX_INPUT_BYTES = 1024 * 1024;
const TEXT_FIELDS = ['name', 'description', 'initialPrompt', 'model', 'color'];

/** What the flags change in a template. */
export function overridesFrom(flags: CreateFlags, cwd: string): Overrides {
  const { name, description, tools, model, maxTurns, color } = flags;
  const fields: Fields = {};
  for (const pair of flags.field ?? []) setField(fields, ...splitPair('--field', pair));
  const named = {
    name,
    description,
    tools,
    model,
    color,
    maxTurns: /^\d+$/.test(maxTurns ?? '') ? Number(maxTurns) : maxTurns,
  };
  Object.assign(fields, withoutUndefined(named));
  if (fields.tools === null || /^[\s,]*$/.test(String(fields.tools ?? 'unset'))) {
    throw new UsageError(
      'The tool list is empty.',
      'Name at least one tool, as in --tools Read,Grep,Glob.',
    );
  }
  return withoutUndefined({
    fields: Object.keys(fields).length > 0 ? fields : undefined,
    prompt: promptFrom(flags, cwd),
    hook: flags.hook,
    allowCommands: flags.allowCommand,
    allowPaths: flags.allowPath,
  });
}

/** The answers as given by `--answers` and `--set`, before any question has read them. */
export function givenAnswers(flags: AgentFlags, cwd: string): Map<string, unknown> {
  const typed = new Map<string, string[]>();
  for (const [key, value] of (flags.set ?? []).map((pair) => splitPair('--set', pair))) {
    typed.set(key, [...(typed.get(key) ?? []), value]);
  }
  if (flags.answers === undefined) return typed;
  const hint = 'Write one `question: answer` on each line, or a JSON object.';
  const { data } = parseYaml(flags.answers, inputFile('--answers', flags.answers, cwd), hint, true);
  if (data !== null && !isMap(data))
    throw new UsageError(`${flags.answers} is not a map of answers.`, hint);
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
  if (at < 1)
    throw new UsageError(
      `${flag} "${pair}" is not of the form key=value.`,
      `Write it as ${flag} key=value.`,
    );
  return [pair.slice(0, at).trim(), pair.slice(at + 1)];
}

function setField(fields: Fields, path: string, text: string): void {
  const [key = '', ...inner] = path.split('.');
  if (!FIELD_NAMES.includes(key))
    throw new UsageError(`Claude Code has no field "${key}".`, didYouMean(key, FIELD_NAMES));
  if (inner.length > 1)
    throw new UsageError(
      `--field ${path} goes too deep.`,
      `Give ${key} as JSON: --field '${key}={…}'.`,
    );
  const value = TEXT_FIELDS.includes(key) && text !== '' ? text : dataOf(path, text);
  const [innerKey] = inner;
  fields[key] = innerKey === undefined ? value : { ...(fields[key] as object), [innerKey]: value };
}

/** Numbers, booleans, lists and maps as YAML spells them. Anything else stays the text that was typed. */
function dataOf(key: string, text: string): unknown {
  if (!/^(\[|\{|-?\d+$|true$|false$|$)/.test(text)) return text;
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error)
    throw new UsageError(
      `--field ${key} is not a valid list or map: ${error.message.split('\n')[0]}`,
      'Write it as JSON.',
    );
  return document.toJS();
}

function promptFrom({ prompt, promptFile }: AgentFlags, cwd: string): string | undefined {
  if (prompt !== undefined && promptFile !== undefined)
    throw new UsageError('--prompt and --prompt-file both give the prompt.', 'Keep one.');
  const text =
    promptFile === undefined
      ? prompt
      : normalizedInput(inputFile('--prompt-file', promptFile, cwd));
  if (text?.trim() === '')
    throw new UsageError(
      `${promptFile ?? 'The prompt'} is empty.`,
      'Write the instructions for the agent there.',
    );
  return text;
}

function inputFile(flag: string, file: string, cwd: string): string {
  const text = readText(resolve(cwd, file), MAX_INPUT_BYTES);
  if (text === undefined)
    throw new UsageError(`${flag} ${file} does not exist.`, 'Check the path.');
  return text;
}

function withoutUndefined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}
