import type { Hook } from '../../claude/hooks.ts';
import { deniedBy, hooksDisabledBy, type JsonFile, type Settings } from '../../claude/settings.ts';
import { displayPath } from '../../shared/paths.ts';
import { anchorFileIn } from '../../wiring/entries.ts';
import { allGuards, commandOf, type LoadedAgent, ownGuards } from '../agent.ts';
import { ownWiring } from '../guard.ts';
import { defineRule, type Problem, quote, type Violation } from '../rule.ts';

export const invalidSettings = defineRule({
  id: 'invalid-settings',
  severity: 'warning',
  summary: 'Claude Code skips a settings file that is not valid',
});

export function settingsProblems(settings: Settings): Violation[] {
  return Object.values(settings)
    .filter(({ error }) => error)
    .map((file: JsonFile) => ({
      rule: invalidSettings,
      elsewhere: file,
      at: { offset: Number(/position (\d+)/.exec(file.error ?? '')?.[1] ?? 0) },
      message: `Claude Code skips this file, with its hooks and permissions: ${file.error}.`,
      hint: 'Mend the file. JSON allows no comments and no trailing commas.',
    }));
}

/** What the user's own settings do to a project's agent is no fault of the project, so it is reported in them. */
function placed(
  { agentFolder, settings }: LoadedAgent,
  cause: JsonFile,
  key: string,
  text: string,
): Partial<Problem> {
  return cause === settings.user && agentFolder.scope !== 'user'
    ? { elsewhere: cause, at: { text } }
    : { at: { key } };
}

export const agentDenied = defineRule({
  id: 'agent-denied',
  severity: 'error',
  summary: 'Settings forbid delegating to the agent',
  *check(agent) {
    const cause =
      agent.agentFolder.scope === 'folder' ? undefined : deniedBy(agent.settings, agent.name);
    if (!cause) return;
    yield {
      ...placed(agent, cause, 'name', 'deny'),
      message: `${quote(agent.name)} is denied in ${displayPath(cause.file, agent.cwd)}, so it is listed but never launches.`,
      hint: 'Remove the rule from "permissions.deny", or remove the agent.',
    };
  },
});

export const hooksDisabled = defineRule({
  id: 'hooks-disabled',
  severity: 'error',
  summary: 'Settings turn all hooks off',
  *check(agent) {
    const cause =
      agent.agentFolder.scope === 'folder' ? undefined : hooksDisabledBy(agent.settings);
    const isGuarded = cause && allGuards(agent).length > 0;
    if (!cause || (!isGuarded && agent.hooks.length === 0)) return;
    yield {
      severity: isGuarded ? 'error' : 'warning',
      ...placed(agent, cause, 'hooks', 'disableAllHooks'),
      message: `"disableAllHooks" is set in ${displayPath(cause.file, agent.cwd)}, so the hooks of ${quote(agent.name)} never fire.`,
      hint: 'Remove that setting.',
    };
  },
});

export const hookNeedsTrust = defineRule({
  id: 'hook-needs-trust',
  severity: 'warning',
  summary: 'A guard is skipped in a folder that is not trusted',
  mendedInSettings: true,
  *check(agent) {
    if (agent.agentFolder.scope !== 'project' || ownGuards(agent).length === 0) return;
    if (agent.settingsGuards.shared.length > 0) return;
    const isOurs = ownWiring(agent) !== undefined;
    yield {
      at: { key: 'hooks' },
      message:
        'Frontmatter hooks are skipped in a folder that is not trusted, as in a fresh clone under "claude -p".',
      hint: `Repeat the guard in .claude/settings.json, for input with "agent_type":${quote(agent.name)}.`,
      fixable: isOurs && !agent.settings.shared.error && !agent.settings.local.error,
    };
  },
});

export const localEntryMissing = defineRule({
  id: 'local-entry-missing',
  severity: 'note',
  summary: "This checkout lacks the guard's entry in settings.local.json",
  mendedInSettings: true,
  *check(agent) {
    const { shared, local } = agent.settingsGuards;
    const wiring = shared.length > 0 ? ownWiring(agent) : undefined;
    if (!wiring) return;
    const isCurrent = (hook: Hook): boolean => {
      const anchorFile = anchorFileIn(commandOf(hook));
      return (
        !anchorFile ||
        (anchorFile === `.claude/${wiring.anchorFile}` && hook.matcher === wiring.matcher)
      );
    };
    if (local.some(isCurrent)) return;
    yield {
      at: { key: 'hooks' },
      message: 'Until this folder is trusted, a launch from a sub-folder runs without the guard.',
      hint: 'Run "create-subagent check --fix" to add its entry to .claude/settings.local.json.',
      fixable: !agent.settings.local.error,
    };
  },
});
