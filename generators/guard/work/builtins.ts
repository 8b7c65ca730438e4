// The commands that change the shell's own folder and variables, or end its script.
import os from 'node:os';
import path from 'node:path';
import type { Assignment } from 'unbash';
import { nativePath } from '../project.ts';
import { exactArg, unknownArg } from '../shell/args.ts';
import { eitherWay } from '../shell/flow.ts';
import type { Arg, Ends, State } from '../types.ts';
import { splitOptions } from './options.ts';
import { joinWords } from './outputs.ts';
import type { Run } from './types.ts';
import { eachLine, eitherValue, possibleValues } from './values.ts';
import { type Expansion, likelyValue, likelyWords } from './words.ts';

const MAX_FOLDERS = 8;
/** No variable can have these names. */
const FOLDER_STACK = '-stack';
const STOPS_ON_ERROR = '-e';

interface Folders {
  hasFolder: (folder: string) => boolean;
}

/** Undefined for any other program. */
export function changeShell(name: string, run: Run, state: State, disk: Folders): Ends | undefined {
  const args = run.words.slice(1);
  switch (name) {
    case 'cd':
      return changeFolder(splitOptions(args).operands[0] ?? exactArg(os.homedir()), state, disk);
    case 'pushd': {
      const stack = [currentFolder(state), ...(state.variables[FOLDER_STACK]?.items ?? [])];
      const pushed = setVariable(state, FOLDER_STACK, listArg(stack));
      return changeFolder(args[0] ?? unknownArg(name), pushed, disk);
    }
    case 'popd': {
      const [top = unknownArg(name), ...stack] = state.variables[FOLDER_STACK]?.items ?? [];
      return changeFolder(top, setVariable(state, FOLDER_STACK, listArg(stack)), disk);
    }
    case 'declare':
    case 'export':
    case 'local':
    case 'readonly':
    case 'typeset':
      return eitherWay(args.reduce(declare, state));
    case 'read': {
      const names = splitOptions(args, '-d -p -t -n -u').operands;
      const line = run.stdin && names.length === 1 ? eachLine(run.stdin) : unknownArg(name);
      return eitherWay(names.reduce((next, { text }) => setVariable(next, text, line), state));
    }
    case 'set': {
      const stops = args.some(({ text }) => /^-\w*e|^errexit$/.test(text));
      return eitherWay(stops ? setVariable(state, STOPS_ON_ERROR, exactArg('')) : state);
    }
    case 'shift': {
      const given = state.variables['@']?.items;
      return eitherWay(
        given ? withArguments(state, given.slice(Number(args[0]?.text ?? 1))) : state,
      );
    }
    case '[':
    case 'test':
      return compare(name === '[' ? args.slice(0, -1) : args, state);
    case 'exit':
      return { ok: [], failed: [] };
    // Were these to fail, a `cd` after them would seem to leave the shell where it is.
    case 'mkdir':
    case 'rm':
      return { ok: [state], failed: [] };
    default:
      return undefined;
  }
}

/** Settles `a = b` and `a != b` where both are known. */
export function compare([left, operator, right, ...others]: Arg[], state: State): Ends {
  const isKnown = left?.exact && right?.exact && !/[*?[]/.test(right.text) && others.length === 0;
  if (!isKnown || !/^(==?|!=)$/.test(operator?.text ?? '')) return eitherWay(state);
  const holds = (left.text === right.text) !== (operator?.text === '!=');
  return holds ? { ok: [state], failed: [] } : { ok: [], failed: [state] };
}

export function assign(assignments: Assignment[], expansion: Expansion): State {
  let { state } = expansion;
  for (const { name, value, append, index, text } of assignments) {
    const current = { ...expansion, state };
    const assigned =
      value.type === 'Word'
        ? likelyValue(value, current)
        : listArg(value.elements.flatMap((word) => likelyWords(word, current)));
    state = setVariable(state, name, append || index ? unknownArg(text) : assigned);
  }
  return state;
}

export function setVariable(state: State, name: string, value: Arg): State {
  return { ...state, variables: { ...state.variables, [name]: value } };
}

/** Sets `$1`, `$2` and `$@`. */
export function withArguments(state: State, args: Arg[]): State {
  return setVariable(state, '@', listArg(args));
}

function listArg(items: Arg[]): Arg {
  return { ...joinWords(items), items };
}

function declare(state: State, { text, contents }: Arg): State {
  return contents ? setVariable(state, text.slice(0, -1), contents) : state;
}

function currentFolder({ folder }: State): Arg {
  return folder === undefined ? unknownArg('$PWD') : exactArg(folder);
}

function changeFolder(given: Arg, state: State, disk: Folders): Ends {
  const target = given.text === '-' ? (state.variables.OLDPWD ?? unknownArg('-')) : given;
  const left = setVariable(state, 'OLDPWD', eitherValue([currentFolder(state)]));
  const names = possibleValues(target)?.slice(0, MAX_FOLDERS) ?? [undefined];
  const folders = names.map((name) => resolveFolder(name, state.folder));
  const isCertain = folders.every((folder) => folder !== undefined && disk.hasFolder(folder));
  const goesOn = !isCertain && !Object.hasOwn(state.variables, STOPS_ON_ERROR);
  return { ok: folders.map((folder) => ({ ...left, folder })), failed: goesOn ? [state] : [] };
}

export function resolveFolder(
  name: string | undefined,
  from: string | undefined,
): string | undefined {
  if (name === undefined || (from === undefined && !path.isAbsolute(name))) return undefined;
  return path.resolve(from ?? '', nativePath(name));
}
