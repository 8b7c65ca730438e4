import { type AgentFolder, userFolder } from '../../claude/folders.ts';
import { confirmedSettings } from '../../claude/probe/settings.ts';
import type { Settings } from '../../claude/settings.ts';
import { Disk } from '../../shared/disk.ts';
import { findUp, homeFolder, projectRoot } from '../../shared/paths.ts';
import type { MockedClaude } from './delegate.ts';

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
  claude: MockedClaude,
  agentFolder: AgentFolder,
  cwd: string,
): Promise<RehearsalEnvironment> {
  const env = claude.space.outside;
  const { scope, root, plugin } = agentFolder;
  const project = scope === 'project' ? root : projectRoot(cwd);
  const settings = await confirmedSettings(claude, project);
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
