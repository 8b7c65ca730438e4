// Joins the runs in the transcripts with the agents that are on disk today.

import type { AgentSummary } from '../../check/inspect.ts';
import { BUILT_IN_AGENTS } from '../../claude/fields.ts';
import { addToGroup, groupBy } from '../../shared/values.ts';
import type { Project } from './project.ts';
import { countDenials, type Denial, groupRefusals, type Refusal } from './refusals.ts';
import type { History } from './transcripts/history.ts';
import type { AgentRun } from './transcripts/run.ts';
import { type Definition, type RunTotals, summarize } from './transcripts/summary.ts';

/** Claude Code starts these itself. No file can replace them, so the loader does not list them. */
const INTERNAL_AGENTS = ['fork', 'workflow-subagent'];

/** `elsewhere` has no file in reach: it was removed, or is another project's. */
export type Origin = 'project' | 'user' | 'built-in' | 'plugin' | 'elsewhere';

export interface AgentUsage {
  name: string;
  origin: Origin;
  file?: AgentSummary;
  runs: AgentRun[];
  summary: RunTotals;
  refusals: Refusal[];
  denials: Denial[];
  /** How often Claude picked it, and the start check did not let it start. */
  stoppedStarts: number;
}

/** The agents of `files`, and every other that ran. The most used come first. */
export function usageByAgent(
  files: AgentSummary[],
  { runs, stoppedStarts }: History,
  project: Project,
): AgentUsage[] {
  const fileByName = new Map<string, AgentSummary>();
  const runsByName = new Map<string, AgentRun[]>();
  for (const file of files) {
    if (file.name === null || !file.active) continue;
    fileByName.set(file.name, file);
    runsByName.set(file.name, []);
  }
  for (const run of runs) {
    if (run.agent !== undefined) addToGroup(runsByName, run.agent, run);
  }
  const stops = groupBy([...stoppedStarts.values()], ({ agent }) => agent);
  for (const name of stops.keys()) runsByName.set(name, runsByName.get(name) ?? []);
  const agents = [...runsByName].map(([name, own]): AgentUsage => {
    const file = fileByName.get(name);
    return {
      name,
      origin: findOrigin(name, file),
      file,
      runs: own,
      summary: summarize(own, file && definitionOf(file)),
      refusals: groupRefusals(name, file, own, project),
      denials: countDenials(own, project),
      stoppedStarts: stops.get(name)?.length ?? 0,
    };
  });
  return agents.sort(
    (left, right) => right.runs.length - left.runs.length || (left.name < right.name ? -1 : 1),
  );
}

export function definitionOf({ tools, fields }: AgentSummary): Definition {
  const maxTurns = Number(fields.maxTurns);
  return { tools, maxTurns: Number.isInteger(maxTurns) && maxTurns > 0 ? maxTurns : undefined };
}

function findOrigin(name: string, file: AgentSummary | undefined): Origin {
  if (file) return file.scope === 'user' ? 'user' : 'project';
  if (BUILT_IN_AGENTS.includes(name) || INTERNAL_AGENTS.includes(name)) return 'built-in';
  return name.includes(':') ? 'plugin' : 'elsewhere';
}
