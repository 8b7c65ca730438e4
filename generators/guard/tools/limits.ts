// Codex and OpenCode do not enforce an agent's tool list as Claude Code does, so the guard does.
import { checkReader } from '../programs/readers.ts';
import { LEAVE_TO_CALLER, quoted, refusalOf, refuse } from '../refusal.ts';
import { checkScript } from '../shell/walk.ts';
import type { CallCheck } from '../types.ts';
import type { ToolCall } from './dialect.ts';

/** In the tool's own folder. An export writes it, and the guard reads its `agents`. */
export const TOOL_RECORD = 'subagents.lock.json';

const FILE_READERS = 'cat cd cut echo find grep head ls nl pwd rg sed sort tail uniq wc xargs';

/** What an exported agent may use. Names are Claude Code's, and may end in `*`. */
export interface Limits {
  /** `Write` stands for every way to change a file. */
  tools: string[];
  denied?: string[];
  /** Its policy or script judges its commands and edits. */
  guarded: boolean;
}

export function mayUse({ tools, denied = [] }: Limits, tool: string): boolean {
  const covers = (entry: string): boolean =>
    entry.endsWith('*') ? tool.startsWith(entry.slice(0, -1)) : tool === entry;
  return tools.some(covers) && !denied.some(covers);
}

/** Refuses a tool that the agent lacks, and a guarded agent's way to an unguarded one. */
export function checkLimits(
  { tool, input }: ToolCall,
  limits: Limits,
  agents: Map<string, Limits>,
): void {
  if (!mayUse(limits, tool)) refuse(describeLack(tool), LEAVE_TO_CALLER);
  if (tool === 'Agent' && limits.guarded && !agents.get(String(input.subagent_type))?.guarded) {
    refuse('a guarded agent may start only guarded agents, and message none', LEAVE_TO_CALLER);
  }
}

/** Accepts only commands that do the work of Read, Grep and Glob. */
export function checkFileReading(command: string, cwd: string): void {
  const check: CallCheck = (call) => {
    const program = call.words[0]?.text ?? '';
    if (!FILE_READERS.split(' ').includes(program))
      refuse(`${quoted(program)} does more than read files`);
    checkReader(call, check);
  };
  const refusal = refusalOf(() => checkScript(command, cwd, check));
  if (refusal)
    refuse(refusal.message, 'This agent only reads files: use cat, ls, rg, find or sed -n.');
}

function describeLack(tool: string): string {
  if (tool === 'Write') return 'this agent does not change files';
  if (tool === 'Bash') return 'this agent does not run commands';
  if (tool === 'Agent') return 'this agent does not start or message other agents';
  return `this agent does not have the tool ${quoted(tool)}`;
}
