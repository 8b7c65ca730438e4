import { isValid, modelOf } from '../../claude/fields.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { commandOf, type Hook, hooksIn } from '../../claude/hooks.ts';
import { hostShell } from '../../claude/shell.ts';
import {
  type EffectiveTools,
  effectiveTools,
  holdsTool,
  toolList,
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
import { identifyCommand } from '../../wiring/identify.ts';
import { withoutStartCheck } from '../../wiring/start-check.ts';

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
export interface PowerSources {
  fields: Fields;
  version?: string;
  guard?: Guard;
  /** The hooks that run for the agent. By default, those in `fields`. */
  hooks?: Hook[];
  /** MCP tools that the agent lists, but whose server is not defined here. */
  absentTools?: string[];
  /** A folder of the project whose scripts its commands start. */
  project?: string;
}

/** What an agent can really do. Its `tools` are those of any machine with a POSIX shell. */
export interface Powers extends EffectiveTools {
  fields: Fields;
  version?: string;
  /** The tools to show the user: those that the agent gets on this machine. */
  toolsHere: string[];
  project?: string;
  absentTools: string[];
  denied: string[];
  model: string;
  mode: string;
  isIsolated: boolean;
  /** The items of `mcpServers`: names, and maps of inline servers. */
  servers: unknown[];
  skills: string[];
  guard: Guard;
  /** Without our guard's. A hook runs with the user's rights, and can approve the agent's calls. */
  hooks: Hook[];
}

export function buildPowers(sources: PowerSources): Powers {
  const { fields, version, guard = { label: 'none' }, absentTools = [] } = sources;
  const anywhere = effectiveTools(fields, version);
  const shell = hostShell();
  const here = shell === 'posix' ? anywhere : effectiveTools(fields, version, shell);
  const hooks = sources.hooks ?? hooksIn(fields.hooks);
  return {
    ...anywhere,
    fields,
    version,
    project: sources.project,
    toolsHere: here.tools.filter((tool) => !absentTools.includes(tool)),
    absentTools,
    denied: toolsNamedIn(fields.disallowedTools),
    model: modelOf(fields),
    mode: isValid('permissionMode', fields.permissionMode) ? `${fields.permissionMode}` : 'default',
    isIsolated: fields.isolation === 'worktree',
    servers: [fields.mcpServers ?? []].flat(),
    skills: toolList(withoutStartCheck(fields.skills)),
    guard,
    hooks: hooks.filter((hook) => !runsGuard(hook, guard)),
  };
}

function runsGuard(hook: Hook, { commands = [] }: Guard): boolean {
  const command = commandOf(hook);
  return commands.includes(command) || identifyCommand(command)?.form === 'current';
}

/** Whether the agent can do what this tool does, which `tools` may not list. */
export function holds({ fields, version }: Powers, tool: string): boolean {
  return holdsTool(fields, tool, version);
}

/** Those of `tools` that the agent gets. */
export function heldAmong(powers: Powers, tools: string[]): string[] {
  return tools.filter((tool) => powers.tools.includes(tool));
}

export function matchesEveryFile(glob: string): boolean {
  return /^(?:\.\/)?(?:\*\*\/)*\*\*(?:\/\*+)?$/.test(glob);
}

/** The allowed commands with which an agent can run any program, such as `bash *`. */
export function openingEntries(policy: Policy | undefined): string[] {
  return policy?.run.filter((entry) => opensEverything(entry)).map(entryText) ?? [];
}

/** The steps with which an allowed command changes the project's own files. */
export function findEntryRewrites({ project }: Powers, entry: RunEntry): Rewrite[] {
  return project === undefined ? [] : findRewritesFromRoot(parseEntry(entry).line, project);
}
