import os from 'node:os';
import path from 'node:path';
import type { Assignment, Command } from 'unbash';
import { isFolder, joinAsTyped, nativePath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import type { Arg, CallCheck, Ends, State } from '../types.ts';
import { exactArg, exactText, isWord, unknownArg } from './args.ts';
import { eitherWay } from './flow.ts';
import { checkRedirect } from './redirects.ts';
import { checkSetting, withVariable } from './variables.ts';
import { type Expander, expandWord } from './words.ts';

/**
 * Judges one simple command. What changes the shell's own state is followed here; programs go to
 * `check`.
 */
export function runSimple(command: Command, expander: Expander, check: CallCheck): Ends {
  const { state } = expander;
  for (const redirect of command.redirects) checkRedirect(redirect, expander);
  const assignments = command.prefix.filter((part) => part.type === 'Assignment');
  if (!command.name) {
    const [only] = assignments;
    if (!only || command.prefix.length > 1) {
      refuse('a command has no program', 'Set one variable at a time: f=a.txt; ...');
    }
    return eitherWay(withVariable(state, only.name, assignedValue(only, expander)));
  }
  const { words, settings } = wordsOf(command, expander);
  const ends = runBuiltin(words, settings, state);
  // If a redirection fails, the command does not run at all.
  if (ends) {
    return command.redirects.length > 0 ? { ...ends, failed: [...ends.failed, state] } : ends;
  }
  check({ words, settings, folder: state.folder, wrapped: false });
  return eitherWay(state);
}

export function wordsOf(command: Command, expander: Expander): { words: Arg[]; settings: Arg[] } {
  const words = [command.name ?? [], command.args].flat();
  return {
    words: words.flatMap((word) =>
      word.type === 'Word' ? expandWord(word, expander) : settingOf(word, expander),
    ),
    settings: command.prefix.flatMap((part) =>
      part.type === 'Assignment' ? settingOf(part, expander) : [],
    ),
  };
}

function settingOf(assignment: Assignment, expander: Expander): Arg {
  const value = assignedValue(assignment, expander);
  const text = `${assignment.name}=${value.text}`;
  return { ...value, text, numeric: false, source: assignment.text };
}

function assignedValue({ value, index, append, text }: Assignment, expander: Expander): Arg {
  if (value.type !== 'Word' || index || append) {
    refuse(`${quoted(text)} is no plain assignment`, 'Write name=value.');
  }
  if (value.text === '') return exactArg('');
  // Braces and wildcards stay as they are in an assignment, as in `DEBUG=app:*`.
  if (/^[\w*][\w*:,-]*$/.test(value.text)) return exactArg(value.text);
  const values = expandWord(value, expander);
  const literal = value.parts?.some(
    (part) => part.type === 'Glob' || part.type === 'BraceExpansion',
  );
  return literal ? unknownArg(text) : (values[0] as Arg);
}

function runBuiltin([name, ...args]: Arg[], settings: Arg[], state: State): Ends | undefined {
  if (isWord(name, 'cd') && settings.length === 0) return changeFolder(args, state);
  if (
    isWord(name, 'read') &&
    settings.every((setting) => setting.exact && setting.text.startsWith('IFS='))
  ) {
    return eitherWay(afterRead(args, state));
  }
  if (isWord(name, 'export') && args.length > 0) {
    [...settings, ...args].forEach(checkSetting);
    return eitherWay(state);
  }
  return undefined;
}

function afterRead(args: Arg[], state: State): State {
  const words = args.map(exactText).filter((word) => word !== '-r');
  // `read -d ''` takes the names that `find -print0` gives.
  const names = words[0] === '-d' && words[1] === '' ? words.slice(2) : words;
  return names.reduce((next, name) => withVariable(next, name, unknownArg(name)), state);
}

function changeFolder(args: Arg[], state: State): Ends {
  const [target = exactArg(os.homedir())] = args;
  if (args.length > 1) refuse('`cd` takes one folder', 'Quote a name with spaces: cd "my folder".');
  if (target.likely) return changeFolder([exactArg(target.likely)], state);
  const from = path.isAbsolute(target.text) ? target.text : state.folder;
  if (!target.exact || /^[-+]/.test(target.text) || from === undefined) {
    return { ok: [{ ...state, folder: undefined }], failed: [state] };
  }
  const folder = path.resolve(from, nativePath(target.text));
  if (isFolder(folder) && isFolder(joinAsTyped(from, nativePath(target.text)))) {
    return { ok: [{ ...state, folder }], failed: [] };
  }
  // With `..` or CDPATH, the shell may still find a folder somewhere else.
  const isSearched = !path.isAbsolute(target.text) && Boolean(process.env.CDPATH);
  const staysPut = !target.text.includes('..') && !isSearched;
  return { ok: [{ ...state, folder: staysPut ? folder : undefined }], failed: [state] };
}
