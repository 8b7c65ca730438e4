import { basename, dirname, join, relative, resolve } from 'node:path';
import fs from 'fs-extra';
import { mainCheckout } from '../guard/git-files.ts';
import { mayHoldSecrets } from '../guard/index.ts';
import type { Context } from './command.ts';
import { Disk } from './disk.ts';
import { UserError } from './errors.ts';
import { displayPath, findUp } from './paths.ts';
import { type ProgramRun, readTimeLimitMs, runProgram } from './process.ts';
import { readText } from './read.ts';
import { withoutCredentials } from './terminal/credentials.ts';
import { groupBy } from './values.ts';

const DEFAULT_TIME_LIMIT_SECONDS = 60;
const MAX_LINE_LENGTH = 64 * 1024;
// Inside a git hook these point at the user's own repo.
const REPO_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;
/** These belong to one person's machine, even where git does not ignore them. */
const ALWAYS_PRIVATE = /^\.(?:DS_Store|env(?!\.(?:example|sample)$)(?:\..*)?)$/;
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
  const run = await runGit(args, cwd, context, input);
  if (run.status === 0) return run.stdout;
  throw toUserError(run);
}

function runGit(
  args: string[],
  cwd: string,
  context: Context,
  input?: string,
): Promise<ProgramRun> {
  const kept = Object.entries(context.env).filter(([name]) => !REPO_VARIABLES.test(name));
  const env: NodeJS.ProcessEnv = { ...Object.fromEntries(kept), LC_ALL: 'C' };
  if (!context.interactive) env.GIT_TERMINAL_PROMPT = '0';
  return runProgram('git', [...SAFETY, ...args], {
    cwd,
    env,
    input,
    timeLimitMs: readTimeLimitMs(env.CREATE_SUBAGENT_GIT_TIMEOUT, DEFAULT_TIME_LIMIT_SECONDS),
    keepsTerminal: true,
  });
}

/** Asks about a local repo. Outside one, without git, or where git says no, the answer is empty. */
export async function askGit(root: string, args: string[], input: string = ''): Promise<string> {
  if (!fs.existsSync(join(root, '.git'))) return '';
  return (await runGit(args, root, unattended(root), input)).stdout;
}

/**
 * Which of these real paths git ignores, each by the rules of the repo that holds it. A tracked
 * file is not ignored. Ignored files are often secrets, so a git that fails is an error.
 */
export async function findIgnored(paths: string[]): Promise<Set<string>> {
  const ignored = new Set<string>();
  for (const [root, files] of groupBy(paths, (path) => findUp(dirname(path), '.git'))) {
    if (root === undefined) continue;
    const input = files.map((path) => `./${relative(root, path)}\0`).join('');
    const run = await runGit(['check-ignore', '--stdin', '-z'], root, unattended(root), input);
    // The status is 1 where no file is ignored.
    if (run.status !== 0 && run.status !== 1) {
      throw new UserError(
        `Nothing was written, since git could not say which files it ignores: ${toUserError(run).message}`,
        `Check that \`git status\` works in ${root}.`,
      );
    }
    for (const name of run.stdout.split('\0').filter(Boolean)) ignored.add(join(root, name));
  }
  return ignored;
}

function toUserError({ startError, timedOut, failure, status, stderr }: ProgramRun): UserError {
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

export function unattended(cwd: string): Context {
  return { cwd, env: process.env, interactive: false };
}

/** The rule that decides whether git ignores a path. One that starts with `!` takes it back in. */
interface IgnoreRule {
  path: string;
  pattern: string;
  source: string;
  line: string;
}

/** The paths start at `root`. A file that is tracked has no rule. */
export async function findIgnoreRules(root: string, paths: string[]): Promise<IgnoreRule[]> {
  const args = ['check-ignore', '--verbose', '--stdin', '-z'];
  const fields = (await askGit(root, args, paths.join('\0'))).split('\0');
  const rules: IgnoreRule[] = [];
  while (fields.length >= 4) {
    const [source = '', line = '', pattern = '', path = ''] = fields.splice(0, 4);
    rules.push({ path, pattern, source, line });
  }
  return rules;
}

/** As `findIgnored`, for any path. */
export async function askIgnored(paths: string[]): Promise<(path: string) => boolean> {
  // git takes no path that leads through a linked folder.
  const disk = new Disk();
  const folders = new Map([...new Set(paths.map(dirname))].map((at) => [at, disk.realPath(at)]));
  const real = (path: string): string => join(folders.get(dirname(path)) ?? '', basename(path));
  const ignored = await findIgnored([...new Set(paths)].map(real));
  return (path) => ignored.has(real(path));
}

/**
 * Which of the files beside a skill or script must not be copied with it. All paths are real ones.
 * git says which, unless no repo holds `main` or git ignores that too. Then their names decide.
 */
export async function findPrivateFiles(
  main: string,
  files: string[],
  { root, isFetched }: { root: string; isFetched?: boolean },
): Promise<string[]> {
  // Whatever is in a fetched commit was shared on purpose.
  const ignored = await findIgnored(isFetched ? [] : [main, ...files]);
  const asksGit = findUp(dirname(main), '.git') !== undefined && !ignored.has(main);
  return files.filter((file) => {
    if (ALWAYS_PRIVATE.test(basename(file))) return true;
    if (isFetched) return false;
    return asksGit ? ignored.has(file) : mayHoldSecrets(displayPath(file, root));
  });
}

/** The repo's checkouts beside `root`, main or linked. */
export function otherCheckouts(root: string): string[] {
  const main = mainCheckout(root) ?? root;
  const records = join(main, '.git', 'worktrees');
  const checkouts = [main];
  for (const name of fs.existsSync(records) ? fs.readdirSync(records) : []) {
    const marker = readText(join(records, name, 'gitdir'));
    if (marker) checkouts.push(dirname(resolve(records, name, marker.trim())));
  }
  return checkouts.filter((checkout) => checkout !== root);
}
