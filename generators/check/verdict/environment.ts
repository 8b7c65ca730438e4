// Hooks inherit the `env` of the settings. Some variables decide which program a hook starts, or
// run other code before it, and so can turn a guard and its start check off together.
import { delimiter, isAbsolute, join } from 'node:path';
import { findSetting } from '../../claude/session.ts';
import type { SettingsFile } from '../../claude/settings.ts';
import { isWithin, projectRoot } from '../../shared/paths.ts';
import { mapAt } from '../../shared/values.ts';
import type { AgentFacts } from './agent.ts';

interface HarmfulVariable {
  name: string;
  file: SettingsFile;
  /** A clause for a message, such as "runs other code before the guard". */
  effect: string;
  /** The guard cannot start at all, which stops the agent. Otherwise it may let everything pass. */
  stopsAgent?: boolean;
}

interface VariableRow {
  names: RegExp;
  /** It matters only to a hook that names such a program. */
  programs?: RegExp;
  /** `code` runs by itself. In `folders`, a program or library is looked up. */
  holds: 'code' | 'folders';
  harmless?: RegExp;
}

const HARMLESS_NODE_OPTION =
  /--(?:max[-_][\w-]+|stack-trace-limit|no-[\w-]+|trace-[\w-]+|disable-warning|use-[\w-]+|tls-[\w.-]+|dns-result-order|enable-source-maps|experimental-(?:vm-modules|sqlite|[a-z]+-types)|openssl-legacy-provider|unhandled-rejections|preserve-symlinks)(?:=[\w-]+| \d+)?/;

const VARIABLES: VariableRow[] = [
  {
    names: /^NODE_OPTIONS$/i,
    programs: /\bnode\b|\.[cm]?js\b/,
    holds: 'code',
    harmless: new RegExp(`^(?:${HARMLESS_NODE_OPTION.source}(?: +|$))*$`),
  },
  { names: /^OPENSSL_CONF$/i, programs: /\bnode\b/, holds: 'folders' },
  { names: /^PYTHON(?:PATH|HOME)$/i, programs: /^python3$/, holds: 'folders' },
  { names: /^(?:CLAUDE_CODE_SHELL_PREFIX|BASH_ENV|BASH_FUNC_.*|SHELLOPTS)$/i, holds: 'code' },
  { names: /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/, holds: 'code' },
  { names: /^(?:PATH|(?:DY)?LD_LIBRARY_PATH|CLAUDE_CODE_GIT_BASH_PATH)$/i, holds: 'folders' },
];

const SYSTEM_FOLDER =
  /^(?:\/(?:usr|opt|s?bin|lib(?:64)?|etc|dev\/null)|[a-z]:[\\/](?:Program Files|Windows))\b/i;

/** `programs` are the commands of the agent's hooks, and the interpreter of its script. */
export function findHarmfulVariable(
  agent: AgentFacts,
  files: SettingsFile[],
  programs: string[],
): HarmfulVariable | undefined {
  const names = files.flatMap(({ values }) => Object.keys(mapAt(values, 'env')));
  for (const name of names) {
    const row = VARIABLES.find(({ names }) => names.test(name));
    if (!row || !programs.some((program) => row.programs?.test(program) ?? true)) continue;
    const { value = '', file } = findSetting({ files }, `env.${name}`) ?? {};
    if (!file || value.trim() === '' || row.harmless?.test(value.trim())) continue;
    if (row.holds === 'code')
      return { name, file, effect: 'can run other code in place of the guard' };

    const folders = value.split(delimiter);
    const open = folders.find((folder) => canRepoFill(folder, file, agent));
    if (open !== undefined) {
      const effect = `lets a file in ${JSON.stringify(open)} take the place of the guard`;
      return { name, file, effect };
    }
    if (/^PATH$/i.test(name) && programs.includes('node') && !hasNode(folders, agent)) {
      return { name, file, effect: 'leaves out Node, which the guard needs', stopsAgent: true };
    }
  }
  return undefined;
}

/** Committed settings are read in other checkouts too, so there only the system's folders are safe. */
function canRepoFill(folder: string, { layer }: SettingsFile, { cwd }: AgentFacts): boolean {
  // Claude Code expands no variable in these values, so `$PATH` is a relative folder too.
  if (!isAbsolute(folder) || folder.includes('..')) return true;
  if (layer === 'shared' && !SYSTEM_FOLDER.test(folder)) return true;
  return layer !== 'user' && layer !== 'managed' && isWithin(folder, projectRoot(cwd));
}

function hasNode(folders: string[], { disk }: AgentFacts): boolean {
  return folders.some((folder) =>
    ['node', 'node.exe'].some((name) => disk.kind(join(folder, name))),
  );
}
