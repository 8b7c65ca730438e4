import type { AgentFolder } from '../claude/folders.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { type Hook, matches } from '../claude/hooks.ts';
import type { LoadResult } from '../claude/loader.ts';
import type { Settings } from '../claude/settings.ts';
import type { EffectiveTools } from '../claude/tools.ts';
import type { Disk } from '../shared/disk.ts';

/** What is the same for every file of one check. */
export interface LintContext {
  disk: Disk;
  cwd: string;
  env: NodeJS.ProcessEnv;
  version: string;
}

/** A file that has been read. */
export interface AgentSource extends LintContext {
  file: string;
  agentFolder: AgentFolder;
  bytes: Buffer;
  isUtf8: boolean;
  /** The frontmatter and the start of the prompt. */
  text: string;
  loaded: LoadResult;
}

/** An agent that loads, as the rules see it. */
export interface LoadedAgent extends AgentSource {
  name: string;
  description: string;
  /** Without those that its scope ignores. */
  fields: Fields;
  powers: EffectiveTools;
  /** The hooks in its frontmatter. */
  hooks: Hook[];
  /** The PreToolUse hooks that settings files hold for it. */
  settingsGuards: Record<keyof Settings, Hook[]>;
  settings: Settings;
}

export function ownGuards({ hooks }: LoadedAgent): Hook[] {
  return hooks.filter(({ event }) => event === 'PreToolUse');
}

/** The hooks that can stop the agent's calls, wherever they are written. */
export function allGuards(agent: LoadedAgent): Hook[] {
  const { user, shared, local } = agent.settingsGuards;
  return [...ownGuards(agent), ...shared, ...local, ...user].filter(
    ({ handler }) => handler.async !== true,
  );
}

export function isGuarded(agent: LoadedAgent, tool: string): boolean {
  return allGuards(agent).some(({ matcher }) => matches(matcher, tool));
}

export function commandOf({ handler }: Hook): string {
  return handler.type === 'command' && typeof handler.command === 'string' ? handler.command : '';
}
