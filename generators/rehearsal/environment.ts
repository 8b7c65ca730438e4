import { dirname, join } from 'node:path';
import { type AgentFolder, userFolder } from '../claude/folders.ts';
import { readJson, type Settings } from '../claude/settings.ts';
import { isMap } from '../claude/yaml.ts';
import { confirmedSettings } from '../probe/settings.ts';
import { Disk } from '../shared/disk.ts';
import { findUp, homeFolder, projectRoot } from '../shared/paths.ts';
import { mainCheckout } from '../shared/worktree.ts';
import { cannotRehearse, type Stage } from './stage.ts';

/** What surrounds the agents of one folder, as far as a rehearsal reproduces it. */
export interface RehearsalEnvironment {
  disk: Disk;
  cwd: string;
  env: NodeJS.ProcessEnv;
  version: string;
  /** The folder that holds `.claude`. For user scope, the project that the command runs in. */
  project: string;
  /** Set for a plugin's agents: its top folder and its name. */
  plugin?: { root: string; name: string };
  /** Undefined outside git. */
  repo: string | undefined;
  /** The user's Claude Code folder, and their home. */
  config: string;
  home: string;
  /** Claude Code itself has said which of these files it skips. */
  settings: Settings;
}

export async function readEnvironment(
  { sandbox, claude }: Stage,
  agentFolder: AgentFolder,
  cwd: string,
): Promise<RehearsalEnvironment> {
  const env = sandbox.outside;
  const { scope, root, plugin } = agentFolder;
  const project = scope === 'project' ? root : projectRoot(cwd);
  const settings = await confirmedSettings(sandbox, claude, project);
  if ('reason' in settings) throw cannotRehearse(settings.reason);
  return {
    disk: new Disk(),
    cwd,
    env,
    version: claude.version,
    project,
    plugin: plugin === undefined ? undefined : { root, name: plugin },
    repo: findUp(project, '.git'),
    config: userFolder(env),
    home: homeFolder(env),
    settings,
  };
}

/** Whether the user has accepted Claude Code's trust dialog here. A worktree goes by its main checkout. */
export function isTrusted(cwd: string, env: NodeJS.ProcessEnv): boolean {
  const disk = new Disk();
  const config = userFolder(env);
  const stateFolder = env.CLAUDE_CONFIG_DIR ? config : dirname(config);
  const { projects } = readJson(disk, join(stateFolder, '.claude.json')).values;
  const root = projectRoot(cwd);
  const key = disk.realPath(mainCheckout(root) ?? root).replaceAll('\\', '/');
  const record = isMap(projects) ? projects[key] : undefined;
  return isMap(record) && record.hasTrustDialogAccepted === true;
}
