import { dirname, join } from 'node:path';
import { managedFolder } from '../guard/door/names.ts';
import { mainCheckout, sharedGitFolder } from '../guard/git-files.ts';
import type { Disk } from '../shared/disk.ts';
import { findUp } from '../shared/paths.ts';
import { isMap, valueAt } from '../shared/values.ts';
import { namesIn } from '../shared/walk.ts';
import { type SettingsDefect, settingsDefect } from './settings-defect.ts';

export interface JsonFile {
  file: string;
  text?: string;
  /** Empty if the file is missing or does not parse. */
  values: Record<string, unknown>;
  error?: string;
  /** Where the text stops being JSON. */
  errorOffset?: number;
}

export interface SettingsFile extends JsonFile {
  layer: 'user' | 'shared' | 'local' | 'managed' | 'plugin';
  /** Claude Code reads it only when it starts in the folder that holds this `.claude`. */
  rootOnly: boolean;
  /** The key whose value makes Claude Code skip the file. */
  invalidKey?: string;
}

/** The settings that apply to a project. A file that Claude Code skips has no values. */
export interface Settings {
  user: SettingsFile;
  shared: SettingsFile;
  local: SettingsFile;
  /** Weakest first. Beside those three: a nested project's own local file, and the managed ones. */
  files: SettingsFile[];
}

/** A setting with the file that it comes from. */
export interface Switch {
  key: string;
  file: SettingsFile;
}

const FILE_NAMES: Partial<Record<SettingsFile['layer'], string>> = {
  user: "the user's settings.json",
  shared: '.claude/settings.json',
  local: '.claude/settings.local.json',
};

/** A name for messages, which is the same from any folder. */
export function describeSettingsFile({ layer, file }: SettingsFile): string {
  return FILE_NAMES[layer] ?? file;
}

export function readJson(disk: Disk, file: string): JsonFile {
  const text = disk.text(file);
  try {
    const values: unknown = JSON.parse(text?.trim() || '{}');
    return isMap(values)
      ? { file, text, values }
      : { file, text, values: {}, error: 'it is not an object' };
  } catch (error) {
    const { message } = error as Error;
    const errorOffset = Number(/position (\d+)/.exec(message)?.[1] ?? 0);
    return { file, text, values: {}, error: withoutExcerpt(message), errorOffset };
  }
}

/**
 * Node quotes the text around a mistake, and settings can hold keys that must not reach a CI log.
 */
function withoutExcerpt(message: string): string {
  return message.replace(/, (?:\.\.\.)?".*/s, '');
}

/**
 * `confirmed` holds what Claude Code itself said of a file, by path. It overrides `settingsDefect`.
 */
export function readSettings(
  disk: Disk,
  root: string,
  userFolder: string,
  version?: string,
  confirmed?: Map<string, SettingsDefect[]>,
): Settings {
  const read = (file: string, layer: SettingsFile['layer'], rootOnly: boolean): SettingsFile => {
    const json = readJson(disk, file);
    if (json.text === undefined) return { ...json, layer, rootOnly };
    const [defect] = confirmed?.get(file) ?? [settingsDefect(json.values, version)];
    if (!defect) return { ...json, layer, rootOnly };
    const invalidKey = defect.path.findLast((key) => json.text?.includes(`"${key}"`));
    return { ...json, layer, rootOnly, values: {}, error: defect.problem, invalidKey };
  };
  const folder = join(root, '.claude');
  const paths = settingsFiles(folder);
  const ownLocal = join(folder, 'settings.local.json');
  const isRepoWide = readsLocalFromAnywhere(disk, root);

  const user = read(join(userFolder, 'settings.json'), 'user', false);
  const shared = read(paths.shared, 'shared', true);
  const local = read(isRepoWide ? paths.local : ownLocal, 'local', !isRepoWide);
  const files = [user, shared];
  if (local.file !== ownLocal) files.push(read(ownLocal, 'local', true));
  files.push(local);
  for (const file of [managedSettingsFile(), ...managedDropIns(disk)]) {
    files.push({ ...readJson(disk, file), layer: 'managed', rootOnly: false });
  }
  return { user, shared, local, files };
}

/**
 * The settings files of a project's `.claude`. Sub-folders and worktrees use the main checkout's
 * local one.
 */
export function settingsFiles(folder: string): { shared: string; local: string } {
  const repo = findUp(dirname(folder), '.git');
  const localFolder = repo ? join(mainCheckout(repo) ?? repo, '.claude') : folder;
  return { shared: join(folder, 'settings.json'), local: join(localFolder, 'settings.local.json') };
}

export function managedSettingsFile(): string {
  return join(managedFolder(), 'managed-settings.json');
}

/** Further managed settings, weakest first. */
function managedDropIns(disk: Disk): string[] {
  const folder = join(managedFolder(), 'managed-settings.d');
  const names = namesIn(disk, folder).filter((name) => /^[^.].*\.json$/.test(name));
  return names.sort().map((name) => join(folder, name));
}

/**
 * Claude Code looks to the main checkout only if there is one, it is this user's, and not on
 * Windows.
 */
function readsLocalFromAnywhere(disk: Disk, root: string): boolean {
  const repo = findUp(root, '.git');
  const main = repo && sharedGitFolder(repo) ? mainCheckout(repo) : repo;
  const user = process.getuid?.();
  if (main === undefined || user === undefined) return false;
  const owners = ['', '.git', '.claude'].map((name) => disk.owner(join(main, name)) ?? user);
  return owners.every((owner) => owner === user);
}

/** Finds a boolean setting that is on, unless a stronger one of `files` turns it off again. */
export function switchedOn(files: SettingsFile[], key: string): Switch | undefined {
  const file = files.findLast(({ values }) => typeof values[key] === 'boolean');
  return file?.values[key] ? { key, file } : undefined;
}

/**
 * The setting that keeps hooks from running. If a plugin's files are among `files`, it is the
 * plugin's hooks that are meant.
 */
export function hooksSwitch(files: SettingsFile[]): Switch | undefined {
  const managed = files.filter(({ layer }) => layer === 'managed');
  const isForPlugin = files.some(({ layer }) => layer === 'plugin');
  const forAll =
    switchedOn(files, 'disableAllHooks') ?? switchedOn(managed, 'allowManagedHooksOnly');
  return isForPlugin ? forAll : (forAll ?? onlyFromPlugins(files, 'hooks'));
}

/** The managed setting that takes this kind of thing from plugins alone. */
export function onlyFromPlugins(
  files: SettingsFile[],
  kind: 'hooks' | 'skills',
): Switch | undefined {
  const key = 'strictPluginOnlyCustomization';
  const managed = files.filter(({ layer }) => layer === 'managed');
  const file = managed.find(({ values }) =>
    [values[key]].flat().some((value) => value === true || value === kind),
  );
  return file && { key, file };
}

/** Finds the `skillOverrides` that turn a skill off, unless a stronger file says otherwise. */
export function skillSwitch(files: SettingsFile[], skill: string): Switch | undefined {
  const key = 'skillOverrides';
  const overrideIn = ({ values }: SettingsFile): unknown => valueAt(values, key, skill);
  const file = files.findLast((each) => overrideIn(each) !== undefined);
  return file && overrideIn(file) === 'off' ? { key, file } : undefined;
}

/** The rules of one of a file's lists under `permissions`. */
export function permissionRules({ values }: JsonFile, list: 'deny' | 'ask' | 'allow'): unknown[] {
  const rules = valueAt(values, 'permissions', list);
  return Array.isArray(rules) ? rules : [];
}

export function enablesPlugins({ files }: Settings): boolean {
  const switches = files.map(({ values }) => values.enabledPlugins).filter(isMap);
  return Object.values(Object.assign({}, ...switches)).some(Boolean);
}
