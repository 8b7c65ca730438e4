// What a session's own transcript says about its subagents. It is large, so it is parsed only
// where the subagents' own files leave a question open.
import {
  AGENT_TOOLS,
  blocksOf,
  forEachLine,
  holdsText,
  parseRow,
  stringOf,
  type TranscriptRow,
} from './rows.ts';

const NOTIFICATION = /<task-id>([^<]+)<\/task-id>.{0,2000}?<status>(\w+)<\/status>/gs;
/** Claude Code quotes the start check's command when it fails or is not permitted. */
const QUOTED_COMMAND = '!`node ';
const START_CHECK_FAILURE = /failed for pattern .*subagent-guard/;
const NOTIFIED_CALL = /<tool-use-id>([^<]+)<\/tool-use-id>/;

/** A delegation that the start check stopped. It leaves no transcript of its own. */
interface StoppedStart {
  callId: unknown;
  agent: string;
  time: number;
}

export interface Delegations {
  /** By agent id. */
  types: Map<string, string>;
  /** The ids of the agents that the session took for completed. */
  completed: Set<string>;
}

export function readDelegations(file: string): Delegations {
  const typeByCall = new Map<unknown, string>();
  const types = new Map<string, string>();
  const completed = new Set<string>();

  const link = (agentId: unknown, type: unknown): void => {
    if (typeof agentId !== 'string' || typeof type !== 'string') return;
    if (!types.has(agentId)) types.set(agentId, type);
  };
  const read = (row: TranscriptRow): void => {
    const result = row.toolUseResult;
    link(row.data?.agentId, typeByCall.get(row.parentToolUseID));
    for (const block of blocksOf(row.message?.content)) {
      if (block.type === 'tool_use' && AGENT_TOOLS.includes(block.name)) {
        typeByCall.set(block.id, stringOf(block.input?.subagent_type) ?? 'general-purpose');
      }
      if (block.type === 'tool_result') {
        link(result?.agentId, result?.agentType ?? typeByCall.get(block.tool_use_id));
      }
    }
    if (result?.status === 'completed') completed.add(String(result.agentId));
  };

  forEachLine(file, (line) => {
    const text = line.toString('latin1');
    if (/"(?:agentId"|Agent"|Task")/.test(text)) read(parseRow(line.toString()) ?? {});
    for (const [, agentId = '', status] of text.matchAll(NOTIFICATION)) {
      if (status === 'completed') completed.add(agentId);
      else completed.delete(agentId);
    }
  });
  return { types, completed };
}

export function readStoppedStarts(file: string): StoppedStart[] {
  if (!holdsText(file, QUOTED_COMMAND)) return [];
  const started = new Map<unknown, StoppedStart>();
  const stopped = new Set<unknown>();
  forEachLine(file, (line) => {
    const text = line.toString();
    const isFailure = START_CHECK_FAILURE.test(text);
    if (!isFailure && !text.includes('"subagent_type"')) return;
    const row = parseRow(text);
    for (const { type, id, input, is_error, tool_use_id } of blocksOf(row?.message?.content)) {
      const agent = type === 'tool_use' ? stringOf(input?.subagent_type) : undefined;
      if (agent) started.set(id, { callId: id, agent, time: Date.parse(`${row?.timestamp}`) });
      if (isFailure && is_error === true) stopped.add(tool_use_id);
    }
    // In the background, the call succeeds and a notification brings the failure.
    if (isFailure && text.includes('<status>failed<')) stopped.add(NOTIFIED_CALL.exec(text)?.[1]);
  });
  return [...started.values()].filter(({ callId }) => stopped.has(callId));
}

/** The ids of the main thread's messages, which a fork's transcript may repeat. */
export function readMessageIds(file: string): string[] {
  const ids: string[] = [];
  forEachLine(file, (line) => {
    const row = line.includes('"assistant"') ? parseRow(line.toString()) : undefined;
    const id = stringOf(row?.message?.id);
    if (id && row?.type === 'assistant' && !row.isSidechain) ids.push(id);
  });
  return ids;
}
