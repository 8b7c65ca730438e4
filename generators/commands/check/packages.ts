// Finds the packages of a repo: the folders that have a `.claude` of their own, or are plugins.

import { join } from 'node:path';
import { listAgents, type NamedFile } from '../../check/lookup.ts';
import { CONFIG_FOLDER } from '../../claude/folders.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UserError } from '../../shared/errors.ts';
import { findUp } from '../../shared/paths.ts';
import { findMarkedFolders, INSTALLED_FOLDERS } from '../../shared/walk.ts';

const MARKERS = [CONFIG_FOLDER, `${CONFIG_FOLDER}-plugin`];
/** Looking through this many folders takes less time than starting git. */
const FEW_FOLDERS = 200;

/** The packages below `top`, without those that git ignores. Outside a repo there are none. */
export async function findPackages(top: string, context: Context): Promise<string[]> {
  if (!findUp(top, '.git')) return [];
  const isInstalled = (name: string): boolean => INSTALLED_FOLDERS.includes(name);
  const { found, isComplete } = findMarkedFolders(top, MARKERS, isInstalled, FEW_FOLDERS);
  if (isComplete && found.length === 0) return [];
  const { gitOutput } = await import('../../shared/git.ts');
  const globs = MARKERS.flatMap((name) => [`:(glob)**/${name}`, `:(glob)**/${name}/**`]);
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...globs];
  try {
    const names = (await gitOutput(args, top, context)).split('\0');
    return packagesHolding(names, top);
  } catch (error) {
    // git is missing, or refuses a repo that another user owns.
    if (error instanceof UserError)
      return findMarkedFolders(top, MARKERS, isInstalled, Infinity).found;
    throw error;
  }
}

/** The agents that can be named here: those that Claude Code finds, and those of the packages. */
export async function listAgentsHere(version: string, context: Context): Promise<NamedFile[]> {
  const { cwd, env } = context;
  const packages = await findPackages(cwd, context);
  return listAgents({ disk: new Disk(), cwd, env, version, packages });
}

/** The packages of these files, which are named from `top` as git names them. */
export function packagesHolding(names: string[], top: string): string[] {
  const packages = new Set<string>();
  for (const name of names) {
    const parts = name.split('/');
    const marker = parts.findLastIndex((part) => MARKERS.includes(part));
    if (marker > 0) packages.add(join(top, ...parts.slice(0, marker)));
  }
  return [...packages].sort();
}
