import { join, resolve } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { isMap, isText } from '../shared/values.ts';
import { manifestFileOf } from './plugin-manifest.ts';
import { type JsonFile, readJson, type SettingsFile } from './settings.ts';
import { settingsDefect } from './settings-defect.ts';

export function hooksFileOf(pluginRoot: string): string {
  return join(pluginRoot, 'hooks', 'hooks.json');
}

/**
 * A plugin's hooks, as settings files that every launch reads: hooks/hooks.json first, even if it
 * is missing, then what the manifest holds or names.
 */
export function pluginHookFiles(disk: Disk, root: string, version?: string): SettingsFile[] {
  const manifest = readJson(disk, manifestFileOf(root));
  const files: JsonFile[] = [readHooksFile(disk, hooksFileOf(root))];
  for (const hooks of [manifest.values.hooks ?? []].flat()) {
    if (isMap(hooks)) files.push({ ...manifest, values: { hooks } });
    if (typeof hooks !== 'string') continue;
    const file = resolve(root, hooks);
    if (file !== hooksFileOf(root)) files.push(readHooksFile(disk, file));
  }
  return files.map((file) => {
    const values = { hooks: file.values.hooks ?? {} };
    const error = file.error ?? settingsDefect(values, version)?.problem;
    return { ...file, layer: 'plugin', rootOnly: false, values: error ? {} : values, error };
  });
}

/** Unlike a settings file, this one may not start with a byte-order mark. */
function readHooksFile(disk: Disk, path: string): JsonFile {
  const file = readJson(disk, path);
  const { description = '' } = file.values;
  if (file.text?.startsWith('\uFEFF')) {
    return { ...file, error: 'it starts with a byte-order mark' };
  }
  return isText(description) ? file : { ...file, error: '"description" must be text' };
}
