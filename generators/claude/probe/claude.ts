import { basename, isAbsolute, join, parse, resolve } from 'node:path';
import fs from 'fs-extra';
import { homeFolder, isWithin, projectRoot } from '../../shared/paths.ts';
import {
  excerpt,
  type ProgramRun,
  type RunOptions,
  readTimeLimitMs,
  runProgram,
} from '../../shared/process.ts';
import { newScratchHome, pathFolders, type ScratchSpace } from './scratch-space.ts';
import { findShimManager } from './shims.ts';

/** Starting takes under a second, so a `claude` that needs this long is stuck. */
const START_TIME_LIMIT_SECONDS = 15;

/** A `claude` program, and the scratch space that it is run in. */
export interface Claude {
  space: ScratchSpace;
  path: string;
}

export interface IdentifiedClaude extends Claude {
  version: string;
}

/** A program that we ran gave no answer. The message says why, as a sentence. */
export class NoAnswer extends Error {}

/** For a `catch` that handles only that. Any other error is thrown again. */
export function explainNoAnswer(error: unknown): string {
  if (error instanceof NoAnswer) return error.message;
  throw error;
}

function startTimeLimitMs(outside: NodeJS.ProcessEnv): number {
  return readTimeLimitMs(outside.CREATE_SUBAGENT_CLAUDE_TIMEOUT, START_TIME_LIMIT_SECONDS);
}

/** The full path of the program that `--claude` names, or else of the `claude` on PATH. */
export async function findClaude(
  cwd: string,
  env: NodeJS.ProcessEnv,
  name = 'claude',
): Promise<string> {
  // A `claude` that lies in the project is run only if the user names it by a path.
  const path = findProgram(name, env, name === 'claude' ? undefined : cwd);
  if (path) return followShim(path, cwd, env);
  throw new NoAnswer(
    name === 'claude' ? 'There is no `claude` on PATH.' : `There is no program at ${name}.`,
  );
}

/** A version manager's shim needs the real home, so the program behind it is run instead. */
export async function followShim(
  shim: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const managerName = findShimManager(shim);
  const manager = managerName && findProgram(managerName, env);
  if (!manager) return shim;
  const options = { cwd, env, timeLimitMs: startTimeLimitMs(env) };
  const run = await runProgram(manager, ['which', parse(shim).name], options);
  const path = run.stdout.trim();
  if (run.status !== 0 || !isAbsolute(path) || !isFile(path)) {
    throw new NoAnswer(`${shim} is a shim that leads to no program: ${describeRun(manager, run)}`);
  }
  // A project's own files can tell the manager where to look.
  const project = fs.realpathSync(projectRoot(cwd));
  if (isWithin(fs.realpathSync(path), project) && !isWithin(homeFolder(env), project)) {
    throw new NoAnswer(
      `${shim} leads to ${path}, a file of this project. To run it, name it with --claude.`,
    );
  }
  return path;
}

export function findProgram(
  name: string,
  env: NodeJS.ProcessEnv,
  cwd?: string,
): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];
  const folders = basename(name) === name ? pathFolders(env).filter(isAbsolute) : [];
  const places = folders.map((folder) => join(folder, name));
  if (cwd !== undefined || isAbsolute(name)) places.push(resolve(cwd ?? '', name));
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isFile);
}

function isFile(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isFile();
}

/** Finds Claude Code and makes sure that it is Claude Code. */
export async function identifyClaude(
  space: ScratchSpace,
  cwd: string,
  name?: string,
): Promise<IdentifiedClaude> {
  const claude = { space, path: await findClaude(cwd, space.outside, name) };
  const { env } = newScratchHome(space);
  const run = await runClaude(claude, ['--version'], { cwd: space.folder, env });
  const version = /^\d+\.\d+\.\d+/m.exec(run.stdout)?.[0];
  if (version && run.status === 0) return { ...claude, version };
  throw new NoAnswer(describeRun(claude.path, run));
}

/** By default it gets as long as a start takes. */
export function runClaude(
  { space, path }: Claude,
  args: string[],
  options: Pick<RunOptions, 'cwd' | 'env'> & Partial<RunOptions>,
): Promise<ProgramRun> {
  const limits = { timeLimitMs: startTimeLimitMs(space.outside), signal: space.signal };
  return runProgram(path, args, { ...limits, ...options });
}

/** What became of a run that gave no answer, as a sentence. */
export function describeRun(path: string, run: ProgramRun): string {
  if (run.failure) return `${path} ${run.failure}.`;
  const printed = excerpt(run) ? `output that is not understood: ${excerpt(run)}` : 'no output.';
  return `${path} exited with ${run.status} and ${printed}`;
}
