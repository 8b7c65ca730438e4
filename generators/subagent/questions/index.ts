import type { Template } from '../../catalog/template.ts';
import {
  type InquirerQuestion,
  inquirerChoices,
  inquirerQuestions,
  type Prompt,
  type Replies,
  type Reply,
  replyTo,
} from '../../shared/terminal/prompt.ts';
import { HOOK_KIND_TABLE } from '../../wiring/hook-kinds.ts';
import { type Draft, nameOf } from '../draft.ts';
import type { CreateOptions } from '../state.ts';
import { extrasQuestion } from './extras.ts';
import {
  descriptionQuestion,
  instructionsQuestion,
  modelQuestion,
  nameQuestion,
} from './fields.ts';
import { editQuestion, hookQuestion, runQuestion } from './powers.ts';
import type { AgentQuestion } from './question.ts';
import { templateQuestions } from './template.ts';

const LIST_QUESTIONS = { run: runQuestion, edit: editQuestion };

/** The generator's questions about one agent, in the order in which they are asked. */
export function questionsFor(template: Template): AgentQuestion[] {
  return [
    nameQuestion,
    ...templateQuestions(template),
    descriptionQuestion,
    instructionsQuestion,
    hookQuestion,
    runQuestion,
    editQuestion,
    extrasQuestion,
    modelQuestion,
  ];
}

/**
 * The questions as plop's prompts. plop cannot bypass a prompt that depends on earlier replies, so
 * the bypass arguments come first, as prompts that are never shown.
 */
export function promptsFor(options: CreateOptions): InquirerQuestion[] {
  const bypassed: InquirerQuestion[] = [];
  const asked: InquirerQuestion[] = [];
  for (const [index, { template }] of options.drafts.entries()) {
    for (const [position, question] of questionsFor(template).entries()) {
      const { name, label, type, argument } = question;
      if (argument) {
        const choices = argument.choices && inquirerChoices(argument.choices);
        bypassed.push({ type: argument.type, name, message: label, choices, when: false });
      }
      const promptAfter = (replies: Replies) => openPrompt(question, index, replies, options);
      for (const prompt of inquirerQuestions(replyKey(index, position), type, promptAfter)) {
        asked.push(Object.assign(prompt, { help: `asked only: ${label}` }));
      }
    }
  }
  return options.asking === 'none' ? [] : [...bypassed, ...asked];
}

/** The drafts as the replies and bypass arguments so far have made them. */
export async function answeredDrafts(options: CreateOptions, replies: Replies): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for (let [index, draft] of options.drafts.entries()) {
    for (const [position, question] of questionsFor(draft.template).entries()) {
      const reply =
        argumentFor(question, replies) ??
        replyTo(replyKey(index, position), question.type, replies);
      if (reply !== undefined) draft = await question.apply(draft, reply, options);
    }
    drafts.push(draft);
  }
  return drafts;
}

/** The question's prompt, if it is to be asked after these replies. */
async function openPrompt(
  question: AgentQuestion,
  index: number,
  replies: Replies,
  start: CreateOptions,
): Promise<Prompt | undefined> {
  const options = { ...start, drafts: await answeredDrafts(start, replies) };
  const draft = options.drafts[index];
  if (!draft || question.isSettled(draft)) return undefined;
  if (argumentFor(question, replies) !== undefined) return undefined;
  // The hook is the last bypass argument, so whoever passes it may have no terminal to answer on.
  const isScripted = argumentFor(hookQuestion, replies) !== undefined;
  if (isScripted && !question.argument && !needsList(question, draft)) return undefined;
  if (options.asking === 'essential' && !(await question.isEssential?.(draft, options))) {
    return undefined;
  }
  const prompt = await question.prompt(draft, options);
  if (!prompt || options.drafts.length === 1) return prompt;
  return { ...prompt, message: `${nameOf(draft)}: ${prompt.message}` };
}

/** Whether the chosen hook is one that cannot work without this question's list. */
function needsList(question: AgentQuestion, { overrides, template }: Draft): boolean {
  const { hook } = overrides;
  if (hook === undefined || hook === template.hook.kind) return false;
  const { needs } = HOOK_KIND_TABLE[hook];
  return needs !== undefined && question === LIST_QUESTIONS[needs.key];
}

function argumentFor({ name, argument }: AgentQuestion, replies: Replies): Reply | undefined {
  return argument && Object.hasOwn(replies, name) ? (replies[name] as Reply) : undefined;
}

/** A template's questions are named like variables, so none can have this name. */
function replyKey(draftIndex: number, position: number): string {
  return `reply-${draftIndex}-${position}`;
}
