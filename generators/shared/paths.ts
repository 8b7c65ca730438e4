// Loading fs-extra here would make a small `check` a tenth slower.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';

/** The form that paths take in all output. */
export function displayPath(path: string, cwd: string): string {
  return relative(cwd, path).replaceAll(sep, '/') || '.';
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The real path, or undefined if it is no folder. */
export function resolveFolder(path: string): string | undefined {
  return isFolder(path) ? realpathSync(path) : undefined;
}

/** For resolved paths. A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

/** The nearest folder, from `start` upward, that holds `name`. */
export function findUp(start: string, name: string): string | undefined {
  if (existsSync(join(start, name))) return start;
  return dirname(start) === start ? undefined : findUp(dirname(start), name);
}

let packageRoot: string | undefined;

/** A path inside this package, whether it runs from source or from the bundle. */
export function packagePath(...parts: string[]): string {
  packageRoot ??= findUp(import.meta.dirname, 'package.json') ?? import.meta.dirname;
  return join(packageRoot, ...parts);
}

/** The nearest folder with a `.git`, or `cwd` itself outside git. */
export function projectRoot(cwd: string): string {
  return findUp(cwd, '.git') ?? cwd;
}

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}
