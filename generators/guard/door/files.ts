import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** The result of `action`, or undefined if it throws. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** A file's text, which is empty if it cannot be read. */
export function readFile(...parts: string[]): string {
  return attempt(() => fs.readFileSync(path.resolve(...parts), 'utf8')) ?? '';
}

export function readJson<Shape>(...parts: string[]): Partial<Shape> {
  // trim() drops a byte-order mark.
  return attempt(() => JSON.parse(readFile(...parts).trim())) ?? {};
}

export function listFolder(folder: string): string[] {
  const names = attempt(() => fs.readdirSync(folder)) ?? [];
  return names.map((name) => path.join(folder, name));
}

export function configFolder(): string {
  return path.resolve(process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude'));
}

export function pluginName(folder: string): string | undefined {
  return readJson<{ name: string }>(folder, '.claude-plugin', 'plugin.json').name;
}

/** Loading this module takes a tenth of a decision's time, and few runs need it. */
export function childProcess(): typeof import('node:child_process') {
  return require('node:child_process');
}
