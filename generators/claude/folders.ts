import { basename, dirname, join, resolve } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { homeFolder } from '../shared/paths.ts';
import { mainCheckout } from '../shared/worktree.ts';
import { readJson } from './settings.ts';

/** `folder` is for agents that lie outside any place that Claude Code reads, as in a collection. */
export type AgentScope = 'project' | 'user' | 'plugin' | 'folder';

/** A folder of agents. Two agents of one name in it are duplicates. */
export interface AgentFolder {
  scope: AgentScope;
  folder: string;
  /** The project's or the plugin's top folder. */
  root: string;
  plugin?: string;
  /** Claude Code reads it when started in the working folder. */
  inReach?: true;
}

export function userAgentFolder(env: NodeJS.ProcessEnv): AgentFolder {
  const root = userFolder(env);
  return { scope: 'user', folder: join(root, 'agents'), root };
}

export function projectAgentFolder(root: string): AgentFolder {
  return { scope: 'project', folder: join(root, '.claude', 'agents'), root };
}

/** The folders whose `.claude` counts for a launch in `cwd`, nearest first. */
export function projectRoots(disk: Disk, cwd: string, env: NodeJS.ProcessEnv): string[] {
  const home = disk.realPath(homeFolder(env));
  const roots: string[] = [];
  for (let folder = cwd; folder !== home && folder !== roots.at(-1); folder = dirname(folder)) {
    roots.push(folder);
    if (!disk.kind(join(folder, '.git'))) continue;
    const main = disk.kind(projectAgentFolder(folder).folder) ? undefined : mainCheckout(folder);
    return main ? [...roots, main] : roots;
  }
  return roots;
}

/** Where Claude Code looks when started in `cwd`. Of two agents with one name, the one in the earlier home wins. */
export function agentFoldersFrom(disk: Disk, cwd: string, env: NodeJS.ProcessEnv): AgentFolder[] {
  const user = userAgentFolder(env);
  const userPath = disk.realPath(user.folder);
  const projects = projectRoots(disk, cwd, env).map(projectAgentFolder);
  return [...projects.filter(({ folder }) => disk.realPath(folder) !== userPath), user].map(
    (home) => ({
      ...home,
      inReach: true,
    }),
  );
}

/** The places that hold a plugin's agents, or undefined if `root` is no plugin. A place can be a single file. */
export function pluginAgentFolders(disk: Disk, root: string): AgentFolder[] | undefined {
  const manifestFile = join(root, '.claude-plugin', 'plugin.json');
  if (!disk.kind(manifestFile)) return undefined;
  const { name, agents } = readJson(disk, manifestFile).values;
  const plugin = typeof name === 'string' ? name : basename(root);
  const places = [agents ?? 'agents'].flat().filter((place) => typeof place === 'string');
  return places.map((place) => ({ scope: 'plugin', folder: resolve(root, place), root, plugin }));
}

/** The plugin that `cwd` lies in, looking upward as far as the repo's root. */
export function pluginRootAround(
  disk: Disk,
  cwd: string,
  env: NodeJS.ProcessEnv,
): string | undefined {
  return projectRoots(disk, cwd, env).find((root) => pluginAgentFolders(disk, root));
}

export function userFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude'));
}

export function projectConfigFolder(root: string): string {
  return join(root, '.claude');
}
