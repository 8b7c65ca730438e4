import { join } from 'node:path';
import { settingsFiles } from '../hooks/install.ts';
import type { Disk } from './disk.ts';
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
    return isMap(values) ? { file, text, values } : { file, text, values: {}, error: 'it is not an object' };
  } catch (error) {
    return { file, text, values: {}, error: withoutExcerpt((error as Error).message) };
  }
}

/** Node quotes the text around a mistake, and settings can hold keys that must not reach a CI log. */
function withoutExcerpt(message: string): string {
  return message.replace(/, (?:\.\.\.)?".*/s, '');
}

export function readSettings(disk: Disk, root: string, userFolder: string): Settings {
  const { shared, local } = settingsFiles({ kind: 'project', folder: join(root, '.claude') });
  return {
    user: readJson(disk, join(userFolder, 'settings.json')),
    shared: readJson(disk, shared),
    local: readJson(disk, local),
  };
}

/** The file that turns all hooks off, unless a stronger one turns them on again. */
export function hooksDisabledBy({ user, shared, local }: Settings): JsonFile | undefined {
  const decider = [local, shared, user].find(({ values }) => typeof values.disableAllHooks === 'boolean');
  return decider?.values.disableAllHooks ? decider : undefined;
}

/** The file whose `permissions.deny` forbids delegating to this agent. */
export function deniedBy({ user, shared, local }: Settings, agent: string): JsonFile | undefined {
  return [shared, local, user].find(({ values: { permissions } }) => {
    const denied = isMap(permissions) && Array.isArray(permissions.deny) ? permissions.deny : [];
    return denied.some((rule) => ['Agent', 'Task', `Agent(${agent})`, `Task(${agent})`].includes(rule));
  });
}
