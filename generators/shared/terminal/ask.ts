import type { DistinctQuestion } from 'inquirer';
import { Cancelled } from '../errors.ts';
import {
  type Choice,
  type InquirerQuestion,
  inquirerChoices,
  inquirerQuestions,
  type Prompt,
  type PromptType,
  type Replies,
  type Reply,
  replyTo,
} from './prompt.ts';

/** Asks questions that are in plop's form. With none to ask, inquirer is not even loaded. */
export async function askAll(questions: InquirerQuestion[], erase = false): Promise<Replies> {
  const open = questions.filter(({ when }) => when !== false);
  if (open.length === 0) return {};
  // What plop calls a list, our inquirer calls a select.
  const renamed = open.map((question) =>
    question.type === 'list' ? { ...question, type: 'select' } : question,
  );
  return runInquirer(renamed, erase);
}

export async function ask(type: PromptType, prompt: Prompt): Promise<Reply | undefined> {
  const replies = await askAll(inquirerQuestions('reply', type, async () => prompt));
  return replyTo('reply', type, replies);
}

/** A menu, which leaves the screen once something is chosen. */
export async function choose(message: string, choices: Choice[]): Promise<string> {
  const questions = inquirerQuestions('reply', 'list', async () => ({ message, choices }));
  const { reply } = await askAll(questions, true);
  return String(reply);
}

/** A list that narrows as the user types. */
export async function search(message: string, choices: Choice[]): Promise<string> {
  const source = (term = ''): object[] => {
    const words = term.toLowerCase().split(' ');
    const matches = choices.filter(({ label, note, description }) => {
      const text = [label, note, description].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    });
    return inquirerChoices(matches);
  };
  const question = { type: 'search', name: 'reply', message, source, pageSize: 12 };
  const { reply } = await runInquirer([question], false);
  return String(reply);
}

export async function confirm(message: string, byDefault: boolean): Promise<boolean> {
  return (await ask('confirm', { message, default: byDefault })) === true;
}

/** Shows what is at stake, and goes on only after a yes. */
export async function confirmOrCancel(
  shown: string,
  message: string,
  byDefault: boolean,
): Promise<void> {
  process.stdout.write(`\n${shown}\n\n`);
  if (!(await confirm(message, byDefault))) throw new Cancelled();
}

async function runInquirer(questions: object[], erase: boolean): Promise<Replies> {
  const { default: inquirer } = await import('inquirer');
  const prompt = inquirer.createPromptModule({ clearPromptOnDone: erase });
  // At end of input inquirer's promise stays open and Node runs out of work, with exit code 0.
  let cancel = (): void => {};
  const endOfInput = new Promise<never>((_, reject) => {
    cancel = () => reject(new Cancelled());
  });
  process.once('beforeExit', cancel);
  try {
    return await Promise.race([prompt(questions as DistinctQuestion[]), endOfInput]);
  } catch (error) {
    throw error instanceof Error && error.name === 'ExitPromptError' ? new Cancelled() : error;
  } finally {
    process.off('beforeExit', cancel);
  }
}
