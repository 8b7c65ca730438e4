import { type AgentRun, addCount } from './run.ts';
import { addTokens, noTokens, type Tokens } from './tokens.ts';

/** What an agent's file says today. */
export interface Definition {
  tools: string[];
  maxTurns: number | undefined;
}

/** The figures of one agent over a set of runs. */
export interface RunTotals {
  delegations: number;
  /** Runs by model, the most used first. */
  models: Map<string, number>;
  tokens: Tokens;
  isOutputExact: boolean;
  readTokens: number;
  reportCharacters: number;
  /** Calls by tool, the most used first. */
  tools: Map<string, number>;
  unusedTools: string[];
  cutShort: number;
  /** Runs that end in a tool call for another reason: interrupted, failed or still at work. */
  unfinished: number;
  mostTurns: number;
  /** When each run started, in order. */
  times: number[];
}

export function summarize(runs: AgentRun[], definition: Definition | undefined): RunTotals {
  const summary: RunTotals = {
    delegations: runs.length,
    models: new Map(),
    tokens: noTokens(),
    isOutputExact: runs.every((run) => run.isOutputExact),
    readTokens: 0,
    reportCharacters: 0,
    tools: new Map(),
    unusedTools: [],
    cutShort: 0,
    unfinished: 0,
    mostTurns: 0,
    times: runs.map((run) => run.time).sort((left, right) => left - right),
  };
  for (const run of runs) {
    addTokens(summary.tokens, run.tokens);
    summary.readTokens += run.readTokens;
    summary.reportCharacters += run.reportCharacters;
    summary.mostTurns = Math.max(summary.mostTurns, run.turns);
    for (const model of new Set([...run.models, ...run.advisorModels]))
      addCount(summary.models, model);
    for (const [tool, calls] of run.tools) addCount(summary.tools, tool, calls);
    // Claude Code calls a run completed when it is cut short, whatever the limit was at the time.
    const wasCut = run.endsInCall && run.isCompleted;
    if (wasCut || stoppedAt(run, definition?.maxTurns)) summary.cutShort++;
    else if (run.endsInCall) summary.unfinished++;
  }
  summary.models = mostFirst(summary.models);
  summary.tools = mostFirst(summary.tools);
  const used = [...summary.tools.keys()];
  const held = definition?.tools ?? [];
  summary.unusedTools = held.filter((tool) => !used.some((name) => covers(tool, name)));
  return summary;
}

export function stoppedAt(run: AgentRun, maxTurns: number | undefined): boolean {
  return maxTurns !== undefined && run.stops.includes(maxTurns);
}

/** A held tool may be a whole MCP server: `mcp__db` or `mcp__db__*`. */
function covers(held: string, used: string): boolean {
  return used === held || used.startsWith(`${held.replace(/__\*$/, '')}__`);
}

function mostFirst(counts: Map<string, number>): Map<string, number> {
  const entries = [...counts];
  entries.sort(([leftName, left], [rightName, right]) => {
    return right - left || Number(leftName > rightName) - Number(leftName < rightName);
  });
  return new Map(entries);
}
