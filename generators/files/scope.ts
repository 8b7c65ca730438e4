import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { findUp } from './paths.ts';

export type ScopeKind = 'project' | 'user';

/** A place that agents are written to. */
export interface Scope {
  kind: ScopeKind;
  /** The project's `.claude`, or the user's configuration folder. */
  folder: string;
}

/** The nearest folder with a `.git`, or `cwd` itself outside git. */
export function projectRoot(cwd: string): string {
  return findUp(cwd, '.git') ?? cwd;
}

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

export function userFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude'));
}

export function scopeOf(kind: ScopeKind, cwd: string, env: NodeJS.ProcessEnv): Scope {
  const user = userFolder(env);
  const folder = kind === 'user' ? user : join(projectRoot(cwd), '.claude');
  // Run in the home folder, the project's .claude is the user's.
  return { kind: folder === user ? 'user' : 'project', folder };
}
