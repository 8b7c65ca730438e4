import type { Powers } from '../../agent/powers/powers.ts';
import type { AgentFolder } from '../../claude/folders.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import type { Hook } from '../../claude/hooks.ts';
import { pluginHookFiles } from '../../claude/plugin-hooks.ts';
import type { Settings, SettingsFile } from '../../claude/settings.ts';
import type { Disk } from '../../shared/disk.ts';
import { cached } from '../../shared/values.ts';

/** An agent that loads, with all that decides how it is protected. */
export interface AgentFacts {
  name: string;
  agentFolder: AgentFolder;
  /** The frontmatter as it is written. */
  loaded: { fields: Fields };
  /** Without those that its scope ignores. */
  fields: Fields;
  /** It gets its guard once the verdict is made. */
  powers: Powers;
  /** The hooks that Claude Code takes from its frontmatter. */
  hooks: Hook[];
  settings: Settings;
  disk: Disk;
  /** Paths in messages start from here. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  version: string;
}

/** All agents of a plugin share its files, and so the index of their hooks. */
const hookFilesByFolder = new WeakMap<AgentFolder, SettingsFile[]>();

/** For a plugin's agent, the plugin's hooks count as the weakest of its settings files. */
export function withPluginHooks(agent: AgentFacts): AgentFacts {
  const { agentFolder, settings, disk, version } = agent;
  if (agentFolder.scope !== 'plugin') return agent;
  const own = cached(hookFilesByFolder, agentFolder, () =>
    pluginHookFiles(disk, agentFolder.root, version),
  );
  return { ...agent, settings: { ...settings, files: [...own, ...settings.files] } };
}
