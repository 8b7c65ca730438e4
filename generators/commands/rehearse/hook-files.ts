import { join } from 'node:path';
import type { AgentFacts } from '../../check/verdict/agent.ts';
import { resolveHookPath } from '../../check/verdict/scripts.ts';
import type { AgentWiring } from '../../check/verdict/wiring.ts';
import { CONFIG_FOLDER, projectConfigFolder } from '../../claude/folders.ts';
import { type HookPath, readHookCommand, SCRIPT_ENDING } from '../../claude/hook-command.ts';
import type { Hook } from '../../claude/hooks.ts';
import { isWithin } from '../../shared/paths.ts';
import { startCheckFolder } from '../../wiring/start-check.ts';
import type { RehearsalEnvironment } from './environment.ts';

const PLUGIN_SCRIPT_FOLDERS = ['hooks', 'scripts'];

/** What a hook needs in order to run in a scratch project. */
export interface HookNeeds {
  /** Files to copy, and `hooks` folders, whose scripts often load their neighbours. */
  paths: string[];
  /** Why it cannot run there, worded to follow "a hook". */
  obstacle?: string;
}

/** What our own hook and the start check need. */
export function wiringPaths({ target, startCheck }: AgentWiring): string[] {
  const paths = [join(target.folder, 'hooks')];
  if (startCheck) paths.push(join(target.folder, startCheckFolder(target.kind)));
  return paths;
}

/** The same for a hook that someone else wrote. */
export function findNeeds(
  hook: Hook,
  agent: AgentFacts,
  environment: RehearsalEnvironment,
): HookNeeds {
  const { project, config, disk, plugin } = environment;
  const needs: HookNeeds = { paths: [], obstacle: obstacleIn(hook) };
  const hookFolders = [join(projectConfigFolder(project), 'hooks'), join(config, 'hooks')];
  if (plugin) hookFolders.push(...PLUGIN_SCRIPT_FOLDERS.map((name) => join(plugin.root, name)));
  for (const path of readHookCommand(hook).paths) {
    if (leavesScratch(path, environment)) {
      needs.obstacle ??= `names ${path.text}, which is outside the scratch project`;
      continue;
    }
    const file = realFile(path, agent, environment);
    if (file === undefined) continue;
    const folder = hookFolders.find((each) => isWithin(file, each));
    const isProgram = path.text.includes('/') && disk.isExecutable(file) && !file.endsWith('.md');
    if (folder) needs.paths.push(folder);
    else if (disk.kind(file) === 'file' && (SCRIPT_ENDING.test(file) || isProgram)) {
      needs.paths.push(file);
    }
  }
  return needs;
}

function obstacleIn({ handler }: Hook): string | undefined {
  if (handler.type !== 'command') {
    return `is of type ${handler.type}, which needs a server or a model`;
  }
  if (handler.if !== undefined) return 'has an "if" condition, which a marker call need not meet';
  return handler.shell === 'powershell' ? 'runs in PowerShell' : undefined;
}

/** In a rehearsal such a path would reach the user's real files, or miss them. */
function leavesScratch({ base, rest }: HookPath, environment: RehearsalEnvironment): boolean {
  const { project, config, home } = environment;
  if (base === 'home') return rest !== '' && !rest.startsWith(`${CONFIG_FOLDER}/`);
  return base === 'absolute' && [project, config, home].some((folder) => isWithin(rest, folder));
}

/** The user's file behind a path, if the scratch project or home has a place for it. */
function realFile(
  path: HookPath,
  { env }: AgentFacts,
  { project, config, plugin }: RehearsalEnvironment,
): string | undefined {
  if (plugin && path.base === 'plugin') {
    const file = join(plugin.root, path.rest);
    return isWithin(file, plugin.root) ? file : undefined;
  }
  // The hooks of a user's agent also run in the project.
  const agentFolder = { scope: 'project', folder: project, root: project } as const;
  const file = path.base === 'absolute' ? undefined : resolveHookPath(path, { agentFolder, env });
  return file && [project, config].some((folder) => isWithin(file, folder)) ? file : undefined;
}
