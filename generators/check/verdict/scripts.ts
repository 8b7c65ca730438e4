import { join, resolve } from 'node:path';
import { userFolder } from '../../claude/folders.ts';
import {
  type HookPath,
  type HookScript,
  type PathBase,
  readHookCommand,
} from '../../claude/hook-command.ts';
import { unsetVariableInCode, unsetVariableInShell } from '../../claude/hook-input.ts';
import { GUARD_EVENTS } from '../../claude/hook-shape.ts';
import { commandOf, type Hook } from '../../claude/hooks.ts';
import { displayPath, homeFolder, isWithin, projectRoot } from '../../shared/paths.ts';
import type { AgentFacts } from './agent.ts';
import type { Fault } from './fault.ts';

type Surroundings = Pick<AgentFacts, 'agentFolder' | 'env'>;

const SHELL_SCRIPT = /^#!.*\b(?:ba|z|da)?sh\b/;
const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'source', '.'];

/**
 * The file that a hook's path means in a launch from the project's top folder, if that is known.
 */
export function resolveHookPath({ base, rest }: HookPath, agent: Surroundings): string | undefined {
  const folder = resolveBase(base, agent);
  return folder === undefined ? undefined : resolve(join(folder, rest));
}

function resolveBase(base: PathBase, { agentFolder, env }: Surroundings): string | undefined {
  const { scope, root } = agentFolder;
  if (scope === 'folder' || base === 'unknown') return undefined;
  if (base === 'absolute') return '';
  if (base === 'config') return userFolder(env);
  if (base === 'home') return homeFolder(env);
  if (base === 'plugin') return scope === 'plugin' ? root : undefined;
  if (scope !== 'project') return undefined;
  return base === 'repo' ? projectRoot(root) : root;
}

/** What keeps a hook that someone else wrote from doing its job. */
export function scriptFaults(agent: AgentFacts, hook: Hook): Fault[] {
  const { scripts, failsClosed } = readHookCommand(hook);
  const isGuard = GUARD_EVENTS.includes(hook.event);
  let outcome = 'the hook fails';
  if (isGuard) {
    outcome = failsClosed ? 'every call that it guards is refused' : 'every call is let through';
  }

  const faults: (Fault | undefined)[] = [];
  if (!Array.isArray(hook.handler.args)) {
    faults.push(variableFault('The hook', unsetVariableInShell(commandOf(hook)), isGuard));
  }
  for (const script of scripts) {
    const file = resolveHookPath(script, agent);
    if (file === undefined) continue;
    const shown = `The hook script ${displayPath(file, agent.cwd)}`;
    const severity = isGuard && isSurelyHere(file, agent) ? 'error' : 'warning';
    const word = script.text.split('/').at(-1);
    if (agent.disk.kind(file) !== 'file') {
      const message = `${shown} does not exist, so ${outcome}.`;
      const hint = 'Restore the script, or correct the path.';
      faults.push({ code: 'hook-script-missing', severity, message, hint, word });
    } else if (!script.interpreter && !agent.disk.isExecutable(file)) {
      const message = `${shown} is not executable, so ${outcome}.`;
      const hint = 'Run chmod +x on it, or name its interpreter.';
      faults.push({ code: 'hook-not-executable', severity, message, hint, word });
    } else {
      const variable = unsetVariableIn(script, agent.disk.text(file) ?? '');
      faults.push(variableFault(shown, variable, isGuard));
    }
  }
  return faults.filter((fault) => fault !== undefined);
}

/**
 * What lies outside the project, or is installed later, may well be on the machine that runs the
 * agent.
 */
function isSurelyHere(file: string, { agentFolder }: AgentFacts): boolean {
  if (/node_modules|venv/.test(displayPath(file, agentFolder.root))) return false;
  return agentFolder.scope === 'user' || isWithin(file, agentFolder.root);
}

function unsetVariableIn(script: HookScript, text: string): string | undefined {
  const isShell = script.interpreter
    ? SHELLS.includes(script.interpreter)
    : SHELL_SCRIPT.test(text) || !text.startsWith('#!');
  return isShell ? unsetVariableInShell(text) : unsetVariableInCode(text);
}

function variableFault(
  subject: string,
  variable: string | undefined,
  isGuard: boolean,
): Fault | undefined {
  if (variable === undefined) return undefined;
  const outcome = isGuard ? ', so it never sees the call that it should judge' : '';
  return {
    code: 'hook-unset-variable',
    severity: isGuard ? 'error' : 'warning',
    message: `${subject} reads ${variable}, which Claude Code never sets${outcome}.`,
    hint: 'Read the JSON on standard input, as in: jq -r .tool_input.command',
    word: variable,
  };
}
