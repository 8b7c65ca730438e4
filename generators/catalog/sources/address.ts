import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import fs from 'fs-extra';
import { UsageError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { withoutCredentials } from '../../shared/terminal/credentials.ts';

export const BUILTIN = 'builtin';

export interface Address {
  /** What is shown and stored: no credentials, and a folder relative to the project root. */
  label: string;
  /** A URL for git, or an absolute path. May hold credentials. */
  location: string;
  ref: string | undefined;
  isFolder: boolean;
}

const FORMS = 'Pass a folder, a git URL or github:owner/repo, with an optional #ref.';
const GIT_URL =
  /^(?:(?:https?|ssh|git|file|git\+ssh):\/\/(?!-|[^/]*@-)|(?:[\w.][\w.-]*@)?\w[\w.-]+:(?![:-]|\/\/))\S/;
const REF = /^(?![-+./])[^\s:~^?*[\\]+$/;

/** Reads a `--from` value, or one from the lock. A relative folder starts from `cwd`. */
export function parseAddress(typed: string, cwd: string, root: string): Address {
  const shown = withoutCredentials(typed);
  const hash = fs.existsSync(resolve(cwd, typed)) ? -1 : typed.lastIndexOf('#');
  const where = hash < 0 ? typed : typed.slice(0, hash);
  const ref = hash < 0 ? undefined : typed.slice(hash + 1);
  if (where === '' || where.startsWith('-') || /\p{Cc}/u.test(typed)) {
    throw new UsageError(`"${shown}" is not a source.`, FORMS);
  }
  if (ref !== undefined && !REF.test(ref)) {
    throw new UsageError(`The ref in "${shown}" is not a branch, tag or commit.`, FORMS);
  }
  if (where.startsWith('github:')) {
    const repo = /^github:(\w[\w.-]*\/[\w.-]+?)(?:\.git)?\/?$/.exec(where)?.[1];
    if (!repo) throw new UsageError(`"${shown}" does not name an owner and a repo.`, FORMS);
    return { label: shown, location: `https://github.com/${repo}.git`, ref, isFolder: false };
  }
  const url = where.replace(/^git\+(?=https?:|file:)/, '');
  if (GIT_URL.test(url)) return { label: shown, location: url, ref, isFolder: false };

  const location = resolve(cwd, where.replace(/^~(?=[\\/])/, homedir()));
  const isBareRepo = ['HEAD', 'objects', 'refs'].every((name) =>
    fs.existsSync(join(location, name)),
  );
  const folder = fs.existsSync(location) ? folderLabel(where, location, root) : where;
  const label = withoutCredentials(folder) + (ref ? `#${ref}` : '');
  return { label, location, ref, isFolder: ref === undefined && !isBareRepo };
}

/**
 * From the project root, so that it works in every clone. An absolute path outside stays as typed.
 */
function folderLabel(typed: string, location: string, root: string): string {
  const relative = displayPath(location, root);
  if (relative === '.') return './';
  if (!relative.startsWith('..')) return `./${relative}`;
  return isAbsolute(typed) || typed.startsWith('~') ? typed : relative;
}
