// What lies around an agent and can be named by it, or name it. Each part is read once, on demand.

import {
  type AgentFolder,
  projectConfigFolder,
  projectRoots,
  userFolder,
} from '../claude/folders.ts';
import { findServers, type Servers } from '../claude/mcp.ts';
import { manifestFileOf } from '../claude/plugin-manifest.ts';
import { createSession, type Session } from '../claude/session.ts';
import { readJson, type Settings } from '../claude/settings.ts';
import { type Skill, skillsIn } from '../claude/skills.ts';
import { projectRoot } from '../shared/paths.ts';
import { cached } from '../shared/values.ts';
import type { AgentSource } from './agent.ts';

type Place = Pick<AgentSource, 'agentFolder' | 'disk' | 'cwd' | 'env'>;
type PlaceWithSettings = Place & { settings: Settings };

/** Makes a function of an agent's folder run once for that folder in each check. */
export function oncePerFolder<T, Agent extends Place = AgentSource>(
  read: (agent: Agent) => T,
): (agent: Agent) => T {
  const results = new WeakMap<AgentFolder, T>();
  return (agent) => cached(results, agent.agentFolder, () => read(agent));
}

/** The projects whose files a session with this agent reads. */
function projectsAround({ agentFolder, disk, cwd, env }: Place): string[] {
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

/** Undefined for a loose folder of agents, which are meant for projects that are not known. */
export const sessionAround = oncePerFolder((agent: PlaceWithSettings): Session | undefined => {
  const { disk, env, cwd, agentFolder, settings } = agent;
  const { scope, root, plugin: name } = agentFolder;
  if (scope === 'folder') return undefined;
  const plugin = name === undefined ? undefined : { name, root };
  const readServers = (): Servers =>
    findServers(disk, env, projectsAround(agent), settings.files, plugin);
  return createSession(scope === 'project' ? root : projectRoot(cwd), env, settings, readServers);
});
