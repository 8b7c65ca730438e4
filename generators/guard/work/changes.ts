// Which files a program writes, moves or deletes, going by its arguments.
import { type RunEntry, stepsOfEntry } from '../commands/entries.ts';
import { launcherLength } from '../commands/invocation.ts';
import { hasOption, type Parsed, valuesOf } from '../programs/options.ts';
import { exactArg, isWord } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { formattedFiles, isFormatter } from './formatters.ts';
import { withoutGitOptions } from './git.ts';
import { foundByFind } from './listings.ts';
import { baseName, splitOptions, texts, withoutStart } from './options.ts';
import { fileContents, type WrittenFiles } from './outputs.ts';
import { readManagerCall } from './project-scripts.ts';
import { CURL_VALUES } from './requests.ts';
import type { Change, Run } from './types.ts';
import { lazyArg, mapValue, possibleValues } from './values.ts';

const HERE = exactArg('.');

interface Writer {
  /** Its options that take a value. */
  values?: string;
  changes: (parsed: Parsed, run: Run, written: WrittenFiles) => Change[];
}

/** By the command's first words, with `|` between the commands that share a row. */
const WRITERS: Record<string, Writer> = {
  'rm|rmdir|unlink|shred|trash|rimraf|del-cli': {
    changes: ({ operands }) => each('remove', operands),
  },
  'git rm': {
    changes: (parsed) => (hasOption(parsed, '--cached') ? [] : each('remove', parsed.operands)),
  },
  'mkdir|mkdirp': { values: '-m --mode', changes: ({ operands }) => each('mkdir', operands) },
  'touch|truncate': { values: '-d -r -s -t', changes: ({ operands }) => each('write', operands) },
  'tee|sponge|mkfifo|dos2unix|unix2dos': { changes: ({ operands }) => each('write', operands) },
  'chmod|chown|chgrp': {
    changes(parsed) {
      // The mode of `chmod -x` looks like an option.
      const files = parsed.operands.slice(hasOption(parsed, '-x', '-w', '-r') ? 0 : 1);
      return each(hasOption(parsed, '-R', '--recursive') ? 'remove' : 'write', files);
    },
  },
  'cp|install': { values: '-t -m -o -g --target-directory', changes: copied },
  ln: {
    changes: (parsed) =>
      copied(
        parsed.operands.length === 1 ? { ...parsed, operands: [...parsed.operands, HERE] } : parsed,
      ),
  },
  'mv|git mv': {
    values: '-t --target-directory',
    changes: (parsed) =>
      copied(parsed).flatMap((copy) => [...each('remove', copy.sources ?? []), copy]),
  },
  rsync: {
    values: '-e --exclude --include --filter --exclude-from',
    changes(parsed) {
      const deletes = parsed.options.some(({ name }) => name.startsWith('--delete'));
      return each(deletes ? 'remove' : 'fill', parsed.operands.slice(1).slice(-1));
    },
  },
  'sed|gsed': { values: '-e -f --expression --file', changes: editedBySed },
  'perl|ruby': { changes: (_, run) => editedByPerl(run.words.slice(1)) },
  'awk|gawk': {
    values: '-F -i -v',
    changes: (parsed) => (hasOption(parsed, '-i') ? each('write', parsed.operands.slice(1)) : []),
  },
  yq: {
    changes: (parsed) =>
      hasOption(parsed, '-i', '--inplace') ? each('write', parsed.operands.slice(-1)) : [],
  },
  dd: {
    changes: ({ operands }) =>
      each(
        'write',
        operands.filter(({ text }) => text.startsWith('of=')).map((arg) => withoutStart(arg, 3)),
      ),
  },
  find: {
    changes(_, { words, folder }) {
      const deletes = words.some((word) => isWord(word, '-delete'));
      return deletes ? each('remove', [foundByFind(words.slice(1), folder)]) : [];
    },
  },
  'cc|gcc|g++|clang|clang++|rustc|pandoc|go build': outputOption('-o'),
  'git archive': outputOption('-o --output'),
  'tsc|esbuild': outputOption('--outDir --outFile --outdir --outfile'),
  curl: {
    values: CURL_VALUES,
    changes: (parsed) =>
      downloaded(parsed, ['-o', '--output', '-c', '-D'], hasOption(parsed, '-O')),
  },
  wget: {
    values: '-O -P --output-document',
    changes: (parsed) =>
      downloaded(parsed, ['-O', '--output-document'], !hasOption(parsed, '--spider')),
  },
  tar: { changes: (_, run) => changedByTar(run.words.slice(1)) },
  unzip: {
    values: '-d',
    changes: (parsed) =>
      hasOption(parsed, '-l', '-p', '-t', '-v', '-Z')
        ? []
        : each('fill', [valuesOf(parsed, '-d')[0] ?? HERE]),
  },
  zip: { changes: ({ operands }) => each('write', operands.slice(0, 1)) },
  'gzip|gunzip|bzip2|xz': {
    changes: (parsed) =>
      hasOption(parsed, '-c', '-l', '-t', '--stdout') ? [] : each('write', parsed.operands),
  },
  'patch|git apply': { values: '-p -i -d --input', changes: patched },
  'git clone': {
    values: '-b -c --branch --depth --filter',
    changes: ({ operands }) => each('fill', [operands[1] ?? HERE]),
  },
  'git init': {
    values: '-b',
    changes: ({ operands }) =>
      each('mkdir', [mapValue(operands[0] ?? HERE, (folder) => `${folder}/.git`)]),
  },
  'git worktree': {
    values: '-b -B',
    changes: ({ operands }) =>
      isWord(operands[0], 'add') ? each('mkdir', operands.slice(1, 2)) : [],
  },
  // These run only where a pattern allows them.
  'git restore|git checkout|git clean': {
    values: '-b -s --source',
    changes(parsed, { words }) {
      const namesFiles = words[1]?.text !== 'checkout' || texts(words).includes('--');
      const isHarmless = hasOption(parsed, '-n', '--dry-run', '--staged', '-S');
      const files = parsed.operands.filter(({ text }) => !/^(HEAD\S*|\.\/?)$/.test(text));
      return namesFiles && !isHarmless ? each('write', files) : [];
    },
  },
};

/** Programs that read, and the option with which each writes its output to a file. */
const READERS_OUTPUT: [RegExp, string][] = [
  [/^git (diff|log|show|whatchanged)$/, '--output'],
  [/^sort /, '-o --output'],
];

/** Forms of git that change files which their arguments do not name. */
const CHANGES_CHECKOUT =
  /^git (am|cherry-pick|merge|pull|rebase|reset|revert|stash(?! (list|show))|switch) /;

export function changesOfCall(run: Run, written: WrittenFiles): Change[] {
  const name = baseName(run.words[0]);
  const withVerb = `${name} ${run.words[1]?.text}`;
  for (const [commands, { values, changes }] of Object.entries(WRITERS)) {
    const command = commands.split('|').find((one) => one === name || one === withVerb);
    if (!command) continue;
    const parsed = splitOptions(run.words.slice(command === name ? 1 : 2), values);
    return changes(parsed, run, written);
  }
  const [, names] = READERS_OUTPUT.find(([start]) => start.test(withVerb)) ?? [];
  if (!names) return formattedFiles(run.words);
  const files = valuesOf(splitOptions(run.words.slice(1), names), ...names.split(' '));
  return files.map((target) => ({ action: 'write', target, isIncidental: true }));
}

/** Whether the entry is a pattern whose further arguments can make it change any file. */
export function canChangeFiles(entry: RunEntry): boolean {
  const last = stepsOfEntry(entry).at(-1);
  if (!last?.takesArguments) return false;
  const call = readManagerCall(baseName(last.words[0]), last.words.slice(1));
  const started = call?.words ?? last.words.slice(launcherLength(last.words));
  const run = { ...last, words: started, folder: undefined, wrapped: false };
  const { words } = withoutGitOptions({ ...run, stdin: undefined, variables: {} });
  const line = `${[baseName(words[0]), ...texts(words.slice(1))].join(' ')} `;
  return isWriter(line) || CHANGES_CHECKOUT.test(line) || isFormatter(line);
}

export function isWriter(line: string): boolean {
  const commands = Object.keys(WRITERS).flatMap((key) => key.split('|'));
  return commands.some((command) => `${line} `.startsWith(`${command} `));
}

function each(action: Change['action'], targets: Arg[]): Change[] {
  return targets.map((target) => ({ action, target }));
}

function outputOption(names: string): Writer {
  return {
    values: names,
    changes: (parsed) => each('write', valuesOf(parsed, ...names.split(' '))),
  };
}

function copied(parsed: Parsed): Change[] {
  const [folder] = valuesOf(parsed, '-t', '--target-directory');
  const sources = folder ? parsed.operands : parsed.operands.slice(0, -1);
  const target = folder ? mapValue(folder, (name) => `${name}/`) : parsed.operands.at(-1);
  return target ? [{ action: 'copy', target, sources }] : [];
}

function editedBySed(parsed: Parsed, { words }: Run): Change[] {
  if (!words.some(({ text }) => /^-[nErsuz]*[iI]|^--in-place/.test(text))) return [];
  // The sed of macOS takes the backup's ending as a word of its own.
  const ending = words[words.findIndex((word) => isWord(word, '-i')) + 1];
  const isEnding = (arg: Arg): boolean =>
    arg === ending && arg.exact && /^(\.\w+)?$/.test(arg.text);
  const operands = parsed.operands.filter((arg) => !isEnding(arg));
  return each('write', operands.slice(parsed.options.some(({ value }) => value) ? 0 : 1));
}

function editedByPerl(args: Arg[]): Change[] {
  if (!args.some(({ text }) => /^-[\dlnpaw]*i/.test(text))) return [];
  const isCode = (index: number): boolean => /^-[\dlnpawi]*[eE]$/.test(args[index - 1]?.text ?? '');
  return each(
    'write',
    args.filter(({ text }, index) => !text.startsWith('-') && !isCode(index)),
  );
}

function downloaded(parsed: Parsed, outputs: string[], usesRemoteName: boolean): Change[] {
  const files = valuesOf(parsed, ...outputs);
  if (files.length > 0 || !usesRemoteName)
    return each(
      'write',
      files.filter((file) => !isWord(file, '-')),
    );
  const folder = valuesOf(parsed, '-P', '--output-dir')[0] ?? HERE;
  return [
    { action: 'copy', target: mapValue(folder, (name) => `${name}/`), sources: parsed.operands },
  ];
}

function changedByTar([first, ...rest]: Arg[]): Change[] {
  if (!first) return [];
  // `tar xf` needs no dash.
  const mode = mapValue(first, (text) => text.replace(/^(?!-)/, '-'));
  const parsed = splitOptions([mode, ...rest], '-f -C --file --directory --exclude');
  if (hasOption(parsed, '-x', '--extract') && !hasOption(parsed, '-O')) {
    return each('fill', [valuesOf(parsed, '-C', '--directory')[0] ?? HERE]);
  }
  const archives = valuesOf(parsed, '-f', '--file').filter((file) => !isWord(file, '-'));
  return hasOption(parsed, '-c', '-r', '-u', '--create') ? each('write', archives) : [];
}

/** A patch names its files itself. One that cannot be read is taken to stay in this folder. */
function patched(parsed: Parsed, { words, stdin, folder }: Run, written: WrittenFiles): Change[] {
  if (hasOption(parsed, '--check', '--stat', '--numstat', '--dry-run', '--cached')) return [];
  const isGit = isWord(words[1], 'apply');
  if (!isGit && parsed.operands.length > 0) return each('write', parsed.operands.slice(0, 1));
  const [file] = [...parsed.operands, ...valuesOf(parsed, '-i', '--input')];
  const patch = file && !isWord(file, '-') ? fileContents(file, folder, written) : stdin;
  const text = patch && (patch.script ?? possibleValues(patch)?.join('\n'));
  if (text === undefined) return each('fill', [HERE]);
  const header =
    /^(?:(?:---|\+\+\+) (?:[ab]\/|(?=\S+\s.*?\n?(?:\+\+\+|@@) ))|rename (?:from|to) )([^\t\n]+)/gm;
  const names = [...text.matchAll(header)].map(([, name = '']) => name);
  return each('write', [lazyArg('the files of the patch', () => names)]);
}
