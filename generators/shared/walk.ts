import { join, sep } from 'node:path';
import { Disk, type EntryKind } from './disk.ts';
import { errorCode, UserError } from './errors.ts';

const MAX_ENTRIES = 100_000;

/** Folders that a package manager or an interpreter fills. */
export const INSTALLED_FOLDERS = ['node_modules', '.venv', '__pycache__'];

export interface Found {
  path: string;
  /** The same for every link to one file. */
  realPath: string;
  /** Why the walk could not go on here. */
  obstacle?: 'broken-link' | 'link-loop' | 'unreadable-folder';
}

/**
 * Every file below a folder, in sorted order and through links, entering the folders that `enters`
 * accepts.
 */
export function walk(disk: Disk, top: string, enters: (folder: string) => boolean): Found[] {
  const found: Found[] = [];
  const visited = new Set<string>();

  const visit = (folder: string, real: string, above: string[]): void => {
    if (above.includes(real)) found.push({ path: folder, realPath: folder, obstacle: 'link-loop' });
    if (visited.has(real)) return;
    visited.add(real);
    const entries = listEntries(disk, folder);
    if (!entries) {
      found.push({ path: folder, realPath: real, obstacle: 'unreadable-folder' });
      return;
    }
    for (const name of [...entries.keys()].sort()) {
      const path = folder + sep + name;
      const isLink = entries.get(name) === 'link';
      const kind = isLink ? disk.kind(path) : entries.get(name);
      const realPath = isLink ? disk.realPath(path) : real + sep + name;
      if (kind !== 'folder') {
        found.push({ path, realPath, obstacle: kind ? undefined : 'broken-link' });
      } else if (name !== '.git' && enters(path)) {
        visit(path, realPath, [...above, real]);
      }
    }
    if (found.length + visited.size > MAX_ENTRIES) {
      throw new UserError(
        `${top} holds over ${MAX_ENTRIES} files and folders.`,
        'Name the folders that hold agents.',
      );
    }
  };

  if (disk.kind(top) === 'folder') visit(top, disk.realPath(top), []);
  return found;
}

/** Empty if we may not read the folder. */
export function namesIn(disk: Disk, folder: string): string[] {
  return Array.from(listEntries(disk, folder)?.keys() ?? []);
}

/** Undefined if we may not read the folder. */
function listEntries(disk: Disk, folder: string): ReturnType<Disk['list']> | undefined {
  try {
    return disk.list(folder);
  } catch (error) {
    if (errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM') return undefined;
    throw error;
  }
}

/**
 * The folders below `top` that hold one of `markers`, searched breadth first. It enters no link and
 * no other repo, and looks through at most `limit` folders.
 */
export function findMarkedFolders(
  top: string,
  markers: string[],
  skips: (name: string) => boolean,
  limit: number,
): { found: string[]; isComplete: boolean } {
  const disk = new Disk();
  const found: string[] = [];
  const folders = [top];
  for (const [index, folder] of folders.entries()) {
    if (index === limit) break;
    const entries = listEntries(disk, folder) ?? new Map<string, EntryKind>();
    if (folder !== top && entries.has('.git')) continue;
    if (folder !== top && markers.some((name) => entries.has(name))) found.push(folder);
    for (const [name, kind] of entries) {
      if (kind === 'folder' && name !== '.git' && !skips(name)) folders.push(join(folder, name));
    }
  }
  return { found, isComplete: folders.length <= limit };
}
