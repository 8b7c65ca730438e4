import type { Powers } from '../../agent/powers/powers.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { misspeltKey } from '../../claude/spelling.ts';
import {
  currentName,
  serverNames,
  toolList,
  toolOf,
  toolPrefixOf,
  toolsNamedIn,
} from '../../claude/tools.ts';

export interface ToolChanges {
  /**
   * Received, though the file does not give them or gives only a part, as in `Bash(git diff:*)`.
   */
  added: string[];
  dropped: string[];
  /** MCP tools and servers of the file. A rehearsal starts no server, so it cannot see these. */
  untried: string[];
}

/** Compares with what the file appears to say, which includes a list under a misspelt key. */
export function toolChanges({ fields, startable }: Powers, received: string[]): ToolChanges {
  // An empty `tools:` is null, and gives no tool.
  const allowlist = fields.tools === undefined ? underMisspeltKey(fields, 'tools') : fields.tools;
  const entries = toolList(allowlist).map(currentName);
  if (startable) entries.push('Agent');
  const denied = toolsNamedIn(
    fields.disallowedTools ?? underMisspeltKey(fields, 'disallowedTools'),
  );
  const givesAll = allowlist === undefined || entries.includes('*');
  const isGiven = (tool: string): boolean =>
    (givesAll || entries.includes(tool)) && !denied.includes(tool);

  const expected = [...new Set(entries.map(toolOf))].filter(
    (tool) => tool !== '*' && !denied.includes(tool),
  );
  const absent = expected.filter((tool) => !received.includes(tool));
  const untried = new Set(absent.filter(isMcp));
  for (const server of serverNames(fields)) untried.add(toolPrefixOf(server));
  return {
    added: received.filter((tool) => !isGiven(tool)),
    dropped: absent.filter((tool) => !isMcp(tool)),
    untried: [...untried],
  };
}

function underMisspeltKey(fields: Fields, field: string): unknown {
  const key = misspeltKey(fields, field);
  return key && fields[key];
}

function isMcp(tool: string): boolean {
  return tool.startsWith('mcp__');
}
