import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../agent/frontmatter.ts';
import { settingsFiles } from '../claude/settings.ts';
import type { Lock } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import {
  actionOf,
  effective,
  type Plan,
  StalePlanError,
  writtenPaths,
} from '../shared/plan/plan.ts';
import { refuseHiddenFiles } from '../shared/plan/sparse.ts';
import { isStale } from '../shared/plan/writer.ts';
import { listed } from '../shared/terminal/text.ts';
import { isSameJson } from '../shared/values.ts';
import { isWiredOnOtherBranch, refuseIgnoredParts } from '../wiring/git.ts';
import type { Target } from '../wiring/target.ts';
import { type AgentChange, changesFiles } from './agent-change.ts';
import type { PlannedChanges } from './apply.ts';
import { type InstallPlan, planInstall, type RepoFacts } from './plan.ts';
import { checkExclusions, findPrivateAgents } from './private-agents.ts';
import { expectedAgent } from './probe.ts';
import { Refusals } from './refusals.ts';
import { readSnapshot, type Snapshot } from './snapshot.ts';
import { callsGuard, describeSync, findToolExports, namesAfter, planSync } from './tool-exports.ts';
import { validateChanges } from './validate.ts';

interface PlannedInstall extends PlannedChanges {
  /** The changes that are in the plan: all but those that were refused. */
  changes: AgentChange[];
  planAgain: () => Plan;
}

/**
 * Plans these changes with all that agents share, and validates the tree that would result. An
 * agent whose change cannot be made goes to `refusals`, and by default that ends the run.
 */
export async function planChanges(
  snapshot: Snapshot,
  changes: AgentChange[],
  context: Context,
  options: { refusals?: Refusals; cleansUp?: boolean } = {},
): Promise<PlannedInstall> {
  const { target } = snapshot;
  const { refusals = new Refusals(), cleansUp } = options;
  const without = (names: string[]): Promise<PlannedInstall> => {
    const others = changes.filter(({ name }) => !names.includes(name));
    return planChanges(snapshot, others, context, options);
  };
  const mayLoseHook = cleansUp || changes.some(({ earlier, record }) => earlier && !record?.hook);
  const exports = findToolExports(target);
  const facts: RepoFacts = {
    cleansUp,
    isCalledByExport: exports.some(
      (each) => callsGuard(each.adapter) && namesAfter(each, changes).length > 0,
    ),
    isWiredOnOtherBranch: mayLoseHook && (await isWiredOnOtherBranch(target)),
    privateNames: await findPrivateAgents(snapshot, changes),
  };
  let install: InstallPlan;
  try {
    install = planInstall(snapshot, changes, facts);
  } catch (error) {
    // Settings that cannot be edited hold back only the agents that have a hook.
    const hooked = changes.filter(({ earlier, record }) => earlier?.hook ?? record?.hook);
    if (hooked.length === 0) throw error;
    for (const { name } of hooked) refusals.add(name, error);
    return without(hooked.map(({ name }) => name));
  }
  const { plan } = install;
  await refuseHiddenFiles(plan);
  await refuseIgnoredGuard(target, changes, install.hookFiles);
  const warnings = await checkExclusions(target, install.lock);

  const { findings, errors } = validateChanges(changes, plan, context);
  for (const [name, error] of errors) refusals.add(name, error);
  if (errors.size > 0) return without([...errors.keys()]);

  // A script that another agent needs stays, with its edits.
  const touched = new Set(effective(plan).map(({ path }) => path));
  const edits = changes.flatMap(({ lostEdits = [] }) => lostEdits);
  const written = changes.filter(({ record }) => record);
  const synced = planSync(target, exports, { changes, planned: plan }, context);
  const exported = synced.flatMap((each) => each.plan);
  warnings.push(...synced.flatMap((each) => describeSync(each, context.cwd)));
  return {
    changes,
    plan: withExports(plan, exported),
    findings,
    warnings: [...(plan.length > 0 ? warnOfOldSecrets(snapshot) : []), ...warnings],
    lostEdits: [
      ...edits.filter(({ path }) => touched.has(path)),
      ...install.lostEdits,
      ...synced.flatMap((each) => each.lostEdits),
    ],
    folders: foldersToLock(target),
    agents: written.map((change) => ({
      ...expectedAgent(change, context),
      isUnchanged: !change.replaces && !changesFiles(change),
    })),
    // Whether a hook is still needed also depends on other worktrees, which no plan lists.
    planAgain: () =>
      withExports(
        mayLoseHook || isStale(plan) ? planAgain(target, changes, facts, install) : plan,
        exported,
      ),
  };
}

/** An exported agent goes before its policy and guard do, and comes after them. */
function withExports(plan: Plan, exported: Plan): Plan {
  const deletions = exported.filter(({ after }) => after === undefined);
  return [...deletions, ...plan, ...exported.filter(({ after }) => after !== undefined)];
}

/** All worktrees of a repo share the local settings of its main checkout. */
export function foldersToLock(target: Target): string[] {
  if (target.kind === 'user') return [target.folder];
  return [...new Set([target.folder, dirname(settingsFiles(target.folder).local)])];
}

/**
 * The shared files are planned again, so that runs for different agents can go on side by side. A
 * change to one of this run's agents stops it, and so does an edit that the user has not seen.
 */
function planAgain(
  target: Target,
  changes: AgentChange[],
  facts: RepoFacts,
  shown: InstallPlan,
): Plan {
  const snapshot = readSnapshot(target);
  refuseChangedRecords(snapshot.lock, changes);
  const known = [
    ...Object.keys(shown.lock.agents),
    ...changes.map(({ name, former }) => former?.name ?? name),
  ];
  const others = snapshot.lock.privateNames.filter((name) => !known.includes(name));
  const privateNames = [...facts.privateNames, ...others];
  const { plan, lostEdits } = planInstall(snapshot, changes, { ...facts, privateNames });
  const unseen = lostEdits.find(
    (edit) => !shown.lostEdits.some((other) => isDeepStrictEqual(edit, other)),
  );
  if (unseen) throw new StalePlanError(unseen.path);
  return plan;
}

function refuseChangedRecords({ agents }: Lock, changes: AgentChange[]): void {
  for (const { name, earlier, record, former } of changes) {
    const now = agents[name] ?? (former && agents[former.name]);
    if (isDeepStrictEqual(now, earlier)) continue;
    // Another run may have made this very change.
    if (isSameJson(now, record)) continue;
    throw new StalePlanError(`The agent ${name}`);
  }
}

/** git is asked only when a guarded agent or a part of its guard is new. */
async function refuseIgnoredGuard(
  target: Target,
  changes: AgentChange[],
  hookFiles: Plan,
): Promise<void> {
  const agents = changes.filter(({ record }) => record?.hook).map(({ agent }) => agent);
  const parts = hookFiles.filter(({ after }) => after !== undefined);
  if (![...agents, ...parts].some((change) => actionOf(change) === 'create')) return;
  const { shared } = settingsFiles(target.folder);
  await refuseIgnoredParts(target, writtenPaths(agents), [...writtenPaths(parts), shared]);
}

function warnOfOldSecrets({ lock, unredacted }: Snapshot): string[] {
  const names = unredacted.filter((name) => {
    const { mcpServers, hooks } = fieldsOf(lock.agents[name]?.adopted?.original ?? '');
    return mcpServers ?? hooks;
  });
  if (names.length === 0) return [];
  return [
    `The lock no longer holds the servers and hooks of ${listed(names)}, but earlier commits may. If they had a password or token, change it.`,
  ];
}
