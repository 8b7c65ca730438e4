import type { Fields } from '../claude/frontmatter.ts';
import { intendedField } from '../claude/spelling.ts';
import { currentName, inlineServers, toolList, toolOf } from '../claude/tools.ts';

export interface ToolChanges {
  /** Received, though the file does not give them or gives only a part, as in `Bash(git diff:*)`. */
  added: string[];
  dropped: string[];
  /** MCP tools and servers of the file. A rehearsal starts no server, so it cannot see these. */
  untried: string[];
}

/** Compares with what the file appears to say, which includes a list under a key that Claude Code does not know. */
export function toolChanges(fields: Fields, received: string[]): ToolChanges {
  const allowlist = fields.tools === undefined ? valueLike(fields, 'tools') : (fields.tools ?? []);
  const entries = toolList(allowlist).map(currentName);
  const denied = toolList(fields.disallowedTools ?? valueLike(fields, 'disallowedTools')).map(
    toolOf,
  );
  const givesAll = allowlist === undefined || entries.includes('*');
  const absent = [...new Set(entries.map(toolOf))].filter(
    (tool) => ![...received, ...denied, '*'].includes(tool),
  );
  return {
    added: received.filter(
      (tool) => denied.includes(tool) || !(givesAll || entries.includes(tool)),
    ),
    dropped: absent.filter((tool) => !isMcp(tool)),
    untried: [
      ...new Set([
        ...absent.filter(isMcp),
        ...inlineServers(fields).map((server) => `mcp__${server}`),
      ]),
    ],
  };
}

function valueLike(fields: Fields, field: string): unknown {
  return Object.entries(fields).find(([key]) => intendedField(key) === field)?.[1];
}

function isMcp(tool: string): boolean {
  return tool.startsWith('mcp__');
}
