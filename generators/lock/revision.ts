import { join } from 'node:path';
import { normalized, readText } from '../files/read.ts';
import type { Scope } from '../files/scope.ts';
import { settingsChanges } from '../hooks/install.ts';
import { changeTo, effective, type FileChange, type Plan } from '../plan/plan.ts';
import { clearDeadClaims, takeTurn } from '../plan/turn.ts';
import { applyPlan } from '../plan/writer.ts';
import type { Draft } from '../render/draft.ts';
import { wiringOf } from '../render/hook.ts';
import { guardChanges, guardDigests, usesGuard } from './guard.ts';
import { type AgentRecord, lockChange, readLock } from './lock.ts';

/** What is to become of one agent: its record, none if it goes, and the files that are its alone. */
export interface Revision {
  name: string;
  record: AgentRecord | undefined;
  agent: FileChange;
  files: Plan;
}

export function agentFile(scope: Scope, name: string): string {
  return join(scope.folder, 'agents', `${name}.md`);
}

/** Takes away a file that is no longer generated, unless the user has made it their own. */
export function obsolete(path: string, generated: string | undefined): Plan {
  const before = readText(path);
  return before !== undefined && normalized(before) === generated
    ? [{ path, before, after: undefined }]
    : [];
}

/** Writes a draft as it is, over whatever is there. Only a stub stays, since it is the user's. */
export function revisionOf(
  { name, record }: Draft,
  earlier: AgentRecord | undefined,
  scope: Scope,
): Revision {
  const files = Object.keys({ ...earlier?.files, ...record.files }).flatMap((file): Plan => {
    const path = join(scope.folder, file);
    const [before, text] = [readText(path), record.files?.[file]];
    if (text === undefined) return obsolete(path, earlier?.files?.[file]);
    const isStub = record.hook?.kind === 'stub' && file === record.hook.file;
    return [isStub ? { path, before, after: before ?? text } : changeTo(path, before, text)];
  });
  const path = agentFile(scope, name);
  return { name, record, files, agent: changeTo(path, readText(path), record.text) };
}

/** Adds what agents share (the guard, the settings, the lock), in an order that is safe to be killed in. */
export function planRevisions(scope: Scope, revisions: Revision[]): Plan {
  if (revisions.length === 0) return [];
  const lock = readLock(scope.folder);
  const agents = { ...lock.agents };
  for (const { name, record } of revisions) {
    if (record) agents[name] = record;
    else delete agents[name];
  }
  const installsGuard = revisions.some(({ record }) => usesGuard(record));
  const keepsGuard = Object.values(agents).some(usesGuard);
  const guard = installsGuard ? guardDigests() : keepsGuard ? lock.guard : {};
  const inUse = new Set(
    Object.values(agents).flatMap(({ files }) =>
      Object.keys(files ?? {}).map((name) => join(scope.folder, name)),
    ),
  );
  const files = [
    ...(installsGuard || !keepsGuard ? guardChanges(scope.folder, lock, installsGuard) : []),
    ...new Map(
      revisions.flatMap((revision) => revision.files).map((change) => [change.path, change]),
    ).values(),
  ];
  const wirings = new Map(
    revisions.map(({ name, record }) => [
      name,
      record?.hook && wiringOf(name, scope.kind, record.hook),
    ]),
  );
  const agentChanges = revisions.map(({ agent }) => agent);
  const goes = ({ after }: FileChange): boolean => after === undefined;
  // An agent is never there without its guard. A changed one lands before the lock, or a kill between
  // the two would make its old text look like a local edit.
  return [
    ...agentChanges.filter(goes),
    ...files
      .filter((change) => !goes(change))
      .map((change) => ({ ...change, executable: change.after?.startsWith('#!') })),
    ...settingsChanges(scope, wirings),
    ...agentChanges.filter(
      (change) => !goes(change) && change.before !== undefined && change.before !== change.after,
    ),
    ...files.filter((change) => goes(change) && !inUse.has(change.path)),
    lockChange(scope.folder, { ...lock, guard, agents }),
    ...agentChanges.filter(
      (change) => !goes(change) && (change.before === undefined || change.before === change.after),
    ),
  ];
}

/** Applies `outlook`, their plan. If another run has added to the shared files since, it plans again. */
export function writeRevisions(
  scope: Scope,
  revisions: Revision[],
  outlook: Plan,
): Promise<Plan> | Plan {
  if (effective(outlook).length === 0) {
    if (outlook.length > 0) clearDeadClaims(scope.folder);
    return outlook;
  }
  return takeTurn(scope.folder, () => {
    const isStale = outlook.some(({ path, before }) => readText(path) !== before);
    const plan = isStale ? planRevisions(scope, revisions) : outlook;
    applyPlan(plan);
    return plan;
  });
}
