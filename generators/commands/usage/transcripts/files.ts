// Where Claude Code keeps transcripts, in today's layout and in older ones.

import { basename, isAbsolute, join, relative, sep } from 'node:path';
import fs from 'fs-extra';
import { errorCode } from '../../../shared/errors.ts';

/** Claude Code cuts a longer folder name here, and adds a hash. */
const MAX_NAME_LENGTH = 200;
/** Claude Code's own side requests are stored as agents too, with ids such as `acompact-1f2e`. */
const HOUSEKEEPING = /^agent-a(compact|prompt_suggestion|side_question)-/;

export interface TranscriptFile {
  path: string;
  agentId: string;
  /** When it was last written to. */
  changed: number;
  /** Unknown in the oldest layout, where the file lies beside the sessions. */
  sessionId?: string;
}

/** All that was written by the launches from one folder. */
export interface LaunchFolder {
  path: string;
  sessions: { path: string; changed: number }[];
  agents: TranscriptFile[];
  unreadableFolders: string[];
}

/** The name that Claude Code gives to a launch folder's transcripts. Two paths can share one. */
function dashed(path: string): string {
  return path
    .normalize('NFC')
    .replace(/[^a-zA-Z0-9]/g, '-')
    .toLowerCase();
}

/** Whether the folder of transcripts may be that of `path` or of a folder below it. */
export function mayBeBelow(folder: string, path: string): boolean {
  const start = `${dashed(path).replace(/-$/, '')}-`.slice(0, MAX_NAME_LENGTH);
  return `${basename(folder).toLowerCase()}-`.startsWith(start);
}

export function isFolderOf(folder: string, path: string): boolean {
  return basename(folder).toLowerCase() === dashed(path);
}

/** Whether `cwd` lies in or below a folder that has this folder of transcripts. */
export function leadsTo(folder: string, cwd: string): boolean {
  return `${dashed(cwd)}-`.startsWith(`${basename(folder).toLowerCase()}-`);
}

/** The path of `cwd` inside the first of the checkouts that holds it. */
export function placeIn(checkouts: string[], cwd: string): string | undefined {
  if (!isAbsolute(cwd)) return undefined;
  return checkouts
    .map((checkout) => relative(checkout.normalize('NFC'), cwd.normalize('NFC')))
    .find((path) => path.split(sep)[0] !== '..' && !isAbsolute(path));
}

export function launchFolders(top: string): string[] {
  try {
    const entries = fs.readdirSync(top, { withFileTypes: true }).filter((entry) => !entry.isFile());
    return entries.map(({ name }) => join(top, name)).sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** Lists the files that were written to at or after `since`. */
export function listLaunchFolder(path: string, since: number): LaunchFolder {
  const found: LaunchFolder = { path, sessions: [], agents: [], unreadableFolders: [] };
  const listEntries = (folder: string): fs.Dirent[] => {
    try {
      return fs.readdirSync(folder, { withFileTypes: true });
    } catch {
      found.unreadableFolders.push(folder);
      return [];
    }
  };
  const visit = (folder: string, sessionId?: string): void => {
    for (const entry of listEntries(folder)) {
      const { name } = entry;
      const child = folder + sep + name;
      if (entry.isDirectory()) visit(child, sessionId ?? name);
      if (!name.endsWith('.jsonl') || HOUSEKEEPING.test(name)) continue;
      const stats = entry.isFile() ? fs.statSync(child, { throwIfNoEntry: false }) : undefined;
      if (!stats || stats.mtimeMs < since) continue;
      const changed = stats.mtimeMs;
      const agentId = /^agent-(.+)\.jsonl$/.exec(name)?.[1];
      if (agentId) found.agents.push({ path: child, agentId, sessionId, changed });
      else if (!sessionId) found.sessions.push({ path: child, changed });
    }
  };
  visit(path);
  return found;
}
