// What the guard reads from `.git` itself, since it runs nothing.
import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from './project.ts';

const INDEX_HEADER_BYTES = 12;
const ENTRY_HEADER_BYTES = 62;
const EXTENDED_FLAG = 0x4000;
const NAME_LENGTH_MASK = 0xfff;

/** Where git keeps the state of a checkout. In a worktree or a submodule, `.git` names it. */
export function gitFolder(root: string): string {
  const dotGit = path.join(root, '.git');
  if (!fs.existsSync(dotGit) || isFolder(dotGit)) return dotGit;
  return path.resolve(root, fs.readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim());
}

/** The git folder that `root` shares with other checkouts, if it is a linked worktree. */
export function sharedGitFolder(root: string): string | undefined {
  const own = gitFolder(root);
  const pointer = path.join(own, 'commondir');
  if (!fs.existsSync(pointer)) return undefined;
  return path.resolve(own, fs.readFileSync(pointer, 'utf8').trim());
}

/** The main checkout, if `root` is a linked worktree of one. A bare repo has none. */
export function mainCheckout(root: string): string | undefined {
  const shared = sharedGitFolder(root);
  return shared && path.basename(shared) === '.git' ? path.dirname(shared) : undefined;
}

/** The paths in git's index. Undefined if it is compressed, split or sparse, or not SHA-1. */
export function trackedFiles(root: string): string[] | undefined {
  const folder = gitFolder(root);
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
