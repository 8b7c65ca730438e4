import { join } from 'node:path';
import { type AgentRecord, lockChange, readLock } from '../lock/lock.ts';
import { clearDeadClaims, withDirectoryLock } from '../plan/directory-lock.ts';
import { changeTo, effective, type FileChange, type Plan } from '../plan/plan.ts';
import { applyPlan } from '../plan/writer.ts';
import type { RenderedAgent } from '../render/agent.ts';
import { wiringOf } from '../render/hook.ts';
import { normalized, readText } from '../shared/read.ts';
import { guardDigests } from '../wiring/guard-program.ts';
import { settingsChanges } from '../wiring/settings-plan.ts';
import type { Target } from '../wiring/target.ts';
import { agentFile } from '../wiring/target.ts';
import { guardChanges, usesGuard } from './guard.ts';

/** What is to become of one agent: its record, none if it goes, and the files that are its alone. */
export interface AgentChange {
  name: string;
  record: AgentRecord | undefined;
  agent: FileChange;
  files: Plan;
}

/** Takes away a file that is no longer generated, unless the user has made it their own. */
export function obsolete(path: string, generated: string | undefined): Plan {
  const before = readText(path);
  return before !== undefined && normalized(before) === generated
    ? [{ path, before, after: undefined }]
    : [];
}

/** Writes a draft as it is, over whatever is there. Only a stub stays, since it is the user's. */
export function replacementOf(
  { name, record }: RenderedAgent,
  earlier: AgentRecord | undefined,
  target: Target,
): AgentChange {
  const files = Object.keys({ ...earlier?.files, ...record.files }).flatMap((file): Plan => {
    const path = join(target.folder, file);
    const [before, text] = [readText(path), record.files?.[file]];
    if (text === undefined) return obsolete(path, earlier?.files?.[file]);
    const isStub = record.hook?.kind === 'stub' && file === record.hook.file;
    return [isStub ? { path, before, after: before ?? text } : changeTo(path, before, text)];
  });
  const path = agentFile(target, name);
  return { name, record, files, agent: changeTo(path, readText(path), record.text) };
}

/** Adds what agents share (the guard, the settings, the lock), in an order that is safe to be killed in. */
export function planInstall(target: Target, agentChanges: AgentChange[]): Plan {
  if (agentChanges.length === 0) return [];
  const lock = readLock(target.folder);
  const agents = { ...lock.agents };
  for (const { name, record } of agentChanges) {
    if (record) agents[name] = record;
    else delete agents[name];
  }
  const installsGuard = agentChanges.some(({ record }) => usesGuard(record));
  const keepsGuard = Object.values(agents).some(usesGuard);
  const guard = installsGuard ? guardDigests() : keepsGuard ? lock.guard : {};
  const inUse = new Set(
    Object.values(agents).flatMap(({ files }) =>
      Object.keys(files ?? {}).map((name) => join(target.folder, name)),
    ),
  );
  const files = [
    ...(installsGuard || !keepsGuard ? guardChanges(target.folder, lock, installsGuard) : []),
    ...new Map(
      agentChanges
        .flatMap((agentChange) => agentChange.files)
        .map((change) => [change.path, change]),
    ).values(),
  ];
  const wirings = new Map(
    agentChanges.map(({ name, record }) => [
      name,
      record?.hook && wiringOf(name, target.kind, record.hook),
    ]),
  );
  const agentFiles = agentChanges.map(({ agent }) => agent);
  const goes = ({ after }: FileChange): boolean => after === undefined;
  // An agent is never there without its guard. A changed one lands before the lock, or a kill between
  // the two would make its old text look like a local edit.
  return [
    ...agentFiles.filter(goes),
    ...files
      .filter((change) => !goes(change))
      .map((change) => ({ ...change, executable: change.after?.startsWith('#!') })),
    ...settingsChanges(target, wirings),
    ...agentFiles.filter(
      (change) => !goes(change) && change.before !== undefined && change.before !== change.after,
    ),
    ...files.filter((change) => goes(change) && !inUse.has(change.path)),
    lockChange(target.folder, { ...lock, guard, agents }),
    ...agentFiles.filter(
      (change) => !goes(change) && (change.before === undefined || change.before === change.after),
    ),
  ];
}

/** Applies `outlook`, their plan. If another run has added to the shared files since, it plans again. */
export function applyInstall(
  target: Target,
  agentChanges: AgentChange[],
  previewedPlan: Plan,
): Promise<Plan> | Plan {
  if (effective(previewedPlan).length === 0) {
    if (previewedPlan.length > 0) clearDeadClaims(target.folder);
    return previewedPlan;
  }
  return withDirectoryLock(target.folder, () => {
    const isStale = previewedPlan.some(({ path, before }) => readText(path) !== before);
    const plan = isStale ? planInstall(target, agentChanges) : previewedPlan;
    applyPlan(plan);
    return plan;
  });
}
