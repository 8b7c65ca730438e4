import { allowProblem } from '../../templates/guard/allow.ts';
import type { Context } from '../cli/command.ts';
import { UsageError } from '../errors.ts';
import { HOOK_KINDS } from '../hooks/policy.ts';
import type { Overrides } from '../lock/lock.ts';
import {
  type Answer,
  type Answers,
  answerProblem,
  choicesOf,
  defaultAnswer,
  parseAnswer,
  splitCommands,
} from '../registry/answers.ts';
import type { Question } from '../registry/schema.ts';
import type { Template } from '../registry/template.ts';
import { nameProblem } from '../render/draft.ts';
import { ask, type Choice, type Prompt } from '../terminal/ask.ts';
import { plain } from '../terminal/text.ts';

const PROMPT_TYPES = {
  text: 'input',
  commands: 'input',
  confirm: 'confirm',
  select: 'list',
  multiselect: 'checkbox',
} as const;

const HOOK_LABELS: Record<(typeof HOOK_KINDS)[number], string> = {
  'read-only': 'the shell may only read',
  commands: 'reading, plus commands that you name',
  paths: 'edits only where you say; the shell may only read',
  sql: 'one reading query at a time',
  stub: 'a short script for you to edit',
  none: 'nothing is checked',
};

export function promptFor(question: Question, byDefault: Answer | undefined): Prompt {
  const type = PROMPT_TYPES[question.type ?? 'text'];
  const choices = choicesOf(question).map(({ value, label }) => ({ value, name: plain(label) }));
  const shownDefault =
    type === 'input' && byDefault !== undefined ? plain([byDefault].flat().join('; ')) : byDefault;
  return {
    type,
    name: question.name,
    message: plain(question.message ?? question.name),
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

export function defaultName({ frontmatter, id }: Template): string {
  return typeof frontmatter.name === 'string' && !frontmatter.name.includes('<%')
    ? frontmatter.name
    : id;
}

export function namePrompt(
  template: Template,
  isTaken: (name: string) => string | undefined = () => undefined,
): Prompt {
  return {
    type: 'input',
    name: 'name',
    message: `Name of the ${plain(template.id)} agent`,
    default: plain(defaultName(template)),
    validate: (name: string) => nameProblem(name.trim(), template) ?? isTaken(name.trim()) ?? true,
  };
}

export function hookChoices(): Choice[] {
  return HOOK_KINDS.map((kind) => ({
    value: kind,
    short: kind,
    name: `${kind.padEnd(10)} ${HOOK_LABELS[kind]}`,
  }));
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
