// Agents that can do more than their file suggests.
import {
  EDIT_TOOLS,
  GUARDED_TOOLS,
  SHELL_TOOLS,
  serverNames,
  toolPrefixOf,
  toolsNamedIn,
} from '../../claude/tools.ts';
import { adoptHint } from '../adopt-hint.ts';
import { allGuards, isGuarded, type LoadedAgent } from '../agent.ts';
import type { Locator } from '../position.ts';
import { defineRule, quote } from '../rule.ts';

const SAYS_READ_ONLY =
  /(?<!not )\bread[- ]?only\b|\bnever (?:edits?|modifies|modify|changes?) (?:any )?(?:files?|code|anything)/i;
const PROMPT_SAYS_READ_ONLY = /\byou are (?:an? )?(?:strictly )?\**read[- ]only\b/i;

function listsEditingTool(agent: LoadedAgent): boolean {
  return toolsNamedIn(agent.fields.tools).some((tool) => EDIT_TOOLS.includes(tool));
}

function hasReadOnlyList(agent: LoadedAgent): boolean {
  return !agent.powers.all && !listsEditingTool(agent);
}

/** Those of `tools` that the agent holds with no guard on them. */
function unguardedTools(agent: LoadedAgent, tools: string[]): string[] {
  return tools.filter((tool) => agent.powers.tools.includes(tool) && !isGuarded(agent, tool));
}

/** Where the file presents the agent as one that cannot write. */
export function readOnlyClaim(agent: LoadedAgent): Locator | undefined {
  const phrase = SAYS_READ_ONLY.exec(agent.description)?.[0];
  if (phrase) return { key: 'description', text: phrase };
  const { denied } = agent.powers;
  if (denied.includes('Write') && denied.includes('Edit')) return { key: 'disallowedTools' };
  if (agent.fields.permissionMode === 'plan') return { key: 'permissionMode' };
  const inPrompt = PROMPT_SAYS_READ_ONLY.exec(agent.loaded.body)?.[0];
  return inPrompt ? { text: inPrompt } : undefined;
}

export const memoryGrantsWrite = defineRule({
  id: 'memory-grants-write',
  severity: 'warning',
  summary: 'memory adds Write and Edit to a read-only list',
  *check(agent) {
    if (!agent.fields.memory || !hasReadOnlyList(agent)) return;
    const added = unguardedTools(agent, EDIT_TOOLS);
    if (added.length === 0) return;
    yield {
      severity: readOnlyClaim(agent) ? 'error' : 'warning',
      at: { key: 'memory' },
      message: `"memory" adds ${added.join(' and ')}, for any file, although "tools" leaves them out.`,
      hint: 'Remove "memory", add "disallowedTools: Write, Edit", or list both tools if they are wanted.',
    };
  },
});

export const agentToolEscape = defineRule({
  id: 'agent-tool-escape',
  severity: 'warning',
  summary: 'A restricted agent can start one that is not',
  *check(agent) {
    if (unguardedTools(agent, ['Agent']).length === 0) return;
    const { isMainThread, startable } = agent.powers;
    // A main thread's list of agents holds, and to delegate is the very job of one with few tools.
    if (startable) return;
    const hasFewTools = hasReadOnlyList(agent) && !isMainThread;
    const isRestricted = hasFewTools || allGuards(agent).length > 0 || readOnlyClaim(agent);
    if (!isRestricted) return;
    const message =
      "With the Agent tool it can start a child that has Bash and Write, outside this agent's limits and hooks.";
    if (agent.powers.all) {
      yield { at: { key: 'name' }, message, hint: 'Add Agent to "disallowedTools".' };
    } else {
      const hint = isMainThread
        ? 'Name the agents that it may start, as in Agent(reviewer).'
        : 'Remove Agent (or Task) from "tools".';
      yield { at: { key: 'tools', text: 'Agent' }, message, hint };
    }
  },
});

export const inlineServerTools = defineRule({
  id: 'inline-server-tools',
  severity: 'warning',
  summary: 'A server under mcpServers adds tools to a read-only list',
  *check(agent) {
    const servers = serverNames(agent.fields);
    if (servers.length === 0 || !hasReadOnlyList(agent)) return;
    const tools = toolsNamedIn(agent.fields.tools);
    for (const server of servers) {
      const whole = toolPrefixOf(server);
      const isListed = tools.includes(whole) || tools.includes(`${whole}__*`);
      // Whoever denies some of its tools knows that the rest come along.
      const isTrimmed = agent.powers.denied.some((tool) => tool.startsWith(`${whole}__`));
      if (isListed || isTrimmed || !agent.powers.toolsHere.includes(whole)) continue;
      yield {
        at: { key: 'mcpServers', text: server },
        message: `The MCP server ${quote(server)} under "mcpServers" adds all of its tools, although "tools" does not list them.`,
        hint: `List ${quote(whole)} if that is wanted. If not, put the others under "disallowedTools", or name the server only in .mcp.json.`,
      };
    }
  },
});

export const bypassPermissions = defineRule({
  id: 'bypass-permissions',
  severity: 'warning',
  summary: 'The agent asks to skip permission prompts',
  *check({ fields }) {
    if (fields.permissionMode !== 'bypassPermissions') return;
    yield {
      at: { key: 'permissionMode', text: 'bypassPermissions' },
      message:
        'On some versions of Claude Code, bypassPermissions lets the agent act without any permission prompt.',
      hint: 'Remove it, and approve the commands that the agent needs in "permissions.allow" of the settings.',
    };
  },
});

export const readOnlyCanWrite = defineRule({
  id: 'read-only-can-write',
  severity: 'warning',
  summary: 'An agent that is said to be read-only can write',
  *check(agent) {
    // Editing tools that the list names are no surprise, and those from "memory" have their own
    // rule.
    const risky = agent.powers.all ? GUARDED_TOOLS : SHELL_TOOLS;
    const open = unguardedTools(agent, risky);
    if (open.length === 0 || listsEditingTool(agent)) return;
    // hook-gap reports a guard that misses only Monitor.
    if (open.join() === 'Monitor' && isGuarded(agent, 'Bash')) return;
    const at = readOnlyClaim(agent);
    if (!at) return;
    const aboutMode =
      at.key === 'permissionMode' ? " The parent's permission mode can override plan mode." : '';
    yield {
      at,
      message: `The agent looks read-only, but no guard stops it from changing files through ${open.join(', ')}.${aboutMode}`,
      hint: adoptHint(agent, 'read-only'),
    };
  },
});
