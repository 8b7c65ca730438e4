import { runEntryProblem } from '../guard/index.ts';
import type { Overrides } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { UsageError } from '../shared/errors.ts';
import { ask } from '../shared/terminal/ask.ts';
import {
  type Choice,
  includingCurrent,
  type Prompt,
  type PromptType,
  type Reply,
} from '../shared/terminal/prompt.ts';
import {
  type Answer,
  type Answers,
  answerProblem,
  choicesOf,
  fallbackAnswer,
  isCommandQuestion,
  parseAnswer,
  takesSeveral,
} from './answers.ts';
import type { Candidate } from './detect/detector.ts';
import type { Question } from './schema.ts';
import type { Template } from './template.ts';

export interface Suggestion {
  /** What is taken without asking. Undefined if the user has to answer. */
  answer: Answer | undefined;
  candidates: Candidate[];
}

export function promptTypeOf(question: Question): PromptType {
  if (question.type === 'confirm') return 'confirm';
  if (question.type === 'select') return 'list';
  if (question.type === 'lines') return 'lines';
  if (question.type === 'multiselect' || takesSeveral(question)) return 'checkbox';
  return question.detect === undefined ? 'input' : 'list';
}

/** Offers what the project suggests, with `current` chosen. */
export function promptFor(
  question: Question,
  { candidates }: Suggestion,
  current: Answer | undefined,
): Prompt {
  const type = promptTypeOf(question);
  const prompt: Prompt = {
    message: question.message ?? question.name,
    default: current,
    problem: (reply) => answerProblem(question, reply) ?? commandProblem(question, reply),
  };
  if (type === 'input' || type === 'confirm' || type === 'lines') return prompt;

  const chosen = [current ?? []].flat().map(String).filter(Boolean);
  if (type === 'checkbox') prompt.default = chosen;
  if (question.choices) return { ...prompt, choices: choicesOf(question) };

  const found = candidates.map(
    ({ value, reason }): Choice => ({ value, label: value, note: reason }),
  );
  prompt.choices = includingCurrent(found, chosen);
  const advice = answerProblem(question, '') === undefined ? ' It may stay empty.' : '';
  prompt.other = { label: 'Another, which I will type', message: `Which other?${advice}` };
  if (question.detect && prompt.choices.length === 0) prompt.message += ` None was found.${advice}`;
  return prompt;
}

/** A command goes into a guard's policy. A bad one is refused now, not after the last question. */
function commandProblem(question: Question, reply: Reply): string | undefined {
  if (!isCommandQuestion(question)) return undefined;
  return runProblem([parseAnswer(question, reply)].flat().map(String).filter(Boolean));
}

export function runProblem(commands: string[]): string | undefined {
  return firstProblem(commands, runEntryProblem, 'allowed');
}

/** Whether a flag has set the field that the question is there to fill. */
export function isReplaced({ replacedBy }: Question, overrides: Overrides): boolean {
  if (replacedBy === 'prompt') return overrides.prompt !== undefined;
  return replacedBy !== undefined && overrides.fields?.[replacedBy] !== undefined;
}

/** Answers every question: from `given`, else by asking on a terminal, else as suggested. */
export async function answersFor(
  template: Template,
  given: Map<string, unknown>,
  overrides: Overrides,
  context: Context,
): Promise<Answers> {
  const answers: Answers = {};
  for (const question of template.questions) {
    let answer = await settledAnswer(question, given, overrides, context.cwd, answers);
    const isOpen = !given.has(question.name) && !isReplaced(question, overrides);
    if (context.interactive && isOpen && !question.derived) {
      const suggestion = await suggestAnswer(question, context.cwd, answers);
      const reply = await ask(promptTypeOf(question), promptFor(question, suggestion, answer));
      answer = parseAnswer(question, reply);
    }
    if (answer === undefined) throw unanswered(template, question);
    answers[question.name] = answer;
  }
  return answers;
}

/** The answer that a question has without asking, if it has one. */
export async function settledAnswer(
  question: Question,
  given: Map<string, unknown>,
  overrides: Overrides,
  cwd: string,
  earlier: Answers,
): Promise<Answer | undefined> {
  const isUnneeded = isReplaced(question, overrides) && !given.get(question.name);
  if (given.has(question.name) && !isUnneeded) {
    return parseAnswer(question, given.get(question.name));
  }
  const { answer } = await suggestAnswer(question, cwd, earlier);
  return isUnneeded ? (answer ?? '') : answer;
}

function unanswered({ id }: Template, { name, message, detect, replacedBy }: Question): UsageError {
  let cause = `${id} needs an answer to ${name}`;
  cause += detect ? ', and none was found in this project.' : '.';
  if (message) cause += ` (${message})`;
  const alternative = replacedBy === undefined ? '' : `, or --${replacedBy}`;
  return new UsageError(cause, `Pass --set ${name}="…"${alternative}.`);
}

export function firstProblem(
  entries: string[],
  findProblem: (entry: string) => string | undefined,
  verb: string,
): string | undefined {
  const bad = entries.find((entry) => findProblem(entry));
  return bad && `"${bad}" cannot be ${verb}: ${findProblem(bad)}.`;
}

/** What the project and the entry suggest for a question, given the answers to those before it. */
export async function suggestAnswer(
  question: Question,
  cwd: string,
  earlier: Answers = {},
): Promise<Suggestion> {
  if (question.detect === undefined) return { answer: fallbackAnswer(question), candidates: [] };
  const { detect } = await import('./detect/index.ts');
  const found = detect(question.detect, cwd, earlier).filter(
    ({ value }) => answerProblem(question, value) === undefined,
  );
  const selected = found.filter((candidate) => candidate.selected);
  const taken = takesSeveral(question) ? selected : selected.slice(0, 1);
  const candidates = found.map((candidate) => ({
    ...candidate,
    selected: taken.includes(candidate),
  }));
  if (taken.length === 0) return { answer: fallbackAnswer(question), candidates };
  const values = taken.map(({ value }) => value);
  return { answer: parseAnswer(question, values), candidates };
}
