import { join, posix, resolve, sep } from 'node:path';
import fs from 'fs-extra';
import { UserError } from '../../shared/errors.ts';
import { isFolder, isWithin, packagePath } from '../../shared/paths.ts';
import { normalized, normalizedInput, readContent, readText } from '../../shared/read.ts';
import { withoutCredentials } from '../../shared/terminal/credentials.ts';
import { BUILTIN } from './address.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 20_000;

/** A folder of templates on this disk. */
export interface Source {
  label: string;
  folder: string;
  commit?: string;
  /** The folder holds a commit's files, in the cache. */
  isFetched?: boolean;
  /** Set when the folder is a cached copy of a branch that could not be fetched: why not. */
  unreachable?: string;
}

let builtin: Source | undefined;

export function builtinSource(): Source {
  builtin ??= { label: BUILTIN, folder: packagePath() };
  return builtin;
}

/**
 * The real path of something in the source, if it exists. Neither `..` nor a symlink gets out, or
 * into `.git`.
 */
function locate(source: Source, path: string): string | undefined {
  const folder = fs.realpathSync.native(source.folder);
  const full = resolve(folder, path);
  const exists = fs.existsSync(full);
  const real = exists ? fs.realpathSync.native(full) : full;
  if (
    !isWithin(real, folder) ||
    real.slice(folder.length).toLowerCase().split(sep).includes('.git')
  ) {
    throw new UserError(
      `${path} leads outside the source.`,
      'Keep every file of a template inside its repo.',
    );
  }
  if (exists) return real;
  const submodule = emptySubmodules(source).find(({ folder }) => path.startsWith(`${folder}/`));
  if (submodule) throw submoduleError(source, submodule);
  return undefined;
}

interface Submodule {
  folder: string;
  url: string;
}

/** The submodules whose files are not here. We fetch none, since they may lie on any server. */
export function emptySubmodules(source: Source): Submodule[] {
  const file = join(source.folder, '.gitmodules');
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  const sections = (readText(file, MAX_FILE_BYTES) ?? '').split(/^\s*\[submodule\b/m);
  return sections.flatMap((section) => {
    const [folder, url = ''] = [
      /^\s*path\s*=\s*"?(.*?)"?\s*$/m,
      /^\s*url\s*=\s*"?(.*?)"?\s*$/m,
    ].map((setting) => setting.exec(section)?.[1]);
    const path = resolve(source.folder, folder ?? '..');
    const isEmpty =
      isWithin(path, source.folder) && isFolder(path) && fs.readdirSync(path).length === 0;
    return folder && isEmpty ? { folder, url } : [];
  });
}

export function submoduleError(source: Source, { folder, url }: Submodule): UserError {
  return new UserError(
    `${folder} in ${source.label} is a git submodule (${withoutCredentials(url)}), and its files are left out.`,
    'Clone the source with `git clone --recurse-submodules`, and pass that folder to --from.',
  );
}

export function readSourceFile(source: Source, path: string): string | undefined {
  const real = locate(source, path);
  const text = real && readText(real, MAX_FILE_BYTES);
  return text && normalizedInput(text);
}

/** As `readSourceFile`, for a file that may be binary. */
export function readSourceContent(source: Source, path: string): string | undefined {
  const real = locate(source, path);
  const content = real === undefined ? undefined : readContent(real, MAX_FILE_BYTES);
  return content && normalized(content);
}

/**
 * The files below a folder of the source, sorted, as paths from the source's root. Linked folders
 * are not entered.
 */
export function sourceFiles(source: Source, folder: string): string[] {
  const files: string[] = [];
  const pending = locate(source, folder) === undefined ? [] : [folder];
  for (const current of pending) {
    for (const entry of fs.readdirSync(join(source.folder, current), { withFileTypes: true })) {
      if (entry.name === '.git' || entry.name === 'node_modules') continue;
      const path = posix.join(current, entry.name);
      if (entry.isDirectory()) pending.push(path);
      else files.push(path);
    }
    if (files.length + pending.length > MAX_FILES) {
      throw new UserError(
        `${source.label} holds over ${MAX_FILES} files.`,
        'Point --from at the folder with the agents.',
      );
    }
  }
  return files.sort();
}
