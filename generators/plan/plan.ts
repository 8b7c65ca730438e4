import { normalized } from '../shared/read.ts';

/** One file's text before and after. Undefined means that the file does not exist. */
export interface FileChange {
  /** Absolute. */
  path: string;
  before: string | undefined;
  after: string | undefined;
  executable?: boolean;
}

/** Files land in this order, so a file that needs others comes after them. */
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

/** Writes generated text over a file, in the line endings that the file has. A CRLF checkout is no difference. */
export function changeTo(path: string, before: string | undefined, text: string): FileChange {
  if (before !== undefined && normalized(before) === text) return { path, before, after: before };
  return { path, before, after: before?.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text };
}
