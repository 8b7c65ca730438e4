import { currentName } from '../../../claude/tools.ts';
import { addTokens, noTokens, type Tokens } from './tokens.ts';
import type { ToolCall, Turn } from './transcript.ts';

/** One delegation, with all its resumptions. */
export interface AgentRun {
  /** Undefined if no file says which agent it was. */
  agent: string | undefined;
  time: number;
  /** When its transcript was last written to. */
  changed: number;
  /** It ran in this project. */
  isHere: boolean;
  turns: number;
  models: string[];
  advisorModels: string[];
  /** Its own, and those of its advisors. */
  tokens: Tokens;
  isOutputExact: boolean;
  /** Tokens that its context grew by after its first turn. */
  readTokens: number;
  reportCharacters: number;
  tools: Map<string, number>;
  /** By a hook. */
  refused: ToolCall[];
  /** By a permission rule, by the user, or for want of an approval. */
  denied: ToolCall[];
  /**
   * For each time that it stopped after a tool call, with no report: the turns that it had taken.
   */
  stops: number[];
  /** Its last stop is one of those. */
  endsInCall: boolean;
  /** Its session took it for completed. Looked up only if it ends in a call. */
  isCompleted: boolean;
}

export function newRun(facts: Pick<AgentRun, 'agent' | 'time' | 'changed' | 'isHere'>): AgentRun {
  const { agent, time, changed, isHere } = facts;
  return {
    agent,
    time,
    changed,
    isHere,
    turns: 0,
    models: [],
    advisorModels: [],
    tokens: noTokens(),
    isOutputExact: true,
    readTokens: 0,
    reportCharacters: 0,
    tools: new Map(),
    refused: [],
    denied: [],
    stops: [],
    endsInCall: false,
    isCompleted: false,
  };
}

export function addCount<Key>(counts: Map<Key, number>, key: Key, amount: number = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

export function addTurns(run: AgentRun, turns: Turn[]): void {
  let turnsSincePrompt = 0;
  for (const [index, turn] of turns.entries()) {
    run.turns++;
    turnsSincePrompt++;
    addTokens(run.tokens, turn.tokens);
    run.isOutputExact &&= turn.isOutputFinal;
    if (turn.model && !run.models.includes(turn.model)) run.models.push(turn.model);
    for (const [model, tokens] of turn.advisors ?? []) {
      addTokens(run.tokens, tokens);
      if (!run.advisorModels.includes(model)) run.advisorModels.push(model);
    }
    // A context shrinks when it is compacted. What was read before still counts.
    run.readTokens += Math.max(0, contextOf(turn) - contextOf(turns[index - 1] ?? turn));
    for (const call of turn.calls) {
      addCount(run.tools, currentName(call.tool));
      if (call.stoppedBy === 'hook') run.refused.push(call);
      if (call.stoppedBy === 'permissions') run.denied.push(call);
    }

    const isLast = index === turns.length - 1;
    const isReport = turn.handsBack || (turn.calls.length === 0 && !turns[index - 1]?.handsBack);
    if (isReport) run.reportCharacters += turn.characters;
    run.endsInCall = turn.calls.length > 0 && !turn.handsBack;
    if (run.endsInCall && turn.isAnswered && (isLast || turn.isPromptNext)) {
      run.stops.push(turnsSincePrompt);
    }
    // A prompt after a call may also be a message to an agent that is still at work.
    if (!run.endsInCall) turnsSincePrompt = 0;
  }
}

function contextOf({ tokens }: Turn): number {
  return tokens.input + tokens.cacheRead + tokens.cacheWrite;
}
