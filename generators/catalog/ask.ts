import { allowProblem } from '../../templates/guard/allow.ts';
import type { Overrides } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { UsageError } from '../shared/errors.ts';
import { ask, type Prompt } from '../shared/terminal/ask.ts';
import { escapeControls } from '../shared/terminal/text.ts';
import {
  type Answer,
  type Answers,
  answerProblem,
  choicesOf,
  defaultAnswer,
  parseAnswer,
  splitCommands,
} from './answers.ts';
import type { Question } from './schema.ts';
import type { Template } from './template.ts';

const PROMPT_TYPES = {
  text: 'input',
  commands: 'input',
  confirm: 'confirm',
  select: 'list',
  multiselect: 'checkbox',
} as const;

export function promptFor(question: Question, byDefault: Answer | undefined): Prompt {
  const type = PROMPT_TYPES[question.type ?? 'text'];
  const choices = choicesOf(question).map(({ value, label }) => ({
    value,
    name: escapeControls(label),
  }));
  const shownDefault =
    type === 'input' && byDefault !== undefined
      ? escapeControls([byDefault].flat().join('; '))
      : byDefault;
  return {
    type,
    name: question.name,
    message: escapeControls(question.message ?? question.name),
    default: shownDefault === '' ? undefined : shownDefault,
    ...(choices.length > 0 && { choices }),
    ...(type === 'input' && {
      validate: (text: string) =>
        answerProblem(question, text) ?? commandProblem(question, text) ?? true,
    }),
  };
}

/** A command will go into a guard's policy, which is better refused now than after the last question. */
function commandProblem({ type, detect }: Question, text: string): string | undefined {
  const commands =
    type === 'commands' ? splitCommands(text) : detect === 'testCommand' ? [text.trim()] : [];
  return commands.map((command) => allowProblem('commands', command)).find(Boolean);
}

/** Answers every question: from `given`, else by asking on a terminal, else from its default. */
export async function answersFor(
  template: Template,
  given: Map<string, unknown>,
  overrides: Overrides,
  context: Context,
): Promise<Answers> {
  const answers: Answers = {};
  for (const question of template.questions) {
    const { name, replacedBy } = question;
    if (
      replacedBy !== undefined &&
      overrides.fields?.[replacedBy] !== undefined &&
      !given.get(name)
    ) {
      answers[name] = defaultAnswer(question, context.cwd) ?? '';
    } else if (given.has(name)) {
      answers[name] = parseAnswer(question, given.get(name));
    } else {
      const byDefault = defaultAnswer(question, context.cwd);
      const answer = context.interactive
        ? parseAnswer(question, await ask(promptFor(question, byDefault)))
        : byDefault;
      if (answer === undefined) throw unanswered(template, question);
      answers[name] = answer;
    }
  }
  return answers;
}

function unanswered({ id }: Template, { name, message, detect, replacedBy }: Question): UsageError {
  const cause = `${id} needs an answer to ${name}${detect ? ', and none was found in this project' : ''}.`;
  const other = replacedBy === undefined ? '' : `, or --${replacedBy}`;
  return new UsageError(
    `${cause}${message ? ` (${message})` : ''}`,
    `Pass --set ${name}="…"${other}.`,
  );
}
