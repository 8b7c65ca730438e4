import { resolve } from 'node:path';
import { comparePowers } from '../../agent/powers/compare.ts';
import { describePowers } from '../../agent/powers/describe.ts';
import { type AgentSummary, type InspectOptions, inspectAgents } from '../../check/inspect.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { displayPath, isWithin } from '../../shared/paths.ts';
import type { Plan } from '../../shared/plan/plan.ts';
import { listed } from '../../shared/terminal/text.ts';
import { planBackTo } from './base-tree.ts';
import { packagesHolding } from './packages.ts';

export interface ChangeSinceBase {
  agent: string;
  /** Absolute. */
  file: string;
  text: string;
  /** It lets the agent do more. */
  wider: boolean;
}

/** How the powers of `agents` differ from those at `ref`. */
export async function changesSince(
  ref: string,
  agents: AgentSummary[],
  options: InspectOptions,
  context: Context,
): Promise<ChangeSinceBase[]> {
  const places = (options.paths ?? []).map((path) => resolve(context.cwd, path));
  const planned = await planBackTo(ref, places, agents, context);
  const baseDisk = new Disk(planned);
  const paths = places.filter((place) => baseDisk.kind(place));
  const areAllNew = places.length > 0 && paths.length === 0;
  const packages = [...(options.packages ?? []), ...removedPackages(planned, places, context.cwd)];
  const atBase = { ...options, paths, packages, planned };
  const before = byIdentity(areAllNew ? [] : inspectAgents(atBase));
  const after = byIdentity(agents);

  const changes: ChangeSinceBase[] = [];
  const add = ({ name, file }: AgentSummary, text: string, wider: boolean): void => {
    changes.push({ agent: name ?? '', file, text, wider });
  };
  for (const [identity, agent] of after) {
    const earlier = before.get(identity);
    if (!earlier) {
      add(agent, `is new, with ${inOneLine(agent)}`, true);
    } else {
      for (const { text, wider } of comparePowers(earlier.powers, agent.powers)) {
        add(agent, text, wider);
      }
      const opened = findOpenedLaunches(earlier, agent);
      if (opened.length > 0) add(agent, `now runs without its guard in ${listed(opened)}`, true);
    }
  }
  for (const [identity, agent] of before) {
    if (!after.has(identity)) add(agent, 'no longer loads', false);
  }
  return changes;
}

/** A guard can stay as it is and still stop running, as when its settings entries are deleted. */
function findOpenedLaunches(before: AgentSummary, after: AgentSummary): string[] {
  if (before.guard !== after.guard) return [];
  const earlier = before.protection?.launches ?? [];
  return (after.protection?.launches ?? [])
    .filter(
      ({ outcome }, index) => outcome === 'open' && (earlier[index]?.outcome ?? 'open') !== 'open',
    )
    .map(
      ({ trusted, folder }) =>
        `${trusted ? 'a trusted' : 'an untrusted'} ${folder === 'root' ? 'repo root' : 'subfolder'}`,
    );
}

/** The packages that had files at the base. git may no longer list them. */
function removedPackages(planned: Plan, places: string[], cwd: string): string[] {
  return (places.length > 0 ? places : [cwd]).flatMap((top) => {
    const below = planned.filter(({ path }) => isWithin(path, top));
    return packagesHolding(
      below.map(({ path }) => displayPath(path, top)),
      top,
    );
  });
}

/** Claude Code knows an agent by its name, so a file that moved within its folder is the same. */
function byIdentity(agents: AgentSummary[]): Map<string, AgentSummary> {
  const inUse = agents.filter(({ active, scope }) => active && scope !== 'user');
  return new Map(inUse.map((agent) => [`${agent.folder}\0${agent.name}`, agent]));
}

function inOneLine({ powers }: AgentSummary): string {
  const { tools, guard, runs, edits, others } = describePowers(powers);
  const rows = [...(powers.guard.policy ? [runs, edits] : []), ...others];
  const details = rows.map(({ label, text }) => `${label}: ${text}`);
  return [`tools: ${tools}`, `guard: ${guard}`, ...details].join('; ');
}
