import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Sources } from '../../catalog/sources/open.ts';
import type { Source } from '../../catalog/sources/source.ts';
import { type Installed, installedAgents } from '../../install/installed.ts';
import { renderAgain, templateIn } from '../../install/render-again.ts';
import { lockFile, readLock } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { asUserError, UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { color, escapeControls, paragraphs, table, wrap } from '../../shared/terminal/text.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import { type Target, targetOf } from '../../wiring/target.ts';
import { type Drift, localDrift, STATES } from './drift.ts';

interface Row {
  dir: string;
  name: string;
  file: string;
  source: string;
  /** The gravest of `states`, or `current`. */
  status: string;
  states: string[];
  reasons: Drift[];
}

interface Problem {
  dir: string;
  message: string;
  hint: string;
}

const ADVICE: Record<string, string> = {
  missing: '`update` writes a deleted agent anew; `check` says why one does not load.',
  weakened:
    '`update` restores guards. Undo wider powers by hand, or record them, as in `update <name> --tools …` or `--allow-command …`.',
  behind: "`update` brings in the source's changes and keeps local edits.",
};

export async function run(
  dirs: string[],
  flags: { strict?: boolean; user?: boolean },
  context: Context,
): Promise<Outcome> {
  const sources = new Sources({ ...context, interactive: false });
  const rows: Row[] = [];
  const problems: Problem[] = [];
  const seen = new Set<string>();
  const empty: string[] = [];
  for (const dir of dirs.length > 0 ? dirs : ['.']) {
    try {
      const folder = resolve(context.cwd, dir);
      if (!existsSync(folder)) throw new UserError(`${dir} does not exist.`, 'Check the path.');
      const target = targetOf(flags.user ? 'user' : 'project', realpathSync(folder), context.env);
      if (seen.has(target.folder)) continue;
      seen.add(target.folder);
      const own = await rowsOf(target, sources);
      rows.push(...own);
      if (own.length === 0) empty.push(dir);
    } catch (error) {
      if (dirs.length < 2) throw error;
      const { message, hint } = asUserError(error);
      problems.push({ dir, message, hint });
    }
  }
  const failing = ['missing', 'weakened', ...(flags.strict ? ['behind', 'unknown'] : [])];
  const fails =
    problems.length > 0 ||
    rows.some(({ states }) => states.some((state) => failing.includes(state)));
  return {
    exitCode: fails ? 1 : 0,
    json: { agents: rows, problems },
    text: show(rows, problems, empty, dirs.length > 1),
  };
}

async function rowsOf(target: Target, sources: Sources): Promise<Row[]> {
  const { cwd } = sources.context;
  const lock = readLock(target.folder);
  if (!existsSync(lockFile(target.folder)) && existsSync(join(target.folder, GUARD_SCRIPT))) {
    const message = `${displayPath(lockFile(target.folder), cwd)} is gone, though agents were generated there.`;
    throw new UserError(message, 'Restore it from git, or create the agents again.');
  }
  const rows: Row[] = [];
  for (const agent of installedAgents(target, lock, sources.context)) {
    const reasons = [...localDrift(agent, lock), ...(await sourceDrift(agent, sources))];
    const states = STATES.filter(
      (state) => state !== 'note' && reasons.some((reason) => reason.state === state),
    );
    const { name, record } = agent;
    const [dir, file] = [displayPath(dirname(target.folder), cwd), displayPath(agent.file, cwd)];
    rows.push({
      dir,
      name,
      file,
      source: record.source,
      status: states[0] ?? 'current',
      states,
      reasons,
    });
  }
  return rows;
}

/** Behind means that `update` would change something, not that the source has a newer commit. */
async function sourceDrift(agent: Installed, sources: Sources): Promise<Drift[]> {
  const { record, target } = agent;
  let source: Source | undefined;
  try {
    source = await sources.recorded(record.source, target);
    if (source.unreachable) return [{ state: 'unknown', reason: source.unreachable }];
    const context = { ...sources.context, cwd: dirname(target.folder) };
    const fresh = await renderAgain(agent, await templateIn(source, agent), context);
    const isSame =
      fresh.text === record.text &&
      (fresh.hook?.kind === 'stub' || isDeepStrictEqual(fresh.files, record.files));
    return isSame ? [] : [{ state: 'behind', reason: 'its template has changed' }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ state: source ? 'behind' : 'unknown', reason: error.message }];
  }
}

function show(rows: Row[], problems: Problem[], empty: string[], manyRepos: boolean): string {
  const paint = (status: string): ((text: string) => string) =>
    status === 'current'
      ? color.green
      : status === 'missing' || status === 'weakened'
        ? color.red
        : color.yellow;
  const repo = <T>(cell: T): T[] => (manyRepos ? [cell] : []);
  const cells = rows.map(({ dir, name, status, states, source }) => [
    ...repo(escapeControls(dir)),
    name,
    paint(status)(states.join(', ') || status),
    escapeControls(source),
  ]);
  const details = rows.flatMap(({ dir, name, reasons }) =>
    reasons
      .filter(({ reason }) => !['its file is edited', 'its template has changed'].includes(reason))
      .map(({ reason }) =>
        wrap(`${[...repo(escapeControls(dir)), name].join(' ')}: ${escapeControls(reason)}`, 2),
      ),
  );
  const advice = Object.entries(ADVICE).filter(([state]) =>
    rows.some(({ states }) => states.includes(state)),
  );
  return paragraphs([
    rows.length > 0 && table([...repo('repo'), 'agent', 'status', 'source'], cells),
    empty.length > 0 &&
      wrap(
        `No agent was generated ${manyRepos ? `in ${escapeControls(empty.join(', '))}` : 'here'}.`,
      ),
    details.join('\n'),
    problems
      .map(({ message, hint }) =>
        wrap(`${color.red('✗')} ${escapeControls(message)} ${escapeControls(hint)}`, 2),
      )
      .join('\n'),
    advice.map(([, text]) => wrap(text)).join('\n'),
  ]);
}
