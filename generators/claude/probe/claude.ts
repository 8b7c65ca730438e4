import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { excerpt, type ProgramRun, runProgram, timeLimitMsOf } from '../../shared/process.ts';
import { newScratchHome, pathFolders, type ScratchSpace } from './scratch-space.ts';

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

export function startTimeLimitMs({ outside }: ScratchSpace): number {
  return timeLimitMsOf(outside.CREATE_SUBAGENT_CLAUDE_TIMEOUT, START_TIME_LIMIT_SECONDS);
}

/** The full path of the program that `--claude` names, or else of the `claude` on PATH. */
export function findClaude(
  cwd: string,
  env: NodeJS.ProcessEnv,
  name: string = 'claude',
): { path: string } | NoAnswer {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];
  const folders = basename(name) === name ? pathFolders(env).filter(isAbsolute) : [];
  const places = folders.map((folder) => join(folder, name));
  // A `claude` that lies in the project is run only if the user names it by a path.
  if (name !== 'claude') places.push(resolve(cwd, name));
  const path = places
    .flatMap((place) => endings.map((ending) => place + ending))
    .find((file) => existsSync(file) && statSync(file).isFile());
  if (path) return { path };
  return {
    reason: name === 'claude' ? 'There is no `claude` on PATH.' : `There is no program at ${name}.`,
  };
}

/** Finds Claude Code and makes sure that it is Claude Code. */
export async function identifyClaude(
  space: ScratchSpace,
  cwd: string,
  name?: string,
): Promise<Claude | NoAnswer> {
  const found = findClaude(cwd, space.outside, name);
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
