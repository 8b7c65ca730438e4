import { isAbsolute, join, resolve } from 'node:path';
import { policyProblem } from '../../../templates/guard/policy.ts';
import { userAgentFolder } from '../../claude/folders.ts';
import { GUARD_EVENTS } from '../../claude/hook-shape.ts';
import type { Hook } from '../../claude/hooks.ts';
import { displayPath, homeFolder, projectRoot } from '../../shared/paths.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import { commandOf, type LoadedAgent, ownGuards, type Rule } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';
import { policyOf } from '../guard.ts';
import { type Script, scriptsOf } from '../scripts.ts';

const PROJECT_DIR = /^\$(?:CLAUDE_PROJECT_DIR|\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\})/;
const GIT_ROOT = /^\$\(git rev-parse --show-toplevel\)/;
const CONFIG_DIR = /^\$\{CLAUDE_CONFIG_DIR:-(?:\$HOME|~)\/\.claude\}/;
const HOME_DIR = /^(?:~|\$HOME|\$\{HOME\})(?=\/)/;
const SEARCHES_UPWARD = /\b(?:do|then) cd \.\.(?![\w/])/;
const STARTS_AT_GIT_ROOT = /^cd "?\$\(git rev-parse --show-toplevel\)"? *[;&|]/;
const CHANGES_FOLDER = /\bcd\s+(?!"?\$\{?CLAUDE_PROJECT_DIR\}?"?\s*[;&|]|\.\.\s*[;&|])/;
const FAILS_CLOSED = /\|\|\s*(?:\{[^}]*)?exit 2(?:[\s;}]|esac|fi)*$/;
const UPWARD_HINT =
  'Start the command with: cd "$(git rev-parse --show-toplevel)" || exit 2; and give the path from there.';

function* scripts(agent: LoadedAgent): Iterable<Violation> {
  const { shared, local } = agent.settingsGuards;
  for (const hook of [...agent.hooks, ...shared, ...local]) {
    for (const script of scriptsOf(hook)) {
      const at = { key: 'hooks', text: script.path.split('/').at(-1) };
      const problems = [
        fileProblem(agent, hook, script),
        pathProblem(agent, hook, script),
        quotingProblem(agent, script),
      ];
      for (const problem of problems) if (problem) yield { ...problem, at };
    }
  }
}

function failsClosed(hook: Hook): boolean {
  return FAILS_CLOSED.test(commandOf(hook));
}

/** Where the script is for a launch from the project's top folder, if that can be known. */
function scriptFile({ home, env }: LoadedAgent, hook: Hook, { path }: Script): string | undefined {
  const rest = [PROJECT_DIR, GIT_ROOT, CONFIG_DIR, HOME_DIR].reduce(
    (text, start) => text.replace(start, ''),
    path,
  );
  if (/[$`*?%~]/.test(rest) || home.scope === 'folder') return undefined;
  if (CONFIG_DIR.test(path)) return resolve(userAgentFolder(env).root + rest);
  if (HOME_DIR.test(path)) return resolve(homeFolder(env) + rest);
  if (isAbsolute(path)) return path;
  if (home.scope !== 'project') return undefined;
  if (PROJECT_DIR.test(path)) return resolve(home.root + rest);
  const command = commandOf(hook);
  if (GIT_ROOT.test(path) || STARTS_AT_GIT_ROOT.test(command))
    return join(projectRoot(home.root), rest);
  return CHANGES_FOLDER.test(command) && !SEARCHES_UPWARD.test(command)
    ? undefined
    : resolve(home.root, path);
}

function fileProblem(agent: LoadedAgent, hook: Hook, script: Script): Violation | undefined {
  const file = scriptFile(agent, hook, script);
  if (!file) return undefined;
  const shown = displayPath(file, agent.cwd);
  const isGuard = GUARD_EVENTS.includes(hook.event);
  // What lies outside the project, or is installed later, may well be there on the machine that runs the agent.
  const isCertain =
    (agent.home.scope === 'user' || file.startsWith(agent.home.root)) &&
    !/node_modules|venv/.test(shown);
  const severity = isGuard && isCertain ? 'error' : 'warning';
  const open = failsClosed(hook)
    ? 'every call that it guards is refused'
    : 'every call is let through';
  const outcome = isGuard ? open : 'the hook fails';
  if (agent.disk.kind(file) !== 'file') {
    const hint = script.path.endsWith(GUARD_SCRIPT)
      ? 'Restore it from git, or run "create-subagent update".'
      : 'Restore the script, or correct the path.';
    return {
      rule: 'hook-script-missing',
      severity,
      message: `The hook script ${shown} does not exist, so ${outcome}.`,
      hint,
    };
  }
  if (script.interpreter || agent.disk.isExecutable(file)) return undefined;
  const message = `The hook script ${shown} is not executable, so ${outcome}.`;
  return {
    rule: 'hook-not-executable',
    severity,
    message,
    hint: 'Run chmod +x on it, or name its interpreter.',
  };
}

function pathProblem({ home }: LoadedAgent, hook: Hook, { path }: Script): Violation | undefined {
  if (SEARCHES_UPWARD.test(commandOf(hook)) || CHANGES_FOLDER.test(commandOf(hook)))
    return undefined;
  const rule = 'hook-relative-path';
  if (!isAbsolute(path) && !/^[$~%`]/.test(path)) {
    const message = `The path ${quote(path)} is relative, so the script is not found once Claude Code is in another folder.`;
    return { rule, message, hint: UPWARD_HINT };
  }
  if (!PROJECT_DIR.test(path) || home.scope === 'user' || !GUARD_EVENTS.includes(hook.event))
    return undefined;
  const message =
    'CLAUDE_PROJECT_DIR is where Claude Code started, so a launch from a sub-folder misses the script.';
  return { rule, message, hint: UPWARD_HINT };
}

function quotingProblem({ home }: LoadedAgent, { splits }: Script): Violation | undefined {
  if (!splits) return undefined;
  const breaksHere = home.scope === 'project' && /\s/.test(home.root);
  return {
    rule: 'hook-unquoted-path',
    severity: breaksHere ? 'error' : 'warning',
    message: `The path is not in quotes, so the hook fails where a folder's name has a space${breaksHere ? ', as here' : ''}.`,
    hint: 'Write "$CLAUDE_PROJECT_DIR" in double quotes.',
  };
}

function* failsOpen(agent: LoadedAgent): Iterable<Violation> {
  const isOpen = (hook: Hook): boolean => hook.handler.onFailure !== 'block' && !failsClosed(hook);
  if (!ownGuards(agent).some((hook) => isOpen(hook) && scriptsOf(hook).length > 0)) return;
  yield {
    rule: 'hook-fails-open',
    at: { key: 'hooks', text: 'command' },
    message: 'If the guard crashes, times out or lacks its interpreter, the call is let through.',
    hint: 'End the command with "|| exit 2", and add "onFailure: block".',
  };
}

function* policy(agent: LoadedAgent): Iterable<Violation> {
  const found = policyOf(agent);
  if (!found) return;
  const flaw =
    found.text === undefined
      ? 'the file does not exist'
      : (found.error ?? policyProblem(found.values));
  if (!flaw) return;
  yield {
    rule: 'guard-policy',
    at: { key: 'hooks' },
    message: `The guard's policy ${displayPath(found.file, agent.cwd)} cannot be used, so every guarded call is refused: ${flaw}.`,
    hint: 'Mend the file or restore it from git.',
  };
}

export const HOOK_SCRIPT_RULES: Rule[] = [scripts, failsOpen, policy];
