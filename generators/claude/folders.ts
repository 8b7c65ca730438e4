import { basename, dirname, join, resolve } from 'node:path';
import { mainCheckout } from '../guard/git-files.ts';
import type { Disk } from '../shared/disk.ts';
import { findUp, homeFolder } from '../shared/paths.ts';
import { manifestFileOf } from './plugin-manifest.ts';
import { readJson } from './settings.ts';

/** The names of Claude Code's folders. Other layers build their paths from these. */
export const CONFIG_FOLDER = '.claude';
export const AGENTS_FOLDER = 'agents';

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
  return { scope: 'user', folder: join(root, AGENTS_FOLDER), root };
}

export function projectAgentFolder(root: string): AgentFolder {
  return { scope: 'project', folder: join(root, CONFIG_FOLDER, AGENTS_FOLDER), root };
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

/**
 * Where Claude Code looks when started in `cwd`. Of two agents with one name, the earlier folder's
 * wins.
 */
export function agentFoldersFrom(disk: Disk, cwd: string, env: NodeJS.ProcessEnv): AgentFolder[] {
  const user = userAgentFolder(env);
  const userPath = disk.realPath(user.folder);
  const projects = projectRoots(disk, cwd, env).map(projectAgentFolder);
  const folders = projects.filter(({ folder }) => disk.realPath(folder) !== userPath);
  folders.push(user);
  return folders.map((folder) => ({ ...folder, inReach: true }));
}

/**
 * The places that hold a plugin's agents, or undefined if `root` is no plugin. A place can be a
 * single file.
 */
export function pluginAgentFolders(disk: Disk, root: string): AgentFolder[] | undefined {
  const manifestFile = manifestFileOf(root);
  if (!disk.kind(manifestFile)) return undefined;
  const { name, agents } = readJson(disk, manifestFile).values;
  const plugin = typeof name === 'string' ? name : basename(root);
  const places = [agents ?? AGENTS_FOLDER].flat().filter((place) => typeof place === 'string');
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
  return resolve(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), CONFIG_FOLDER));
}

export function projectConfigFolder(root: string): string {
  return join(root, CONFIG_FOLDER);
}

/** The plugin that a folder belongs to, however far up its manifest lies. */
export function pluginRootAbove(folder: string): string | undefined {
  return findUp(folder, manifestFileOf(''));
}
