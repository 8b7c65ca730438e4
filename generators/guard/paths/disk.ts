// Looks at the files that a command could reach.
import fs from 'node:fs';
import path from 'node:path';
import { isFolder, nativePath } from '../project.ts';
import { refuse } from '../refusal.ts';
import { matchesGlob } from './globs.ts';

const MAX_ENTRIES = 100_000;
const MAX_TEXT_BYTES = 1_000_000;

/** Folders that a package manager or a compiler fills. They are large, and hold no one's work. */
export const INSTALLED =
  /(^|\/)(node_modules|\.?venv|site-packages|__pycache__|\.(tox|next|nuxt|terraform|gradle)|target\/(debug|release))(\/|$)/;

export interface Entry {
  /** From the folder that was searched, with forward slashes. */
  name: string;
  isFolder: boolean;
  isLink: boolean;
}

/** All below a folder, nearest first. Links, `.git` and installed folders are not entered. */
export function* entriesBelow(folder: string, maxDepth: number = Infinity): Generator<Entry> {
  const pending = [{ prefix: '', depth: 1 }];
  let count = 0;
  for (const { prefix, depth } of pending) {
    for (const entry of readFolder(path.join(folder, prefix))) {
      if (++count > MAX_ENTRIES) {
        refuse('the command reaches too many files to check', 'Name a smaller folder.');
      }
      const name = prefix + entry.name;
      yield { name, isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() };
      const isClosed = entry.name === '.git' || INSTALLED.test(name) || depth >= maxDepth;
      if (entry.isDirectory() && !isClosed) pending.push({ prefix: `${name}/`, depth: depth + 1 });
    }
  }
}

/** The words that the shell makes of a glob. One that matches nothing stays as it is. */
export function expandGlob(glob: string, folder: string): string[] {
  const onDisk = (start: string): string => path.resolve(folder, nativePath(start));
  let starts = [''];
  for (const name of glob.split('/')) {
    starts = starts.flatMap((start) => {
      const names = /[*?]/.test(name) ? namesMatching(name, onDisk(start)) : [name];
      // In zsh, `**` also stands for no folder at all.
      return [...(name === '**' ? [start] : []), ...names.map((found) => `${start}${found}/`)];
    });
  }
  const found = starts.map((start) => start.slice(0, -1)).filter(Boolean);
  const existing = found.filter((file) => exists(onDisk(file)));
  return existing.length > 0 ? existing : [glob];
}

function namesMatching(glob: string, folder: string): string[] {
  const names = [...entriesBelow(folder, glob === '**' ? Infinity : 1)].map(({ name }) => name);
  const visible = names.filter((name) => glob.startsWith('.') || !/(^|\/)\./.test(name));
  return visible.filter((name) => matchesGlob(glob, name));
}

/** True for a link that leads nowhere, too. */
export function exists(file: string): boolean {
  return fs.existsSync(file) || isLink(file);
}

export function isLink(file: string): boolean {
  if (!isFolder(path.dirname(file))) return false;
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** Undefined for what is missing, unreadable, large or no plain file. */
export function readSmallFile(file: string): string | undefined {
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile() || stats.size > MAX_TEXT_BYTES) return undefined;
    return fs.readFileSync(file, 'utf8').replace(/^\uFEFF|\r(?=\n)/g, '');
  } catch {
    return undefined;
  }
}

/** What the guard cannot list, the command cannot either. */
function readFolder(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
