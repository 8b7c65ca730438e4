// The files that a folder or a glob stands for.
import fs from 'node:fs';
import path from 'node:path';
import { matchesGlob } from '../paths/globs.ts';
import { isFolder, pathBelow, realPath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import type { Arg } from '../types.ts';
import type { Search } from './searches.ts';

const MAX_ENTRIES = 50_000;
/** Whether a runner takes these from a folder depends on its version and its loaders. */
const NEEDS_LOADER = /\.([cm]?ts|[jt]sx)$/;

/** Splits a glob before the first name that holds a wildcard. */
export function splitGlob(text: string): { base: string; pattern: string } {
  const base = text.replace(/[^/]*[*?{].*/s, '');
  return { base, pattern: text.slice(base.length) };
}

/** The files and folders that a shell or a runner could take the pattern for. */
export function findMatches(folder: string, pattern: string): string[] {
  const depth = pattern.includes('**') ? Number.POSITIVE_INFINITY : pattern.split('/').length;
  const namesHidden = /(^|[/{,])\./.test(pattern);
  // On macOS some runners ignore case, and mocha tries extensions on a name that has none.
  const matches = (name: string): boolean => matchesGlob(pattern.toLowerCase(), name.toLowerCase());
  return listEntries(folder, depth)
    .filter((name) => namesHidden || !/(^|\/)\./.test(name))
    .filter((name) => matches(name) || matches(name.replace(/\.\w+$/, '')))
    .map((name) => path.join(folder, name));
}

/** The files that the runner executes when it is given this folder. */
export function searchFolder(folder: string, search: Search): string[] {
  return listEntries(folder, Number.POSITIVE_INFINITY)
    .map((name) => path.join(folder, name))
    .filter((file) => isTakenFrom(folder, file, search) && !isFolder(file));
}

/** Whether a runner that is given `operand` in `folder` is sure to execute this file. */
export function isSureToRun(operand: Arg, folder: string, file: string, search: Search): boolean {
  // A script's shell may read `**` as `*`.
  const text = operand.exact ? operand.text : operand.source.replaceAll('**', '*');
  const { base, pattern } = splitGlob(text);
  const start = realPath(path.resolve(folder, base));
  const below = pathBelow(start, file);
  if (below === undefined) return false;
  if (pattern) return matchesGlob(pattern, below);
  return below === '' || (isTakenFrom(start, file, search) && !NEEDS_LOADER.test(file));
}

function isTakenFrom(folder: string, file: string, { takes }: Search): boolean {
  return takes.test(`/${path.basename(folder)}/${pathBelow(folder, file)}`);
}

/** The paths below a folder, down to `depth` names. Links are followed, as the runners do. */
function listEntries(folder: string, depth: number): string[] {
  const names: string[] = [];
  const pending = isFolder(folder) ? [{ prefix: '', level: 1 }] : [];
  for (const { prefix, level } of pending) {
    for (const entry of fs.readdirSync(path.join(folder, prefix), { withFileTypes: true })) {
      if (/^(node_modules|\.git|\.?venv)$/.test(entry.name)) continue;
      const name = prefix + entry.name;
      names.push(name);
      if (level < depth && !entry.isFile() && isFolder(path.join(folder, name))) {
        pending.push({ prefix: `${name}/`, level: level + 1 });
      }
    }
    if (names.length > MAX_ENTRIES) {
      refuse(`${quoted(folder)} holds too many files to check`, 'Name the test files.');
    }
  }
  return names;
}
