import { UsageError, UserError } from '../shared/errors.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { onOneLine } from '../shared/values.ts';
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
  return (question.choices ?? []).map((choice) => {
    if (typeof choice === 'object') return choice;
    return { value: String(choice), label: String(choice) };
  });
}

export function takesSeveral({ type, list, single }: Question): boolean {
  return isListType(type) || (list !== undefined && !single);
}

function isListType(type: Question['type']): boolean {
  return type === 'commands' || type === 'multiselect' || type === 'lines';
}

/** Whether its answers are shell commands, which go into a guard's policy. */
export function isCommandQuestion({ type, detect }: Question): boolean {
  return type === 'commands' || detect === 'testCommand' || detect === 'contentChecks';
}

/** Turns what was typed, or stands in a file, into the answer's own type. */
export function parseAnswer(question: Question, given: unknown): Answer {
  const items = [given ?? ''].flat().map((item) => checkedText(question, item));
  if (question.type === 'commands') return items.flatMap(splitCommands);
  if (question.type === 'lines') return items.flatMap(splitLines);
  if (question.type === 'multiselect') return parseChoices(question, items);
  if (items.length > 1 && !takesSeveral(question)) {
    throw new UsageError(`"${question.name}" takes one answer, not ${items.length}.`, 'Give one.');
  }

  const texts = [...new Set(items.filter(Boolean))];
  if (texts.length > 1) return texts;
  const [text = ''] = texts;
  if (question.type === 'select') return checkedChoice(question, text);
  if (question.type === 'confirm') return parseConfirmation(question, text);
  const mayBeEmpty = question.default === '' || question.ifNotFound !== undefined;
  if (text === '' && !mayBeEmpty) {
    throw new UsageError(`"${question.name}" cannot be empty.`, 'Give it a value.');
  }
  return text;
}

function parseChoices(question: Question, items: string[]): string[] {
  const values = choicesOf(question).map(({ value }) => value);
  // A choice may itself hold a comma.
  const parts = items.flatMap((item) => (values.includes(item) ? [item] : item.split(',')));
  const picked = parts.map((part) => part.trim()).filter(Boolean);
  return [...new Set(picked.map((item) => checkedChoice(question, item)))];
}

function parseConfirmation({ name }: Question, text: string): boolean {
  if (/^(true|yes|y|on|1)$/i.test(text)) return true;
  if (/^(false|no|n|off|0)$/i.test(text)) return false;
  throw new UsageError(`"${text}" is no answer to "${name}".`, 'Answer true or false.');
}

/** The message for an answer that does not fit, for prompts that validate as the user types. */
export function answerProblem(question: Question, given: unknown): string | undefined {
  return problemWith(() => parseAnswer(question, given));
}

/** What `parse` has against the user's input, if it refuses it. */
export function problemWith(parse: () => unknown): string | undefined {
  try {
    parse();
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return `${error.message} ${error.hint}`;
  }
}

/** The answer where the user gives none and the project suggests none. */
export function fallbackAnswer(question: Question): Answer | undefined {
  if (question.ifNotFound !== undefined) return parseAnswer(question, '');
  if (question.default !== undefined) return parseAnswer(question, question.default);
  if (question.type === 'confirm') return false;
  return isListType(question.type) ? [] : undefined;
}

/** Defaults that depend on no project, for showing and testing a template. */
export function sampleAnswers(questions: Question[]): Answers {
  const sample = (question: Question): Answer =>
    fallbackAnswer(question) ?? choicesOf(question)[0]?.value ?? question.name;
  return Object.fromEntries(questions.map((question) => [question.name, sample(question)]));
}

/** What a run says about the answers that stayed empty. */
export function notFoundNotices(questions: Question[], answers: Answers): string[] {
  const unanswered = questions.filter(({ name }) => String(answers[name]) === '');
  return unanswered.flatMap(({ ifNotFound }) => ifNotFound || []);
}

/** The answers as EJS sees them: a question with a `list` gives two variables. */
export function answerVariables(questions: Question[], answers: Answers): Answers {
  const variables = { ...answers };
  for (const { name, list } of questions) {
    if (list === undefined) continue;
    const all = [answers[name] ?? ''].flat().map(String).filter(Boolean);
    variables[name] = all[0] ?? '';
    variables[list] = all;
  }
  return variables;
}

function checkedText({ name }: Question, item: unknown): string {
  if (typeof item === 'object') {
    throw new UsageError(`The answer to "${name}" is not text.`, 'Put it in quotes.');
  }
  const text = String(item).trim();
  if (text.length > MAX_ANSWER_LENGTH) {
    throw new UsageError(
      `The answer to "${name}" is over ${MAX_ANSWER_LENGTH} characters.`,
      'Shorten it.',
    );
  }
  if (holdsSecret(text)) {
    const hint =
      'Answers are saved in files that get committed. Keep secrets in the environment, or in ~/.pgpass.';
    throw new UsageError(`The answer to "${name}" holds a password or token.`, hint);
  }
  return text;
}

export function holdsSecret(text: string): boolean {
  return SECRET.test(text);
}

function checkedChoice(question: Question, text: string): string {
  const values = choicesOf(question).map(({ value }) => value);
  if (values.includes(text)) return text;
  throw new UsageError(
    `"${text}" is not a choice for "${question.name}".`,
    didYouMean(text, values),
  );
}

/** The items of a list that was typed or pasted, without their numbers and bullets. */
export function splitLines(text: string): string[] {
  const lines = text.split(/[\r\n]+/).map(onOneLine);
  return lines.map((line) => line.replace(/^(?:(?:\d+[.)]|[-*+]) )+/, '')).filter(Boolean);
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
