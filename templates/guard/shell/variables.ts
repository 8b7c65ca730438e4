import os from 'node:os';
import { quoted, refuse } from '../refusal.ts';
import type { Arg, State } from '../types.ts';
import { exactArg, unknownArg } from './args.ts';

const MAX_VARIABLES = 32;
const MAX_VALUE_LENGTH = 4096;

/** The `NAME=value` prefixes that change only how output looks. */
const HARMLESS_SETTINGS = [
  /^(CI|NO_COLOR|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=(1|true)$/,
  /^(FORCE_COLOR|CLICOLOR|COLUMNS|GIT_OPTIONAL_LOCKS|NODE_NO_WARNINGS)=\d+$/,
  /^(LANG|LC_ALL|LC_COLLATE|LC_CTYPE|TERM)=[\w.-]+$/,
  /^(GIT_PAGER|PAGER)=(cat)?$/,
  /^(NODE_ENV|RAILS_ENV)=test$/,
  /^RUST_BACKTRACE=(0|1|full)$/,
  /^TZ=[\w/+-]+$/,
];

/** Lower-case names that mean something to the shell: in zsh, `path` is PATH. */
const SHELL_NAMES = new RegExp(
  `^((|f|cd|man|mail|module_)path|argv|status|pipestatus|prompt|psvar|watch|histchars|fignore|signals|options|commands|
    builtins|modules|parameters|reswords|nameddirs|userdirs|dirstack|history\\w*|auto_resume|func\\w{4,}|
    [gs]?aliases|(dis|zsh|zle)_\\w+)$`.replace(/\s/g, ''),
);

/** Upper-case names mostly steer programs, so only these are the agent's to use. */
const FREE_UPPER_CASE =
  /^([A-Z]|(MERGE_|REPO_|PROJECT_)?(BASE|ROOT|DIR)|MB|BRANCH|COMMIT|SHA|REV|REF|RANGE|FILES?|CHANGED|COUNT|PATTERN|SRC|REPO|DB)$/;

export function checkSetting(setting: Arg): void {
  if (setting.exact && HARMLESS_SETTINGS.some((pattern) => pattern.test(setting.text))) return;
  refuse(`${quoted(setting.source)} can change what a program does`, 'Run the command without it.');
}

export function withVariable(state: State, name: string, value: Arg): State {
  const free = /^[a-z][a-z\d_]*$/.test(name) ? !SHELL_NAMES.test(name) : FREE_UPPER_CASE.test(name);
  if (!free || Object.hasOwn(process.env, name)) {
    refuse(
      `setting ${quoted(name)} can change how later commands run`,
      'Use a name of your own, like `f` or `base`.',
    );
  }
  if (
    Object.keys({ ...state.variables, [name]: value }).length > MAX_VARIABLES ||
    value.text.length > MAX_VALUE_LENGTH
  ) {
    refuse(
      'the command has too many variables, or too long a value',
      'Split it into several calls.',
    );
  }
  return {
    ...state,
    variables: { ...state.variables, [name]: { ...value, several: false, source: `$${name}` } },
  };
}

export function withoutVariable(state: State, name: string): State {
  const { [name]: _forgotten, ...variables } = state.variables;
  return { ...state, variables };
}

export function variableValue(name: string, { variables, folder }: State): Arg {
  if (Object.hasOwn(variables, name)) return variables[name] as Arg;
  if (name === 'HOME') return exactArg(os.homedir());
  if (name === 'PWD' && folder !== undefined) return exactArg(folder);
  return unknownArg(`$${name}`, { plain: name === '?' });
}
