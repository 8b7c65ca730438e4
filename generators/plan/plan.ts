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
