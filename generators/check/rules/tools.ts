// Single entries of `tools` and `disallowedTools`.

import type { Powers } from '../../agent/powers/powers.ts';
import { intendedTool } from '../../claude/spelling.ts';
import {
  EDIT_TOOLS,
  effectiveTools,
  hasSpecifier,
  kindOf,
  TOOL_NAMES,
  type ToolKind,
  toolList,
  toolOf,
} from '../../claude/tools.ts';
import { closest } from '../../shared/terminal/suggest.ts';
import { cached } from '../../shared/values.ts';
import { adoptHint } from '../adopt-hint.ts';
import type { LoadedAgent } from '../agent.ts';
import type { Locator } from '../position.ts';
import { about, defineRule, quote, type Several } from '../rule.ts';

interface ListEntry {
  /** As written, with any parentheses. */
  entry: string;
  tool: string;
  kind: ToolKind;
  at: Locator;
}

type ToolField = 'tools' | 'disallowedTools';

/** Several rules read these lists, so each agent's are split once. */
const entriesByAgent = new WeakMap<LoadedAgent, Record<ToolField, ListEntry[]>>();

function listEntries(agent: LoadedAgent, key: ToolField, ...kinds: ToolKind[]): ListEntry[] {
  const lists = cached(entriesByAgent, agent, () => ({
    tools: readList(agent, 'tools'),
    disallowedTools: readList(agent, 'disallowedTools'),
  }));
  return lists[key].filter(({ kind }) => kinds.includes(kind));
}

function readList({ fields }: LoadedAgent, key: ToolField): ListEntry[] {
  const entries = new Set(toolList(fields[key]));
  entries.delete(key === 'tools' ? '*' : 'mcp__*');
  return [...entries].map((entry) => {
    const tool = toolOf(entry);
    return { entry, tool, kind: kindOf(tool), at: { key, text: entry } };
  });
}

function likelyTool(tool: string): string | undefined {
  return intendedTool(tool) ?? closest(tool, TOOL_NAMES);
}

function spellingHint(tool: string): string {
  const likely = likelyTool(tool);
  if (likely) return `Did you mean "${likely}"?`;
  return 'Remove it. An MCP tool is written mcp__server or mcp__server__tool.';
}

function unknownAmong(tool: string, outcome: string): Several {
  return {
    item: tool,
    replacement: likelyTool(tool),
    message: (tools) => `There are no tools ${tools}, so ${outcome}.`,
    hint: 'Remove the names that mean no tool. An MCP tool is written mcp__server or mcp__server__tool.',
  };
}

/** The tool that the agent keeps because this entry of `disallowedTools` misspells it. */
function keptTool({ powers }: LoadedAgent, misspelt: string): string | undefined {
  const likely = likelyTool(misspelt);
  return powers.tools.find((tool) => tool === likely);
}

export const unknownTool = defineRule({
  id: 'unknown-tool',
  severity: 'warning',
  summary: 'No tool has this name',
  *check(agent) {
    for (const { tool, at } of listEntries(agent, 'tools', 'unknown')) {
      yield {
        at,
        message: `There is no tool ${quote(tool)}, so it is dropped.`,
        hint: spellingHint(tool),
        fixable: intendedTool(tool) !== undefined,
        several: unknownAmong(tool, 'they are dropped'),
      };
    }
    for (const { tool, at } of listEntries(agent, 'disallowedTools', 'unknown')) {
      if (keptTool(agent, tool)) continue;
      const message = `There is no tool ${quote(tool)}, so this takes nothing away.`;
      const several = unknownAmong(tool, 'these take nothing away');
      yield { at, message, hint: spellingHint(tool), several };
    }
  },
});

export const ineffectiveDisallow = defineRule({
  id: 'ineffective-disallow',
  severity: 'error',
  summary: 'A misspelt name in disallowedTools removes nothing',
  *check(agent) {
    for (const { tool, at } of listEntries(agent, 'disallowedTools', 'unknown')) {
      const kept = keptTool(agent, tool);
      if (!kept) continue;
      const message = `There is no tool ${quote(tool)}, so the agent keeps ${kept}.`;
      const several = unknownAmong(tool, 'the agent keeps the tools that were meant');
      yield { at, message, hint: `Did you mean "${kept}"?`, fixable: true, several };
    }
  },
});

export const retiredTool = defineRule({
  id: 'retired-tool',
  severity: 'warning',
  summary: 'The tool no longer exists',
  *check(agent) {
    for (const { tool, at } of listEntries(agent, 'tools', 'retired')) {
      const successor = intendedTool(tool);
      yield {
        at,
        message: `The tool ${quote(tool)} no longer exists, so it is dropped.`,
        hint: successor ? `Use "${successor}".` : 'Remove it.',
        fixable: true,
        several: {
          item: tool,
          replacement: successor,
          message: (tools) => `The tools ${tools} no longer exist, so they are dropped.`,
          hint: 'Remove those that have no successor.',
        },
      };
    }
    for (const { tool, at } of listEntries(agent, 'disallowedTools', 'retired')) {
      yield {
        severity: 'note',
        at,
        message: `The tool ${quote(tool)} no longer exists, so this takes nothing away.`,
        hint: 'Remove it from the list.',
        several: {
          item: tool,
          message: (tools) => `The tools ${tools} no longer exist, so these take nothing away.`,
          hint: 'Remove them from the list.',
        },
      };
    }
  },
});

export const neverGivenTool = defineRule({
  id: 'never-given-tool',
  severity: 'warning',
  summary: 'A subagent never gets this tool',
  *check(agent) {
    for (const { tool, at } of listEntries(agent, 'tools', 'never-given')) {
      if (agent.powers.isMainThread) continue;
      const hint = 'Leave what it cannot get out of "tools".';
      yield { at, hint, ...about(tool, (tools) => `A subagent never gets ${tools}.`) };
    }
  },
});

export const backgroundDroppedTool = defineRule({
  id: 'background-dropped-tool',
  severity: 'warning',
  summary: 'A background subagent does not get this tool',
  *check(agent) {
    for (const { tool, at } of listEntries(agent, 'tools', 'foreground-only')) {
      if (agent.powers.isMainThread || agent.powers.tools.includes(tool)) continue;
      yield {
        at,
        ...about(
          tool,
          (tools) =>
            `Subagents run in the background by default, and there they do not get ${tools}.`,
        ),
        hint: 'Leave that work to the main thread, and shorten "tools".',
      };
    }
  },
});

export const toolSpecifier = defineRule({
  id: 'tool-specifier',
  severity: 'error',
  summary: 'The part in parentheses after a tool is ignored',
  *check(agent) {
    const allowed = listEntries(agent, 'tools', 'usable', 'mcp');
    for (const { entry, tool, at } of allowed) {
      if (!hasSpecifier(entry) || (tool === 'Agent' && agent.powers.isMainThread)) continue;
      // Agent(a, b) works under `claude --agent`. A tool that is also listed whole is no surprise.
      const isHarmless = tool === 'Agent' || allowed.some((other) => other.entry === tool);
      yield {
        severity: isHarmless ? 'warning' : 'error',
        at,
        message: `A subagent ignores the part in parentheses: ${quote(entry)} grants all of ${tool}.`,
        several: {
          item: entry,
          message: (entries) =>
            `A subagent ignores the parts in parentheses: ${entries} each grant a whole tool.`,
        },
        hint: specifierHint(agent, tool),
      };
    }
    for (const { entry, tool, at } of listEntries(agent, 'disallowedTools', 'usable', 'mcp')) {
      if (!hasSpecifier(entry) || effectiveTools({ tools: tool }, agent.version).refused) continue;
      yield {
        severity: 'warning',
        at,
        message: `The part in parentheses is ignored: ${quote(entry)} removes all of ${tool}.`,
        several: {
          item: entry,
          message: (entries) =>
            `The parts in parentheses are ignored: ${entries} each remove a whole tool.`,
        },
        hint: 'To forbid only some calls, use a guard or "permissions.deny" in the settings.',
      };
    }
  },
});

function specifierHint(agent: LoadedAgent, tool: string): string {
  if (tool === 'Bash' || EDIT_TOOLS.includes(tool)) return adoptHint(agent);
  if (tool === 'Agent') {
    return 'Keep it if the agent runs as the main thread, where the list holds. For a subagent, put Agent(name) for the others in "permissions.deny" of the settings.';
  }
  return `Write "${tool}", and put the limit in "permissions.deny" of the settings.`;
}

/** The settings are the cause, and have a rule of their own. */
function losesTools({ overrides }: Powers): boolean {
  return overrides.some(({ subject }) => subject === 'tools');
}

const LIST_TOOLS_HINT = 'List tools that a subagent gets, such as Read, Grep, Glob.';

export const noUsableTools = defineRule({
  id: 'no-usable-tools',
  severity: 'error',
  summary: 'None of the listed tools reaches the agent',
  *check({ powers }) {
    if (!powers.refused || losesTools(powers)) return;
    yield {
      at: { key: 'tools' },
      message: 'None of the listed tools reaches a subagent, so Claude Code refuses to launch it.',
      hint: LIST_TOOLS_HINT,
      fixable: true,
    };
  },
});

export const emptyTools = defineRule({
  id: 'empty-tools',
  severity: 'warning',
  summary: 'The tool list is empty',
  *check({ fields, powers }) {
    if (powers.refused || powers.all || powers.tools.length > 0 || losesTools(powers)) return;
    const isDeliberate = Array.isArray(fields.tools) && fields.tools.length === 0;
    yield {
      severity: isDeliberate ? 'note' : 'warning',
      at: { key: 'tools' },
      message: 'The agent starts with no tools at all.',
      hint: LIST_TOOLS_HINT,
    };
  },
});
