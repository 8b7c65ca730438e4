import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { quoted, refuse } from './refusal.ts';
import type { Project } from './types.ts';

const MAX_LINKS = 40;

/**
 * The guard's own location says nothing here: it may serve every project of a user, or another
 * checkout.
 */
export function locateProject(agent: string, launchFolder: string, cwd: string): Project {
  const start = realPath(launchFolder);
  const root = gitRoot(start) ?? policyOwner(agent, start) ?? start;
  // An agent with `isolation: worktree` works in a checkout of its own, which Claude Code puts
  // here.
  const checkout = gitRoot(realPath(cwd));
  const isolated =
    checkout && path.dirname(checkout) === realPath(path.join(root, '.claude', 'worktrees'));
  return isolated ? { root: checkout, start: checkout, cwd } : { root, start, cwd };
}

export function gitRoot(folder: string): string | undefined {
  return foldersUpFrom(folder).find((candidate) => fs.existsSync(path.join(candidate, '.git')));
}

/**
 * Without git, the project is the folder that the agent was installed in, unless that was at user
 * scope.
 */
function policyOwner(agent: string, start: string): string | undefined {
  const userScopes = [
    path.join(os.homedir(), '.claude'),
    process.env.CLAUDE_CONFIG_DIR ?? [],
  ].flat();
  return foldersUpFrom(start).find(
    (folder) =>
      fs.existsSync(path.join(folder, '.claude', 'hooks', `${agent}.policy.json`)) &&
      !userScopes.some(
        (scope) => realPath(path.dirname(scope)) === folder && path.basename(scope) === '.claude',
      ),
  );
}

export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/**
 * Where a write to this path would land. Its end need not exist, and a dangling link is followed
 * too.
 */
export function realPath(target: string, links: number = 0): string {
  if (fs.existsSync(target)) return fs.realpathSync.native(target);
  if (path.dirname(target) === target) return target;
  const folder = realPath(path.dirname(target), links);
  const file = path.join(folder, path.basename(target));
  if (!isFolder(folder) || !fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    return file;
  }
  if (links >= MAX_LINKS) {
    refuse(`${quoted(target)} is a loop of symbolic links`, 'Name the real file.');
  }
  return realPath(joinAsTyped(folder, fs.readlinkSync(file)), links + 1);
}

/** Keeps each `..`, which after a symbolic link means the parent of the link's target. */
export function joinAsTyped(folder: string, target: string): string {
  return path.isAbsolute(target) ? target : `${folder}${path.sep}${target}`;
}

/**
 * The path from `folder` down to `target` with forward slashes, or undefined if it lies outside.
 */
export function pathBelow(folder: string, target: string): string | undefined {
  const parts = path.relative(folder, target).split(path.sep);
  return parts[0] === '..' || path.isAbsolute(parts.join(path.sep)) ? undefined : parts.join('/');
}

/**
 * Where a path lies in the project, unless that is outside it, among others' code or in a memory.
 */
export function ownPath(root: string, target: string): string | undefined {
  const file = pathBelow(root, realPath(target));
  const isForeign = /(^|\/)(node_modules|\.git|\.?venv|agent-memory(-local)?)(\/|$)/i;
  return file === undefined || isForeign.test(file) ? undefined : file;
}

export function isFolder(target: string): boolean {
  return fs.existsSync(target) && fs.statSync(target).isDirectory();
}

/** Git Bash on Windows spells `C:\work` as `/c/work`. */
export function nativePath(shellPath: string): string {
  return process.platform === 'win32' ? shellPath.replace(/^\/([a-z])(\/|$)/i, '$1:/') : shellPath;
}
