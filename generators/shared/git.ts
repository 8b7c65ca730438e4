import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Context } from './command.ts';
import { UserError } from './errors.ts';
import { type Run, runProgram, timeLimitMsOf } from './process.ts';
import { withoutCredentials } from './terminal/credentials.ts';

const DEFAULT_TIME_LIMIT_SECONDS = 60;
const MAX_LINE_LENGTH = 64 * 1024;
// Inside a git hook these point at the user's own repo.
const REPO_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;
const SAFETY = [
  'protocol.ext.allow=never',
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.autocrlf=false',
].flatMap((setting) => ['-c', setting]);

/** git ran and said no, as opposed to being missing or hanging. */
export class GitError extends UserError {}

/** Runs the user's own git, with their credentials, and gives its output. */
export async function git(args: string[], cwd: string, context: Context): Promise<string> {
  return (await gitOutput(args, cwd, context)).trim();
}

/** As `git`, with the output exactly as printed. */
export async function gitOutput(
  args: string[],
  cwd: string,
  context: Context,
  input?: string,
): Promise<string> {
  const env = gitEnvironment(context.env);
  if (!context.interactive) env.GIT_TERMINAL_PROMPT = '0';
  const run = await runProgram('git', [...SAFETY, ...args], {
    cwd,
    env,
    input,
    timeLimitMs: timeLimitMsOf(env.CREATE_SUBAGENT_GIT_TIMEOUT, DEFAULT_TIME_LIMIT_SECONDS),
    keepsTerminal: true,
  });
  if (run.status === 0) return run.stdout;
  throw failureOf(run);
}

/**
 * Asks git about a local repo while planning, which cannot wait for a promise. Outside a repo, or
 * without git, the answer is empty.
 */
export function askGit(root: string, args: string[], input: string = ''): string {
  if (!fs.existsSync(join(root, '.git'))) return '';
  const env = gitEnvironment(process.env);
  const timeout = DEFAULT_TIME_LIMIT_SECONDS * 1000;
  const options = { cwd: root, env, input, encoding: 'utf8', timeout } as const;
  return spawnSync('git', [...SAFETY, ...args], options).stdout ?? '';
}

function gitEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !REPO_VARIABLES.test(name));
  return { ...Object.fromEntries(kept), LC_ALL: 'C' };
}

function failureOf({ startError, timedOut, failure, status, stderr }: Run): UserError {
  if (startError) {
    const cause = startError === 'ENOENT' ? 'is not installed' : failure;
    return new UserError(`git ${cause}.`, 'Install git, or pass --from a folder.');
  }
  if (timedOut) {
    const hint = 'Check your connection, or allow more seconds with CREATE_SUBAGENT_GIT_TIMEOUT.';
    return new UserError(`git ${failure}.`, hint);
  }
  const [firstLine = ''] = stderr.trim().split('\n', 1);
  const said = withoutCredentials(firstLine.slice(0, MAX_LINE_LENGTH)).slice(0, 300);
  return new GitError(
    said || `git ${failure ?? `exited with ${status}`}`,
    'Check the address and the ref, and that `git ls-remote` can reach it.',
  );
}
