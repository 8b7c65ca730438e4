import { join } from 'node:path';
import fs from 'fs-extra';
import { acceptedPolicy } from '../../catalog/render/policy.ts';
import { Sources } from '../../catalog/sources/open.ts';
import type { Source } from '../../catalog/sources/source.ts';
import { type AgentSummary, inspectAgents } from '../../check/inspect.ts';
import { listAgentFolders } from '../../install/agent-files.ts';
import { type Installed, installedAgents } from '../../install/installed.ts';
import { withoutTeammates } from '../../install/private-agents.ts';
import { isAsRecorded, renderAgain, templateIn } from '../../install/render-again.ts';
import { readSnapshot } from '../../install/snapshot.ts';
import { type Lock, lockFile } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { refuseIfHidden } from '../../shared/plan/sparse.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import { agentFile, rootOf, type Target } from '../../wiring/target.ts';
import { forEachRepo } from '../repos.ts';
import { type Drift, localDrift, STATES } from './drift.ts';
import { findExportDrift } from './exports.ts';
import { type StatusRow, showStatus } from './output.ts';

export async function run(
  dirs: string[],
  flags: { strict?: boolean; user?: boolean },
  context: Context,
): Promise<Outcome> {
  const sources = new Sources({ ...context, interactive: false });
  const rows: StatusRow[] = [];
  const empty: string[] = [];
  const problems = await forEachRepo(
    dirs.length > 0 ? dirs : ['.'],
    flags,
    context,
    async (repo) => {
      const own = await readRows(repo.target, sources);
      rows.push(...own);
      if (own.length === 0) empty.push(repo.dir);
    },
  );
  const failing = ['missing', 'weakened'];
  if (flags.strict) failing.push('behind', 'stale', 'unknown');
  const fails =
    problems.length > 0 ||
    rows.some(({ states }) => states.some((state) => failing.includes(state)));
  return {
    exitCode: fails ? 1 : 0,
    json: { agents: rows, problems },
    text: showStatus(rows, problems, empty, dirs.length > 1),
  };
}

async function readRows(target: Target, sources: Sources): Promise<StatusRow[]> {
  const { cwd } = sources.context;
  await refuseIfHidden(lockFile(target.folder));
  const snapshot = readSnapshot(target);
  const { lock } = snapshot;
  if (!fs.existsSync(lockFile(target.folder)) && fs.existsSync(join(target.folder, GUARD_SCRIPT))) {
    const message = `${displayPath(lockFile(target.folder), cwd)} is gone, though agents were generated there.`;
    throw new UserError(message, 'Restore it from git, or create the agents again.');
  }
  const summaries = summariesIn(target, lock, sources.context);
  const exportDrift = await findExportDrift(target, sources.context);
  const rows: StatusRow[] = [];
  const addRow = (name: string, file: string, source: string, own: Drift[]): void => {
    const reasons = [...own, ...(exportDrift.get(name) ?? [])];
    exportDrift.delete(name);
    const states = STATES.filter(
      (state) => state !== 'note' && reasons.some((reason) => reason.state === state),
    );
    const place = { dir: displayPath(rootOf(target), cwd), name, file: displayPath(file, cwd) };
    rows.push({ ...place, source, status: states[0] ?? 'current', states, reasons });
  };
  for (const agent of await withoutTeammates(installedAgents(snapshot), lock)) {
    addRow(agent.name, agent.file, agent.record.source, [
      ...localDrift(agent, summaries.get(agent.file)),
      ...(await sourceDrift(agent, sources)),
    ]);
  }
  // An agent that the user wrote, and exported by name, has a row only if something is amiss.
  for (const name of [...exportDrift.keys()]) addRow(name, agentFile(target, name), 'exported', []);
  return rows;
}

function summariesIn(target: Target, lock: Lock, { env }: Context): Map<string, AgentSummary> {
  const paths = listAgentFolders(target, lock.agents).filter((folder) => fs.existsSync(folder));
  const agents = paths.length > 0 ? inspectAgents({ cwd: rootOf(target), env, paths }) : [];
  return new Map(agents.map((agent) => [agent.file, agent]));
}

/** Behind means that `update` would change something, not that the source has a newer commit. */
async function sourceDrift(agent: Installed, sources: Sources): Promise<Drift[]> {
  const { record, target } = agent;
  // Whether an adopted agent's guard is out of date is part of its protection.
  if (record.adopted) return [];
  let source: Source | undefined;
  try {
    source = await sources.recorded(record.source, target);
    if (source.unreachable) return [{ state: 'unknown', reason: source.unreachable }];
    const context = { ...sources.context, cwd: rootOf(target) };
    const template = await templateIn(source, agent);
    const fresh = await renderAgain(agent, template, context, {
      editedPolicy: acceptedPolicy(record),
    });
    const isSame = isAsRecorded(fresh, agent);
    return isSame ? [] : [{ state: 'behind', reason: 'its template has changed', isObvious: true }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ state: source ? 'behind' : 'unknown', reason: error.message }];
  }
}
