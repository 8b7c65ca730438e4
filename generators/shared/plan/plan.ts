import { UserError } from '../errors.ts';
import { normalized, readContent } from '../read.ts';

/** One file's text before and after. Undefined means that the file does not exist. */
export interface FileChange {
  /** Absolute. */
  path: string;
  before: string | undefined;
  after: string | undefined;
  executable?: boolean;
  /** The permissions of a new file that takes the place of another. */
  mode?: number;
}

/**
 * Files land in this order, so a file that needs others comes after them. A plan also lists the
 * files that it leaves as they are, since it is only right while they are so.
 */
export type Plan = FileChange[];

export type Action = 'create' | 'change' | 'delete' | 'unchanged';

export function actionOf({ before, after }: FileChange): Action {
  if (before === after) return 'unchanged';
  if (before === undefined) return 'create';
  return after === undefined ? 'delete' : 'change';
}

export function effective(plan: Plan): Plan {
  return plan.filter((change) => actionOf(change) !== 'unchanged');
}

/**
 * Writes generated text over a file, in the line endings that the file has. A CRLF checkout is no
 * difference.
 */
export function changeTo(path: string, before: string | undefined, text: string): FileChange {
  if (before !== undefined && normalized(before) === text) return { path, before, after: before };
  const after = before?.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  return { path, before, after };
}

export function planDeletion(path: string): FileChange {
  return { path, before: readContent(path), after: undefined };
}

/** Adds changes that were planned on top of `plan`. A file that both change is written once. */
export function combined(plan: Plan, later: Plan): Plan {
  const laterTexts = new Map(later.map(({ path, after }) => [path, after]));
  const paths = new Set(plan.map(({ path }) => path));
  return [
    ...plan.map((change) =>
      laterTexts.has(change.path) ? { ...change, after: laterTexts.get(change.path) } : change,
    ),
    ...later.filter(({ path }) => !paths.has(path)),
  ];
}

/**
 * Orders the changes to agents and to the files that they need, so that after a kill at any point
 * no agent is there without its guard.
 */
export function inSafeOrder(agents: Plan, support: Plan): Plan {
  const goes = ({ after }: FileChange): boolean => after === undefined;
  const stays = (change: FileChange): boolean => !goes(change);
  return [
    ...agents.filter(goes),
    ...support.filter(stays),
    ...agents.filter(stays),
    ...support.filter(goes),
  ];
}

/** Something that a plan was made from has changed since. */
export class StalePlanError extends UserError {
  constructor(what: string) {
    super(`${what} changed while this command ran. Nothing was written.`, 'Run the command again.');
  }
}

/** The files of a plan that exist after it. */
export function writtenPaths(plan: Plan): string[] {
  return plan.filter(({ after }) => after !== undefined).map(({ path }) => path);
}

/** Writes generated text to a file, whatever is there now. */
export function planWrite(path: string, text: string): FileChange {
  return changeTo(path, readContent(path), text);
}
