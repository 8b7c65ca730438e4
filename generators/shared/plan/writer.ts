import { basename, dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import { asUserError, UserError } from '../errors.ts';
import { decodeContent, isEncoded, readContent, readText } from '../read.ts';
import { type FileChange, type Plan, StalePlanError } from './plan.ts';

/**
 * Applies all of a plan or none of it. Each file lands by a rename, so even a kill leaves none half
 * written.
 */
export function applyPlan(plan: Plan): void {
  const changes = plan.filter(isPending);
  const undo: (() => void)[] = [];
  try {
    const landings = changes.map((change) => stage(change, undo));
    for (const land of landings) land();
  } catch (error) {
    for (const step of undo.reverse()) step();
    const { message, hint } = asUserError(error);
    throw new UserError(`Could not write, so nothing was changed: ${message}`, hint);
  }
  for (const { path, after } of changes) if (after === undefined) pruneEmpty(dirname(path));
}

/** Whether a file is no longer as the plan read it. */
export function isStale(plan: Plan): boolean {
  return plan.some((change) => readNow(change) !== change.before);
}

function readNow({ path, before, after }: FileChange): string | undefined {
  return isEncoded(before ?? after ?? '') ? readContent(path) : readText(path);
}

/** False if the file is already as the plan wants it. */
function isPending(change: FileChange): boolean {
  const { path, before, after } = change;
  const now = readNow(change);
  if (now === after) return false;
  if (now === before) return true;
  throw new StalePlanError(path);
}

function pruneEmpty(folder: string): void {
  const isRealFolder = fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
  if (!isRealFolder || fs.readdirSync(folder).length > 0) return;
  fs.rmdirSync(folder);
  pruneEmpty(dirname(folder));
}

/** Does all that needs disk space, and returns the step that makes the change visible. */
function stage(change: FileChange, undo: (() => void)[]): () => void {
  const { path, before, after } = change;
  const target = after === undefined ? path : linkTarget(path);
  let mode = before === undefined ? (change.mode ?? 0o666) : fs.statSync(path).mode;
  if (change.executable) mode |= 0o111;
  // A fixed name, so that the run after a kill reuses what the kill left.
  const staged = join(dirname(target), `.${basename(target)}.subagent-tmp`);
  if (after !== undefined) {
    makeFolder(dirname(target), undo);
    fs.removeSync(staged);
    undo.push(() => fs.removeSync(staged));
    fs.writeFileSync(staged, decodeContent(after), {
      mode,
      flag: 'wx',
      flush: before !== undefined,
    });
    if (before !== undefined) fs.chmodSync(staged, mode);
  }
  return () => {
    if (after === undefined) fs.removeSync(target);
    else fs.renameSync(staged, target);
    if (before === undefined) undo.push(() => fs.removeSync(target));
    else undo.push(() => fs.writeFileSync(target, decodeContent(before), { mode }));
  };
}

function makeFolder(folder: string, undo: (() => void)[]): void {
  if (fs.existsSync(folder)) return;
  const real = linkTarget(folder);
  makeFolder(dirname(real), undo);
  fs.ensureDirSync(real);
  undo.push(() => fs.rmdirSync(real));
}

/** Dotfile managers leave symlinks, which a rename onto the link itself would replace. */
export function linkTarget(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return linkTarget(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
