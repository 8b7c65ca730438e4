// What a session's own transcript says about its subagents. It is large, so it is read only for
// runs whose own files leave a question open.
import {
  AGENT_TOOLS,
  blocksOf,
  forEachLine,
  parseRow,
  stringOf,
  type TranscriptRow,
} from './rows.ts';

const NOTIFICATION = /<task-id>([^<]+)<\/task-id>.{0,2000}?<status>(\w+)<\/status>/gs;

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
