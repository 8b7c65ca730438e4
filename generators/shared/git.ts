import spawn from 'cross-spawn';
import type { Context } from './command.ts';
import { errorCode, UserError } from './errors.ts';
import { withoutCredentials } from './terminal/credentials.ts';

const DEFAULT_TIME_LIMIT_SECONDS = 60;
const MAX_OUTPUT = 64 * 1024;
// Inside a git hook these point at the user's own repo.
const REPO_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;
const SAFETY = [
  'protocol.ext.allow=never',
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.autocrlf=false',
];

/** git ran and said no, as opposed to being missing or hanging. */
export class GitError extends UserError {}

/** Runs the user's own git, with their credentials, and gives its output. */
export function git(args: string[], cwd: string, context: Context): Promise<string> {
  const env = Object.fromEntries(
    Object.entries(context.env).filter(([name]) => !REPO_VARIABLES.test(name)),
  );
  if (!context.interactive) env.GIT_TERMINAL_PROMPT = '0';
  const seconds = Number(env.CREATE_SUBAGENT_GIT_TIMEOUT) || DEFAULT_TIME_LIMIT_SECONDS;
  const child = spawn('git', [...SAFETY.flatMap((setting) => ['-c', setting]), ...args], {
    cwd,
    env: { ...env, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (chunk: string) => {
      if (output[name].length < MAX_OUTPUT) output[name] += chunk;
    });
  }
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      // A helper such as ssh may outlive git and hold the pipes open.
      child.stdout?.destroy();
      child.stderr?.destroy();
      const hint = 'Check your connection, or allow more seconds with CREATE_SUBAGENT_GIT_TIMEOUT.';
      reject(new UserError(`git did not finish within ${seconds} s.`, hint));
    }, seconds * 1000);
    child.on('error', (error) => {
      clearTimeout(timer);
      const cause =
        errorCode(error) === 'ENOENT'
          ? 'git is not installed'
          : `git did not start (${errorCode(error)})`;
      reject(new UserError(`${cause}.`, 'Install git, or pass --from a folder.'));
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      if (code === 0) return resolve(output.stdout.trim());
      const said =
        withoutCredentials(output.stderr).trim().split('\n')[0]?.slice(0, 300) ||
        `git exited with ${code}`;
      reject(
        new GitError(said, 'Check the address and the ref, and that `git ls-remote` can reach it.'),
      );
    });
  });
}
