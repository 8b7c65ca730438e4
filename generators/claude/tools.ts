import { isMap, isText, splitAtSpaces } from '../shared/values.ts';
import { isValid } from './fields.ts';
import type { Fields } from './frontmatter.ts';
import type { HostShell } from './shell.ts';
import { behaviourOf } from './versions.ts';

/** What a subagent without an allowlist gets. */
const DEFAULT_TOOLS =
  splitAtSpaces(`Agent Bash Edit EnterWorktree ExitWorktree Glob Grep Monitor NotebookEdit Read SendMessage
  Skill TaskStop WebFetch WebSearch Write`);
/** These exist only on some systems, accounts or settings. */
export const OPTIONAL_TOOLS = splitAtSpaces(
  'Artifact LSP PowerShell SubagentHandback TodoWrite ToolSearch',
);
export const TOOL_NAMES: string[] = [...DEFAULT_TOOLS, ...OPTIONAL_TOOLS];

const FOREGROUND_ONLY =
  splitAtSpaces(`CronCreate CronDelete CronList ListAgents ListMcpResourcesTool PushNotification
  ReadMcpResourceTool RemoteTrigger ReportFindings SendFeedback SendUserFile ShareOnboardingGuide TaskCreate TaskGet
  TaskList TaskUpdate`);
const NEVER_GIVEN =
  splitAtSpaces(`AskUserQuestion EndConversation EnterPlanMode ExitPlanMode ScheduleWakeup TaskOutput
  WaitForMcpServers Workflow`);
export const EVERY_TOOL: string[] = [...TOOL_NAMES, ...FOREGROUND_ONLY, ...NEVER_GIVEN];

export const TOOL_ALIASES: ReadonlyMap<string, string> = new Map([
  ['Task', 'Agent'],
  ['KillShell', 'TaskStop'],
  ['KillBash', 'TaskStop'],
]);

/** Each with the tool that does the same job now, if there is one. */
export const RETIRED_TOOLS: ReadonlyMap<string, string | undefined> = new Map([
  ['MultiEdit', 'Edit'],
  ['LS', 'Glob'],
  ['NotebookRead', 'Read'],
  ['TodoRead', undefined],
  ['BashOutput', undefined],
  ['SlashCommand', undefined],
]);

export const READING_TOOLS = ['Read', 'Grep', 'Glob'];
export const SHELL_TOOLS = ['Bash', 'PowerShell', 'Monitor'];
export const EDIT_TOOLS = ['Write', 'Edit', 'NotebookEdit'];
/** The tools whose calls a guard checks. */
export const GUARDED_TOOLS = [...SHELL_TOOLS, ...EDIT_TOOLS];
/** A child agent, a forked skill and a skill's inline command all run outside the caller's hooks. */
export const ESCAPING_TOOLS = ['Agent', 'Skill'];
const MEMORY_TOOLS = ['Read', 'Write', 'Edit'];

export type ToolKind = 'usable' | 'mcp' | 'foreground-only' | 'never-given' | 'retired' | 'unknown';

const KINDS = new Map<string, ToolKind>([
  ...TOOL_NAMES.map((name) => [name, 'usable'] as const),
  ...FOREGROUND_ONLY.map((name) => [name, 'foreground-only'] as const),
  ...NEVER_GIVEN.map((name) => [name, 'never-given'] as const),
  ...[...RETIRED_TOOLS.keys()].map((name) => [name, 'retired'] as const),
]);

export function kindOf(name: string): ToolKind {
  return KINDS.get(name) ?? (/^mcp__[^*]+(?:__\*)?$/.test(name) ? 'mcp' : 'unknown');
}

export function currentName(name: string): string {
  return TOOL_ALIASES.get(name) ?? name;
}

/** The tool that a list entry stands for: `Bash(git diff:*)` is all of Bash. */
export function toolOf(entry: string): string {
  const open = entry.indexOf('(');
  return currentName(open > 0 && entry.endsWith(')') ? entry.slice(0, open) : entry);
}

/** Whether an entry seems to limit its tool, as `Bash(git diff:*)` does and `Bash(*)` does not. */
export function hasSpecifier(entry: string): boolean {
  return /^[^(]+\(.*\)$/s.test(entry) && !/^[^(]+\(\*?\)$/.test(entry);
}

/** Splits a string or a list of strings at commas and spaces, except inside parentheses. */
export function toolList(value: unknown): string[] {
  if (Array.isArray(value)) return value.filter(isText).flatMap(toolList);
  if (!isText(value)) return [];
  const entries = value.match(/(?:[^, (]+|\([^)]*\)?)+/g) ?? [];
  return entries.map((entry) => entry.trim()).filter(Boolean);
}

/** The tools that a list's entries stand for. */
export function toolsNamedIn(value: unknown): string[] {
  return toolList(value).map(toolOf);
}

export interface EffectiveTools {
  tools: string[];
  /** There is no allowlist, so the session's MCP tools come on top. */
  all: boolean;
  /** The allowlist names no tool that resolves, and Claude Code refuses to start the agent. */
  refused: boolean;
}

/** What decides an agent's tools beside its file. */
export interface ToolConditions {
  /** Decisions about powers take the default, since an agent's file serves every machine. */
  shell?: HostShell;
  /** By default it runs as a subagent in the background. */
  role?: 'foreground' | 'main';
  /** Whether the session lacks a tool. */
  isRemoved?: (tool: string) => boolean;
}

const KINDS_BY_ROLE: Record<string, ToolKind[]> = {
  background: ['usable', 'mcp'],
  foreground: ['usable', 'mcp', 'foreground-only'],
  main: ['usable', 'mcp', 'foreground-only', 'never-given'],
};

/** What the agent gets. A server in its `mcpServers` shows as `mcp__name`. */
export function effectiveTools(
  fields: Fields,
  version?: string,
  conditions: ToolConditions = {},
): EffectiveTools {
  const { shell = 'posix', role = 'background', isRemoved = () => false } = conditions;
  const listed = toolsNamedIn(fields.tools);
  const all = fields.tools === undefined || listed.includes('*');
  const denied = toolsNamedIn(fields.disallowedTools);
  const { lacksTools } = behaviourOf(version);
  const wanted = all ? [...DEFAULT_TOOLS] : [...listed];
  if (!all && isValid('memory', fields.memory)) wanted.push(...MEMORY_TOOLS);
  if (all && shell === 'powershell') wanted.push('PowerShell');
  const absent = shell === 'powershell' ? [...lacksTools, 'Bash', 'Monitor'] : lacksTools;
  const isGiven = (name: string): boolean =>
    KINDS_BY_ROLE[role]?.includes(kindOf(name)) === true &&
    !absent.includes(name) &&
    !isDenied(name, denied) &&
    !isRemoved(name);
  const held = [...new Set([...wanted, ...serverNames(fields).map(toolPrefixOf)])].filter(isGiven);
  // Except on Windows, Claude Code leaves searching to Bash.
  const searchesInShell =
    shell === 'posix' && ((all && !isRemoved('Bash')) || held.includes('Bash'));
  const tools = held.filter((name) => !searchesInShell || (name !== 'Grep' && name !== 'Glob'));
  const wantsAny = !all && listed.some((name) => !isDenied(name, denied));
  return { tools, all, refused: role !== 'main' && wantsAny && tools.length === 0 };
}

/** Whether the agent can do what this tool does, which `effectiveTools` may not list. */
export function holdsTool(
  fields: Fields,
  tool: string,
  version?: string,
  conditions?: ToolConditions,
): boolean {
  const { tools, all } = effectiveTools(fields, version, conditions);
  if (tools.includes(tool)) return true;
  // Beside Bash, an agent searches through the shell.
  if (tools.includes('Bash') && (tool === 'Grep' || tool === 'Glob')) return true;
  // Without an allowlist it holds whatever its deny list lets by.
  return (
    all && effectiveTools({ ...fields, tools: tool }, version, conditions).tools.includes(tool)
  );
}

/** Whether the agent gets any of these tools. Those that `memory` adds count. */
export function holdsAny(fields: Fields, tools: string[]): boolean {
  return effectiveTools(fields).tools.some((tool) => tools.includes(tool));
}

function isDenied(tool: string, denied: string[]): boolean {
  if (tool === 'Monitor' && denied.includes('Bash')) return true;
  if (!tool.startsWith('mcp__')) return denied.includes(tool);
  return denied.includes('mcp__*') || entriesCovering(tool).some((entry) => denied.includes(entry));
}

/** The entries of a list that stand for an MCP tool: itself, and its server in both spellings. */
export function entriesCovering(mcpTool: string): string[] {
  const server = `mcp__${mcpTool.split('__')[1]}`;
  return [mcpTool, server, `${server}__*`];
}

export function inlineServers({ mcpServers }: Fields): string[] {
  return Array.isArray(mcpServers) ? mcpServers.filter(isMap).flatMap(Object.keys) : [];
}

/** The servers of `mcpServers`, inline or by name. Each adds all its tools, listed or not. */
export function serverNames(fields: Fields): string[] {
  const named = Array.isArray(fields.mcpServers) ? fields.mcpServers.filter(isText) : [];
  return [...named, ...inlineServers(fields)];
}

/** What the names of a server's tools start with. */
export function toolPrefixOf(server: string): string {
  return `mcp__${server.replace(/[^\w-]/g, '_')}`;
}
