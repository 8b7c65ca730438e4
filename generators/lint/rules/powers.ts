import { EDIT_TOOLS, inlineServers, SHELL_TOOLS, toolList, toolOf } from '../../claude/tools.ts';
import { allGuards, isGuarded, type LoadedAgent, type Rule } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';
import type { Place } from '../position.ts';

const SAYS_READ_ONLY =
  /(?<!not )\bread[- ]?only\b|\bnever (?:edits?|modifies|modify|changes?) (?:any )?(?:files?|code|anything)/i;
const PROMPT_SAYS_READ_ONLY = /\byou are (?:an? )?(?:strictly )?\**read[- ]only\b/i;

function listed({ fields }: LoadedAgent, key: string): string[] {
  return toolList(fields[key]).map(toolOf);
}

function hasReadOnlyList(agent: LoadedAgent): boolean {
  return !agent.powers.all && !listed(agent, 'tools').some((tool) => EDIT_TOOLS.includes(tool));
}

/** Where the file presents the agent as one that cannot write. */
function readOnlyClaim(agent: LoadedAgent): Place | undefined {
  const phrase = SAYS_READ_ONLY.exec(agent.description)?.[0];
  if (phrase) return { key: 'description', text: phrase };
  const denied = listed(agent, 'disallowedTools');
  if (denied.includes('Write') && denied.includes('Edit')) return { key: 'disallowedTools' };
  if (agent.fields.permissionMode === 'plan') return { key: 'permissionMode' };
  const inPrompt = PROMPT_SAYS_READ_ONLY.exec(agent.loaded.body)?.[0];
  return inPrompt ? { text: inPrompt } : undefined;
}

function* memoryWrites(agent: LoadedAgent): Iterable<Violation> {
  if (!agent.fields.memory || !hasReadOnlyList(agent)) return;
  const added = agent.powers.tools.filter(
    (tool) => EDIT_TOOLS.includes(tool) && !isGuarded(agent, tool),
  );
  if (added.length === 0) return;
  yield {
    rule: 'memory-grants-write',
    severity: readOnlyClaim(agent) ? 'error' : 'warning',
    at: { key: 'memory' },
    message: `"memory" adds ${added.join(' and ')}, for any file, although "tools" leaves them out.`,
    hint: 'Remove "memory", add "disallowedTools: Write, Edit", or list both tools if they are wanted.',
  };
}

function* escapesThroughAgent(agent: LoadedAgent): Iterable<Violation> {
  if (!agent.powers.tools.includes('Agent') || isGuarded(agent, 'Agent')) return;
  if (!hasReadOnlyList(agent) && allGuards(agent).length === 0 && !readOnlyClaim(agent)) return;
  yield {
    rule: 'agent-tool-escape',
    at: {
      key: agent.powers.all ? 'name' : 'tools',
      text: listed(agent, 'tools').includes('Agent') ? 'Agent' : '',
    },
    message:
      "With the Agent tool it can start a child that has Bash and Write, outside this agent's limits and hooks.",
    hint: agent.powers.all
      ? 'Add Agent to "disallowedTools".'
      : 'Remove Agent (or Task) from "tools".',
  };
}

function* inlineServerTools(agent: LoadedAgent): Iterable<Violation> {
  const servers = inlineServers(agent.fields);
  if (servers.length === 0 || !hasReadOnlyList(agent)) return;
  const tools = listed(agent, 'tools');
  for (const server of servers) {
    const whole = `mcp__${server}`;
    if (
      !agent.powers.tools.includes(whole) ||
      tools.includes(whole) ||
      tools.includes(`${whole}__*`)
    )
      continue;
    yield {
      rule: 'inline-server-tools',
      at: { key: 'mcpServers', text: server },
      message: `The inline MCP server ${quote(server)} adds all of its tools, although "tools" does not list them.`,
      hint: `List ${quote(whole)} if that is wanted. If not, define the server in .mcp.json and list single tools.`,
    };
  }
}

function* bypassesPermissions({ fields }: LoadedAgent): Iterable<Violation> {
  if (fields.permissionMode !== 'bypassPermissions') return;
  yield {
    rule: 'bypass-permissions',
    at: { key: 'permissionMode', text: 'bypassPermissions' },
    message:
      'On some versions of Claude Code, bypassPermissions lets the agent act without any permission prompt.',
    hint: 'Remove it, and approve the commands that the agent needs in "permissions.allow" of the settings.',
  };
}

function* readOnlyWrites(agent: LoadedAgent): Iterable<Violation> {
  // Editing tools that the list names are no surprise, and those from "memory" have their own rule.
  const risky = agent.powers.all ? [...SHELL_TOOLS, ...EDIT_TOOLS] : SHELL_TOOLS;
  const at = risky.some((tool) => agent.powers.tools.includes(tool))
    ? readOnlyClaim(agent)
    : undefined;
  if (!at || listed(agent, 'tools').some((tool) => EDIT_TOOLS.includes(tool))) return;
  const open = risky.filter((tool) => agent.powers.tools.includes(tool) && !isGuarded(agent, tool));
  if (open.length === 0 || (open.length === 1 && open[0] === 'Monitor' && isGuarded(agent, 'Bash')))
    return;
  const mode =
    at.key === 'permissionMode' ? " The parent's permission mode can override plan mode." : '';
  yield {
    rule: 'read-only-can-write',
    at,
    message: `The agent looks read-only, but no guard stops it from changing files through ${open.join(', ')}.${mode}`,
    hint: 'List only Read, Grep and Glob in "tools", or add a guard with --hook read-only.',
  };
}

export const POWER_RULES: Rule[] = [
  memoryWrites,
  escapesThroughAgent,
  inlineServerTools,
  bypassesPermissions,
  readOnlyWrites,
];
