import { basename, isAbsolute, join, parse, resolve } from 'node:path';
import fs from 'fs-extra';
import { homeFolder, isWithin, projectRoot } from '../../shared/paths.ts';
import { excerpt, type ProgramRun, runProgram, timeLimitMsOf } from '../../shared/process.ts';
import { newScratchHome, pathFolders, type ScratchSpace } from './scratch-space.ts';
import { findShimManager } from './shims.ts';

/** Starting takes under a second, so a `claude` that needs this long is stuck. */
const START_TIME_LIMIT_SECONDS = 15;

export interface Claude {
  path: string;
  version: string;
}

/** Why Claude Code gave no answer, as a sentence. */
export interface NoAnswer {
  reason: string;
}

export function startTimeLimitMs({ outside }: Pick<ScratchSpace, 'outside'>): number {
  return timeLimitMsOf(outside.CREATE_SUBAGENT_CLAUDE_TIMEOUT, START_TIME_LIMIT_SECONDS);
}

/** The full path of the program that `--claude` names, or else of the `claude` on PATH. */
export async function findClaude(
  cwd: string,
  env: NodeJS.ProcessEnv,
  name: string = 'claude',
): Promise<{ path: string } | NoAnswer> {
  // A `claude` that lies in the project is run only if the user names it by a path.
  const path = findProgram(name, env, name === 'claude' ? undefined : cwd);
  if (!path) {
    return {
      reason:
        name === 'claude' ? 'There is no `claude` on PATH.' : `There is no program at ${name}.`,
    };
  }
  return followShim(path, cwd, env);
}

/** A version manager's shim needs the real home, so the program behind it is run instead. */
export async function followShim(
  path: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ path: string } | NoAnswer> {
  const manager = findShimManager(path);
  const managerPath = manager && findProgram(manager, env);
  return managerPath ? askManager(managerPath, path, cwd, env) : { path };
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

async function askManager(
  manager: string,
  shim: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ path: string } | NoAnswer> {
  const options = { cwd, env, timeLimitMs: startTimeLimitMs({ outside: env }) };
  const run = await runProgram(manager, ['which', parse(shim).name], options);
  const path = run.stdout.trim();
  if (run.status !== 0 || !isAbsolute(path) || !isFile(path)) {
    return {
      reason: `${shim} is a shim that leads to no program: ${notUnderstood(manager, run).reason}`,
    };
  }
  // A project's own files can tell the manager where to look.
  const project = fs.realpathSync(projectRoot(cwd));
  if (isWithin(fs.realpathSync(path), project) && !isWithin(homeFolder(env), project)) {
    return {
      reason: `${shim} leads to ${path}, a file of this project. To run it, name it with --claude.`,
    };
  }
  return { path };
}

/** Finds Claude Code and makes sure that it is Claude Code. */
export async function identifyClaude(
  space: ScratchSpace,
  cwd: string,
  name?: string,
): Promise<Claude | NoAnswer> {
  const found = await findClaude(cwd, space.outside, name);
  if ('reason' in found) return found;
  const { path } = found;
  const { folder, signal } = space;
  const options = {
    cwd: folder,
    env: newScratchHome(space).env,
    timeLimitMs: startTimeLimitMs(space),
    signal,
  };
  const run = await runProgram(path, ['--version'], options);
  const version = /^\d+\.\d+\.\d+/m.exec(run.stdout)?.[0];
  return version && run.status === 0 ? { path, version } : notUnderstood(path, run);
}

export function notUnderstood(path: string, run: ProgramRun): NoAnswer {
  if (run.failure) return { reason: `${path} ${run.failure}.` };
  const printed = excerpt(run) ? `output that is not understood: ${excerpt(run)}` : 'no output.';
  return { reason: `${path} exited with ${run.status} and ${printed}` };
}
