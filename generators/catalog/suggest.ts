import {
  type Answer,
  type Answers,
  answerProblem,
  fallbackAnswer,
  parseAnswer,
  takesSeveral,
} from './answers.ts';
import type { Candidate } from './detect/detector.ts';
import type { Question } from './schema.ts';

export interface Suggestion {
  /** What is taken without asking. Undefined if the user has to answer. */
  answer: Answer | undefined;
  candidates: Candidate[];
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
