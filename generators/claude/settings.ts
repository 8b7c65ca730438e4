import { dirname, join } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { findUp } from '../shared/paths.ts';
import { mainCheckout } from '../shared/worktree.ts';
import { settingsDefect } from './settings-defect.ts';
import { isMap } from './yaml.ts';

export interface JsonFile {
  file: string;
  text?: string;
  /** Empty if the file is missing or does not parse. */
  values: Record<string, unknown>;
  error?: string;
}

/** The settings that apply to a project, weakest first. */
export interface Settings {
  user: JsonFile;
  shared: JsonFile;
  local: JsonFile;
}

export function readJson(disk: Disk, file: string): JsonFile {
  const text = disk.text(file);
  try {
    const values: unknown = JSON.parse(text?.trim() || '{}');
    return isMap(values)
      ? { file, text, values }
      : { file, text, values: {}, error: 'it is not an object' };
  } catch (error) {
    return { file, text, values: {}, error: withoutExcerpt((error as Error).message) };
  }
}

/** Node quotes the text around a mistake, and settings can hold keys that must not reach a CI log. */
function withoutExcerpt(message: string): string {
  return message.replace(/, (?:\.\.\.)?".*/s, '');
}

/** Claude Code skips a whole settings file for one bad value, as it does for bad JSON. */
export function readSettingsFile(disk: Disk, file: string): JsonFile {
  const json = readJson(disk, file);
  const error = json.error ?? settingsDefect(json.values)?.problem;
  return error ? { ...json, values: {}, error } : json;
}

export function readSettings(disk: Disk, root: string, userFolder: string): Settings {
  const { shared, local } = settingsFiles(join(root, '.claude'));
  return {
    user: readSettingsFile(disk, join(userFolder, 'settings.json')),
    shared: readSettingsFile(disk, shared),
    local: readSettingsFile(disk, local),
  };
}

/** The file that turns all hooks off, unless a stronger one turns them on again. */
export function hooksDisabledBy({ user, shared, local }: Settings): JsonFile | undefined {
  const decider = [local, shared, user].find(
    ({ values }) => typeof values.disableAllHooks === 'boolean',
  );
  return decider?.values.disableAllHooks ? decider : undefined;
}

/** The file whose `permissions.deny` forbids delegating to this agent. */
export function deniedBy({ user, shared, local }: Settings, agent: string): JsonFile | undefined {
  return [shared, local, user].find(({ values: { permissions } }) => {
    const denied = isMap(permissions) && Array.isArray(permissions.deny) ? permissions.deny : [];
    return denied.some((rule) =>
      ['Agent', 'Task', `Agent(${agent})`, `Task(${agent})`].includes(rule),
    );
  });
}

/** The settings files of a project's `.claude`. Sub-folders and worktrees all use the main checkout's local one. */
export function settingsFiles(folder: string): { shared: string; local: string } {
  const repo = findUp(dirname(folder), '.git');
  const localFolder = repo ? join(mainCheckout(repo) ?? repo, '.claude') : folder;
  return { shared: join(folder, 'settings.json'), local: join(localFolder, 'settings.local.json') };
}
