// For the commands that take several repos.

import { resolve } from 'node:path';
import fs from 'fs-extra';
import type { Context } from '../shared/command.ts';
import { asUserError, Cancelled, UserError } from '../shared/errors.ts';
import { color, escapeControls, wrap } from '../shared/terminal/text.ts';
import { type Target, targetOf } from '../wiring/target.ts';

/** Why one of several repos could not be read or changed. */
export interface RepoError {
  dir: string;
  message: string;
  hint: string;
}

export interface Repo {
  /** As typed. */
  dir: string;
  /** Its real path. */
  cwd: string;
  target: Target;
}

/** Does `work` once for each repo. Among several, one that fails does not stop the others. */
export async function forEachRepo(
  dirs: string[],
  flags: { user?: boolean },
  context: Context,
  work: (repo: Repo) => Promise<void>,
): Promise<RepoError[]> {
  const problems: RepoError[] = [];
  const seen = new Set<string>();
  for (const dir of dirs) {
    try {
      const folder = resolve(context.cwd, dir);
      if (!fs.existsSync(folder)) throw new UserError(`${dir} does not exist.`, 'Check the path.');
      const cwd = fs.realpathSync(folder);
      const target = targetOf(flags.user ? 'user' : 'project', cwd, context.env);
      if (seen.has(target.folder)) continue;
      seen.add(target.folder);
      await work({ dir, cwd, target });
    } catch (error) {
      if (dirs.length < 2 || error instanceof Cancelled) throw error;
      const { message, hint } = asUserError(error);
      problems.push({ dir, message, hint });
    }
  }
  return problems;
}

export function showRepoErrors(errors: RepoError[]): string {
  const lines = errors.map(({ dir, message, hint }) => {
    const text = message.includes(dir) ? `${message} ${hint}` : `${dir}: ${message} ${hint}`;
    return wrap(`${color.red('✗')} ${escapeControls(text)}`, 2);
  });
  return lines.join('\n');
}
