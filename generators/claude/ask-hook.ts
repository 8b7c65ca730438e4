import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import { askGuard, type Policy } from '../guard/index.ts';
import { excerpt, runProgram } from '../shared/process.ts';
import { judgeHookOutput } from './hook-output.ts';
import type { Hook } from './hooks.ts';
import { pathFolders } from './probe/scratch-space.ts';
import { posixShell } from './shell.ts';

const TIME_LIMIT_MS = 15_000;
const CRASHED = /Traceback|^\s+at |\w+Error\b/m;
export const LACKS_A_FILE = /cannot find|no such file|not found|ENOENT|ModuleNotFound/i;

/** Where and as whom a hook is asked. */
export interface HookContext {
  agent: string;
  /** The folder that holds `.claude`. */
  project: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export interface HookAnswer {
  /** The call runs if the hook crashed, or denied it in a form that Claude Code ignores. */
  verdict: 'passed' | 'blocked' | 'crashed' | 'ignored';
  message: string;
  status?: number;
}

/** An example is a shell command, or `Write <path>` or `Edit <path>`. */
export function parseCall(example: string, project: string): Call {
  const [, tool, path = ''] = /^(Write|Edit) (.+)$/.exec(example) ?? [];
  if (!tool) return { tool: 'Bash', input: { command: example } };
  const text =
    tool === 'Write' ? { content: 'rehearsal' } : { old_string: '', new_string: 'rehearsal' };
  return { tool, input: { file_path: resolve(project, path), ...text } };
}

/**
 * Asks a hook about an example, as Claude Code would. The example is only data on the hook's input:
 * it never runs.
 */
export async function askHook(
  handler: Hook['handler'],
  example: string,
  context: HookContext,
): Promise<HookAnswer> {
  const { agent, project, env, signal } = context;
  const { tool, input } = parseCall(example, project);
  const event = {
    session_id: 'rehearsal',
    cwd: project,
    permission_mode: 'default',
    agent_id: 'rehearsal',
    agent_type: agent,
    hook_event_name: 'PreToolUse',
    tool_name: tool,
    tool_input: input,
    tool_use_id: 'toolu_rehearsal',
  };
  const [program = '', ...args] = commandLine(handler, context);
  const run = await runProgram(program, args, {
    cwd: project,
    env: { ...env, CLAUDE_PROJECT_DIR: project },
    input: `${JSON.stringify(event)}\n`,
    timeLimitMs: TIME_LIMIT_MS,
    signal,
  });
  const { status, failure } = run;
  const { blocks, reason, defect } = judgeHookOutput(status, run.stdout);
  if (blocks) return { verdict: 'blocked', message: reason ?? excerpt(run), status };
  if (defect) return { verdict: 'ignored', message: defect, status };
  // A stack trace or a missing file is a crash, which may be the scratch project's doing.
  if (
    status === 1 &&
    run.stderr.trim() !== '' &&
    !CRASHED.test(run.stderr) &&
    !LACKS_A_FILE.test(run.stderr)
  ) {
    return { verdict: 'ignored', message: 'it exits with 1, and only 2 blocks', status };
  }
  if (status === 0) return { verdict: 'passed', message: '', status };
  return {
    verdict: 'crashed',
    message: failure ?? `exited with ${status}: ${excerpt(run)}`,
    status,
  };
}

function commandLine({ command, args }: Hook['handler'], { project, env }: HookContext): string[] {
  if (Array.isArray(args)) {
    const words = [command, ...args].map(String);
    return words.map((word) =>
      withPluginRoot(word, env).replaceAll('${CLAUDE_PROJECT_DIR}', () => project),
    );
  }
  const shell = posixShell(env);
  if (shell) return [shell, '-c', withPluginRoot(String(command), env)];
  const hasPwsh = pathFolders(env).some((folder) => fs.existsSync(join(folder, 'pwsh.exe')));
  return [hasPwsh ? 'pwsh' : 'powershell', '-NoProfile', '-Command', String(command)];
}

function withPluginRoot(text: string, { CLAUDE_PLUGIN_ROOT: root }: NodeJS.ProcessEnv): string {
  return root === undefined ? text : text.replaceAll('${CLAUDE_PLUGIN_ROOT}', () => root);
}

/**
 * As `askHook`, for this release's guard, which is our own code and so is asked in this process.
 */
export function askGuardAbout(
  example: string,
  agent: string,
  policy: Policy,
  folder: string,
): HookAnswer {
  const refusal = askGuard({ policy, agent, folder, ...parseCall(example, folder) });
  if (!refusal) return { verdict: 'passed', message: '' };
  return { verdict: 'blocked', message: `${refusal.reason}.` };
}

export function ignoredDenial({ message }: HookAnswer): string {
  return `Claude Code ignores its hook's denial, since ${message}.`;
}

export type AskHooks = (example: string) => Promise<HookAnswer>;

export interface Call {
  tool: string;
  input: Record<string, unknown>;
}
