import { describePowers } from '../../agent/powers/describe.ts';
import type { Powers } from '../../agent/powers/powers.ts';
import { relabelled } from '../../catalog/sources/open.ts';
import { readSession } from '../../claude/session.ts';
import { recordedPowers } from '../../install/powers.ts';
import { ask, choose } from '../../shared/terminal/ask.ts';
import type { Choice, Prompt } from '../../shared/terminal/prompt.ts';
import { targetOf } from '../../wiring/target.ts';
import type { Draft } from '../draft.ts';
import { toolsQuestion } from '../questions/fields.ts';
import { questionsFor } from '../questions/index.ts';
import {
  denyEditQuestion,
  denyRunQuestion,
  editQuestion,
  hookQuestion,
  runQuestion,
  withoutUnusedPowers,
} from '../questions/powers.ts';
import type { AgentQuestion } from '../questions/question.ts';
import type { CreateOptions, CreateState } from '../state.ts';
import { showAgent } from './summary.ts';

// No agent's name has a space in it.
const BACK: Choice = { value: 'go back', label: 'Nothing: go back' };
const SCOPE = 'change scope';
const SCOPES = {
  project: { value: 'project', label: 'This project', note: 'to commit and share' },
  user: { value: 'user', label: 'All my projects', note: 'in my home folder' },
};

/** Asks for one change, and gives the options that differ after it. */
export async function askForChange(state: CreateState): Promise<Partial<CreateOptions>> {
  const { agents, drafts } = state;
  let index = 0;
  if (agents.length > 1) {
    const choices = agents.map(({ name }) => ({ value: name, label: name }));
    const picked = await choose('Change which?', [...choices, ...scopeChoices(state), BACK]);
    if (picked === SCOPE) return askForScope(state);
    index = agents.findIndex(({ name }) => name === picked);
  }
  const [agent, draft] = [agents[index], drafts[index]];
  if (!agent || !draft) return {};
  if (agents.length > 1) process.stdout.write(`${showAgent(agent, state)}\n\n`);

  const questions = changeableQuestions(draft);
  const powers = recordedPowers(agent.record, { session: readSession(state.context) });
  const choices: Choice[] = [];
  for (const [position, question] of questions.entries()) {
    const prompt = await question.prompt(draft, state);
    if (!prompt) continue;
    const note = currentValue(question, prompt, powers);
    choices.push({ value: String(position), label: question.label, note });
  }
  if (agents.length === 1) choices.push(...scopeChoices(state));
  const picked = await choose('Change what?', [...choices, BACK]);
  if (picked === SCOPE) return askForScope(state);
  const question = questions[Number(picked)];
  if (!question) return {};
  return { drafts: drafts.with(index, await changedDraft(question, draft, state)) };
}

/** The generator's questions with the tools and denials, and the hook after what it enforces. */
function changeableQuestions({ template }: Draft): AgentQuestion[] {
  const questions = questionsFor(template).filter((question) => question !== hookQuestion);
  questions.splice(
    questions.indexOf(editQuestion) + 1,
    0,
    denyRunQuestion,
    denyEditQuestion,
    hookQuestion,
  );
  questions.splice(questions.indexOf(runQuestion), 0, toolsQuestion);
  return questions;
}

function currentValue(question: AgentQuestion, prompt: Prompt, powers: Powers): string {
  const { runs, edits } = describePowers(powers);
  if (question === runQuestion) return runs.text;
  if (question === editQuestion) return edits.text;
  if (typeof prompt.default === 'boolean') return prompt.default ? 'yes' : 'no';
  const labelOf = (value: string): string =>
    prompt.choices?.find((choice) => choice.value === value)?.label ?? value;
  return [prompt.default ?? []].flat().map(labelOf).join(', ') || 'none';
}

/** A change of tools takes powers away, or opens the question of what the new ones may do. */
async function changedDraft(
  question: AgentQuestion,
  start: Draft,
  options: CreateOptions,
): Promise<Draft> {
  let draft = await withoutUnusedPowers(await askAbout(question, start, options), options);
  for (const next of [runQuestion, editQuestion]) {
    const isNew = (await next.prompt(start, options)) === undefined;
    if (isNew && !next.isSettled(draft)) draft = await askAbout(next, draft, options);
  }
  return draft;
}

async function askAbout(
  question: AgentQuestion,
  draft: Draft,
  options: CreateOptions,
): Promise<Draft> {
  const prompt = await question.prompt(draft, options);
  const reply = prompt && (await ask(question.type, prompt));
  return reply === undefined ? draft : question.apply(draft, reply, options);
}

/** In the home folder there is no project, and so nothing to choose. */
function scopeChoices({ target, context }: CreateState): Choice[] {
  if (targetOf('project', context.cwd, context.env).kind === 'user') return [];
  const { label } = target.kind === 'user' ? SCOPES.user : SCOPES.project;
  return [{ value: SCOPE, label: 'Where it is available', note: label }];
}

async function askForScope({
  target,
  drafts,
  context,
}: CreateState): Promise<Partial<CreateOptions>> {
  const reply = await ask('list', {
    message: 'Where should it be available?',
    choices: Object.values(SCOPES),
    default: target.kind,
  });
  const chosen = targetOf(reply === 'user' ? 'user' : 'project', context.cwd, context.env);
  // A source that is a folder is recorded by its path from the target.
  const moved = (draft: Draft): Draft => {
    const source = relabelled(draft.template.source, target, chosen);
    return { ...draft, template: { ...draft.template, source } };
  };
  return { target: chosen, drafts: drafts.map(moved) };
}
