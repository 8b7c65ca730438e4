// Reads one subagent's transcript into its turns. No prompt, report or tool output is kept.

import { cached, groupBy } from '../../../shared/values.ts';
import {
  AGENT_TOOLS,
  type Block,
  blocksOf,
  forEachLine,
  parseRow,
  stringOf,
  type TranscriptRow,
} from './rows.ts';
import { addTokens, larger, noTokens, readTokens, type Tokens } from './tokens.ts';

const HEAD_BYTES = 640;
/** The text of a tool's result starts within this distance of its type. */
const RESULT_START_BYTES = 160;
/** A denial is marked after the result's text, within this distance of the row's end. */
const TAIL_BYTES = 4096;
/** A part of `toolDenialKind` that is quick to search for; see `holdsText`. */
const DENIAL_KEY = Buffer.from('DenialK');
const CLOSING_BRACE = 125;
/** Inside a JSON string a quote is escaped, so the first of these is the row's own. */
const ROW_KIND =
  /"role":"assistant"|("attachment":\{|"type":"(?:progress|api-request|tool_result))/;
/** How Claude Code frames a hook's refusal, and how our guard starts one. */
const REFUSAL_START = /^(?:PreToolUse:|Refused: )/;
const MAY_BE_REFUSAL = /PreToolUse:|Refused: |is_error":true/;

export interface ToolCall {
  id: unknown;
  tool: string;
  /** The command line, or the path of a file to edit. */
  subject?: string;
  cwd?: string;
  /** What kept it from running: a hook, or a permission rule or prompt. */
  stoppedBy?: 'hook' | 'permissions';
}

/** One answer of the model. Claude Code writes a row for each of its blocks. */
export interface Turn {
  id: string;
  timestamp?: string;
  model?: string;
  tokens: Tokens;
  /** What advisors used for it, by their model. `tokens` leaves that out. */
  advisors?: Map<string, Tokens>;
  /** False if its rows were written while streaming, when the output count was still too low. */
  isOutputFinal: boolean;
  calls: ToolCall[];
  /** The length of its text, or of the report that it hands back through a tool. */
  characters: number;
  handsBack: boolean;
  /** What came after it: the results of its calls, a new prompt, or both. */
  isAnswered: boolean;
  isPromptNext: boolean;
}

export interface Transcript {
  /** Where and when it started. */
  cwd?: string;
  timestamp?: string;
  sessionId?: string;
  agentType?: string;
  turns: Turn[];
  startsAgents: boolean;
  unreadableLines: number;
}

/** These end a run with its report. They are no tools that an agent's file lists. */
const HANDBACK_TOOLS = ['SubagentHandback', 'StructuredOutput'];

export function readTranscript(file: string): Transcript {
  const transcript: Transcript = { turns: [], startsAgents: false, unreadableLines: 0 };
  const turns = new Map<string, Turn>();
  const calls = new Map<unknown, ToolCall>();
  let last: Turn | undefined;

  const readAnswer = (row: TranscriptRow): void => {
    const id = stringOf(row.message?.id);
    // Claude Code writes its own notices, such as API errors, as answers of this model.
    if (!id || row.message?.model === '<synthetic>') return;
    transcript.agentType ??= stringOf(row.attributionAgent);
    last = cached(turns, id, () => newTurn(id, row));
    addUsage(last, row);
    for (const block of blocksOf(row.message?.content)) {
      if (block.type === 'text') last.characters += stringOf(block.text)?.length ?? 0;
      if (block.type !== 'tool_use' || typeof block.name !== 'string') continue;
      if (HANDBACK_TOOLS.includes(block.name)) {
        last.handsBack = true;
        last.characters = reportLength(block);
      } else if (!calls.has(block.id)) {
        const call = newCall(block, block.name, row);
        if (AGENT_TOOLS.includes(call.tool)) transcript.startsAgents = true;
        calls.set(block.id, call);
        last.calls.push(call);
      }
    }
  };
  const readReply = (row: TranscriptRow, turn: Turn): void => {
    for (const block of blocksOf(row.message?.content)) {
      if (block.type === 'tool_result') turn.isAnswered = true;
      else turn.isPromptNext = true;
      const call = calls.get(block.tool_use_id);
      if (call) call.stoppedBy ??= findStopper(row, block);
    }
  };

  forEachLine(file, (line) => {
    const bulkKind = transcript.cwd && findBulkKind(line);
    if (bulkKind) {
      if (last && bulkKind.endsWith('tool_result')) last.isAnswered = true;
      return;
    }
    const text = line.toString();
    const row = parseRow(text);
    if (!row && text.trim()) transcript.unreadableLines++;
    // A row that is marked as the main thread's is a fork's copy of it.
    if (!row || row.isSidechain === false) return;
    transcript.cwd ??= stringOf(row.cwd);
    transcript.sessionId ??= stringOf(row.sessionId);
    transcript.timestamp ??= stringOf(row.timestamp);
    if (row.type === 'assistant') readAnswer(row);
    else if (row.type === 'user' && last) readReply(row, last);
  });
  transcript.turns = [...turns.values()];
  return transcript;
}

/** Most bytes are tool output and attachments. Their first bytes tell them, so they go unparsed. */
function findBulkKind(line: Buffer): string | undefined {
  if (line[line.length - 1] !== CLOSING_BRACE) return undefined;
  const head = line.toString('latin1', 0, HEAD_BYTES);
  const found = ROW_KIND.exec(head);
  if (!found?.[1]) return undefined;
  if (!found[1].endsWith('tool_result')) return found[1];
  if (line.includes(DENIAL_KEY, -TAIL_BYTES)) return undefined;
  const result = head.slice(found.index);
  const showsItsStart = result.length > RESULT_START_BYTES || head.length === line.length;
  return showsItsStart && !MAY_BE_REFUSAL.test(head) ? found[1] : undefined;
}

function newTurn(id: string, row: TranscriptRow): Turn {
  return {
    id,
    timestamp: stringOf(row.timestamp),
    model: stringOf(row.message?.model),
    tokens: noTokens(),
    isOutputFinal: false,
    calls: [],
    characters: 0,
    handsBack: false,
    isAnswered: false,
    isPromptNext: false,
  };
}

/** Each row of a turn repeats the counts as they stood when it was written. */
function addUsage(turn: Turn, { message }: TranscriptRow): void {
  const usage = message?.usage;
  if (!usage) return;
  turn.tokens = larger(turn.tokens, readTokens(usage));
  if (message.stop_reason) turn.isOutputFinal = true;
  if (!Array.isArray(usage.iterations)) return;
  const advice = usage.iterations.filter((iteration) => iteration?.type === 'advisor_message');
  for (const [model, iterations] of groupBy(advice, ({ model }) => stringOf(model) ?? 'advisor')) {
    const tokens = noTokens();
    for (const iteration of iterations) addTokens(tokens, readTokens(iteration));
    turn.advisors ??= new Map();
    turn.advisors.set(model, larger(turn.advisors.get(model) ?? tokens, tokens));
  }
}

function newCall({ id, input }: Block, tool: string, row: TranscriptRow): ToolCall {
  const subject = stringOf(input?.command ?? input?.file_path ?? input?.notebook_path);
  return { id, tool, subject, cwd: stringOf(row.cwd) };
}

function reportLength({ input }: Block): number {
  const lengths = Object.values(input ?? {}).map(
    (value) => (stringOf(value) ?? JSON.stringify(value)).length,
  );
  return lengths.reduce((sum, length) => sum + length, 0);
}

/** Older versions name a hook only in the result's text. */
function findStopper(row: TranscriptRow, block: Block): ToolCall['stoppedBy'] {
  if (block.is_error !== true) return undefined;
  const text = stringOf(blocksOf(block.content)[0]?.text) ?? '';
  const { permissionDecision, toolDenialKind } = row;
  const isHook = permissionDecision
    ? permissionDecision.source === 'hook'
    : REFUSAL_START.test(text);
  if (isHook && permissionDecision?.decision !== 'accept') return 'hook';
  return toolDenialKind === undefined ? undefined : 'permissions';
}
