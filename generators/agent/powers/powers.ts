import { isValid, modelOf } from '../../claude/fields.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { commandOf, type Hook, hooksIn, matches } from '../../claude/hooks.ts';
import { isProvidedElsewhere, isToolOf, serverPartOf } from '../../claude/mcp.ts';
import { type Cause, findFlag, findSetting, type Session } from '../../claude/session.ts';
import { hostShell } from '../../claude/shell.ts';
import {
  type EffectiveTools,
  ESCAPING_TOOLS,
  effectiveTools,
  hasSpecifier,
  holdsTool,
  inlineServers,
  kindOf,
  toolList,
  toolOf,
  toolPrefixOf,
  toolsNamedIn,
} from '../../claude/tools.ts';
import {
  entryText,
  opensEverything,
  type Policy,
  parseEntry,
  type RunEntry,
} from '../../guard/index.ts';
import { findRewritesFromRoot, type Rewrite } from '../../repo/rewrites.ts';
import { isText } from '../../shared/values.ts';
import { identifyCommand } from '../../wiring/identify.ts';
import { withoutStartCheck } from '../../wiring/start-check.ts';
import {
  findOverrides,
  type Override,
  type PlacedAgent,
  resolveToolConditions,
} from './overrides.ts';

/** What stands between an agent and its shell and editing tools. */
export interface Guard {
  /** A policy's preset, a hook kind, `custom`, `broken` or `none`. */
  label: string;
  /** Set if our guard judges the agent's calls. */
  policy?: Policy;
  /** Set if our hook runs a script in place of a policy. */
  script?: string;
  hasStartCheck?: boolean;
  /** The hook commands that we wrote to run it. */
  commands?: string[];
}

/** What `buildPowers` reads. */
interface PowerSources {
  fields: Fields;
  /** By default, the name in `fields`. */
  name?: string;
  version?: string;
  guard?: Guard;
  /** The hooks that run for the agent. By default, those in `fields`. */
  hooks?: Hook[];
  /** Without it, the powers are those of the file alone. */
  session?: Session;
}

/** What an agent can really do. Its `tools` are those of any machine with a POSIX shell. */
export interface Powers extends EffectiveTools {
  name: string;
  fields: Fields;
  version?: string;
  session?: Session;
  /** The tools to show the user: those that the agent gets on this machine. */
  toolsHere: string[];
  /** MCP tools that it lists, but whose server does not run here. */
  absentTools: string[];
  /** The MCP servers, as `mcp__name`, that it gets here because it has no allowlist. */
  inheritedServers: string[];
  denied: string[];
  model: string;
  mode: string;
  isIsolated: boolean;
  /** The `agent` setting names it. */
  isMainThread: boolean;
  /** The only agents that it can start. Just a main thread can have such a list. */
  startable?: string[];
  /** The agent that starts beside it, wherever the variable for observers is on. */
  observer?: { name: string; turnedOnBy?: Cause };
  /** The items of `mcpServers`: names, and maps of inline servers. */
  servers: unknown[];
  skills: string[];
  overrides: Override[];
  guard: Guard;
  /** Without our guard's. A hook runs with the user's rights, and can approve the agent's calls. */
  hooks: Hook[];
}

/** One difference between two `Powers`. */
export interface PowerChange {
  /** The field that changed, or a part of the guard: `hook`, `startCheck` or `allow`. */
  subject: string;
  /** Follows the agent's name, as in "gains Bash". */
  text: string;
  /** It lets the agent do more. */
  wider: boolean;
  /** The tool, server, command or glob, where the change is about one. */
  item?: string;
  /** A short name for what the agent gets, where it gets something new. */
  gain?: string;
}

export function buildPowers(sources: PowerSources): Powers {
  const { fields, version, session, guard = { label: 'none' } } = sources;
  const name = sources.name ?? String(fields.name);
  const isMainThread = session !== undefined && findSetting(session, 'agent')?.value === name;
  const agent = { name, fields, version, session, isMainThread };

  const [toolFields, conditions] = resolveToolConditions(agent);
  const given = effectiveTools(toolFields, version, conditions);
  const shell = hostShell();
  const here =
    shell === 'posix' ? given : effectiveTools(toolFields, version, { ...conditions, shell });
  const absentTools = findAbsentTools(agent, given.tools);
  const overrides = findOverrides(agent, given, conditions);
  const powers: Powers = {
    toolsHere: here.tools.filter((tool) => !absentTools.includes(tool)),
    absentTools,
    inheritedServers: given.all ? findInheritedServers(agent, given.tools) : [],
    denied: toolsNamedIn(fields.disallowedTools),
    model: overrides.find(({ subject }) => subject === 'model')?.values[0] ?? modelOf(fields),
    mode: isValid('permissionMode', fields.permissionMode) ? `${fields.permissionMode}` : 'default',
    isIsolated: fields.isolation === 'worktree',
    startable: isMainThread ? findStartable(fields) : undefined,
    observer: findObserver(agent),
    servers: [fields.mcpServers ?? []].flat(),
    skills: toolList(withoutStartCheck(fields.skills)),
    overrides,
    guard,
    hooks: [],
    ...agent,
    ...given,
  };
  return withGuard(powers, guard, sources.hooks ?? hooksIn(fields.hooks));
}

/** `hooks` are all that run for the agent, the guard's among them. */
export function withGuard(powers: Powers, guard: Guard, hooks: Hook[]): Powers {
  return { ...powers, guard, hooks: hooks.filter((hook) => !runsGuard(hook, guard)) };
}

function findAbsentTools({ fields, session }: PlacedAgent, tools: string[]): string[] {
  const mcpTools = tools.filter((tool) => kindOf(tool) === 'mcp');
  const servers = mcpTools.length > 0 ? session?.servers() : undefined;
  if (!servers) return [];
  const known = [...servers.running, ...inlineServers(fields)];
  return mcpTools.filter(
    (tool) =>
      !isProvidedElsewhere(serverPartOf(tool)) && !known.some((each) => isToolOf(each, tool)),
  );
}

function findInheritedServers(agent: PlacedAgent, tools: string[]): string[] {
  const servers = agent.session?.servers().running.map(toolPrefixOf) ?? [];
  return servers.filter((server) => !tools.includes(server) && holds(agent, server));
}

/** The names in `Agent(a, b)`, which hold even beside a bare `Agent`. */
function findStartable(fields: Fields): string[] | undefined {
  const entries = toolList(fields.tools).filter((entry) => toolOf(entry) === 'Agent');
  const lists = entries
    .filter(hasSpecifier)
    .map((entry) => entry.slice(entry.indexOf('(') + 1, -1));
  return lists.length > 0 ? lists.flatMap(toolList) : undefined;
}

function findObserver({ fields: { observer }, session }: PlacedAgent): Powers['observer'] {
  if (!isText(observer) || observer.trim() === '') return undefined;
  const turnedOnBy = session && findFlag(session, 'CLAUDE_CODE_EXPERIMENTAL_OBSERVER_AGENTS');
  return { name: observer.trim(), turnedOnBy };
}

function runsGuard(hook: Hook, { commands = [] }: Guard): boolean {
  const command = commandOf(hook);
  return commands.includes(command) || identifyCommand(command)?.form === 'current';
}

/** Whether the agent can do what this tool does, which `tools` may not list. */
export function holds(agent: PlacedAgent, tool: string): boolean {
  const [fields, conditions] = resolveToolConditions(agent);
  return holdsTool(fields, tool, agent.version, conditions);
}

/** Those of `tools` that the agent gets. */
export function heldAmong(powers: Powers, tools: string[]): string[] {
  return tools.filter((tool) => powers.tools.includes(tool));
}

/** Those of `tools` whose calls no hook of the agent's own sees. */
export function unjudgedAmong({ hooks }: Powers, tools: string[]): string[] {
  const guards = hooks.filter(({ event, handler }) => event === 'PreToolUse' && !handler.async);
  return tools.filter((tool) => !guards.some(({ matcher }) => matches(matcher, tool)));
}

/** The tools that it holds with which it can start work that its own hooks never see. */
export function findWaysOut(powers: Powers): string[] {
  return unjudgedAmong(powers, heldAmong(powers, ESCAPING_TOOLS));
}

export function matchesEveryFile(glob: string): boolean {
  return /^(?:\.\/)?(?:\*\*\/)*\*\*(?:\/\*+)?$/.test(glob);
}

/** The allowed commands with which an agent can run any program, such as `bash *`. */
export function openingEntries(policy: Policy | undefined): string[] {
  return policy?.run.filter((entry) => opensEverything(entry)).map(entryText) ?? [];
}

/** The steps with which an allowed command changes the project's own files. */
export function findEntryRewrites(entry: RunEntry, root: string | undefined): Rewrite[] {
  return root ? findRewritesFromRoot(parseEntry(entry).line, root) : [];
}
