// What a program is likely to print, for the substitution, pipe or file that takes it.

import os from 'node:os';
import path from 'node:path';
import { expandGlob, readSmallFile } from '../paths/disk.ts';
import { hasOption, valuesOf } from '../programs/options.ts';
import { gitRoot, isFolder, nativePath, realPath } from '../project.ts';
import { exactArg, sourceOf, unknownArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { foundByFind, foundByGit, foundByGrep, keptByGrep } from './listings.ts';
import { splitOptions } from './options.ts';
import { commandWords, findCommand, isOneOf, texts } from './tables.ts';
import type { Run } from './types.ts';
import {
  eitherValue,
  lazyArg,
  mapValue,
  possibleValues,
  someName,
  UNKNOWN_VALUE,
} from './values.ts';

const PRINTS_A_NAME =
  'date|seq|wc|id|whoami|hostname|uname|nproc|uuidgen, git rev-parse|branch|describe';
/** With these, a program prints settings for the shell, as in `eval "$(pyenv init -)"`. */
const SETTINGS_VERBS = 'env|init|shellenv|hook|export|activate|shell.bash|shell.zsh';

/** The files that earlier steps of the command write, with what they hold. */
export type WrittenFiles = Map<string, Arg>;

export function likelyOutput(run: Run, written: WrittenFiles): Arg {
  const words = commandWords(run.words);
  const [name = '', verb] = words;
  const source = sourceOf(run.words);
  if (isOneOf(name, 'curl|wget|http|https|xh')) return unknownArg(source, { downloaded: true });
  let output = knownOutput(name, run, written);
  if (findCommand(PRINTS_A_NAME, words)) output ??= someName(source);
  const printsSettings = isOneOf(name, 'ssh-agent|dircolors') || isOneOf(verb, SETTINGS_VERBS);
  if (printsSettings) output ??= lazyArg(source, () => []);
  return output ?? unknownArg(source, { downloaded: run.stdin?.downloaded });
}

/** What the file will hold when this step reads it. */
export function fileContents(file: Arg, folder: string | undefined, written: WrittenFiles): Arg {
  if (file.contents) return file.contents;
  if (!file.exact || folder === undefined) return unknownArg(file.source);
  const target = path.resolve(folder, nativePath(file.text));
  const onDisk = (): string[] | undefined => {
    const text = readSmallFile(target);
    return text === undefined ? undefined : [text];
  };
  return written.get(target) ?? lazyArg(file.source, onDisk);
}

function knownOutput(name: string, run: Run, written: WrittenFiles): Arg | undefined {
  const { words, folder, stdin } = run;
  const args = words.slice(1);
  const { operands } = splitOptions(args, isOneOf(name, 'head|tail') ? '-n -c' : '');
  const [first, second] = operands;
  switch (name) {
    case 'echo':
      return joinWords(args.filter((arg, index) => index > 0 || !/^-[neE]+$/.test(arg.text)));
    case 'printf':
      if (!first?.exact) return undefined;
      if (/^%s(\\[n0])?$/.test(first.text)) return eitherValue(operands.slice(1));
      return second ? undefined : exactArg(first.text.replaceAll('\\n', '\n'));
    case 'cat':
    case 'head':
    case 'sort':
    case 'tail':
    case 'uniq':
      return first
        ? eitherValue(operands.map((file) => fileContents(file, folder, written)))
        : stdin;
    case 'tee':
      return stdin;
    case 'pwd':
      return folder === undefined ? undefined : exactArg(folder);
    case 'mktemp':
      return temporaryPath(args);
    case 'dirname':
      return first && mapValue(first, path.posix.dirname);
    case 'basename':
      return first && mapValue(first, (file) => path.posix.basename(file, second?.text));
    case 'readlink':
    case 'realpath':
      return first && folder ? mapValue(first, (file) => path.resolve(folder, file)) : undefined;
    case 'command':
    case 'which':
      return name === 'which' || args[0]?.text === '-v' ? first : undefined;
    case 'ls':
      return folder === undefined ? undefined : listedByLs(args, folder);
    case 'find':
      return args.some((arg) => /^-(exec|printf)/.test(arg.text))
        ? undefined
        : foundByFind(args, folder);
    case 'grep':
    case 'rg':
      return foundByGrep(name, args, folder) ?? (stdin && keptByGrep(args, stdin));
    case 'git':
      return gitOutput(args, folder);
    default:
      return undefined;
  }
}

/** The words as one text, with a blank between them. */
export function joinWords(words: Arg[]): Arg {
  if (words.length === 1) return words[0] as Arg;
  if (words.every((word) => word.exact)) return exactArg(texts(words).join(' '));
  const script = words.map((word) => (word.exact ? word.text : (word.script ?? UNKNOWN_VALUE)));
  return unknownArg(sourceOf(words), {
    script: script.join(' '),
    downloaded: words[0]?.downloaded,
  });
}

function temporaryPath(args: Arg[]): Arg {
  const parsed = splitOptions(args, '-p --suffix');
  const [template] = parsed.operands;
  const [folder] = valuesOf(parsed, '-p', '--tmpdir');
  if (folder) return mapValue(folder, (text) => `${text}/tmp.XXXXXX`);
  const isInTemp = !template || hasOption(parsed, '-t', '--tmpdir');
  return isInTemp ? exactArg(path.join(os.tmpdir(), 'tmp.XXXXXX')) : template;
}

function listedByLs(args: Arg[], folder: string): Arg {
  const parsed = splitOptions(args);
  const listed = eitherValue(parsed.operands.length > 0 ? parsed.operands : [exactArg('.')]);
  const globs = hasOption(parsed, '-a', '-A') ? ['*', '.*'] : ['*'];
  return lazyArg(listed.source, () =>
    possibleValues(listed)?.flatMap((name) => {
      const target = path.resolve(folder, nativePath(name));
      if (!isFolder(target) || hasOption(parsed, '-d')) return [name];
      return globs.flatMap((glob) => expandGlob(glob, target));
    }),
  );
}

function gitOutput([subcommand, ...args]: Arg[], folder: string | undefined): Arg | undefined {
  const words = texts(args);
  if (subcommand?.text === 'grep') return foundByGrep('git', args, folder);
  if (subcommand?.text === 'ls-files') return foundByGit(args, folder);
  // The changed files lie in the project, and are most likely the agent's own work.
  if (subcommand?.text === 'diff' && words.includes('--name-only')) return someName('git diff');
  const root = words.includes('--show-toplevel') && folder && gitRoot(realPath(folder));
  return root ? exactArg(root) : undefined;
}
