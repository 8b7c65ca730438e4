// What lies around an agent and can be named by it, or name it. Each part is read once, on demand.
import {
  type AgentFolder,
  projectConfigFolder,
  projectRoots,
  userFolder,
} from '../claude/folders.ts';
import { serversInFolder, serversOfUser } from '../claude/mcp.ts';
import { manifestFileOf } from '../claude/plugin-manifest.ts';
import { readJson } from '../claude/settings.ts';
import { type Skill, skillsIn } from '../claude/skills.ts';
import type { AgentSource } from './agent.ts';

/** Makes a function of an agent's folder run once for that folder in each check. */
export function oncePerFolder<T>(read: (agent: AgentSource) => T): (agent: AgentSource) => T {
  const results = new WeakMap<AgentFolder, { value: T }>();
  return (agent) => {
    const result = results.get(agent.agentFolder) ?? { value: read(agent) };
    results.set(agent.agentFolder, result);
    return result.value;
  };
}

/** The projects whose files a session with this agent reads. */
function projectsAround({ agentFolder, disk, cwd, env }: AgentSource): string[] {
  const own = agentFolder.scope === 'project' ? projectRoots(disk, agentFolder.root, env) : [];
  return [...new Set([...own, ...projectRoots(disk, cwd, env)])];
}

export const skillsAround = oncePerFolder((agent): Skill[] => {
  const folders = projectsAround(agent).map(projectConfigFolder);
  folders.push(userFolder(agent.env));
  const { disk, agentFolder } = agent;
  const own = agentFolder.plugin ? skillsIn(disk, agentFolder.root, manifestAround(agent)) : [];
  return [...own, ...folders.flatMap((folder) => skillsIn(disk, folder))];
});

/** Empty for an agent that is no plugin's. */
export const manifestAround = oncePerFolder(({ disk, agentFolder }): Record<string, unknown> => {
  return agentFolder.plugin ? readJson(disk, manifestFileOf(agentFolder.root)).values : {};
});

export interface ServersAround {
  project: string[];
  user: string[];
  /** Those of the agent's own plugin, under their full names. */
  plugin: string[];
}

export const serversAround = oncePerFolder((agent): ServersAround => {
  const { disk, env, agentFolder } = agent;
  const roots = projectsAround(agent);
  const ofPlugin = agentFolder.plugin ? serversInFolder(disk, agentFolder.root) : [];
  return {
    project: roots.flatMap((root) => serversInFolder(disk, root)),
    user: serversOfUser(disk, env, roots),
    plugin: ofPlugin.map((server) => `plugin:${agentFolder.plugin}:${server}`),
  };
});
