import os from 'node:os';
import { quoted, refuse } from '../refusal.ts';
import type { Arg, State } from '../types.ts';
import { exactArg, unknownArg } from './args.ts';
import { isOwnName } from './names.ts';

const MAX_VARIABLES = 32;
const MAX_VALUE_LENGTH = 4096;

/** The `NAME=value` prefixes that change only how output looks. */
const HARMLESS_SETTINGS = [
  /^(CI|NO_COLOR|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=(1|true)$/,
  /^(FORCE_COLOR|CLICOLOR|COLUMNS|GIT_OPTIONAL_LOCKS|NODE_NO_WARNINGS)=\d+$/,
  /^(LANG|LC_ALL|LC_COLLATE|LC_CTYPE|TERM)=[\w.-]+$/,
  /^(GH_PAGER|GIT_PAGER|PAGER)=(cat)?$/,
  /^(NODE_ENV|RAILS_ENV)=test$/,
  /^RUST_BACKTRACE=(0|1|full)$/,
  /^TZ=[\w/+-]+$/,
];

export function checkSetting(setting: Arg): void {
  if (setting.exact && HARMLESS_SETTINGS.some((pattern) => pattern.test(setting.text))) return;
  refuse(`${quoted(setting.source)} can change what a program does`, 'Run the command without it.');
}

export function withVariable(state: State, name: string, value: Arg): State {
  if (!isOwnName(name)) {
    refuse(
      `setting ${quoted(name)} can change how later commands run`,
      'Use a name of your own, like `f` or `base`.',
    );
  }
  const stored = { ...value, several: false, source: `$${name}` };
  const variables = { ...state.variables, [name]: stored };
  if (Object.keys(variables).length > MAX_VARIABLES || value.text.length > MAX_VALUE_LENGTH) {
    refuse(
      'the command has too many variables, or too long a value',
      'Split it into several calls.',
    );
  }
  return { ...state, variables };
}

export function withoutVariable(state: State, name: string): State {
  const variables = { ...state.variables };
  delete variables[name];
  return { ...state, variables };
}

export function variableValue(name: string, { variables, folder }: State): Arg {
  if (Object.hasOwn(variables, name)) return variables[name] as Arg;
  if (name === 'HOME') return exactArg(os.homedir());
  if (name === 'PWD' && folder !== undefined) return exactArg(folder);
  if (name === '?') return unknownArg('$?', { plain: true, numeric: true });
  return unknownArg(`$${name}`);
}
