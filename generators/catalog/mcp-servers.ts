import type { Fields } from '../claude/frontmatter.ts';
import { toolList, toolPrefixOf } from '../claude/tools.ts';
import { UsageError } from '../shared/errors.ts';
import { isMap } from '../shared/values.ts';
import { holdsSecret } from './answers.ts';

const FORMS =
  "Write it as name=command or name=URL, as in 'docs=npx -y docs-mcp@1.2.0'. A server that Claude Code already has needs only its name.";
const WORD = /(?:[^\s'"]|'[^']*'|"[^"]*")+/g;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const SECRET_OPTION = /(?:key|token|secret|password)[= ]["']?(?![$-])\S{8}/i;

/** An MCP server that the user gives an agent. One without a definition is Claude Code's already. */
interface Server {
  name: string;
  definition?: Fields;
}

/** Reads `name`, `name=command` or `name=URL`. */
export function parseServer(typed: string): Server {
  const [, name, value] = /^\s*([\w.:-]+)\s*(?:=\s*(\S.*?)\s*)?$/.exec(typed) ?? [];
  if (holdsSecret(typed) || SECRET_OPTION.test(typed)) {
    throw new UsageError(
      'The MCP server holds a password or token, and agent files get committed.',
      'A server sees your environment, so set it there. Or add the server with `claude mcp add`, and give only its name here.',
    );
  }
  if (name === undefined) throw new UsageError(`"${typed}" is not an MCP server.`, FORMS);
  if (value === undefined) return { name };
  if (/^https?:\/\/\S+$/.test(value)) {
    return { name, definition: { type: /\/sse\/?$/.test(value) ? 'sse' : 'http', url: value } };
  }
  return { name, definition: parseCommand(value) };
}

function parseCommand(line: string): Fields {
  if (line.replace(WORD, '').trim() !== '') {
    throw new UsageError(`A quote is not closed in the MCP server's command: ${line}`, FORMS);
  }
  const words = (line.match(WORD) ?? []).map((word) => word.replace(/(['"])(.*?)\1/g, '$2'));
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (start < 0) throw new UsageError(`The MCP server has no command: ${line}`, FORMS);
  const [command, ...args] = words.slice(start);
  const variables = words.slice(0, start).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []);
  return start === 0 ? { command, args } : { command, args, env: Object.fromEntries(variables) };
}

/** The fields with these servers and their tools added. */
export function withServers(fields: Fields, typed: string[] = []): Fields {
  const changed = { ...fields };
  for (const { name, definition } of typed.filter(Boolean).map(parseServer)) {
    // Without an allowlist, the agent has every server's tools already.
    if (changed.tools !== undefined) {
      changed.tools = [...new Set([...toolList(changed.tools), toolPrefixOf(name)])].join(', ');
    }
    if (!definition) continue;
    const others = [changed.mcpServers ?? []].flat().filter((item) => !isMap(item) || !item[name]);
    changed.mcpServers = [...others, { [name]: definition }];
  }
  return changed;
}
