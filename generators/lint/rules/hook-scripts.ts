import { isAbsolute, join, resolve } from 'node:path';
import { policyProblem } from '../../../templates/guard/policy.ts';
import { userAgentFolder } from '../../claude/folders.ts';
import { GUARD_EVENTS } from '../../claude/hook-shape.ts';
import type { Hook } from '../../claude/hooks.ts';
import { displayPath, homeFolder, projectRoot } from '../../shared/paths.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import { commandOf, type LoadedAgent, ownGuards } from '../agent.ts';
import { policyOf } from '../guard.ts';
import { defineRule, type Problem, quote } from '../rule.ts';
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

function* inEachScript(
  agent: LoadedAgent,
  problemOf: (hook: Hook, script: Script) => Problem | undefined,
): Iterable<Problem> {
  const { shared, local } = agent.settingsGuards;
  for (const hook of [...agent.hooks, ...shared, ...local]) {
    for (const script of scriptsOf(hook)) {
      const problem = problemOf(hook, script);
      if (problem) yield { ...problem, at: { key: 'hooks', text: script.path.split('/').at(-1) } };
    }
  }
}

export const hookScriptMissing = defineRule({
  id: 'hook-script-missing',
  severity: 'error',
  summary: "A hook's script does not exist",
  check: (agent) =>
    inEachScript(agent, (hook, script) => fileProblem(agent, hook, script, 'missing')),
});

export const hookNotExecutable = defineRule({
  id: 'hook-not-executable',
  severity: 'error',
  summary: "A hook's script lacks the executable bit",
  check: (agent) => inEachScript(agent, (hook, script) => fileProblem(agent, hook, script, 'mode')),
});

export const hookRelativePath = defineRule({
  id: 'hook-relative-path',
  severity: 'warning',
  summary: "A hook's script is found only from the project's top folder",
  check: (agent) => inEachScript(agent, (hook, script) => pathProblem(agent, hook, script)),
});

export const hookUnquotedPath = defineRule({
  id: 'hook-unquoted-path',
  severity: 'warning',
  summary: "A hook's path breaks where a folder name has a space",
  check: (agent) => inEachScript(agent, (_, script) => quotingProblem(agent, script)),
});

function failsClosed(hook: Hook): boolean {
  return FAILS_CLOSED.test(commandOf(hook));
}

/** Where the script is for a launch from the project's top folder, if that can be known. */
function scriptFile(
  { agentFolder, env }: LoadedAgent,
  hook: Hook,
  { path }: Script,
): string | undefined {
  const rest = [PROJECT_DIR, GIT_ROOT, CONFIG_DIR, HOME_DIR].reduce(
    (text, start) => text.replace(start, ''),
    path,
  );
  if (/[$`*?%~]/.test(rest) || agentFolder.scope === 'folder') return undefined;
  if (CONFIG_DIR.test(path)) return resolve(userAgentFolder(env).root + rest);
  if (HOME_DIR.test(path)) return resolve(homeFolder(env) + rest);
  if (isAbsolute(path)) return path;
  if (agentFolder.scope !== 'project') return undefined;
  if (PROJECT_DIR.test(path)) return resolve(agentFolder.root + rest);
  const command = commandOf(hook);
  if (GIT_ROOT.test(path) || STARTS_AT_GIT_ROOT.test(command))
    return join(projectRoot(agentFolder.root), rest);
  return CHANGES_FOLDER.test(command) && !SEARCHES_UPWARD.test(command)
    ? undefined
    : resolve(agentFolder.root, path);
}

function fileProblem(
  agent: LoadedAgent,
  hook: Hook,
  script: Script,
  fault: 'missing' | 'mode',
): Problem | undefined {
  const file = scriptFile(agent, hook, script);
  if (!file) return undefined;
  const shown = displayPath(file, agent.cwd);
  const isGuard = GUARD_EVENTS.includes(hook.event);
  // What lies outside the project, or is installed later, may well be there on the machine that runs the agent.
  const isCertain =
    (agent.agentFolder.scope === 'user' || file.startsWith(agent.agentFolder.root)) &&
    !/node_modules|venv/.test(shown);
  const severity = isGuard && isCertain ? 'error' : 'warning';
  const open = failsClosed(hook)
    ? 'every call that it guards is refused'
    : 'every call is let through';
  const outcome = isGuard ? open : 'the hook fails';
  if (agent.disk.kind(file) !== 'file') {
    if (fault !== 'missing') return undefined;
    const hint = script.path.endsWith(GUARD_SCRIPT)
      ? 'Restore it from git, or run "create-subagent update".'
      : 'Restore the script, or correct the path.';
    return {
      severity,
      message: `The hook script ${shown} does not exist, so ${outcome}.`,
      hint,
    };
  }
  if (fault !== 'mode' || script.interpreter || agent.disk.isExecutable(file)) return undefined;
  const message = `The hook script ${shown} is not executable, so ${outcome}.`;
  return {
    severity,
    message,
    hint: 'Run chmod +x on it, or name its interpreter.',
  };
}

function pathProblem(
  { agentFolder }: LoadedAgent,
  hook: Hook,
  { path }: Script,
): Problem | undefined {
  if (SEARCHES_UPWARD.test(commandOf(hook)) || CHANGES_FOLDER.test(commandOf(hook)))
    return undefined;
  if (!isAbsolute(path) && !/^[$~%`]/.test(path)) {
    const message = `The path ${quote(path)} is relative, so the script is not found once Claude Code is in another folder.`;
    return { message, hint: UPWARD_HINT };
  }
  if (!PROJECT_DIR.test(path) || agentFolder.scope === 'user' || !GUARD_EVENTS.includes(hook.event))
    return undefined;
  const message =
    'CLAUDE_PROJECT_DIR is where Claude Code started, so a launch from a sub-folder misses the script.';
  return { message, hint: UPWARD_HINT };
}

function quotingProblem({ agentFolder }: LoadedAgent, { splits }: Script): Problem | undefined {
  if (!splits) return undefined;
  const breaksHere = agentFolder.scope === 'project' && /\s/.test(agentFolder.root);
  return {
    severity: breaksHere ? 'error' : 'warning',
    message: `The path is not in quotes, so the hook fails where a folder's name has a space${breaksHere ? ', as here' : ''}.`,
    hint: 'Write "$CLAUDE_PROJECT_DIR" in double quotes.',
  };
}

export const hookFailsOpen = defineRule({
  id: 'hook-fails-open',
  severity: 'note',
  summary: 'A guard that crashes lets the call through',
  *check(agent) {
    const isOpen = (hook: Hook): boolean =>
      hook.handler.onFailure !== 'block' && !failsClosed(hook);
    if (!ownGuards(agent).some((hook) => isOpen(hook) && scriptsOf(hook).length > 0)) return;
    yield {
      at: { key: 'hooks', text: 'command' },
      message: 'If the guard crashes, times out or lacks its interpreter, the call is let through.',
      hint: 'End the command with "|| exit 2", and add "onFailure: block".',
    };
  },
});

export const guardPolicy = defineRule({
  id: 'guard-policy',
  severity: 'error',
  summary: "The guard's policy file is missing or invalid",
  *check(agent) {
    const found = policyOf(agent);
    if (!found) return;
    const flaw =
      found.text === undefined
        ? 'the file does not exist'
        : (found.error ?? policyProblem(found.values));
    if (!flaw) return;
    yield {
      at: { key: 'hooks' },
      message: `The guard's policy ${displayPath(found.file, agent.cwd)} cannot be used, so every guarded call is refused: ${flaw}.`,
      hint: 'Mend the file or restore it from git.',
    };
  },
});
