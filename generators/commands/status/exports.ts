import { findToolExports, planSync, type SyncedExport } from '../../install/tool-exports.ts';
import type { Context } from '../../shared/command.ts';
import { displayPath } from '../../shared/paths.ts';
import { effective } from '../../shared/plan/plan.ts';
import { addToGroup, isSameJson } from '../../shared/values.ts';
import { exportedFile } from '../../tools/record.ts';
import { rootOf, type Target } from '../../wiring/target.ts';
import type { Drift } from './drift.ts';

/** How the exports to other tools differ from what `update` would write, by agent. */
export async function findExportDrift(
  target: Target,
  context: Context,
): Promise<Map<string, Drift[]>> {
  const root = rootOf(target);
  const drift = new Map<string, Drift[]>();
  const exports = findToolExports(target);
  for (const synced of planSync(target, exports, { changes: [], planned: [] }, context)) {
    const shared = await findSharedDrift(synced, root, context.env);
    for (const name of synced.before.agents.keys()) {
      for (const each of [...findAgentDrift(synced, root, name), ...shared])
        addToGroup(drift, name, each);
    }
  }
  return drift;
}

function findAgentDrift(synced: SyncedExport, root: string, name: string): Drift[] {
  const { adapter, plan, edited, kept, held, before, after } = synced;
  const file = exportedFile(root, adapter.format, name);
  const subject = `its ${adapter.title} export`;
  const drift: Drift[] = [];
  const isAsStored = isSameJson(before.agents.get(name), after.agents.get(name));
  const isRewritten = effective(plan).some(({ path }) => path === file);
  if (held.has(name)) {
    drift.push({
      state: 'stale',
      reason: `${subject} is stale, and cannot be made again. ${held.get(name)}`,
    });
  } else if (isRewritten || kept.includes(file) || !isAsStored) {
    drift.push({ state: 'stale', reason: `${subject} is stale` });
  }
  if (edited.includes(file)) drift.push({ state: 'edited', reason: `${subject} was edited` });
  return drift;
}

/** What is wrong with the hook or plugin that calls the guard. */
async function findSharedDrift(
  { adapter, wiring, edited }: SyncedExport,
  root: string,
  env: NodeJS.ProcessEnv,
): Promise<Drift[]> {
  const { title, program } = adapter;
  const [changed] = wiring.filter(
    ({ path, before, after }) => before !== after || edited.includes(path),
  );
  if (changed) {
    const file = displayPath(changed.path, root);
    return [
      {
        state: 'weakened',
        reason: `${file} does not call the guard as this release writes it, so its ${title} export is stale`,
      },
    ];
  }
  if (!program?.trust) return [];
  const { isHookTrusted } = await import('../../tools/run.ts');
  if ((await isHookTrusted(adapter, { cwd: root, env })) !== false) return [];
  return [
    {
      state: 'note',
      reason: `its hook is not trusted in ${title}, so it has no limits there. ${program.trust.step}`,
    },
  ];
}
