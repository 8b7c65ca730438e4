// Loading fs-extra here would make a small `check` a tenth slower.
import {
  type Dirent,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from './errors.ts';

export type EntryKind = 'file' | 'folder' | 'link' | 'other';

/** A file as a plan would leave it. Without `after` it is deleted. */
interface PlannedFile {
  path: string;
  after: string | undefined;
  executable?: boolean;
}

type ReadFailure = { failure: 'too-large' | string };

const NOT_THERE = [
  'ENOENT',
  'ENOTDIR',
  'ELOOP',
  'EACCES',
  'EPERM',
  'ENAMETOOLONG',
  'ERR_INVALID_ARG_VALUE',
];

/** The file system as it would be after a plan, read-only. */
export class Disk {
  private readonly planned: Map<string, PlannedFile>;
  /** What the plan writes directly in each folder, so that a look-up does not search the plan. */
  private readonly plannedEntries = new Map<string, Map<string, EntryKind>>();

  constructor(plan: PlannedFile[] = []) {
    this.planned = new Map(plan.map((change) => [change.path, change]));
    for (const { path, after } of this.planned.values()) {
      if (after !== undefined) this.addPlannedEntry(path, 'file');
    }
  }

  /** What a path leads to, through links. Undefined if it leads nowhere that we may look. */
  kind(path: string): EntryKind | undefined {
    const change = this.planned.get(path);
    if (change) return change.after === undefined ? undefined : 'file';
    const stats = statIfThere(path);
    if (stats) return kindOf(stats);
    return this.plannedEntries.has(path) ? 'folder' : undefined;
  }

  /** Throws if the folder cannot be read. */
  list(folder: string): Map<string, EntryKind> {
    const found = statIfThere(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
    const kept = found.filter(
      ({ name }) => this.planned.size === 0 || !this.planned.has(join(folder, name)),
    );
    const entries = new Map(kept.map((entry) => [entry.name, kindOf(entry)]));
    for (const [name, kind] of this.plannedEntries.get(folder) ?? []) {
      if (!entries.has(name)) entries.set(name, kind);
    }
    return entries;
  }

  read(path: string, maxBytes: number): { text: string } | ReadFailure {
    const content = this.readBytes(path, maxBytes);
    return 'bytes' in content ? { text: content.bytes.toString() } : content;
  }

  readBytes(path: string, maxBytes: number): { bytes: Buffer } | ReadFailure {
    const change = this.planned.get(path);
    if (change) {
      return change.after === undefined ? { failure: 'ENOENT' } : planned(change.after, maxBytes);
    }
    try {
      const stats = statSync(path);
      if (!stats.isFile()) return { failure: 'not a regular file' };
      if (stats.size > maxBytes) return { failure: 'too-large' };
      return { bytes: readFileSync(path) };
    } catch (error) {
      return { failure: errorCode(error) ?? String(error) };
    }
  }

  /** Undefined where `read` gives a failure. */
  text(path: string): string | undefined {
    const content = this.kind(path) === 'file' ? this.read(path, 16 * 1024 * 1024) : undefined;
    return content && 'text' in content ? content.text : undefined;
  }

  isExecutable(path: string): boolean {
    if (process.platform === 'win32' || this.planned.get(path)?.executable) return true;
    return ((statIfThere(path)?.mode ?? 0) & 0o111) !== 0;
  }

  /** The user id of a path's owner, if the path exists. */
  owner(path: string): number | undefined {
    return statIfThere(path)?.uid;
  }

  realPath(path: string): string {
    if (statIfThere(path)) return realpathSync.native(path);
    return dirname(path) === path ? path : join(this.realPath(dirname(path)), basename(path));
  }

  private addPlannedEntry(path: string, kind: EntryKind): void {
    const folder = dirname(path);
    if (folder === path) return;
    const entries = this.plannedEntries.get(folder) ?? new Map();
    if (entries.size === 0) this.addPlannedEntry(folder, 'folder');
    this.plannedEntries.set(folder, entries.set(basename(path), kind));
  }
}

function planned(text: string, maxBytes: number): { bytes: Buffer } | ReadFailure {
  return Buffer.byteLength(text) > maxBytes
    ? { failure: 'too-large' }
    : { bytes: Buffer.from(text) };
}

function statIfThere(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (NOT_THERE.includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

function kindOf(entry: Dirent | Stats): EntryKind {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'other';
}
