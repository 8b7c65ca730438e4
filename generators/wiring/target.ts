import { dirname, join } from 'node:path';
import { projectConfigFolder, userFolder } from '../claude/folders.ts';
import type { TargetKind } from '../guard/door/names.ts';
import type { Disk } from '../shared/disk.ts';
import { isWithin, projectRoot } from '../shared/paths.ts';

export { bareName, TARGET_KINDS, type TargetKind } from '../guard/door/names.ts';

/** Where agents go, and so how their hook finds its files. */
export interface Target {
  kind: TargetKind;
  /**
   * Holds the agents, their hooks and the lock: the project's `.claude`, the user's, or a plugin.
   */
  folder: string;
  /**
   * Set if the folder is a plugin. Its agents and skills have this name and a colon before theirs.
   */
  plugin?: string;
}

export type ExportKind = Extract<TargetKind, 'plugin' | 'json'>;

/** A plugin. With `jsonFile` the agents are in that file, and the plugin holds all else. */
export interface ExportTarget extends Target {
  kind: ExportKind;
  plugin: string;
  marketplace: string;
  jsonFile?: string;
}

export function projectTarget(root: string): Target {
  return { kind: 'project', folder: projectConfigFolder(root) };
}

export function targetOf(kind: TargetKind, cwd: string, env: NodeJS.ProcessEnv): Target {
  const user: Target = { kind: 'user', folder: userFolder(env) };
  const project = projectTarget(projectRoot(cwd));
  // In the home folder, the project's .claude is the user's.
  return kind === 'user' || project.folder === user.folder ? user : project;
}

/** The folder that relative paths in the target's lock start from. */
export function rootOf(target: Target): string {
  return dirname(target.folder);
}

export function agentsFolder(target: Target): string {
  return join(target.folder, 'agents');
}

export function agentFile(target: Target, name: string): string {
  return join(agentsFolder(target), `${name}.md`);
}

/** Whether a project's agent file is a link to a file that the project does not hold. */
export function leadsOutside(disk: Disk, target: Target, file: string): boolean {
  const homes = [rootOf(target), target.folder].map((folder) => disk.realPath(folder));
  return target.kind === 'project' && !homes.some((home) => isWithin(disk.realPath(file), home));
}
