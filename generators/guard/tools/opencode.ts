import path from 'node:path';
import { type Dialect, editCall, patchCalls, shellCall } from './dialect.ts';

/** OpenCode's permissions, each with the tool that it stands for. Most tools have their own. */
export const OPENCODE_TOOLS = new Map([
  ['bash', 'Bash'],
  ['edit', 'Write'],
  ['read', 'Read'],
  ['lsp', 'Read'],
  ['grep', 'Grep'],
  ['glob', 'Glob'],
  ['list', 'Glob'],
  ['webfetch', 'WebFetch'],
  ['websearch', 'WebSearch'],
  ['codesearch', 'WebSearch'],
  ['skill', 'Skill'],
  ['task', 'Agent'],
]);

/** `invalid` is how OpenCode tells the model that a tool does not exist. */
const HARMLESS = ['todowrite', 'todoread', 'question', 'invalid'];

export const opencode: Dialect = {
  translate(tool, input, cwd) {
    if (tool === 'bash') {
      return [shellCall(input.command, path.resolve(cwd, String(input.workdir ?? '')))];
    }
    if (tool === 'edit' || tool === 'write') return [editCall(input.filePath)];
    if (tool === 'apply_patch') return patchCalls(input.patchText);
    if (HARMLESS.includes(tool)) return [];
    // A server's tool is named `server_tool`, with nothing to mark it.
    const other = tool.includes('_') ? `mcp__${tool}` : tool;
    return [{ tool: OPENCODE_TOOLS.get(tool) ?? other, input }];
  },
};
