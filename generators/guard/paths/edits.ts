import path from 'node:path';
import type { Context } from '../context.ts';
import { joinAsTyped, nativePath, pathBelow, realPath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import { hasControlCharacter } from '../text.ts';
import { isProtectedName, matchesGlob } from './globs.ts';
import { isMemoryNote } from './memory.ts';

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
  const { cwd } = context.project;
  // `link/..` is one folder to the system and another to a program that tidies the path first. Both
  // must pass.
  checkEditTarget(realPath(path.resolve(cwd, nativePath(file))), context);
  checkEditTarget(realPath(joinAsTyped(cwd, nativePath(file))), context);
}

function checkEditTarget(target: string, context: Context): void {
  const { policy, project, hooksFolder } = context;
  if (isMemoryNote(target, context)) return;
  if (policy.edit.length === 0) refuse('this agent does not change files');
  const file = pathBelow(project.root, target);
  if (!file) refuse(`${quoted(target)} is not inside the project`);
  const names = file.split('/');
  // These may be links to folders with innocent names.
  const settingsFolders = [
    path.dirname(hooksFolder),
    hooksFolder,
    ...['.git', '.claude', '.claude/agents', '.claude/settings.json'].map((name) =>
      path.join(project.root, name),
    ),
    path.join(project.start, '.claude'),
  ].map((folder) => realPath(folder));
  const holdsTarget = (folder: string): boolean =>
    pathBelow(folder, target) !== undefined && pathBelow(folder, project.root) === undefined;
  if (names.some(isProtectedName) || settingsFolders.some(holdsTarget)) {
    refuse(`${quoted(file)} belongs to .claude or .git, which this agent never changes`);
  }
  // Git takes a folder with such a file for a repository, and obeys the `config` beside it.
  if (/^head[. ]*$/i.test(path.basename(target))) {
    refuse('a file named HEAD could turn its folder into a git repository');
  }
  if (!policy.edit.some((glob) => matchesGlob(glob, file))) {
    refuse(`${quoted(file)} is outside this agent's paths`);
  }
}
