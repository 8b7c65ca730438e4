import { dirname, join, resolve } from 'node:path';
import { projectConfigFolder, projectRoots } from '../../claude/folders.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath, isFolder, projectRoot } from '../../shared/paths.ts';
import { namesIn } from '../../shared/walk.ts';

export const RULES_FILE = 'subagents.config.yaml';

export interface RulesLocation {
  /** The project that the rules are for. */
  root: string;
  /** The project's own file, or the value of `--config`. */
  origin: { file: string } | { typed: string };
}

/** Finds the team rules for `paths`. The code that reads them is loaded only if there are any. */
export function findTeamRules(
  paths: string[],
  typed: string | undefined,
  context: Context,
): RulesLocation | undefined {
  const { cwd } = context;
  const named = paths.map((path) => resolve(cwd, path));
  const starts = [...new Set(named.map((path) => (isFolder(path) ? path : dirname(path))))];
  if (starts.length === 0) starts.push(cwd);
  if (typed !== undefined) return { root: projectRoot(starts[0] ?? cwd), origin: { typed } };

  const files = [...new Set(starts.map((start) => nearestRulesFile(start, context)))];
  if (files.length > 1) {
    const shown = files.map((file) => (file ? displayPath(file, cwd) : 'none'));
    throw new UserError(
      `These paths fall under different team rules: ${shown.join(', ')}.`,
      'Check each project in a run of its own, or choose the rules with --config.',
    );
  }
  const [file] = files;
  return file ? { root: dirname(dirname(file)), origin: { file } } : undefined;
}

function nearestRulesFile(start: string, { cwd, env }: Context): string | undefined {
  const disk = new Disk();
  for (const root of projectRoots(disk, start, env)) {
    const file = join(projectConfigFolder(root), RULES_FILE);
    if (disk.kind(file)) return file;
    if (isFolder(dirname(file)) && namesIn(disk, dirname(file)).includes(RULES_FILE)) {
      const hint = 'Fix the link, or check out the submodule that it leads into.';
      throw new UserError(`${displayPath(file, cwd)} is a link that leads nowhere.`, hint);
    }
    const misspelt = file.replace(/yaml$/, 'yml');
    if (disk.kind(misspelt)) {
      throw new UserError(
        `${displayPath(misspelt, cwd)} is not read, because its name ends in .yml.`,
        `Rename it to ${RULES_FILE}.`,
      );
    }
  }
  return undefined;
}
