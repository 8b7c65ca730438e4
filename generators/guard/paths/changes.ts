// Holds what a command does to files against the paths of the policy.
import os from 'node:os';
import path from 'node:path';
import type { Context } from '../context.ts';
import { isFolder, nativePath, pathBelow, realPath } from '../project.ts';
import { quoted, refusalOf, refuse } from '../refusal.ts';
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

const DEVICE = /^\/dev\/(null|zero|tty|std(in|out|err)|fd\/\d+)$/;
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
}

export function checkChange(change: Change, folder: string | undefined, rules: FileRules): void {
  const names = possibleValues(change.target);
  const isKnown = names?.every((name) => folder !== undefined || path.isAbsolute(name));
  if (!names || !isKnown) {
    if (rules.reach === 'script') return;
    refuse(
      `the guard cannot tell which file ${quoted(change.target.source)} is, and the command would change it`,
      'Write the path out, and the folder of any `cd` before it.',
    );
  }
  for (const name of names) {
    if (name !== '' && !DEVICE.test(name)) checkNamed(name, change, folder ?? '', rules);
  }
}

function checkNamed(name: string, change: Change, folder: string, rules: FileRules): void {
  const typed = path.resolve(folder, nativePath(name));
  // A path that climbs out of the project is a slip, even where the project lies in the temp folder.
  const { root } = rules.context.project;
  const climbs = !path.isAbsolute(name) && pathBelow(root, realPath(folder)) !== undefined;
  const isScratch = (place: string): boolean =>
    rules.reach !== 'paths' && !climbs && isTemporary(place, rules.context);

  if (change.action === 'copy') {
    checkCopy(name, change, folder, rules);
    return;
  }
  if (change.action === 'mkdir' && isFolder(typed) && path.basename(typed) !== '.git') return;
  if (change.action === 'mkdir' || change.action === 'fill') rules.made.add(typed);
  // Deleting a link leaves what it points to.
  const removesLink = change.action === 'remove' && !/\/\.?$/.test(name);
  const places = landingPlaces(name, folder, !removesLink);
  for (const place of places) {
    const inside = path.join(place, SOME_NAME);
    if (isScratch(change.action === 'fill' ? inside : place)) continue;
    if (change.action === 'format') checkFormatted(place, change.formats, rules);
    else if (change.action === 'fill') checkPlace(inside, rules);
    else if (change.action === 'mkdir') checkNewFolder(place, rules);
    else if (change.action === 'remove') checkTree(place, place, rules);
    else checkPlace(place, rules);
  }
  // `CLAUDE.md` may be a link to a file with an ordinary name.
  if (change.action === 'write' && isLink(typed)) {
    checkNotWithheld(path.join(realPath(path.dirname(typed)), path.basename(typed)), rules.context);
  }
}

function checkCopy(name: string, { sources = [] }: Change, folder: string, rules: FileRules): void {
  const typed = path.resolve(folder, nativePath(name));
  const isInto =
    name.endsWith('/') || sources.length > 1 || isFolder(typed) || rules.made.has(typed);
  const write = { action: 'write', target: sources[0] } as Change;
  for (const source of sources.flatMap((arg) => possibleValues(arg) ?? [SOME_NAME])) {
    const from = path.resolve(folder, nativePath(source));
    const target = isInto ? `${name}/${path.posix.basename(source)}` : name;
    if (!isFolder(from)) {
      checkNamed(target, write, folder, rules);
      continue;
    }
    const [place = typed] = landingPlaces(target, folder);
    checkNamed(target, { ...write, action: 'mkdir' }, folder, rules);
    const isScratch =
      rules.reach !== 'paths' && isTemporary(path.join(place, SOME_NAME), rules.context);
    if (!isScratch) checkContents(from, place, rules);
  }
}

/** Judges `place` with all that lies below `from`, as if that lay below `place`. */
function checkTree(from: string, place: string, rules: FileRules): void {
  if (pathBelow(place, rules.context.project.root) !== undefined) {
    refuse(`${quoted(place)} holds the whole project, with its .git and .claude`);
  }
  checkPlace(place, rules);
  if (!isLink(from)) checkContents(from, place, rules);
}

function checkContents(from: string, place: string, rules: FileRules): void {
  const file = pathBelow(rules.context.project.root, place);
  // Packages bring files of all names with them.
  if (file !== undefined && INSTALLED.test(file)) {
    checkPlace(path.join(place, SOME_NAME, SOME_NAME), rules);
    return;
  }
  // A folder elsewhere may be the whole disk, so only its top is looked at.
  for (const entry of entriesBelow(from, file === undefined ? 1 : Infinity)) {
    const inner = path.join(place, entry.name);
    if (entry.isFolder && !INSTALLED.test(entry.name)) checkNewFolder(inner, rules);
    else checkPlace(from === place ? inner : realPath(inner), rules);
  }
}

/** A folder may be made wherever the agent may put a file into it. */
function checkNewFolder(place: string, rules: FileRules): void {
  const { context } = rules;
  if (isMemoryNote(path.join(place, 'MEMORY.md'), context)) return;
  const file = pathBelow(context.project.root, place);
  const leadsToPaths = file && context.policy.edit.some((glob) => mayMatchBelow(glob, file));
  if (!leadsToPaths) {
    checkPlace(place, rules);
    return;
  }
  checkNotOwnFile(place, context);
  checkNotExcluded(file, context.policy);
}

/** A formatter takes a file, a folder, or a glob that it expands itself. */
function checkFormatted(place: string, formats: RegExp | undefined, rules: FileRules): void {
  const { context, reach } = rules;
  const target = place.replace(/[/\\]\.\.\.$/, '');
  const isGlob = /[*{]/.test(target) && !exists(target);
  if (!isGlob && !isFolder(target)) {
    checkPlace(target, rules);
    return;
  }
  const top = isGlob ? target.replace(/[^/\\]*[*{].*/, '') : target;
  const below = pathBelow(context.project.root, top);
  if (below === undefined || reach === 'paths')
    checkNewFolder(path.join(top, below ? '' : SOME_NAME), rules);
  else checkNotOwnFile(top, context);
  const { edit, denyPaths } = context.policy;
  if (below === undefined || (reach !== 'paths' && edit.includes('**') && denyPaths.length === 0))
    return;
  const files = isGlob
    ? expandBraces(target)
        .flatMap((glob) => expandGlob(glob, top))
        .filter(exists)
    : [...entriesBelow(top)]
        .filter(({ name }) => formats?.test(name))
        .map(({ name }) => path.join(top, name));
  for (const file of files) {
    // Laying out our own files or CLAUDE.md changes nothing that they say.
    const isIncidental = reach !== 'paths' && isWithheldFromAll(file, context);
    if (!isIncidental) checkPlace(realPath(file), rules);
  }
}

function isWithheldFromAll(file: string, context: Context): boolean {
  const open = { ...context.policy, edit: ['**'], denyPaths: [] };
  return refusalOf(() => checkEditTarget(file, { ...context, policy: open })) !== undefined;
}

function checkPlace(place: string, { context, reach }: FileRules): void {
  const file = pathBelow(context.project.root, place);
  const isBuilt =
    reach === 'script' &&
    file &&
    (BUILD_OUTPUT.test(file) || INSTALLED.test(file) || !exists(place));
  if (reach !== 'pattern' && !isBuilt) {
    checkEditTarget(place, context);
  } else if (!isMemoryNote(place, context)) {
    checkNotOwnFile(place, context);
    checkNotWithheld(place, context);
  }
}

/** Whether a real path is scratch space: in a temp folder, and apart from the project and the home. */
export function isTemporary(place: string, { project, hooksFolder }: Context): boolean {
  const kept = [project.root, os.homedir(), hooksFolder].map((folder) => realPath(folder));
  if (pathBelow(project.root, place) !== undefined) return false;
  return [os.tmpdir(), '/tmp', '/var/tmp'].some((folder) => {
    const temp = realPath(path.resolve(folder));
    const topName = (target: string): string | undefined => pathBelow(temp, target)?.split('/')[0];
    const name = topName(place);
    return name && name !== '*' && kept.every((own) => topName(own) !== name);
  });
}
