// A package is a sub-folder of a repo that has its own `.claude/agents`. Its agents are judged by
// the guard at the repo's root: a second guard would hide the root's from the root's agents.

import { join } from 'node:path';
import fs from 'fs-extra';
import { type AgentFolder, CONFIG_FOLDER, projectAgentFolder } from '../claude/folders.ts';
import type { Disk } from '../shared/disk.ts';
import { displayPath, findUp, projectRoot } from '../shared/paths.ts';
import { findMarkedFolders } from '../shared/walk.ts';
import { GUARD_FOLDER } from './files.ts';
import { projectTarget, rootOf, type Target } from './target.ts';

const MAX_FOLDERS = 5000;
const NO_PACKAGES = /^(?:\..*|node_modules|vendor|venv|dist|target)$/;
const IN_PACKAGE = /^(?!\.claude\/|\.\.\/)(.+?)\/\.claude\/agents\//;

/** The package in the path of an agent file. Both start at the repo's root. */
export function packageIn(path: string): string | undefined {
  return IN_PACKAGE.exec(path)?.[1];
}

/** The same for an absolute path, if this target's guard can serve that file. */
export function findPackage(target: Target, file: string): string | undefined {
  const root = rootOf(target);
  const path = packageIn(displayPath(file, root));
  if (target.kind !== 'project' || path === undefined) return undefined;
  // Claude Code looks no further up than the nearest `.git`.
  return findUp(join(root, path), '.git') === root ? path : undefined;
}

/** The agent folders of the packages that hold these files. */
export function packageFolders(target: Target, files: string[]): AgentFolder[] {
  const packages = new Set(files.flatMap((file) => findPackage(target, file) ?? []));
  return [...packages].map((path) => projectAgentFolder(join(rootOf(target), path)));
}

/** The agent folders of the repo's packages, searched breadth first up to a limit. */
export function allPackageFolders(target: Target): AgentFolder[] {
  const root = rootOf(target);
  if (target.kind !== 'project' || !fs.existsSync(join(root, '.git'))) return [];
  const skips = (name: string): boolean => NO_PACKAGES.test(name);
  return findMarkedFolders(root, [CONFIG_FOLDER], skips, MAX_FOLDERS).found.map(projectAgentFolder);
}

/** The target whose guard a launch in `folder` finds: the nearest, up to the repo's root. */
export function targetServing(disk: Disk, folder: string): Target {
  const target = projectTarget(folder);
  if (projectRoot(folder) === folder || disk.kind(join(target.folder, GUARD_FOLDER))) return target;
  return targetServing(disk, join(folder, '..'));
}
