import { UsageError, UserError } from '../shared/errors.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { detect } from './detect/index.ts';
import type { Question } from './schema.ts';

export type Answer = string | boolean | string[];
export type Answers = Record<string, Answer>;

const MAX_ANSWER_LENGTH = 10_000;
// A short value, as in JWT_SECRET=test, is a stand-in that test commands often need.
const SECRET =
  /:\/\/[^\s/:@]*:[^\s@$][^\s@]*@|\b(?:PG)?password=[^\s$]|(?:TOKEN|SECRET|KEY)=["']?[\w+/-]{20}/i;
// A comma with no space after it is part of an argument, unless a program's name clearly follows.
const COMMAND_BREAK =
  /"[^"]*"|'[^']*'|\{[^}]*\}|(\n|;|,(?=\s|$|\.\/|(?:npm|npx|pnpm|yarn|bunx?|make|node|uvx?|python3?|vale) ))/g;

export function choicesOf(question: Question): { value: string; label: string }[] {
  return (question.choices ?? []).map((choice) =>
    typeof choice === 'object' ? choice : { value: String(choice), label: String(choice) },
  );
}

/** Turns what was typed, or stands in a file, into the answer's own type. */
export function parseAnswer(question: Question, given: unknown): Answer {
  const items = [given ?? ''].flat().map((item) => checkedText(question, item));
  if (question.type === 'commands') return items.flatMap(splitCommands);
  if (question.type === 'multiselect') {
    const isChoice = (item: string): boolean =>
      choicesOf(question).some(({ value }) => value === item);
    const picked = items.flatMap((item) =>
      isChoice(item) ? [item] : item.split(',').map((part) => part.trim()),
    );
    return [...new Set(picked.filter(Boolean).map((item) => checkedChoice(question, item)))];
  }
  const [text = ''] = items;
  if (items.length > 1)
    throw new UsageError(`"${question.name}" takes one answer, not ${items.length}.`, 'Give one.');
  if (question.type === 'select') return checkedChoice(question, text);
  if (question.type === 'confirm') {
    if (/^(true|yes|y|on|1|false|no|n|off|0)$/i.test(text)) return /^(t|y|on|1)/i.test(text);
    throw new UsageError(`"${text}" is no answer to "${question.name}".`, 'Answer true or false.');
  }
  if (text === '' && question.default !== '')
    throw new UsageError(`"${question.name}" cannot be empty.`, 'Give it a value.');
  return text;
}

/** The message for an answer that does not fit, for prompts that validate as the user types. */
export function answerProblem(question: Question, given: unknown): string | undefined {
  try {
    parseAnswer(question, given);
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return `${error.message} ${error.hint}`;
  }
}

export function defaultAnswer(question: Question, cwd: string): Answer | undefined {
  const found = question.detect === undefined ? undefined : detect(question.detect, cwd);
  const given = found ?? question.default;
  if (given !== undefined) return parseAnswer(question, given);
  if (question.type === 'confirm') return false;
  return question.type === 'multiselect' || question.type === 'commands' ? [] : undefined;
}

/** Defaults that depend on no project, for showing and testing a template. */
export function sampleAnswers(questions: Question[]): Answers {
  const sample = (question: Question): Answer =>
    defaultAnswer({ ...question, detect: undefined }, '.') ??
    choicesOf(question)[0]?.value ??
    question.name;
  return Object.fromEntries(questions.map((question) => [question.name, sample(question)]));
}

function checkedText({ name }: Question, item: unknown): string {
  if (typeof item === 'object')
    throw new UsageError(`The answer to "${name}" is not text.`, 'Put it in quotes.');
  const text = String(item).trim();
  if (text.length > MAX_ANSWER_LENGTH) {
    throw new UsageError(
      `The answer to "${name}" is over ${MAX_ANSWER_LENGTH} characters.`,
      'Shorten it.',
    );
  }
  if (SECRET.test(text)) {
    const hint =
      'Answers are saved in files that get committed. Keep secrets in the environment, or in ~/.pgpass.';
    throw new UsageError(`The answer to "${name}" holds a password or token.`, hint);
  }
  return text;
}

function checkedChoice(question: Question, text: string): string {
  const values = choicesOf(question).map(({ value }) => value);
  if (values.includes(text)) return text;
  throw new UsageError(
    `"${text}" is not a choice for "${question.name}".`,
    didYouMean(text, values),
  );
}

export function splitCommands(text: string): string[] {
  const lines = text.replace(COMMAND_BREAK, (match, separator: string | undefined) =>
    separator ? '\n' : match,
  );
  return lines
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}
