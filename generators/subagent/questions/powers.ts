import { fieldsOf } from '../../agent/frontmatter.ts';
import { splitCommands } from '../../catalog/answers.ts';
import { runProblem } from '../../catalog/ask.ts';
import { projectExtras } from '../../catalog/project-extras.ts';
import { allowsAnyTool } from '../../catalog/render/hook-kind.ts';
import { policyOf } from '../../catalog/render/policy.ts';
import { EDIT_TOOLS, SHELL_TOOLS } from '../../claude/tools.ts';
import { editGlobProblem, entryText, type Policy } from '../../guard/index.ts';
import type { Choice, Reply } from '../../shared/terminal/prompt.ts';
import { listed } from '../../shared/terminal/text.ts';
import { HOOK_KIND_TABLE, NO_HOOK, SELECTABLE_HOOK_KINDS } from '../../wiring/hook-kinds.ts';
import { type Draft, isCustom, renderWithOwnHook, withOverrides } from '../draft.ts';
import type { CreateOptions } from '../state.ts';
import { type AgentQuestion, includingCurrent, textsOf } from './question.ts';

const OWN_HOOK = 'default';
// No command or glob is empty, so this stands for adding none.
const NOTHING_MORE = '';
const WHOLE_PROJECT = '**';

/** What there is to guard in an agent, and what the template's own hook allows it. */
interface DraftPowers {
  hasShell: boolean;
  canEdit: boolean;
  ownPolicy: Policy | undefined;
  hasOwnScript: boolean;
  /** Whether the guard checks its calls, after what the user has chosen. */
  isGuarded: boolean;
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
  async prompt(draft, options) {
    const { hasShell, canEdit, ownPolicy, hasOwnScript } = await draftPowers(draft, options);
    if (!hasShell && !canEdit) return undefined;
    const { hook } = draft.overrides;
    // Keeping what the agent has must change nothing, so that choice has the current value.
    let guard = ownPolicy ? OWN_HOOK : 'read-only';
    if (hook) guard = HOOK_KIND_TABLE[hook].preset ?? guard;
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
    if (hasOwnScript) choices.unshift({ value: OWN_HOOK, label: "The template's own script" });
    return {
      message: 'What should check its commands and edits?',
      choices,
      default: hook ?? OWN_HOOK,
    };
  },
  apply(draft, reply) {
    const hook = SELECTABLE_HOOK_KINDS.find((kind) => kind === reply);
    if (hook === draft.overrides.hook) return draft;
    return withOverrides(draft, { hook, allowCommands: undefined, allowPaths: undefined });
  },
};

export const runQuestion: AgentQuestion = {
  name: 'run',
  label: 'What it may run',
  type: 'checkbox',
  isSettled: ({ overrides }) => overrides.allowCommands !== undefined,
  isEssential: (draft) => leavesOpen(draft, 'run'),
  async prompt(draft, options) {
    const { hasShell, isGuarded, ownPolicy } = await draftPowers(draft, options);
    if (!hasShell || !isGuarded) return undefined;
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
      other: {
        label: 'Others, which I will type',
        message: 'Which others? Separate them with ; and end one with * to allow any arguments',
      },
      problem(reply) {
        if (mustChoose && textsOf(reply).length === 0) {
          return 'Tick at least one with the space bar.';
        }
        return runProblem(commandsOf(reply));
      },
    };
  },
  apply: (draft, reply) => withOverrides(draft, { allowCommands: commandsOf(reply) }),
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
        const globs = globsOf(reply);
        if (globs.length === 0 && own.length === 0) return 'Name at least one.';
        const bad = globs.find((glob) => editGlobProblem(glob));
        return bad && `"${bad}" cannot be allowed: ${editGlobProblem(bad)}.`;
      },
    };
  },
  apply: (draft, reply) => withOverrides(draft, { allowPaths: globsOf(reply) }),
};

/** Takes away what the user allowed for a tool that the agent no longer has. */
export async function withoutUnusedPowers(draft: Draft, options: CreateOptions): Promise<Draft> {
  const { hasShell, canEdit } = await draftPowers(draft, options);
  const { allowCommands, allowPaths } = draft.overrides;
  return withOverrides(draft, {
    allowCommands: hasShell ? allowCommands : undefined,
    allowPaths: canEdit ? allowPaths : undefined,
  });
}

/** Whether only the user can fill this list of the policy, since the template does not. */
function leavesOpen({ template, overrides, isRecommended }: Draft, list: 'run' | 'edit'): boolean {
  const isOpen = template.hook.kind === 'auto' && template.hook[list] === undefined;
  return isOpen && overrides.hook === undefined && !isRecommended;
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
    isGuarded:
      hook === undefined ? ownPolicy !== undefined : HOOK_KIND_TABLE[hook].installs === 'policy',
  };
}

function commandsOf(reply: Reply): string[] {
  return [...new Set(textsOf(reply).flatMap(splitCommands))];
}

/** Splits at the commas that are not inside braces. */
function globsOf(reply: Reply): string[] {
  const parts = String(reply).match(/(?:\{[^}]*\}|[^,])+/g) ?? [];
  return parts.map((glob) => glob.trim()).filter(Boolean);
}
