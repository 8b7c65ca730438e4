import { join, resolve } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { isMap } from '../shared/values.ts';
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
  const files: JsonFile[] = [readJson(disk, hooksFileOf(root))];
  for (const hooks of [manifest.values.hooks ?? []].flat()) {
    if (isMap(hooks)) files.push({ ...manifest, values: { hooks } });
    if (typeof hooks !== 'string') continue;
    const file = resolve(root, hooks);
    if (file !== hooksFileOf(root)) files.push(readJson(disk, file));
  }
  return files.map((file) => {
    const values = { hooks: file.values.hooks ?? {} };
    const error = file.error ?? settingsDefect(values, version)?.problem;
    return { ...file, layer: 'plugin', rootOnly: false, values: error ? {} : values, error };
  });
}
