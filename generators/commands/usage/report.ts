import type { Advice } from './advice.ts';
import type { AgentUsage } from './agents.ts';
import { localDate, type Period } from './period.ts';
import type { History } from './transcripts/history.ts';
import type { RunTotals } from './transcripts/summary.ts';

export interface Report {
  period: Period;
  /** Where the transcripts were looked for. */
  folder: string;
  /** The project's root, or undefined for all projects. */
  root: string | undefined;
  history: History;
  agents: AgentUsage[];
  /** Built-in and plugin agents, and those that the project no longer has. */
  others: AgentUsage[];
  unattributed: RunTotals;
  advice: Advice[];
}

export function reportJson(report: Report): object {
  const { period, folder, history, unattributed, advice } = report;
  return {
    since: new Date(period.since).toISOString(),
    folder,
    sessions: history.sessions.length,
    agents: report.agents.map(agentJson),
    others: report.others.map(agentJson),
    unattributed: {
      delegations: unattributed.delegations,
      tokens: unattributed.tokens,
      outputIsLowerBound: !unattributed.isOutputExact,
    },
    unreadable: { lines: history.unreadableLines, files: history.unreadableFiles.size },
    advice,
  };
}

function agentJson({
  name,
  origin,
  summary,
  refusals,
  denials,
  stoppedStarts,
}: AgentUsage): object {
  const byDay: Record<string, number> = {};
  for (const day of summary.times.map(localDate)) byDay[day] = (byDay[day] ?? 0) + 1;
  return {
    name,
    origin,
    delegations: summary.delegations,
    byDay,
    models: [...summary.models.keys()],
    tokens: summary.tokens,
    outputIsLowerBound: !summary.isOutputExact,
    readTokens: summary.readTokens,
    reportCharacters: summary.reportCharacters,
    tools: Object.fromEntries(summary.tools),
    unusedTools: summary.unusedTools,
    cutShort: summary.cutShort,
    unfinished: summary.unfinished,
    stoppedStarts,
    denials,
    refusals: refusals.map(({ command, count, allowWith }) => ({
      command,
      count,
      allowWith: allowWith ?? null,
    })),
  };
}
