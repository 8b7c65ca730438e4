// The files that a search would print, for a command that goes on to change them.

import path from 'node:path';
import { entriesBelow, exists, readSmallFile } from '../paths/disk.ts';
import { expandBraces } from '../paths/globs.ts';
import { hasOption, type Parsed, valuesOf } from '../programs/options.ts';
import { isFolder, nativePath } from '../project.ts';
import { exactArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { splitOptions } from './options.ts';
import { texts } from './tables.ts';
import { eachLine, eitherValue, lazyArg, possibleValues, SOME_NAME } from './values.ts';
import { wildcardPattern } from './words.ts';

const GREP_VALUES = `-e -f -m -A -B -C -g -t -T --regexp --include --exclude --exclude-dir --glob
  --type`;

interface Search {
  starts: Arg[];
  /** A path must match one of these, if there are any. */
  included: RegExp[];
  excluded: RegExp[];
  maxDepth?: number;
  onlyFiles?: boolean;
  /** What a file must hold. */
  content?: RegExp | undefined;
}

/** Tests other than those of the name and the type are taken to pass. */
export function foundByFind(args: Arg[], folder: string | undefined): Arg {
  const words = args.filter((arg) => !/^-[EHLP]$/.test(arg.text));
  const firstTest = words.findIndex((arg) => /^[-(!]/.test(arg.text));
  const starts = firstTest < 0 ? words : words.slice(0, firstTest);
  const search: Search = { starts, included: [], excluded: [] };
  const all = texts(words);
  // What stands before `-prune` is left out.
  const pruned = all.indexOf('-prune');
  const prunesOthers = all[pruned + 1] === '-o';
  for (const [index, word] of all.entries()) {
    const value = all[index + 1] ?? '';
    if (/^-(exec|ok)/.test(word)) break;
    if (word === '-maxdepth') search.maxDepth = Number(value) || Infinity;
    if (word === '-type' && value === 'f') search.onlyFiles = true;
    if (!/^-i?(name|path|wholename)$/.test(word) || !words[index + 1]?.exact) continue;
    const pattern = word.endsWith('name') ? nameTest(value) : pathTest(value);
    if (prunesOthers && index < pruned) search.excluded.push(folderTest(value));
    else if (/^(!|-not)$/.test(all[index - 1] ?? '')) search.excluded.push(pattern);
    else search.included.push(pattern);
  }
  return foundBy(search, folder);
}

/** For grep, rg and `git grep`. Undefined unless it prints the names of files. */
export function foundByGrep(program: string, args: Arg[], folder?: string): Arg | undefined {
  const parsed = splitOptions(args, GREP_VALUES);
  if (!hasOption(parsed, '-l', '--files-with-matches', '--name-only')) return undefined;
  const { pattern, operands } = readGrep(parsed);
  const globs = texts(valuesOf(parsed, '--include', '-g', '--glob'));
  const skipped = texts(valuesOf(parsed, '--exclude', '--exclude-dir'));
  skipped.push(...globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  const { starts, included } = readPathspecs(operands);
  const names = globs.filter((glob) => !glob.startsWith('!')).flatMap(expandBraces);
  included.push(...names.map(nameTest));
  const excluded = [...skipped, program === 'rg' ? '.?*' : '.git'].map(folderTest);
  return foundBy({ starts, included, excluded, onlyFiles: true, content: pattern }, folder);
}

export function foundByGit(args: Arg[], folder: string | undefined): Arg {
  const paths = readPathspecs(splitOptions(args).operands);
  return foundBy({ ...paths, excluded: [folderTest('.git')], onlyFiles: true }, folder);
}

/** The lines of its input that grep passes on. Undefined if it does anything else. */
export function keptByGrep(args: Arg[], input: Arg): Arg | undefined {
  const parsed = splitOptions(args, GREP_VALUES);
  const { pattern, operands } = readGrep(parsed);
  if (operands.length > 0 || hasOption(parsed, '-o', '-c', '-n')) return undefined;
  const isKept = (line: string): boolean =>
    !pattern || pattern.test(line) !== hasOption(parsed, '-v');
  return lazyArg(input.source, () => possibleValues(eachLine(input))?.filter(isKept));
}

/** There is no `pattern` where JavaScript could read it otherwise than grep does. */
function readGrep(parsed: Parsed): { pattern: RegExp | undefined; operands: Arg[] } {
  const given = valuesOf(parsed, '-e', '--regexp');
  const patterns = given.length > 0 ? given : parsed.operands.slice(0, 1);
  const operands = parsed.operands.slice(given.length > 0 ? 0 : 1);
  const source = texts(patterns).join('|').replaceAll('\\|', '|');
  const isPlain = /^(?:[\w ./:@'"=,<>|^$-]|\\[.bsw/]|(?<=[\w.])\*)+$/.test(source);
  const isKnown = isPlain && patterns.every((arg) => arg.exact);
  const flags = hasOption(parsed, '-i') ? 'im' : 'm';
  return { pattern: isKnown ? new RegExp(source, flags) : undefined, operands };
}

/** Git expands a quoted `*.ts` itself, in every folder. */
function readPathspecs(operands: Arg[]): Pick<Search, 'starts' | 'included'> {
  const isGlob = (arg: Arg): boolean => arg.exact && arg.text.includes('*');
  if (operands.length === 0 || !operands.every(isGlob)) return { starts: operands, included: [] };
  return { starts: [], included: operands.map((arg) => pathTest(`./${arg.text}`)) };
}

function foundBy(search: Search, folder: string | undefined): Arg {
  const starts = eitherValue(search.starts.length > 0 ? search.starts : [exactArg('.')]);
  const found = lazyArg('the files that are found', () => {
    if (folder === undefined) return undefined;
    return possibleValues(starts)?.flatMap((start) => searchFrom(start, search, folder));
  });
  return { ...found, several: true };
}

function searchFrom(start: string, search: Search, folder: string): string[] {
  const { included, excluded, maxDepth, onlyFiles, content } = search;
  const top = path.resolve(folder, nativePath(start));
  if (exists(top) && !isFolder(top)) return [start];
  // A folder elsewhere may be the whole disk, and is judged by where it is.
  const isElsewhere = path.relative(folder, top).startsWith('..') && folder.startsWith(top);
  if (!exists(top) || isElsewhere) return [`${start}/${SOME_NAME}`];
  const found: string[] = [];
  for (const entry of entriesBelow(top, maxDepth)) {
    const file = `${start.replace(/\/$/, '')}/${entry.name}`;
    const matches = (test: RegExp): boolean => test.test(file);
    if (excluded.some(matches) || (included.length > 0 && !included.some(matches))) continue;
    // `.git` is not entered, so it stands for the files in it.
    if (onlyFiles && entry.isFolder && path.basename(file) !== '.git') continue;
    if (content && !content.test(readSmallFile(path.join(top, entry.name)) ?? '')) continue;
    found.push(file);
  }
  // What an earlier step makes is not on disk yet, but will lie in the same folder.
  return found.length > 0 || top === folder ? found : [`${start}/${SOME_NAME}`];
}

function nameTest(glob: string): RegExp {
  return new RegExp(`/${wildcardPattern(glob.replace('**/', '')).replaceAll('.*', '[^/]*')}$`, 'i');
}

function pathTest(glob: string): RegExp {
  return new RegExp(`^${wildcardPattern(glob)}$`, 'i');
}

/** Matches a folder of this name, and all in it. */
function folderTest(glob: string): RegExp {
  const name = wildcardPattern(glob.replace(/^(\.|\*+)\/|\/\*+$/g, '')).replaceAll('.*', '[^/]*');
  return new RegExp(`/${name}(/|$)`);
}
