import { basename, join, relative } from 'node:path';
import fs from 'fs-extra';
import { coversStartCheck } from '../../check/verdict/launches.ts';
import { projectConfigFolder } from '../../claude/folders.ts';
import { hooksValue } from '../../claude/hooks.ts';
import { readRules } from '../../claude/permissions.ts';
import { hooksFileOf } from '../../claude/plugin-hooks.ts';
import { manifestFileOf } from '../../claude/plugin-manifest.ts';
import {
  markAsRepo,
  newScratchHome,
  type ScratchHome,
  type ScratchSpace,
} from '../../claude/probe/scratch-space.ts';
import {
  findSetting,
  findVariable,
  MODEL_VARIABLES,
  TOOL_VARIABLES,
} from '../../claude/session.ts';
import { permissionRules, readJson, type SettingsFile } from '../../claude/settings.ts';
import { CURRENT_MARK } from '../../guard/door/names.ts';
import { Disk } from '../../shared/disk.ts';
import { displayPath, isWithin } from '../../shared/paths.ts';
import { runProgram } from '../../shared/process.ts';
import { splitAtSpaces } from '../../shared/values.ts';
import { INSTALLED_FOLDERS, walk } from '../../shared/walk.ts';
import type { RehearsedAgent } from './agent.ts';
import type { RehearsalEnvironment } from './environment.ts';

const MAX_SCRIPT_BYTES = 16 * 1024 * 1024;
/** Settings that start nothing, but decide whether hooks run, or what an agent gets. */
const SWITCHES =
  splitAtSpaces(`autoMemoryEnabled availableModels disableAllHooks disableSkillShellExecution effortLevel
  maxEffortLevel model skillOverrides`);
/** Rules that keep an agent from running, or take its shell. */
const BLOCKING_RULE = /^(?:(?:Agent|Task)(?:\(|$)|Bash(?:\(\*\))?$)/;

export interface ScratchProject {
  home: ScratchHome;
  /** The folder that trust is given to. */
  repo: string;
  /** The folder that holds `.claude`. */
  project: string;
  subFolder: string;
  /** Set for a plugin's agents: the folder to pass to --plugin-dir. */
  plugin?: string;
}

/**
 * A new home and project that hold these agents, their hooks and their settings, and nothing else.
 */
export async function buildScratchProject(
  space: ScratchSpace,
  environment: RehearsalEnvironment,
  agents: RehearsedAgent[],
): Promise<ScratchProject> {
  const home = newScratchHome(space);
  // Spares each agent the runs of git that only fill its prompt.
  home.env.CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS = '1';
  Object.assign(home.env, carriedVariables(environment));
  const repo = fs.mkdtempSync(join(space.folder, 'project-'));
  const project = join(
    repo,
    relative(environment.repo ?? environment.project, environment.project),
  );
  const scratch: ScratchProject = { home, repo, project, subFolder: join(project, 'sub-folder') };
  if (environment.plugin) scratch.plugin = fs.mkdtempSync(join(space.folder, 'plugin-'));
  fs.ensureDirSync(scratch.subFolder);
  markAsRepo(repo);
  // A plugin is used in other folders than its own.
  const isInRepo = environment.repo !== undefined || environment.plugin !== undefined;
  const needsCommit = isInRepo && agents.some(({ fields }) => fields.isolation);
  if (needsCommit) await commit(space, scratch);

  const paths = new Set(agents.flatMap((agent) => agent.paths));
  for (const file of new Set([...paths].flatMap(filesAt))) {
    fs.copySync(file, placeInScratch(file, environment, scratch), { dereference: true });
  }
  for (const { file, copy } of agents)
    fs.outputFileSync(placeInScratch(file, environment, scratch), copy);
  writeSettings(environment, scratch, agents);
  writePluginFiles(environment, scratch, agents);
  return scratch;
}

/**
 * Only variables from our two lists reach Claude Code, since others can redirect it or run code.
 * Told to keep to the mock, it ignores a model in `env` of the settings, so those are passed too.
 */
function carriedVariables({ env, settings: { files } }: RehearsalEnvironment): NodeJS.ProcessEnv {
  const carried: NodeJS.ProcessEnv = {};
  for (const name of TOOL_VARIABLES) carried[name] = env[name];
  for (const name of MODEL_VARIABLES) carried[name] = findVariable({ env, files }, name)?.value;
  return carried;
}

function placeInScratch(path: string, real: RehearsalEnvironment, scratch: ScratchProject): string {
  if (real.plugin && scratch.plugin && isPluginFile(path, real.plugin.root)) {
    return join(scratch.plugin, relative(real.plugin.root, path));
  }
  const isUsers = isWithin(path, real.config) && !isWithin(real.project, real.config);
  if (isUsers) return join(scratch.home.config, relative(real.config, path));
  return join(scratch.project, relative(real.project, path));
}

/** A repo may be a plugin and a project at once. */
function isPluginFile(path: string, root: string): boolean {
  return isWithin(path, root) && !isWithin(path, projectConfigFolder(root));
}

/** Written anew, so that none of the plugin's servers or other hooks starts. */
function writePluginFiles(
  { disk, plugin }: RehearsalEnvironment,
  { plugin: folder }: ScratchProject,
  agents: RehearsedAgent[],
): void {
  if (!plugin || !folder) return;
  const { values } = readJson(disk, manifestFileOf(plugin.root));
  const copied = agents.map(({ file }) => `./${displayPath(file, plugin.root)}`);
  const manifest = { name: plugin.name, agents: values.agents === undefined ? undefined : copied };
  fs.outputJsonSync(manifestFileOf(folder), manifest);
  const hooks = copiedHooks(agents, ({ layer }) => layer === 'plugin');
  fs.outputJsonSync(hooksFileOf(folder), { hooks });
}

function copiedHooks(agents: RehearsedAgent[], isCopied: (file: SettingsFile) => boolean): object {
  const hooks = agents
    .flatMap((agent) => agent.hooks)
    .filter(({ settings, obstacle }) => settings && isCopied(settings) && !obstacle);
  // Our entries serve all agents, and are written once.
  const distinct = new Map(hooks.map((hook) => [hook.handler, hook]));
  return hooksValue([...distinct.values()]);
}

/** Claude Code reads the machine's managed settings by itself. */
function writeSettings(
  { settings }: RehearsalEnvironment,
  { home, repo, project }: ScratchProject,
  agents: RehearsedAgent[],
): void {
  const places: [string, SettingsFile[]][] = [
    [join(home.config, 'settings.json'), [settings.user]],
    // The scratch project is always a repo, whose local settings would be read from anywhere.
    [
      join(projectConfigFolder(project), 'settings.json'),
      settings.files.filter(({ rootOnly }) => rootOnly),
    ],
  ];
  if (!settings.local.rootOnly) {
    places.push([join(projectConfigFolder(repo), 'settings.local.json'), [settings.local]]);
  }
  for (const [place, files] of places) fs.outputJsonSync(place, copiedSettings(files, agents));
}

function copiedSettings(files: SettingsFile[], agents: RehearsedAgent[]): object {
  const copy: Record<string, unknown> = {};
  for (const { values } of files) {
    for (const key of SWITCHES) copy[key] = values[key] ?? copy[key];
  }
  const inFiles = TOOL_VARIABLES.map((name) => [
    name,
    findSetting({ files }, `env.${name}`)?.value,
  ]);
  copy.env = Object.fromEntries(inFiles);
  const wirings = agents.flatMap(({ protection }) => protection.wiring ?? []);
  const isBlocking = (rule: unknown): boolean =>
    BLOCKING_RULE.test(`${rule}`) || wirings.some((wiring) => coversStartCheck(rule, wiring));
  const blocking = (list: 'deny' | 'ask'): unknown[] =>
    files.flatMap((file) => permissionRules(file, list)).filter(isBlocking);
  const removals = readRules(files).filter(({ list, content }) => list === 'deny' && !content);
  copy.permissions = {
    deny: [...blocking('deny'), ...removals.map(({ text }) => text)],
    ask: blocking('ask'),
  };

  copy.hooks = copiedHooks(agents, (file) => files.includes(file));
  // The start check looks for our entry in a file's text, even if Claude Code skips that file.
  if (files.some(({ error, text }) => error && text?.includes(CURRENT_MARK))) {
    copy.skipped = CURRENT_MARK;
  }
  return copy;
}

/** An agent that works in a worktree needs a commit to branch from. */
async function commit({ signal }: ScratchSpace, { repo, home }: ScratchProject): Promise<void> {
  const author = ['-c', 'user.name=Rehearsal', '-c', 'user.email=rehearsal@example.com'];
  const env = { ...home.env, GIT_CONFIG_NOSYSTEM: '1' };
  const options = { cwd: repo, env, timeLimitMs: 15_000, signal };
  await runProgram('git', [...author, 'commit', '--allow-empty', '-m', 'Start'], options);
}

function filesAt(path: string): string[] {
  const disk = new Disk();
  const below = walk(disk, path, (folder) => !INSTALLED_FOLDERS.includes(basename(folder)));
  const files = [path, ...below.map((found) => found.path)];
  return files.filter(
    (file) => disk.kind(file) === 'file' && fs.statSync(file).size <= MAX_SCRIPT_BYTES,
  );
}
