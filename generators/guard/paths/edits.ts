import path from 'node:path';
import type { Context } from '../context.ts';
import type { Policy } from '../policy.ts';
import { joinAsTyped, nativePath, pathBelow, realPath } from '../project.ts';
import { LEAVE_TO_CALLER, quoted, refuse } from '../refusal.ts';
import { hasControlCharacter } from '../text.ts';
import { isLink } from './disk.ts';
import { isProtectedName, matchesGlob } from './globs.ts';
import { isMemoryNote } from './memory.ts';
import { unnamedSensitivity } from './sensitive.ts';
import { isTemporary } from './temporary.ts';

const MAX_PATH_LENGTH = 4096;

export function checkEdit(file: string, context: Context): void {
  // Claude Code trims a path and expands `~`, so the file written would not be the one judged.
  if (
    file !== file.trim() ||
    file.startsWith('~') ||
    hasControlCharacter(file) ||
    file.length > MAX_PATH_LENGTH
  ) {
    refuse(`${quoted(file)} is not a plain path`);
  }
  const targets = landingPlaces(file, context.project.cwd);
  const mayBeScratch = context.policy.shell === 'work' && path.isAbsolute(file);
  if (mayBeScratch && targets.every((target) => isTemporary(target, context))) return;
  for (const target of targets) checkEditTarget(target, context);
  // `CLAUDE.md` may be a link to a file with an ordinary name.
  const typed = path.resolve(realPath(context.project.cwd), nativePath(file));
  if (!isMemoryNote(realPath(typed), context)) checkNotWithheld(typed, context);
}

/**
 * The real paths that a write may reach. `link/..` is one folder to the system, and another to a
 * program that tidies the path first.
 */
export function landingPlaces(file: string, folder: string, followsLast: boolean = true): string[] {
  const places = [path.resolve(folder, nativePath(file)), joinAsTyped(folder, nativePath(file))];
  const resolve = (place: string): string =>
    followsLast || !isLink(place)
      ? realPath(place)
      : path.join(realPath(path.dirname(place)), path.basename(place));
  return [...new Set(places.map(resolve))];
}

export function checkEditTarget(target: string, context: Context): void {
  const { policy, project } = context;
  if (isMemoryNote(target, context)) return;
  if (policy.edit.length === 0) refuse('this agent does not change files');
  const file = pathBelow(project.root, target);
  if (!file) refuse(`${quoted(target)} is not inside the project`);
  checkNotOwnFile(target, context);
  // Git takes a folder with such a file for a repository, and obeys the `config` beside it.
  if (/^head[. ]*$/i.test(path.basename(target))) {
    refuse('a file named HEAD could turn its folder into a git repository');
  }
  if (!policy.edit.some((glob) => matchesGlob(glob, file))) {
    refuse(`${quoted(file)} is outside this agent's paths`);
  }
  checkNotWithheld(target, context);
}

/** Refuses a real path in `.claude` or `.git`, or among the guard's own files. */
export function checkNotOwnFile(target: string, context: Context): void {
  const { root } = context.project;
  const file = pathBelow(root, target) ?? target.replaceAll(path.sep, '/');
  const lowerCase = (target + path.sep).toLowerCase();
  const holdsTarget = (folder: string): boolean => lowerCase.startsWith(folder);
  if (file.split('/').some(isProtectedName) || ownFolders(context).some(holdsTarget)) {
    refuse(`${quoted(file)} belongs to .claude or .git, which this agent never changes`);
  }
}

const ownFoldersByContext = new WeakMap<Context, string[]>();

/** These may be links to folders with innocent names. Each is in lower case, and ends in a slash. */
function ownFolders(context: Context): string[] {
  const known = ownFoldersByContext.get(context);
  if (known) return known;
  const { project, hooksFolder } = context;
  const folders = [
    path.dirname(hooksFolder),
    hooksFolder,
    ...['.git', '.claude', '.claude/agents', '.claude/settings.json'].map((name) =>
      path.join(project.root, name),
    ),
    path.join(project.start, '.claude'),
  ]
    .map((folder) => realPath(folder))
    .filter((folder) => pathBelow(folder, project.root) === undefined)
    .map((folder) => (folder + path.sep).toLowerCase());
  ownFoldersByContext.set(context, folders);
  return folders;
}

/** Refuses a path that the policy excludes, or that is sensitive and not named there. */
export function checkNotWithheld(target: string, context: Context): void {
  const file = pathBelow(context.project.root, target);
  if (!file) return;
  checkNotExcluded(file, context.policy);
  const sensitivity = unnamedSensitivity(file, context.policy.edit);
  if (sensitivity) {
    refuse(`${quoted(file)} ${sensitivity}, and no wildcard opens such a file`, LEAVE_TO_CALLER);
  }
}

/** An exclusion covers all below what it matches, in any letter case. */
export function checkNotExcluded(file: string, { denyPaths }: Policy): void {
  const excluding = denyPaths.find((glob) =>
    matchesGlob(`${glob.trim()}/`.toLowerCase(), file.toLowerCase()),
  );
  if (excluding) {
    refuse(`${quoted(file)} is excluded by ${quoted(`!${excluding}`)}`, LEAVE_TO_CALLER);
  }
}
