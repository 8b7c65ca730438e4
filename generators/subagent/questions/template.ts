import { type Answer, type Answers, choicesOf, takesSeveral } from '../../catalog/answers.ts';
import {
  isReplaced,
  promptFor,
  promptTypeOf,
  type Suggestion,
  settledAnswer,
  suggestAnswer,
} from '../../catalog/ask.ts';
import type { Question } from '../../catalog/schema.ts';
import type { Template } from '../../catalog/template.ts';
import { UserError } from '../../shared/errors.ts';
import type { Draft } from '../draft.ts';
import type { AgentQuestion } from './question.ts';

/** The questions of a template's registry entry. */
export function templateQuestions({ questions }: Template): AgentQuestion[] {
  const asked = questions.filter(({ derived }) => !derived);
  return asked.map((question) => ({
    name: question.name,
    // What follows the question mark is advice for typing the answer.
    label: (question.message ?? question.name).replace(/\? .*/, '?'),
    type: promptTypeOf(question),
    argument: argumentOf(question),
    isSettled: ({ given }) => given.has(question.name),

    async isEssential(draft, { context, drafts }) {
      if (!draft.isRecommended) return true;
      const { current, suggestion } = await findCurrentAnswer(question, draft, context.cwd);
      if (current === undefined) return true;
      // To keep the wizard short, only the first recommended agent offers further commands.
      const first = drafts.find(({ template }) => template.questions.some(takesSeveral));
      const hasMore = suggestion.candidates.some(({ selected }) => !selected);
      return draft === first && takesSeveral(question) && hasMore;
    },

    async prompt(draft, { context }) {
      if (isReplaced(question, draft.overrides)) return undefined;
      const { current, suggestion } = await findCurrentAnswer(question, draft, context.cwd);
      return promptFor(question, suggestion, current);
    },

    apply: (draft, reply) => ({ ...draft, given: new Map(draft.given).set(question.name, reply) }),
  }));
}

function argumentOf(question: Question): AgentQuestion['argument'] {
  if (question.type === 'lines') return undefined;
  if (question.choices) return { type: promptTypeOf(question), choices: choicesOf(question) };
  return { type: question.type === 'confirm' ? 'confirm' : 'input' };
}

/** The question's answer as things stand, and what the project suggests after the earlier ones. */
async function findCurrentAnswer(
  question: Question,
  { template, given, overrides }: Draft,
  cwd: string,
): Promise<{ current: Answer | undefined; suggestion: Suggestion }> {
  const earlier: Answers = {};
  try {
    for (const other of template.questions.slice(0, template.questions.indexOf(question))) {
      earlier[other.name] = (await settledAnswer(other, given, overrides, cwd, earlier)) ?? '';
    }
    return {
      current: await settledAnswer(question, given, overrides, cwd, earlier),
      suggestion: await suggestAnswer(question, cwd, earlier),
    };
  } catch (error) {
    // If a project file cannot be read, the user can still type the answer.
    if (!(error instanceof UserError)) throw error;
    return { current: undefined, suggestion: { answer: undefined, candidates: [] } };
  }
}
