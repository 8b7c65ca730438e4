import { fieldsOf } from '../../agent/frontmatter.ts';
import { splitCommands } from '../../catalog/answers.ts';
import { firstProblem, runProblem } from '../../catalog/ask.ts';
import { projectExtras } from '../../catalog/project-extras.ts';
import { allowsAnyTool } from '../../catalog/render/hook-kind.ts';
import { policyOf } from '../../catalog/render/policy.ts';
import { EDIT_TOOLS, SHELL_TOOLS } from '../../claude/tools.ts';
import {
  denyEntryProblem,
  denyGlobProblem,
  editGlobProblem,
  entryText,
  type Policy,
} from '../../guard/index.ts';
import {
  type Choice,
  includingCurrent,
  type Prompt,
  type Reply,
} from '../../shared/terminal/prompt.ts';
import { listed } from '../../shared/terminal/text.ts';
import { HOOK_KIND_TABLE, NO_HOOK, SELECTABLE_HOOK_KINDS } from '../../wiring/hook-kinds.ts';
import { type Draft, isCustom, renderWithOwnHook, withOverrides } from '../draft.ts';
import type { CreateOptions } from '../state.ts';
import { type AgentQuestion, textsOf } from './question.ts';

const OWN_HOOK = 'default';
// No command or glob is empty, so this stands for adding none.
const NOTHING_MORE = '';
const WHOLE_PROJECT = '**';
const WORK = 'work';
/** The refusals of `work` that users most often lift. */
const OFTEN_LIFTED = ['git commit *', 'git push *', 'gh pr create *', 'docker compose *'];

const OTHER_COMMANDS = {
  label: 'Others, which I will type',
  message: 'Which others? Separate them with ; and end one with * to allow any arguments',
};

/** What there is to guard in an agent, and what the template's own hook allows it. */
interface DraftPowers {
  hasShell: boolean;
  canEdit: boolean;
  ownPolicy: Policy | undefined;
  hasOwnScript: boolean;
  /** Whether the guard checks its calls, after what the user has chosen. */
  isGuarded: boolean;
  /** Whether that guard has the `work` preset. */
  doesWork: boolean;
}

export const hookQuestion: AgentQuestion = {
  name: 'hook',
  label: 'What enforces that',
  type: 'list',
  argument: {
    type: 'list',
    choices: [OWN_HOOK, ...SELECTABLE_HOOK_KINDS].map((value) => ({ value, label: value })),
  },
  isSettled: ({ overrides }) => overrides.hook !== undefined,
  isEssential: isUndecidedWorker,
  async prompt(draft, options) {
    const { hasShell, canEdit, ownPolicy, hasOwnScript } = await draftPowers(draft, options);
    if (!hasShell && !canEdit) return undefined;
    const { hook } = draft.overrides;
    // Keeping what the agent has must change nothing, so that choice has the current value.
    const isOwnWork = ownPolicy?.shell === WORK;
    let guard = ownPolicy && !isOwnWork ? OWN_HOOK : 'read-only';
    if (hook && hook !== WORK) guard = HOOK_KIND_TABLE[hook].preset ?? guard;
    // A template without a hook gives none by itself, so the choice needs no flag there.
    const needsFlag = ownPolicy !== undefined || hasOwnScript || hook === NO_HOOK;
    const none = needsFlag ? NO_HOOK : OWN_HOOK;
    const choices: Choice[] = [
      { value: guard, label: 'The guard', note: 'refuses whatever you have not allowed' },
      {
        value: 'stub',
        label: 'A script of my own',
        note: 'a short one is written for you to edit',
      },
      {
        value: none,
        label: 'Nothing',
        note: "only Claude Code's own permissions apply",
      },
    ];
    if (hasShell && (canEdit || isOwnWork || hook === WORK)) {
      choices.unshift({
        value: isOwnWork && hook !== WORK ? OWN_HOOK : WORK,
        label: 'The guard for work',
        note: 'refuses commits, pushes, deploys and the like',
      });
    }
    if (hasOwnScript) choices.unshift({ value: OWN_HOOK, label: "The template's own script" });
    return {
      message: 'What should check its commands and edits?',
      choices,
      default: hook ?? ((await isUndecidedWorker(draft, options)) ? WORK : OWN_HOOK),
    };
  },
  apply(draft, reply) {
    const hook = SELECTABLE_HOOK_KINDS.find((kind) => kind === reply);
    if (hook === draft.overrides.hook) return draft;
    const row = hook && HOOK_KIND_TABLE[hook];
    const keepsPolicy = !row || row.installs === 'policy';
    const { allowPaths, denyCommands, denyPaths } = draft.overrides;
    return withOverrides(draft, {
      hook,
      allowCommands: undefined,
      allowPaths: row?.keeps ? allowPaths : undefined,
      denyCommands: keepsPolicy ? denyCommands : undefined,
      denyPaths: keepsPolicy ? denyPaths : undefined,
    });
  },
};

export const runQuestion: AgentQuestion = {
  name: 'run',
  label: 'What it may run',
  type: 'checkbox',
  isSettled: ({ overrides }) => overrides.allowCommands !== undefined,
  isEssential: async (draft, options) =>
    leavesOpen(draft, 'run') && !(await draftPowers(draft, options)).doesWork,
  async prompt(draft, options) {
    const { hasShell, isGuarded, doesWork, ownPolicy } = await draftPowers(draft, options);
    if (!hasShell || !isGuarded) return undefined;
    if (doesWork) return liftPrompt(draft.overrides.allowCommands ?? []);
    const own = ownPolicy?.run.map(entryText) ?? [];
    const { commands } = await projectExtras(options.context.cwd);
    const offered = commands.filter(({ value }) => !own.includes(value));
    const found = offered.map(({ value, reason }) => ({ value, label: value, note: reason }));

    // A custom agent with a shell is likely meant to run something, so the user must choose.
    const mustChoose = isCustom(draft.template);
    const suggested = offered.filter(({ selected }) => mustChoose && selected);
    const ticked = draft.overrides.allowCommands ?? suggested.map(({ value }) => value);
    const choices = includingCurrent(found, ticked);
    if (mustChoose) choices.push({ value: NOTHING_MORE, label: 'None: reading is enough' });
    const always = [...own.map((command) => `\`${command}\``), 'commands that read, like git log'];
    return {
      message: `It may run ${listed(always)}. What else?`,
      choices,
      default: ticked,
      other: OTHER_COMMANDS,
      problem(reply) {
        if (mustChoose && textsOf(reply).length === 0) {
          return 'Tick at least one with the space bar.';
        }
        return runProblem(parseCommands(reply));
      },
    };
  },
  apply: (draft, reply) => withOverrides(draft, { allowCommands: parseCommands(reply) }),
};

export const editQuestion: AgentQuestion = {
  name: 'edit',
  label: 'What it may edit',
  type: 'list',
  isSettled: ({ overrides }) => overrides.allowPaths !== undefined,
  isEssential: (draft) => leavesOpen(draft, 'edit'),
  async prompt(draft, options) {
    const { canEdit, isGuarded, ownPolicy } = await draftPowers(draft, options);
    if (!canEdit || !isGuarded) return undefined;
    // `**` is what a template that names no files gets until the user names some.
    const own = (ownPolicy?.edit ?? []).filter((glob) => glob !== WHOLE_PROJECT);
    const current = draft.overrides.allowPaths?.join(', ');
    const choices: Choice[] = [{ value: WHOLE_PROJECT, label: 'Any file in the project' }];
    if (own.length > 0) choices.unshift({ value: NOTHING_MORE, label: `Only ${listed(own)}` });
    return {
      message: 'Which files may it edit?',
      choices: includingCurrent(choices, current ? [current] : []),
      default: current || choices[0]?.value,
      other: {
        label:
          own.length > 0 ? 'Those and more, which I will type' : 'Only some, which I will type',
        message: 'Which? Separate globs with commas, as in test/**, *.md',
      },
      problem(reply) {
        const globs = parseGlobs(reply);
        if (globs.length === 0 && own.length === 0) return 'Name at least one.';
        return firstProblem(globs, editGlobProblem, 'allowed');
      },
    };
  },
  apply: (draft, reply) => withOverrides(draft, { allowPaths: parseGlobs(reply) }),
};

export const denyRunQuestion: AgentQuestion = {
  name: 'deny-run',
  label: 'What it may never run',
  type: 'input',
  isSettled: ({ overrides }) => overrides.denyCommands !== undefined,
  async prompt(draft, options) {
    const { hasShell, isGuarded } = await draftPowers(draft, options);
    if (!hasShell || !isGuarded) return undefined;
    return {
      message: 'Which commands may it never run? (as in "npm install *; git stash *")',
      default: draft.overrides.denyCommands?.join('; '),
      isEditable: true,
      problem: (reply) => firstProblem(parseCommands(reply), denyEntryProblem, 'denied'),
    };
  },
  apply: (draft, reply) => withOverrides(draft, { denyCommands: parseCommands(reply) }),
};

export const denyEditQuestion: AgentQuestion = {
  name: 'deny-edit',
  label: 'What it may never edit',
  type: 'input',
  isSettled: ({ overrides }) => overrides.denyPaths !== undefined,
  async prompt(draft, options) {
    const { canEdit, isGuarded } = await draftPowers(draft, options);
    if (!canEdit || !isGuarded) return undefined;
    return {
      message: 'Which files may it never change? (as in "db/migrations/**, *.lock")',
      default: draft.overrides.denyPaths?.join(', '),
      isEditable: true,
      problem: (reply) => firstProblem(parseGlobs(reply), denyGlobProblem, 'denied'),
    };
  },
  apply: (draft, reply) => withOverrides(draft, { denyPaths: parseGlobs(reply) }),
};

function liftPrompt(current: string[]): Prompt {
  const choices = OFTEN_LIFTED.map((value) => ({ value, label: value }));
  return {
    message: 'It may run anything for local work. Which of these may it run too?',
    choices: includingCurrent(choices, current),
    default: current,
    other: OTHER_COMMANDS,
    problem: (reply) => runProblem(parseCommands(reply)),
  };
}

/** A custom agent that was given tools to edit and to run by name, and no word on its guard. */
async function isUndecidedWorker(draft: Draft, options: CreateOptions): Promise<boolean> {
  const { fields, allowCommands } = draft.overrides;
  const isUndecided = fields?.tools !== undefined && !draft.given.has('access') && !allowCommands;
  if (!isUndecided || !leavesOpen(draft, 'run')) return false;
  const { hasShell, canEdit } = await draftPowers(draft, options);
  return hasShell && canEdit;
}

/** Takes away what the user allowed for a tool that the agent no longer has. */
export async function withoutUnusedPowers(draft: Draft, options: CreateOptions): Promise<Draft> {
  const { hasShell, canEdit } = await draftPowers(draft, options);
  const { allowCommands, allowPaths, denyCommands, denyPaths } = draft.overrides;
  return withOverrides(draft, {
    denyCommands: hasShell ? denyCommands : undefined,
    denyPaths: canEdit ? denyPaths : undefined,
    allowCommands: hasShell ? allowCommands : undefined,
    allowPaths: canEdit ? allowPaths : undefined,
  });
}

/** Whether only the user can fill this list of the policy, since the template does not. */
function leavesOpen({ template, overrides, isRecommended }: Draft, list: 'run' | 'edit'): boolean {
  const isOpen = template.hook.kind === 'auto' && template.hook[list] === undefined;
  const isUnsaid = overrides.hook === undefined || (overrides.hook === WORK && list === 'edit');
  return isOpen && isUnsaid && !isRecommended;
}

async function draftPowers(draft: Draft, options: CreateOptions): Promise<DraftPowers> {
  const agent = await renderWithOwnHook(draft, options);
  const fields = fieldsOf(agent.record.text);
  const ownPolicy = policyOf(agent.record);
  const { hook } = draft.overrides;
  return {
    hasShell: allowsAnyTool(fields, SHELL_TOOLS),
    canEdit: allowsAnyTool(fields, EDIT_TOOLS),
    ownPolicy,
    hasOwnScript: agent.record.hook !== undefined && !ownPolicy,
    doesWork: (hook ?? ownPolicy?.shell) === WORK,
    isGuarded:
      hook === undefined ? ownPolicy !== undefined : HOOK_KIND_TABLE[hook].installs === 'policy',
  };
}

function parseCommands(reply: Reply): string[] {
  return [...new Set(textsOf(reply).flatMap(splitCommands))];
}

/** Splits at the commas that are not inside braces. */
function parseGlobs(reply: Reply): string[] {
  const parts = String(reply).match(/(?:\{[^}]*\}|[^,])+/g) ?? [];
  return parts.map((glob) => glob.trim()).filter(Boolean);
}
