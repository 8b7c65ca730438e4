import { sep } from 'node:path';
import { nameProblem } from '../../catalog/render/agent.ts';
import { defaultName } from '../../catalog/template.ts';
import { inspectAgents } from '../../check/inspect.ts';
import { toolList } from '../../claude/tools.ts';
import { readLock } from '../../lock/lock.ts';
import { displayPath } from '../../shared/paths.ts';
import { type Choice, includingCurrent } from '../../shared/terminal/prompt.ts';
import { onOneLine } from '../../shared/values.ts';
import { agentFile } from '../../wiring/target.ts';
import {
  type Draft,
  fieldsOfDraft,
  isUsersOwn,
  nameOf,
  withField,
  withOverrides,
} from '../draft.ts';
import type { CreateOptions } from '../state.ts';
import { type AgentQuestion, textsOf } from './question.ts';

const MODELS: Choice[] = [
  { value: 'inherit', label: 'inherit', note: 'the model of the conversation' },
  { value: 'haiku', label: 'haiku', note: 'quick and cheap' },
  { value: 'sonnet', label: 'sonnet', note: 'for most work' },
  { value: 'opus', label: 'opus', note: 'for the hardest work' },
];

const TOOLS: Choice[] = [
  { value: 'Read', label: 'Read', note: 'read files' },
  { value: 'Grep', label: 'Grep', note: 'search in files' },
  { value: 'Glob', label: 'Glob', note: 'find files by name' },
  { value: 'Bash', label: 'Bash', note: 'run commands' },
  { value: 'Edit', label: 'Edit', note: 'change files' },
  { value: 'Write', label: 'Write', note: 'create files' },
  { value: 'WebSearch', label: 'WebSearch', note: 'search the web' },
  { value: 'WebFetch', label: 'WebFetch', note: 'read web pages' },
];

export const nameQuestion: AgentQuestion = {
  name: 'name',
  label: 'Its name',
  type: 'input',
  argument: { type: 'input' },
  isSettled: (draft) => hasField(draft, 'name'),
  isEssential: (draft, options) =>
    isUsersOwn(draft) || nameCheck(draft, options)(nameOf(draft)) !== undefined,
  async prompt(draft, options) {
    const check = nameCheck(draft, options);
    const problem = check(nameOf(draft));
    const message = `Name of the ${draft.template.id} agent`;
    // Under the template's own name, it would replace the agent that it starts from.
    const suggested =
      draft.isOwn && !hasField(draft, 'name') ? `my-${draft.template.id}` : nameOf(draft);
    return {
      message: problem ? `${problem} ${message}` : message,
      default: problem ? undefined : suggested,
      problem: (reply) => check(String(reply).trim()),
    };
  },
  apply(draft, reply) {
    const name = String(reply).trim();
    return withField(draft, 'name', name === defaultName(draft.template) ? undefined : name);
  },
};

export const modelQuestion: AgentQuestion = {
  name: 'model',
  label: 'Its model',
  type: 'list',
  isSettled: (draft) => hasField(draft, 'model'),
  async prompt(draft, options) {
    const { model = 'inherit' } = await fieldsOfDraft(draft, options);
    return {
      message: 'Which model should it use?',
      choices: includingCurrent(MODELS, [String(model)]),
      default: String(model),
      other: { label: 'Another, which I will type', message: 'Which model id?' },
      problem: (reply) => (String(reply).trim() === '' ? 'Name a model.' : undefined),
    };
  },
  async apply(draft, reply, options) {
    const { model = 'inherit' } = await fieldsOfDraft(draft, options);
    return reply === model ? draft : withField(draft, 'model', String(reply).trim());
  },
};

export const descriptionQuestion: AgentQuestion = {
  name: 'description',
  label: 'When Claude hands over',
  type: 'input',
  isSettled: (draft) => !draft.isOwn || hasField(draft, 'description'),
  isEssential: () => true,
  async prompt(draft, options) {
    if (isFilledByQuestion(draft, 'description')) return undefined;
    return {
      message: 'What does it do, and when should Claude use it?',
      default: await descriptionLine(draft, options),
      isEditable: true,
    };
  },
  async apply(draft, reply, options) {
    const text = String(reply).trim();
    const isUnchanged = text === (await descriptionLine(draft, options));
    return isUnchanged ? draft : withField(draft, 'description', text);
  },
};

export const instructionsQuestion: AgentQuestion = {
  name: 'instructions',
  label: 'Further instructions',
  type: 'lines',
  isSettled: ({ isOwn, overrides }) => !isOwn || overrides.instructions !== undefined,
  isEssential: () => true,
  prompt: async ({ overrides }) => ({
    message: "What should it do beyond the template's steps? (empty for nothing)",
    default: overrides.instructions ?? [],
  }),
  apply: (draft, reply) => withOverrides(draft, { instructions: textsOf(reply) }),
};

export const toolsQuestion: AgentQuestion = {
  name: 'tools',
  label: 'Its tools',
  type: 'checkbox',
  isSettled: (draft) => hasField(draft, 'tools'),
  async prompt(draft, options) {
    if (isFilledByQuestion(draft, 'tools')) return undefined;
    const current = toolList((await fieldsOfDraft(draft, options)).tools);
    return {
      message: 'Which tools does it need?',
      choices: includingCurrent(TOOLS, current),
      default: current,
      problem: (reply) => (textsOf(reply).length === 0 ? 'Tick at least one.' : undefined),
    };
  },
  async apply(draft, reply, options) {
    const current = toolList((await fieldsOfDraft(draft, options)).tools);
    const picked = textsOf(reply);
    const isUnchanged = String(picked.toSorted()) === String(current.toSorted());
    return isUnchanged ? draft : withField(draft, 'tools', picked.join(','));
  },
};

function hasField({ overrides }: Draft, key: string): boolean {
  return overrides.fields?.[key] !== undefined;
}

function isFilledByQuestion(draft: Draft, key: string): boolean {
  const { questions } = draft.template;
  return !hasField(draft, key) && questions.some(({ replacedBy }) => replacedBy === key);
}

async function descriptionLine(draft: Draft, options: CreateOptions): Promise<string> {
  const { description } = await fieldsOfDraft(draft, options);
  return onOneLine(String(description));
}

/** Gives a function that says why the agent cannot have a name, if it cannot. */
function nameCheck(draft: Draft, options: CreateOptions): (name: string) => string | undefined {
  const { context, target, drafts } = options;
  const agents = inspectAgents({ cwd: context.cwd, env: context.env });
  const existing = agents.filter(({ file }) => file.startsWith(target.folder + sep));
  const records = readLock(target.folder).agents;
  const namesInRun = drafts.filter((other) => other !== draft).map(nameOf);
  return (name) => {
    if (namesInRun.includes(name)) return `Another agent in this run is named ${name}.`;
    if (records[name]?.adopted) return `You have adopted an agent named ${name}.`;
    const other = existing.find(
      (agent) => agent.name === name && agent.file !== agentFile(target, name),
    );
    if (other) return `${displayPath(other.file, context.cwd)} is already named ${name}.`;
    return nameProblem(name, draft.template);
  };
}
