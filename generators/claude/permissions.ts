// What the permission rules and the sandbox keep a shell command from doing.

import { isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../shared/paths.ts';
import { isMap } from '../shared/values.ts';
import { permissionRules, type SettingsFile } from './settings.ts';

/** Whether a rule such as `Bash`, `Bash(node:*)` or `Bash(*.cjs*)` applies to this command. */
export function coversCommand(rule: unknown, command: string): boolean {
  const [, tool, pattern = '*'] = /^([^(]+)(?:\((.+)\))?$/s.exec(`${rule}`) ?? [];
  if (tool === undefined || !matchesStars(tool, 'Bash')) return false;
  return matchesStars(pattern.replace(/:\*$/, ' *'), command);
}

function matchesStars(pattern: string, text: string): boolean {
  const [first = '', ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of others) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.slice(position).endsWith(last);
}

/**
 * The file that makes the sandbox hide `folder`. It sees entries that name a whole folder from the
 * home folder or the root, and no other globs.
 */
export function sandboxHiding(
  files: SettingsFile[],
  folder: string,
  home: string,
): SettingsFile | undefined {
  const deciding = files.findLast((file) => typeof sandboxOf(file).enabled === 'boolean');
  if (!deciding || !sandboxOf(deciding).enabled) return undefined;
  const holdsFolder = (entry: string): boolean => {
    const path = entry.replace(/\/\*\*$/, '/');
    if (/^~(\/|$)/.test(path)) return isWithin(folder, resolve(join(home, path.slice(1))));
    return isAbsolute(path) && isWithin(folder, resolve(path));
  };
  if (files.some((file) => sandboxPaths(file, 'allowRead').some(holdsFolder))) return undefined;
  return files.find((file) =>
    [...sandboxPaths(file, 'denyRead'), ...deniedReads(file)].some(holdsFolder),
  );
}

function sandboxOf({ values }: SettingsFile): Record<string, unknown> {
  return isMap(values.sandbox) ? values.sandbox : {};
}

function sandboxPaths(file: SettingsFile, list: 'allowRead' | 'denyRead'): string[] {
  const { filesystem } = sandboxOf(file);
  const paths = isMap(filesystem) ? filesystem[list] : undefined;
  return Array.isArray(paths) ? paths.map(String) : [];
}

/** The sandbox takes these rules over. In them, an absolute path starts with two slashes. */
function deniedReads(file: SettingsFile): string[] {
  const rules = permissionRules(file, 'deny');
  return rules.flatMap((rule) => /^Read\(((?:~|\/)\/.*)\)$/.exec(`${rule}`)?.[1] ?? []);
}
