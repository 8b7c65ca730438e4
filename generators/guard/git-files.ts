// What the guard reads from `.git` itself, since it runs nothing.
import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from './project.ts';

const INDEX_HEADER_BYTES = 12;
const ENTRY_HEADER_BYTES = 62;
const EXTENDED_FLAG = 0x4000;
const NAME_LENGTH_MASK = 0xfff;

/** In a worktree or a submodule, `.git` is a file that names this folder. */
function ownGitFolder(root: string): string {
  const dotGit = path.join(root, '.git');
  if (isFolder(dotGit)) return dotGit;
  return path.resolve(root, fs.readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim());
}

/** The folder that holds the refs, which all worktrees share. */
export function sharedGitFolder(root: string): string {
  const own = ownGitFolder(root);
  const pointer = path.join(own, 'commondir');
  return fs.existsSync(pointer) ? path.resolve(own, fs.readFileSync(pointer, 'utf8').trim()) : own;
}

/** The paths in git's index. Undefined if it is compressed, split or sparse, or not SHA-1. */
export function trackedFiles(root: string): string[] | undefined {
  const folder = ownGitFolder(root);
  const names = fs.readdirSync(folder);
  if (!names.includes('index')) return [];
  if (names.some((name) => name.startsWith('sharedindex.'))) return undefined;
  const index = fs.readFileSync(path.join(folder, 'index'));
  if (index.readUInt32BE(4) > 3) return undefined;
  const files: string[] = [];
  for (let entry = INDEX_HEADER_BYTES; files.length < index.readUInt32BE(8); ) {
    const flags = index.readUInt16BE(entry + ENTRY_HEADER_BYTES - 2);
    const start = entry + ENTRY_HEADER_BYTES + (flags & EXTENDED_FLAG ? 2 : 0);
    const end = index.indexOf(0, start);
    const file = index.toString('utf8', start, end);
    if (end - start !== (flags & NAME_LENGTH_MASK) || /^$|\/$/.test(file)) return undefined;
    files.push(file);
    // Zeros pad each entry to a multiple of 8 bytes.
    entry += Math.ceil((end + 1 - entry) / 8) * 8;
  }
  return files;
}
