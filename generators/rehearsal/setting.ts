import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type AgentFolder, userAgentFolder } from '../claude/folders.ts';
import { type Hook, hooksIn } from '../claude/hooks.ts';
import { type JsonFile, readJson, readSettingsFile, settingsFiles } from '../claude/settings.ts';
import { isMap } from '../claude/yaml.ts';
import type { Disk } from '../shared/disk.ts';
import { findUp, homeFolder, projectRoot } from '../shared/paths.ts';
import { mainCheckout, sharedGitFolder } from '../shared/worktree.ts';
import type { Places } from './scripts.ts';

/** The settings files by where Claude Code reads them from: any folder of the repo, the folder it starts in, or home. */
export const LAYERS = ['user', 'folder', 'repo'] as const;
export type Layer = (typeof LAYERS)[number];

/** What surrounds the agents of one folder, as far as a rehearsal reproduces it. */
export interface Setting {
  places: Places;
  /** Undefined outside git. */
  repo: string | undefined;
  /** Weakest first. */
  layers: Record<Layer, JsonFile[]>;
}

export function readSetting(
  disk: Disk,
  home: AgentFolder,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Setting {
  const project = home.scope === 'project' ? home.root : projectRoot(cwd);
  const config = userAgentFolder(env).root;
  const repo = findUp(project, '.git');
  const folder = join(project, '.claude');
  const { shared, local } = settingsFiles(folder);
  const repoFiles = repo && readsLocalFromAnywhere(repo) ? [local] : [];
  const folderFiles = [shared, join(folder, 'settings.local.json')].filter(
    (file) => !repoFiles.includes(file),
  );
  const read = (files: string[]): JsonFile[] => files.map((file) => readSettingsFile(disk, file));
  return {
    places: { project, config, home: homeFolder(env) },
    repo,
    layers: {
      user: read([join(config, 'settings.json')]),
      folder: read(folderFiles),
      repo: read(repoFiles),
    },
  };
}

/** Claude Code looks to the main checkout only if there is one, and if it belongs to this user. */
function readsLocalFromAnywhere(repo: string): boolean {
  const main = sharedGitFolder(repo) ? mainCheckout(repo) : repo;
  const user = process.getuid?.();
  const isOwn = (path: string): boolean =>
    user === undefined || !existsSync(path) || statSync(path).uid === user;
  return main !== undefined && ['', '.git', '.claude'].every((name) => isOwn(join(main, name)));
}

export function preToolUse(hooks: unknown): Hook[] {
  return hooksIn(hooks).filter(({ event }) => event === 'PreToolUse');
}

export function hooksValue(hooks: Hook[]): object {
  return { PreToolUse: hooks.map(({ matcher, handler }) => ({ matcher, hooks: [handler] })) };
}

/** Settings that start nothing, but decide whether an agent launches and its hooks fire. */
export function switchesIn(files: JsonFile[]): object {
  const disableAllHooks = files
    .map(({ values }) => values.disableAllHooks)
    .findLast((on) => typeof on === 'boolean');
  const rules = files.flatMap(({ values: { permissions } }) =>
    isMap(permissions) ? permissions.deny : [],
  );
  return {
    disableAllHooks,
    permissions: { deny: rules.filter((rule) => /^(Agent|Task)(\(|$)/.test(String(rule))) },
  };
}

/** Whether the user has accepted Claude Code's trust dialog here. A worktree goes by its main checkout. */
export function isTrusted(disk: Disk, cwd: string, env: NodeJS.ProcessEnv): boolean {
  const config = userAgentFolder(env).root;
  const { projects } = readJson(
    disk,
    join(env.CLAUDE_CONFIG_DIR ? config : dirname(config), '.claude.json'),
  ).values;
  const root = projectRoot(cwd);
  const record = isMap(projects)
    ? projects[disk.realPath(mainCheckout(root) ?? root).replaceAll('\\', '/')]
    : {};
  return isMap(record) && record.hasTrustDialogAccepted === true;
}
