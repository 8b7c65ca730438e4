// Which files a program writes, moves or deletes, going by its arguments.

import { hasOption, type Parsed, valuesOf } from '../programs/options.ts';
import { SED_IN_PLACE } from '../programs/sed.ts';
import { exactArg, isWord } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { findFormatted } from './formatters.ts';
import { foundByFind } from './listings.ts';
import { splitOptions, withoutStart } from './options.ts';
import { fileContents, type WrittenFiles } from './outputs.ts';
import { CURL_VALUES, WGET_VALUES } from './requests.ts';
import { commandWords, findRow, texts } from './tables.ts';
import type { Change, Run } from './types.ts';
import { lazyArg, mapValue, possibleValues, someName } from './values.ts';

const HERE = exactArg('.');

interface Writer {
  /** Its options that take a value. */
  values?: string;
  changes: (parsed: Parsed, run: Run, written: WrittenFiles) => Change[];
}

const WRITERS: Record<string, Writer> = {
  'rm|rmdir|unlink|shred|trash|rimraf|del-cli, git rm': onOperands('remove', '', '--cached'),
  'mkdir|mkdirp': onOperands('mkdir', '-m --mode'),
  'touch|truncate': onOperands('write', '-d -r -s -t'),
  'tee|sponge|mkfifo|dos2unix|unix2dos': onOperands('write', ''),
  'gzip|gunzip|bzip2|xz': onOperands('write', '', '-c -l -t --stdout'),
  'chmod|chown|chgrp': { changes: changedByChmod },
  'cp|install|ln': { values: '-t -m -o -g --target-directory', changes: copied },
  'mv, git mv': { values: '-t --target-directory', changes: moved },
  rsync: { values: '-e --exclude --include --filter --exclude-from', changes: changedByRsync },
  'sed|gsed': { values: '-e -f --expression --file', changes: editedBySed },
  'perl|ruby': { changes: editedByPerl },
  'awk|gawk|yq': { values: '-F -v', changes: editedInPlace },
  dd: { changes: writtenByDd },
  find: { changes: deletedByFind },
  'cc|gcc|g++|clang|clang++|rustc|pandoc, go build, git archive': onOutput('-o --output'),
  'tsc|esbuild': onOutput('--outDir --outFile --outdir --outfile'),
  curl: { values: CURL_VALUES, changes: savedByCurl },
  wget: { values: WGET_VALUES, changes: savedByWget },
  tar: { changes: changedByTar },
  unzip: { values: '-d', changes: extractedByUnzip },
  zip: { changes: ({ operands }) => each('write', operands.slice(0, 1)) },
  'patch, git apply': { values: '-p -i -d --input', changes: patched },
  'git clone': {
    values: '-b -c --branch --depth --filter',
    changes: ({ operands: [, folder = someName('a new folder')] }) => each('fill', [folder]),
  },
  'git init': {
    values: '-b',
    changes: ({ operands: [folder = HERE] }) => each('mkdir', [withEnding(folder, '/.git')]),
  },
  'git worktree add': {
    values: '-b -B',
    changes: ({ operands }) => each('mkdir', operands.slice(0, 1)),
  },
  // These forms get this far only where a pattern allows them.
  'git restore|checkout': { values: '-b -s --source', changes: restored },
  'git clean|stash': { values: '-e -m', changes: sweptAway },
};

/** Programs that read, and the options with which each writes its output to a file. */
const READERS_OUTPUT: Record<string, string> = {
  'git diff|log|show|whatchanged': '--output',
  sort: '-o --output',
};

export function findChanges(run: Run, written: WrittenFiles): Change[] {
  const words = commandWords(run.words);
  const writer = findRow(WRITERS, words);
  if (writer) {
    const { values, changes } = writer.row;
    return changes(splitOptions(run.words.slice(writer.length), values), run, written);
  }
  const output = findRow(READERS_OUTPUT, words)?.row;
  if (!output) return findFormatted(run.words);
  const files = valuesOf(splitOptions(run.words.slice(1), output), ...output.split(' '));
  return files.map((target) => ({ action: 'write', target, isIncidental: true }));
}

/** Whether the command that starts with these words changes the files that it is given. */
export function isWriter(words: string[]): boolean {
  return findRow(WRITERS, words) !== undefined;
}

function each(action: Change['action'], targets: Arg[]): Change[] {
  return targets.map((target) => ({ action, target }));
}

function withEnding(name: Arg, ending: string): Arg {
  return mapValue(name, (text) => text + ending);
}

/** A program that does this to all its operands, unless it has one of the `harmless` options. */
function onOperands(action: Change['action'], values: string, harmless: string = ''): Writer {
  const changes = (parsed: Parsed): Change[] =>
    hasOption(parsed, ...harmless.split(' ')) ? [] : each(action, parsed.operands);
  return { values, changes };
}

function onOutput(values: string): Writer {
  return { values, changes: (parsed) => each('write', valuesOf(parsed, ...values.split(' '))) };
}

function changedByChmod(parsed: Parsed): Change[] {
  // The mode of `chmod -x` looks like an option.
  const files = parsed.operands.slice(hasOption(parsed, '-x', '-w', '-r') ? 0 : 1);
  return each(hasOption(parsed, '-R', '--recursive') ? 'remove' : 'write', files);
}

function copied(parsed: Parsed): Change[] {
  const { operands } = parsed;
  // `ln -s ../a` makes its link here.
  const [folder = operands.length === 1 && HERE] = valuesOf(parsed, '-t', '--target-directory');
  if (folder) return [{ action: 'copy', target: withEnding(folder, '/'), sources: operands }];
  const sources = operands.slice(0, -1);
  return operands.slice(-1).map((target) => ({ action: 'copy', target, sources }));
}

function moved(parsed: Parsed): Change[] {
  return copied(parsed).flatMap((copy) => [...each('remove', copy.sources ?? []), copy]);
}

function changedByRsync({ options, operands }: Parsed): Change[] {
  const deletes = options.some(({ name }) => name.startsWith('--delete'));
  return operands.length > 1 ? each(deletes ? 'remove' : 'fill', operands.slice(-1)) : [];
}

function editedBySed(parsed: Parsed, { words }: Run): Change[] {
  if (!words.some(({ text }) => SED_IN_PLACE.test(text))) return [];
  // The sed of macOS takes the backup's ending as a word of its own.
  const next = words[words.findIndex((word) => isWord(word, '-i')) + 1];
  const ending = next?.exact && /^(\.\w+)?$/.test(next.text) ? next : undefined;
  const operands = parsed.operands.filter((arg) => arg !== ending);
  const scripts = valuesOf(parsed, '-e', '-f', '--expression', '--file');
  return each('write', operands.slice(scripts.length > 0 ? 0 : 1));
}

function editedByPerl(_: Parsed, { words }: Run): Change[] {
  const args = words.slice(1);
  if (!args.some(({ text }) => /^-[\dlnpaw]*i/.test(text))) return [];
  const isCode = (index: number): boolean => /^-[\dlnpawi]*[eE]$/.test(args[index - 1]?.text ?? '');
  const files = args.filter(({ text }, index) => !text.startsWith('-') && !isCode(index));
  return each('write', files);
}

function editedInPlace(parsed: Parsed): Change[] {
  return hasOption(parsed, '-i', '--inplace') ? each('write', parsed.operands.slice(-1)) : [];
}

function writtenByDd({ operands }: Parsed): Change[] {
  const outputs = operands.filter(({ text }) => text.startsWith('of='));
  return outputs.map((arg) => ({ action: 'write', target: withoutStart(arg, 'of='.length) }));
}

function deletedByFind(_: Parsed, { words, folder }: Run): Change[] {
  const deletes = words.some((word) => isWord(word, '-delete'));
  return deletes ? each('remove', [foundByFind(words.slice(1), folder)]) : [];
}

function savedByCurl(parsed: Parsed): Change[] {
  const files = valuesOf(parsed, '-o', '--output', '-c', '-D').filter(isFile);
  const byName = hasOption(parsed, '-O') ? savedByName(parsed, '--output-dir') : [];
  return [...each('write', files), ...byName];
}

function savedByWget(parsed: Parsed): Change[] {
  const files = valuesOf(parsed, '-O', '--output-document');
  if (files.length > 0 || hasOption(parsed, '--spider')) return each('write', files.filter(isFile));
  return savedByName(parsed, '-P');
}

function savedByName(parsed: Parsed, folderOption: string): Change[] {
  const [folder = HERE] = valuesOf(parsed, folderOption);
  return [{ action: 'copy', target: withEnding(folder, '/'), sources: parsed.operands }];
}

/** `-` stands for standard output. */
function isFile(arg: Arg): boolean {
  return !isWord(arg, '-');
}

function changedByTar(_: Parsed, { words: [, first, ...rest] }: Run): Change[] {
  if (!first) return [];
  // `tar xf` needs no dash.
  const mode = mapValue(first, (text) => text.replace(/^(?!-)/, '-'));
  const parsed = splitOptions([mode, ...rest], '-f -C --file --directory --exclude');
  const [folder = HERE] = valuesOf(parsed, '-C', '--directory');
  const extracts = hasOption(parsed, '-x', '--extract') && !hasOption(parsed, '-O');
  if (extracts) return each('fill', [folder]);
  const archives = valuesOf(parsed, '-f', '--file').filter(isFile);
  return hasOption(parsed, '-c', '-r', '-u', '--create') ? each('write', archives) : [];
}

function extractedByUnzip(parsed: Parsed): Change[] {
  const [folder = HERE] = valuesOf(parsed, '-d');
  return hasOption(parsed, '-l', '-p', '-t', '-v', '-Z') ? [] : each('fill', [folder]);
}

/** A patch names its files itself. One that cannot be read is taken to stay in this folder. */
function patched(parsed: Parsed, { words, stdin, folder }: Run, written: WrittenFiles): Change[] {
  if (hasOption(parsed, '--check', '--stat', '--numstat', '--dry-run', '--cached')) return [];
  const isGit = isWord(words[1], 'apply');
  if (!isGit && parsed.operands.length > 0) return each('write', parsed.operands.slice(0, 1));
  const [file] = [...parsed.operands, ...valuesOf(parsed, '-i', '--input')].filter(isFile);
  const patch = file ? fileContents(file, folder, written) : stdin;
  const text = patch && (patch.script ?? possibleValues(patch)?.join('\n'));
  if (text === undefined) return each('fill', [HERE]);
  const headers = text.matchAll(/^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+)|^rename \w+ (.+)/gm);
  const names = [...headers].flatMap((header) => header.slice(1).filter(Boolean));
  const files = names.map((name) => name.replace(/^[ab]\//, ''));
  return each('write', [lazyArg('the files of the patch', () => files)]);
}

function restored(parsed: Parsed, { words }: Run): Change[] {
  const namesFiles = isWord(words[1], 'restore') || texts(words).includes('--');
  if (!namesFiles || hasOption(parsed, '--staged', '-S')) return [];
  const files = parsed.operands.filter(({ text }) => !/^(HEAD\S*|\.\/?)$/.test(text));
  return each('write', files);
}

/** The forms that take untracked files off the disk, which ours may be. */
function sweptAway(parsed: Parsed, { words }: Run): Change[] {
  const sweeps = isWord(words[1], 'clean')
    ? !hasOption(parsed, '-n', '--dry-run')
    : hasOption(parsed, '-u', '-a', '--include-untracked', '--all');
  if (!sweeps || isWord(words[2], 'show')) return [];
  const files = parsed.operands.filter((arg) => !isWord(arg, 'push'));
  return each('remove', files.length > 0 ? files : [HERE]);
}
