import { basename, join } from 'node:path';
import { findReferences } from '../../agent/references/find.ts';
import { lineNumber, pointsAt } from '../../agent/references/reference.ts';
import { lockFile } from '../../lock/lock.ts';
import { Disk } from '../../shared/disk.ts';
import { askGit } from '../../shared/git.ts';
import { isWithin } from '../../shared/paths.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { distinctBy } from '../../shared/values.ts';
import { INSTALLED_FOLDERS, namesIn, walk } from '../../shared/walk.ts';
import { GUARD_FOLDER } from '../../wiring/files.ts';
import { rootOf, type Target } from '../../wiring/target.ts';

/** A line that still has the old name, where only a person can tell whether it means the agent. */
export interface Mention {
  file: string;
  line: number;
  text: string;
}

/** Claude Code's own records in the user's folder, which can hold gigabytes. */
const HISTORY_FOLDERS = ['projects', 'plugins', 'file-history', 'worktrees'];

/** The mentions that are left after `plan`. */
export async function findMentions(target: Target, name: string, plan: Plan): Promise<Mention[]> {
  const disk = new Disk(plan);
  const escaped = name.replace(/[^\w-]/g, '\\$&');
  const word = new RegExp(`(?<=^|[^\\w-]|@agent-)${escaped}(?![\\w-])`);
  const mentions = (await candidateFiles(disk, target, name)).flatMap((file) => {
    const lines = (disk.text(file) ?? '').split('\n');
    return lines.flatMap((text, index) => (word.test(text) ? { file, line: index + 1, text } : []));
  });
  // A matcher such as `review.*` stops matching, but does not hold the name.
  for (const reference of findReferences(disk, target).filter((each) => pointsAt(each, name))) {
    const line = lineNumber(reference);
    mentions.push({ file: reference.file, line, text: reference.text.split('\n')[line - 1] ?? '' });
  }
  const distinct = distinctBy(mentions, ({ file, line }) => `${file}:${line}`);
  return distinct.map((mention) => ({ ...mention, text: mention.text.trim() }));
}

/** The Markdown that Claude Code reads, and in a git repo every text file that has the name. */
async function candidateFiles(disk: Disk, target: Target, name: string): Promise<string[]> {
  const root = rootOf(target);
  const skipped = [...INSTALLED_FOLDERS, ...HISTORY_FOLDERS];
  const inFolder = walk(disk, target.folder, (folder) => !skipped.includes(basename(folder)));
  const files = inFolder.map(({ path }) => path).filter((path) => path.endsWith('.md'));
  if (target.kind === 'project') {
    const search = ['grep', '-I', '-l', '-z', '--untracked', '--fixed-strings', '-e', name];
    const found = (await askGit(root, search)).split('\0').filter(Boolean);
    const notes = namesIn(disk, root).filter((file) => file.endsWith('.md'));
    files.unshift(...[...notes, ...found].map((file) => join(root, file)));
  }
  const isOurs = (file: string): boolean =>
    file === lockFile(target.folder) || isWithin(file, join(target.folder, GUARD_FOLDER));
  return [...new Set(files)].filter((file) => !isOurs(file));
}
