import type { Hook } from '../../claude/hooks.ts';
import { deniedBy, hooksDisabledBy, type JsonFile, type Settings } from '../../claude/settings.ts';
import { displayPath } from '../../shared/paths.ts';
import { anchorFileIn } from '../../wiring/entries.ts';
import { allGuards, commandOf, type LoadedAgent, ownGuards, type Rule } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';
import { ownWiring } from '../guard.ts';

export function settingsProblems(settings: Settings): Violation[] {
  return Object.values(settings)
    .filter(({ error }) => error)
    .map((file: JsonFile) => ({
      rule: 'invalid-settings',
      elsewhere: file,
      at: { offset: Number(/position (\d+)/.exec(file.error ?? '')?.[1] ?? 0) },
      message: `Claude Code skips this file, with its hooks and permissions: ${file.error}.`,
      hint: 'Mend the file. JSON allows no comments and no trailing commas.',
    }));
}

/** What the user's own settings do to a project's agent is no fault of the project, so it is reported in them. */
function placed(
  { home, settings }: LoadedAgent,
  cause: JsonFile,
  key: string,
  text: string,
): Partial<Violation> {
  return cause === settings.user && home.scope !== 'user'
    ? { elsewhere: cause, at: { text } }
    : { at: { key } };
}

function* denied(agent: LoadedAgent): Iterable<Violation> {
  const cause = agent.home.scope === 'folder' ? undefined : deniedBy(agent.settings, agent.name);
  if (!cause) return;
  yield {
    rule: 'agent-denied',
    ...placed(agent, cause, 'name', 'deny'),
    message: `${quote(agent.name)} is denied in ${displayPath(cause.file, agent.cwd)}, so it is listed but never launches.`,
    hint: 'Remove the rule from "permissions.deny", or remove the agent.',
  };
}

function* disabled(agent: LoadedAgent): Iterable<Violation> {
  const cause = agent.home.scope === 'folder' ? undefined : hooksDisabledBy(agent.settings);
  const isGuarded = cause && allGuards(agent).length > 0;
  if (!cause || (!isGuarded && agent.hooks.length === 0)) return;
  yield {
    rule: 'hooks-disabled',
    severity: isGuarded ? 'error' : 'warning',
    ...placed(agent, cause, 'hooks', 'disableAllHooks'),
    message: `"disableAllHooks" is set in ${displayPath(cause.file, agent.cwd)}, so the hooks of ${quote(agent.name)} never fire.`,
    hint: 'Remove that setting.',
  };
}

function* trust(agent: LoadedAgent): Iterable<Violation> {
  if (agent.home.scope !== 'project' || ownGuards(agent).length === 0) return;
  const { shared, local } = agent.settingsGuards;
  const at = { key: 'hooks' };
  const wiring = ownWiring(agent);
  const isOurs = wiring !== undefined;
  const isCurrent = (hook: Hook): boolean => {
    const anchorFile = anchorFileIn(commandOf(hook));
    return (
      !anchorFile ||
      (anchorFile === `.claude/${wiring?.anchorFile}` && hook.matcher === wiring?.matcher)
    );
  };
  if (shared.length === 0) {
    yield {
      rule: 'hook-needs-trust',
      at,
      message:
        'Frontmatter hooks are skipped in a folder that is not trusted, as in a fresh clone under "claude -p".',
      hint: `Repeat the guard in .claude/settings.json, for input with "agent_type":${quote(agent.name)}.`,
      fixable: isOurs && !agent.settings.shared.error && !agent.settings.local.error,
    };
  } else if (isOurs && !local.some(isCurrent)) {
    yield {
      rule: 'local-entry-missing',
      at,
      message: 'Until this folder is trusted, a launch from a sub-folder runs without the guard.',
      hint: 'Run "create-subagent check --fix" to add its entry to .claude/settings.local.json.',
      fixable: !agent.settings.local.error,
    };
  }
}

export const SETTINGS_RULES: Rule[] = [denied, disabled, trust];
