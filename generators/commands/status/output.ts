import { ADOPTED } from '../../lock/lock.ts';
import { color, escapeControls, paragraphs, table, wrap } from '../../shared/terminal/text.ts';
import { groupBy } from '../../shared/values.ts';
import { type RepoError, showRepoErrors } from '../repos.ts';
import type { Drift } from './drift.ts';

export interface StatusRow {
  dir: string;
  name: string;
  file: string;
  source: string;
  /** The gravest of `states`, or `current`. */
  status: string;
  states: string[];
  reasons: Drift[];
}

const ADVICE: Record<string, string> = {
  missing:
    '`update` writes a deleted agent anew, unless it was adopted; `check` says why one does not load.',
  weakened:
    'Unless a line above names another step, run `update`. It restores guards, and asks whether to accept an edited policy. Undo other wider powers by hand, or record them, as in `update <name> --tools …`.',
  behind: "`update` brings in the source's changes and keeps local edits.",
  stale: '`update` brings the exports to other tools in step.',
};

const PAINT: Record<string, (text: string) => string> = {
  current: color.green,
  missing: color.red,
  weakened: color.red,
};

/** `empty` are the folders in which no agent was generated. */
export function showStatus(
  rows: StatusRow[],
  errors: RepoError[],
  empty: string[],
  manyRepos: boolean,
): string {
  const where = manyRepos ? `in ${escapeControls(empty.join(', '))}` : 'here';
  const states = new Set(rows.flatMap((row) => row.states));
  const advice = Object.entries(ADVICE).filter(([state]) => states.has(state));
  return paragraphs([
    rows.length > 0 && showTable(rows, manyRepos),
    empty.length > 0 && wrap(`No agent was generated ${where}.`),
    showReasons(rows, manyRepos),
    showRepoErrors(errors),
    advice.map(([, text]) => wrap(text)).join('\n'),
    rows.some(({ source, states }) => source === ADOPTED && states.includes('weakened')) &&
      wrap('To accept your own edits to an adopted agent, `adopt` it again.'),
  ]);
}

function showTable(rows: StatusRow[], manyRepos: boolean): string {
  const firstColumn = manyRepos ? 0 : 1;
  const cells = rows.map(({ dir, name, status, states, source }) => {
    const paint = PAINT[status] ?? color.yellow;
    const row = [dir, name, states.join(', ') || status, source].map(escapeControls);
    return row.with(2, paint(row[2] ?? '')).slice(firstColumn);
  });
  return table(['repo', 'agent', 'status', 'source'].slice(firstColumn), cells);
}

/** A reason that several agents of a repo share stands once. */
function showReasons(rows: StatusRow[], manyRepos: boolean): string {
  const all = rows.flatMap(({ dir, name, reasons }) =>
    reasons.flatMap(({ reason, isObvious }) => (isObvious ? [] : { dir, name, reason })),
  );
  const groups = groupBy(all, ({ dir, reason }) => `${dir}\0${reason}`);
  const shown = [...groups.values()].map((group) => {
    const [{ dir, reason }] = group;
    const subject = (manyRepos ? `${dir} ` : '') + group.map(({ name }) => name).join(', ');
    return wrap(escapeControls(`${subject}: ${reason}`), 2);
  });
  return shown.join('\n');
}
