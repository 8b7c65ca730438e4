import fs from 'node:fs';
import path from 'node:path';
import { trackedFiles } from '../git-files.ts';
import { gitRoot, isFolder, joinAsTyped, nativePath, pathBelow, realPath } from '../project.ts';
import type { Listing } from '../types.ts';

const MAX_SEARCHED_NAMES = 200_000;

/**
 * The shell and xargs split a name at blanks. Each word must then start with something that is no
 * dash and cannot become one, as a wildcard or a quote can. A dash between blanks is no option.
 */
const UNSAFE_WORD = /(^|\s)(?![\w.(\x80-\uffff]|-?\s)/;

const verdicts = new WeakMap<Listing, boolean>();

/** Looks at every name that the command could print. That is slow, so it is done only if asked. */
export function mayListOption(listing: Listing): boolean {
  const verdict = verdicts.get(listing) ?? (tracksUnsafeName(listing) || holdsUnsafeName(listing));
  verdicts.set(listing, verdict);
  return verdict;
}

function tracksUnsafeName({ folder, tracked }: Listing): boolean {
  if (!tracked) return false;
  const root = gitRoot(realPath(folder));
  const files = root && trackedFiles(root);
  if (!root || !files) return true;
  // Git prints some names from the root, and others from the working folder.
  const prefix = `${pathBelow(root, realPath(folder))}/`;
  const fromFolder = (file: string): string =>
    file.startsWith(prefix) ? file.slice(prefix.length) : file;
  return files.some((file) => UNSAFE_WORD.test(file) || UNSAFE_WORD.test(fromFolder(file)));
}

function holdsUnsafeName({ folder, searched }: Listing): boolean {
  // Some programs leave out a leading `./`.
  const printed = searched.map((start) => start.replace(/^(\.\/+)+/, '') || '.');
  if (printed.some((start) => UNSAFE_WORD.test(start.replace(/^\//, './')))) return true;
  const pending = printed
    .map((start) => ({ at: joinAsTyped(folder, nativePath(start)), isBare: start === '.' }))
    .filter(({ at }) => isFolder(at));
  let count = 0;
  for (const { at, isBare } of pending) {
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(at, { withFileTypes: true });
    } catch {
      return true;
    }
    count += entries.length;
    if (count > MAX_SEARCHED_NAMES) return true;
    for (const entry of entries) {
      if (UNSAFE_WORD.test(isBare ? entry.name : `./${entry.name}`)) return true;
      if (entry.isDirectory()) pending.push({ at: at + path.sep + entry.name, isBare: false });
    }
  }
  return false;
}
