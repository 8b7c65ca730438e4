// On Windows every `check` comes here, and loading fs-extra would slow a small one.
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';

const USUAL_PLACES = [
  'C:\\Program Files\\Git\\bin\\bash.exe',
  'C:\\Program Files (x86)\\Git\\bin\\bash.exe',
];

/** The shell that Claude Code runs hooks in. Undefined where it would use PowerShell. */
export function posixShell(env: NodeJS.ProcessEnv): string | undefined {
  return process.platform === 'win32' ? findGitBash(env) : '/bin/sh';
}

/** Looks where Claude Code does. A bare `bash` on Windows is often the launcher of WSL. */
export function findGitBash(
  env: NodeJS.ProcessEnv,
  exists: (path: string) => boolean = existsSync,
): string | undefined {
  const named = env.CLAUDE_CODE_GIT_BASH_PATH ?? '';
  if (/^(ba)?sh(\.exe)?$/i.test(win32.basename(named)) && exists(named)) return named;
  const usual = USUAL_PLACES.find(exists);
  if (usual) return usual;
  const folders = (env.PATH ?? env.Path ?? '').split(win32.delimiter).filter(win32.isAbsolute);
  const gitFolder = folders.find((folder) => exists(win32.join(folder, 'git.exe')));
  if (!gitFolder) return undefined;
  const besideGit = win32.join(gitFolder, '..', 'bin', 'bash.exe');
  return exists(besideGit) ? besideGit : undefined;
}

/** Which shell Claude Code has on this machine. That decides some of an agent's tools. */
export type HostShell = 'posix' | 'git-bash' | 'powershell';

export function hostShell(): HostShell {
  if (process.platform !== 'win32') return 'posix';
  return findGitBash(process.env) ? 'git-bash' : 'powershell';
}
