import { Cancelled } from '../errors.ts';

export interface Choice {
  name: string;
  value: string;
  short?: string;
}

/** A question in the form that both inquirer and plop take. */
export interface Prompt {
  type: 'input' | 'confirm' | 'list' | 'checkbox' | 'search';
  name: string;
  message: string;
  default?: unknown;
  choices?: Choice[];
  source?: (term: string | undefined) => Choice[];
  validate?: (answer: never) => true | string;
}

export async function ask<T>(prompt: Prompt): Promise<T> {
  const { default: inquirer } = await import('inquirer');
  const { promise: ended, stop } = endOfInput();
  const question = {
    ...prompt,
    name: 'answer',
    type: prompt.type === 'list' ? 'select' : prompt.type,
    pageSize: 12,
  };
  try {
    const { answer } = await Promise.race([
      inquirer.prompt<{ answer: T }>([question as never]),
      ended,
    ]);
    return answer as T;
  } catch (error) {
    throw error instanceof Error && error.name === 'ExitPromptError' ? new Cancelled() : error;
  } finally {
    stop();
  }
}

/** At end of input inquirer's promise stays open and Node runs out of work, which would count as success. */
function endOfInput(): { promise: Promise<never>; stop: () => void } {
  let cancel = (): void => {};
  const promise = new Promise<never>((_, reject) => {
    cancel = () => reject(new Cancelled());
  });
  process.once('beforeExit', cancel);
  return { promise, stop: () => process.off('beforeExit', cancel) };
}

export function confirm(message: string, byDefault: boolean): Promise<boolean> {
  return ask({ type: 'confirm', name: 'confirm', message, default: byDefault });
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
