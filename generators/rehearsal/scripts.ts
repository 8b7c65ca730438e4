import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Hook } from '../claude/hooks.ts';
import type { Disk } from '../shared/disk.ts';

const WORD = /(?:"[^"]*"|'[^']*'|[^\s;|&()<>="'])+/g;
const PROJECT_VARIABLE = /^.*(\$\{?CLAUDE_PROJECT_DIR[^/]*|--show-toplevel\))\//;
const USER_VARIABLE = /^(\$\{?CLAUDE_CONFIG_DIR(:-[^}]*)?\}?|(~|\$\{?HOME\}?)\/\.claude)\//;
const SCRIPT_ENDING = /\.([cm]?[jt]s|(ba|z)?sh|py|rb|pl|php|lua|jq|awk)$/;

/** The real folders that a hook's command can name. */
export interface Places {
  project: string;
  /** `~/.claude`, or its stand-in. */
  config: string;
  home: string;
}

/** What a handler needs in order to run in a scratch project. */
export interface Needs {
  /** Real paths of files, and of `hooks` folders, whose scripts often load their neighbours. */
  paths: string[];
  /** Scripts that it names and that do not exist. */
  missing: string[];
  /** Why it cannot run there, worded to follow "a hook". */
  obstacle?: string;
}

export function needsOf(disk: Disk, { handler }: Hook, places: Places): Needs {
  const needs: Needs = { paths: [], missing: [], obstacle: obstacleIn(handler) };
  const command = String(handler.command ?? '');
  const words = Array.isArray(handler.args)
    ? [command, ...handler.args.map(String)]
    : (command.match(WORD) ?? []);
  for (const word of words.map((quoted) => quoted.replace(/["']/g, ''))) {
    const base = USER_VARIABLE.test(word) ? places.config : places.project;
    const rest = word.replace(USER_VARIABLE, '').replace(PROJECT_VARIABLE, '');
    const isUsers =
      isAbsolute(rest) && Object.values(places).some((folder) => isInside(rest, folder));
    if (isUsers || /^(~|\$\{?HOME\}?)\//.test(rest)) {
      needs.obstacle ??= `names ${word}, which is outside the scratch project`;
    }
    const path = resolve(base, rest);
    if (/[$*?\\]/.test(rest) || isAbsolute(rest) || !isInside(path, base)) continue;
    const hooks = base === places.config ? join(base, 'hooks') : join(base, '.claude', 'hooks');
    const isScript = isInside(path, hooks) || SCRIPT_ENDING.test(path);
    if (disk.kind(path) !== 'file') {
      // After a `cd`, a relative path may mean another file.
      const isCertain = isInside(path, hooks) || (word.includes('/') && !words.includes('cd'));
      if (isScript && isCertain && !disk.kind(path)) needs.missing.push(path);
    } else if (
      isScript ||
      (word.includes('/') && disk.isExecutable(path) && !path.endsWith('.md'))
    ) {
      needs.paths.push(path);
    }
    if (isInside(path, hooks)) needs.paths.push(hooks);
  }
  return needs;
}

function obstacleIn(handler: Hook['handler']): string | undefined {
  if (handler.type !== 'command')
    return `is of type ${handler.type}, which needs a server or a model`;
  if (handler.if !== undefined) return 'has an "if" condition, which a marker call need not meet';
  return handler.shell === 'powershell' ? 'runs in PowerShell' : undefined;
}

export function isInside(path: string, folder: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}
