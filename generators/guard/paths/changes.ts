// Holds what a command does to files against the paths of the policy.
import path from 'node:path';
import type { Context } from '../context.ts';
import { isFolder, nativePath, pathBelow, realPath } from '../project.ts';
import { quoted, refusalOf, refuse } from '../refusal.ts';
import type { Arg } from '../types.ts';
import type { Change } from '../work/types.ts';
import { possibleValues, SOME_NAME } from '../work/values.ts';
import { entriesBelow, exists, expandGlob, INSTALLED, isLink } from './disk.ts';
import {
  checkEditTarget,
  checkNotExcluded,
  checkNotOwnFile,
  checkNotWithheld,
  landingPlaces,
} from './edits.ts';
import { expandBraces, mayMatchBelow } from './globs.ts';
import { isMemoryNote } from './memory.ts';
import { isTemporary } from './temporary.ts';

const DEVICE = /^\/dev\/(null|zero|tty|std(in|out|err)|fd\/\d+|tcp\/.*)$/;
/** The usual folders for what a build or a test run leaves behind. */
const BUILD_OUTPUT =
  /(^|\/)(dist|build|out|target|coverage|\.?te?mp|\.[\w-]*cache|\.turbo)(\/|$)|\.(log|pyc|tsbuildinfo)$/;

export interface FileRules {
  context: Context;
  /**
   * - `paths`: only the policy's paths.
   * - `work`: also the temp folder.
   * - `script`: as `work`, for a project's script, which may also build and clean up.
   * - `pattern`: anything but what no wildcard opens.
   */
  reach: 'paths' | 'work' | 'script' | 'pattern';
  /** The folders that earlier steps of the command make. */
  made: Set<string>;
  /** The real paths that earlier steps change in any way. */
  changed: Set<string>;
}

export function checkChange(change: Change, folder: string | undefined, rules: FileRules): void {
  const names = possibleValues(change.target);
  if (!names || (folder === undefined && !names.every((name) => path.isAbsolute(name)))) {
    // A script's author has tried it, so only what it plainly does is held against it.
    if (rules.reach === 'script') return;
    refuse(
      `the guard cannot tell which files the command would change for ${quoted(change.target.source)}`,
      'Write the path out, and the folder of any `cd` before it.',
    );
  }
  const here = folder ?? '';
  const sources = readSources(change.sources ?? [], here);
  for (const name of new Set(names)) {
    if (name === '' || DEVICE.test(name)) continue;
    if (change.action === 'copy') checkCopy(name, sources, here, rules);
    else checkPath(name, change, here, rules);
  }
}

function checkPath(
  name: string,
  { action, formats }: Omit<Change, 'target'>,
  folder: string,
  rules: FileRules,
): void {
  const typed = path.resolve(folder, nativePath(name));
  // `git init` makes `.git` anew.
  if (action === 'mkdir' && isFolder(typed) && path.basename(typed) !== '.git') return;
  if (action === 'mkdir' || action === 'fill') rules.made.add(typed);
  // Deleting a link leaves what it points to.
  const followsLink = action !== 'remove' || /\/\.?$/.test(name);
  for (const place of landingPlaces(name, folder, followsLink)) {
    const target = action === 'fill' ? path.join(place, SOME_NAME) : place;
    rules.changed.add(target);
    if (isScratch(target, name, folder, rules)) continue;
    if (action === 'format') checkFormatted(target, formats, rules);
    else if (action === 'mkdir') checkFolder(target, rules);
    else if (action === 'remove') checkRemoved(target, rules);
    else if (action === 'fill') checkFilled(place, rules);
    else checkFile(target, rules);
  }
  // `mv` and `sed -i` replace a link itself, and `CLAUDE.md` may be one.
  if (action === 'write' && isLink(typed)) {
    const [link = typed] = landingPlaces(name, folder, false);
    if (!isScratch(link, name, folder, rules)) checkFile(link, rules);
  }
}

function isScratch(place: string, name: string, folder: string, rules: FileRules): boolean {
  const { context, reach } = rules;
  if (reach === 'paths' || !isTemporary(place, context)) return false;
  // Climbing out of the project is a slip, even where the project lies in the temp folder.
  return path.isAbsolute(name) || pathBelow(context.project.root, realPath(folder)) === undefined;
}

/** What is moved or copied, by kind: in a loop, each of thousands of files may go to each target. */
interface Sources {
  areSeveral: boolean;
  fileNames: Set<string>;
  /** Each by the name that it gets inside another folder. */
  folders: { name: string; from: string }[];
}

function readSources(args: Arg[], folder: string): Sources {
  const sources: Sources = { areSeveral: args.length > 1, fileNames: new Set(), folders: [] };
  for (const source of args.flatMap((arg) => possibleValues(arg) ?? [SOME_NAME])) {
    const from = path.resolve(folder, nativePath(source));
    const name = path.posix.basename(source);
    if (isFolder(from)) sources.folders.push({ name, from });
    else sources.fileNames.add(name);
  }
  return sources;
}

function checkCopy(target: string, sources: Sources, folder: string, rules: FileRules): void {
  const typed = path.resolve(folder, nativePath(target));
  const mustBeFolder = /(^|\/)\.*$/.test(target) || sources.areSeveral;
  const goesInside = mustBeFolder || isFolder(typed) || rules.made.has(typed);
  // An allowlist cannot rely on an earlier step, which may fail, or on which cp this is.
  const isStrict = rules.reach === 'paths';
  const holdsIt = (place: string): boolean => pathBelow(place, realPath(typed)) !== undefined;
  const mayBeFile = isStrict && !mustBeFolder && [...rules.changed].some(holdsIt);

  const files = goesInside ? [...sources.fileNames].map((name) => `${target}/${name}`) : [];
  if (sources.fileNames.size > 0 && (!goesInside || mayBeFile)) files.push(target);
  for (const file of files) checkPath(file, { action: 'write' }, folder, rules);
  for (const { name, from } of sources.folders) {
    if (goesInside) checkCopiedFolder(from, `${target}/${name}`, folder, rules);
    if (!goesInside || isStrict) checkCopiedFolder(from, target, folder, rules);
  }
}

function checkCopiedFolder(from: string, target: string, folder: string, rules: FileRules): void {
  checkPath(target, { action: 'mkdir' }, folder, rules);
  for (const place of landingPlaces(target, folder)) {
    rules.changed.add(place);
    const isInTemp = isScratch(path.join(place, SOME_NAME), target, folder, rules);
    if (!isInTemp) checkContents(from, place, rules);
  }
}

/** Files that cannot be foreseen may not land in a folder that holds an excluded path. */
function checkFilled(place: string, rules: FileRules): void {
  checkFile(path.join(place, SOME_NAME), rules);
  const { project, policy } = rules.context;
  const folder = pathBelow(project.root, place);
  if (folder === undefined || rules.reach === 'script') return;
  const excluded = policy.denyPaths.find((glob) => !folder || mayMatchBelow(`${glob}/**`, folder));
  if (excluded) {
    refuse(
      `the guard cannot tell whether the files that this writes are excluded by ${quoted(`!${excluded}`)}`,
      'Save a patch to a file in one call and apply it in the next. Unpack into a folder of its own.',
    );
  }
}

function checkRemoved(place: string, rules: FileRules): void {
  if (pathBelow(place, rules.context.project.root) !== undefined) {
    refuse(
      `this would reach all of ${quoted(place)}, with the project's .git and .claude`,
      'Name only the files or folders that you mean.',
    );
  }
  checkFile(place, rules);
  if (!isLink(place)) checkContents(place, place, rules);
}

/** Judges all that lies below `from`, as if it lay below `place`. */
function checkContents(from: string, place: string, rules: FileRules): void {
  if (!isFolder(from)) return;
  const file = pathBelow(rules.context.project.root, place);
  // Packages bring files of all names with them.
  if (file !== undefined && INSTALLED.test(file)) {
    checkFile(path.join(place, SOME_NAME, SOME_NAME), rules);
    return;
  }
  // A folder elsewhere may be the whole disk, so only its top is looked at.
  for (const entry of entriesBelow(from, file === undefined ? 1 : Infinity)) {
    const inner = path.join(place, entry.name);
    if (entry.isFolder && !INSTALLED.test(entry.name)) checkFolder(inner, rules);
    else checkFile(from === place ? inner : realPath(inner), rules);
  }
}

/** A folder may be made wherever the agent may put a file into it. */
function checkFolder(place: string, rules: FileRules): void {
  const { context } = rules;
  if (isMemoryNote(path.join(place, 'MEMORY.md'), context)) return;
  const file = pathBelow(context.project.root, place);
  if (!file || !context.policy.edit.some((glob) => mayMatchBelow(glob, file))) {
    checkFile(place, rules);
    return;
  }
  checkNotOwnFile(place, context);
  checkNotExcluded(file, context.policy);
}

/** A formatter takes a file, a folder, Go's `./...`, or a glob that it expands itself. */
function checkFormatted(place: string, formats: RegExp | undefined, rules: FileRules): void {
  const { context, reach } = rules;
  const target = place.replace(/[/\\]\.\.\.$/, '');
  const isGlob = /[*{]/.test(target) && !exists(target);
  const top = isGlob ? target.replace(/[^/\\]*[*{].*/, '') : target;
  const below = pathBelow(context.project.root, top);
  if (below === undefined || (!isGlob && !isFolder(target))) {
    checkFile(target, rules);
    return;
  }
  checkNotOwnFile(top, context);
  // An earlier step may put files there that are not on disk yet.
  if (reach === 'paths') checkFolder(below ? top : path.join(top, SOME_NAME), rules);

  const { edit, denyPaths } = context.policy;
  if (reach !== 'paths' && edit.includes('**') && denyPaths.length === 0) return;
  const files = isGlob ? filesMatching(target) : filesBelow(top, formats);
  // Beyond an allowlist, laying out our own files or CLAUDE.md on the way does no harm.
  const open = { ...context, policy: { ...context.policy, edit: ['**'], denyPaths: [] } };
  for (const file of files) {
    const isOnTheWay = reach !== 'paths' && refusalOf(() => checkEditTarget(file, open));
    if (!isOnTheWay) checkFile(realPath(file), rules);
  }
}

function filesMatching(glob: string): string[] {
  const found = expandBraces(glob).flatMap((one) => expandGlob(one, ''));
  return found.filter(exists);
}

function filesBelow(folder: string, formats: RegExp | undefined): string[] {
  const names = [...entriesBelow(folder)].map(({ name }) => name);
  return names.filter((name) => formats?.test(name)).map((name) => path.join(folder, name));
}

function checkFile(place: string, { context, reach }: FileRules): void {
  const isOpen = reach === 'pattern' || (reach === 'script' && isBuilt(place, context));
  if (!isOpen) {
    checkEditTarget(place, context);
  } else if (!isMemoryNote(place, context)) {
    checkNotOwnFile(place, context);
    checkNotWithheld(place, context);
  }
}

/** Whether a path of the project holds no one's work: a build fills it, or it is not there yet. */
function isBuilt(place: string, { project }: Context): boolean {
  const file = pathBelow(project.root, place);
  if (!file) return false;
  return BUILD_OUTPUT.test(file) || INSTALLED.test(file) || !exists(place);
}
