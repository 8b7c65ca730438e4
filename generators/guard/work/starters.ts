// What a program goes on to run: another program, a script given as text, or a script's file.

import { launcherLength, readInvocation } from '../commands/invocation.ts';
import { hasOption, valuesOf } from '../programs/options.ts';
import { isReader } from '../programs/readers.ts';
import { unlessRefused } from '../refusal.ts';
import { exactArg, isWord, unknownArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { resolveFolder } from './builtins.ts';
import { isWriter } from './changes.ts';
import { foundByFind } from './listings.ts';
import { splitOptions } from './options.ts';
import { joinWords } from './outputs.ts';
import { findProjectScripts } from './project-scripts.ts';
import { isService } from './services.ts';
import { baseName, commandWords, findRow, isOneOf, texts } from './tables.ts';
import type { Run, Started } from './types.ts';
import { eachLine, lazyArg, possibleValues, UNKNOWN_VALUE } from './values.ts';

/** It takes the words after the command that the table lists. */
type Starter = (args: Arg[], run: Run) => Started[];

const STARTERS: Record<string, Starter> = {
  'sh|bash|zsh|dash|ksh|ash|fish': startedByShell,
  'source|.': (args) => [{ words: args, isShellScript: true }],
  'command -v|-V': () => [],
  'builtin|command|exec|nohup|setsid|noglob|unbuffer|chronic|corepack|busybox|shx|winpty':
    wrapper(''),
  'caffeinate|nice|ionice|stdbuf|time': wrapper('-c -e -f -i -n -o -t -w'),
  'doas|sudo': wrapper('-g -u --group --user'),
  'timeout|gtimeout|flock, direnv exec': wrapper('-k -s -w --kill-after --signal', 1),
  'strace|ltrace|xvfb-run': wrapper('-e -n -o -s'),
  'npx|pnpx|bunx|uvx, pnpm|yarn dlx, pipx run': wrapper('-p --from --package --python --with'),
  'conda|mamba|pixi|volta run, asdf|pyenv|rbenv exec, git bisect run': wrapper('-e -n -p --name'),
  env: startedByEnv,
  'xargs|parallel': startedByXargs,
  find: startedByFind,
  watch: (args) => [{ code: joinWords(splitOptions(args, '-n --interval', true).operands) }],
  concurrently: startedByConcurrently,
};

/** Programs worth looking for behind a wrapper that the guard does not know. */
const WRAPPED_PROGRAMS = `git|gh|sudo|rm|mv|sh|bash|zsh|npm|npx|pnpm|yarn|bun|make|cargo|curl|docker|\
kubectl|helm|terraform|aws|gcloud`;
const INTERPRETER = /^(node|tsx|ts-node|python[\d.]*|ruby|perl|php)$/;
/** With one of these options, an interpreter does not run a file or its input. */
const RUNS_OTHER_CODE = ['-c', '-e', '-E', '-m', '-p', '--eval', '--print', '--check', '--test'];

export function findStarted(run: Run): Started[] {
  const { words } = run;
  const name = baseName(words[0]);
  const starter = findRow(STARTERS, commandWords(words));
  if (starter) return starter.row(words.slice(starter.length), run);
  if (isReader(name) || isService(name)) return [];
  const scripts = findProjectScripts(name, run);
  if (scripts) return scripts;
  const length = launcherLength(words);
  if (length > 0) return [{ words: words.slice(length) }];
  if (!INTERPRETER.test(name)) return startedByUnknown(name, run);
  // `node deploy.js` is judged as `deploy.js` is.
  const operands = interpretedWords(words) ?? [];
  return /\.\w+$/.test(operands[0]?.text ?? '') ? [{ words: operands }] : [];
}

/** Whether the program runs the code that is piped to it. */
export function runsItsInput({ words }: Run): boolean {
  const operands = INTERPRETER.test(baseName(words[0])) ? interpretedWords(words) : undefined;
  return operands !== undefined && (operands.length === 0 || isWord(operands[0], '-'));
}

/** An interpreter's file and its arguments. Undefined if it is told to run something else. */
function interpretedWords(words: Arg[]): Arg[] | undefined {
  const parsed = splitOptions(words.slice(1), '-r --require --import', true);
  return hasOption(parsed, ...RUNS_OTHER_CODE) ? undefined : parsed.operands;
}

/** The command comes after options, of which `withValue` take a value, and `skipped` operands. */
function wrapper(withValue: string, skipped: number = 0): Starter {
  return (args) => [{ words: splitOptions(args, withValue, true).operands.slice(skipped) }];
}

/** As in `retry 3 git push` or `op run -- git push`. */
function startedByUnknown(name: string, { words, folder }: Run): Started[] {
  const args = words.slice(1);
  const start = args.slice(0, -1).findIndex((arg) => isOneOf(arg.source, WRAPPED_PROGRAMS));
  if (start < 0 || isWriter([name]) || isOneOf(name, 'man|tldr|help|hash')) return [];
  const before = texts(args.slice(0, start));
  const onlyTunes = before.every((word) => /^(-.*|\d+\w?|run|exec|proxy)$/.test(word));
  if (!onlyTunes && before.at(-1) !== '--') return [];
  // In `pytest -k docker tests`, the words are filters.
  const isRunner = unlessRefused(() => readInvocation(words, folder ?? '')) !== undefined;
  return isRunner ? [] : [{ words: args.slice(start) }];
}

function startedByShell(args: Arg[], { stdin }: Run): Started[] {
  const parsed = splitOptions(args, '-o -O --rcfile', true);
  const [first, ...rest] = parsed.operands;
  if (hasOption(parsed, '-n', '--version', '--help')) return [];
  if (hasOption(parsed, '-c')) return first ? [{ code: first, args: rest }] : [];
  const readsInput = !first || hasOption(parsed, '-s') || isOneOf(first.text, '-|/dev/stdin');
  if (readsInput) return [{ code: stdin ?? unknownArg('its standard input') }];
  return [{ words: parsed.operands, isShellScript: true }];
}

function startedByEnv(args: Arg[], { folder }: Run): Started[] {
  const parsed = splitOptions(args, '-u -C -S --unset --chdir --split-string', true);
  const [line] = valuesOf(parsed, '-S', '--split-string');
  if (line) return [{ code: joinWords([line, ...parsed.operands]) }];
  const start = parsed.operands.findIndex((arg) => !/^(\w+=|-$)/.test(arg.text));
  if (start < 0) return [];
  const words = parsed.operands.slice(start);
  const [move] = valuesOf(parsed, '-C', '--chdir');
  if (!move) return [{ words }];
  return [{ words, folder: resolveFolder(move.exact ? move.text : undefined, folder) }];
}

function startedByXargs(args: Arg[], { stdin }: Run): Started[] {
  const withValue = '-a -d -E -I -J -L -n -P -s -j --delimiter --max-args --max-procs';
  const parsed = splitOptions(args, withValue, true);
  const words = parsed.operands;
  if (words.length === 0) return [];
  const source = 'the input of xargs';
  const input = stdin && !hasOption(parsed, '-a') ? stdin : unknownArg(source);
  const item = { ...eachLine(input), source };
  const mark = valuesOf(parsed, '-I', '-J')[0]?.text || '{}';
  if (words.some((word) => word.text.includes(mark))) return [{ words: putIn(item, mark, words) }];
  if (!input.exact) return [{ words: [...words, item] }];
  const given = input.text.match(/\S+/g) ?? [];
  return [{ words: [...words, ...given.map((text) => exactArg(text))] }];
}

function startedByFind(args: Arg[], { folder }: Run): Started[] {
  const started: Started[] = [];
  for (const [index, { text }] of args.entries()) {
    if (!isOneOf(text, '-exec|-execdir|-ok|-okdir')) continue;
    const rest = args.slice(index + 1);
    const end = rest.findIndex((arg) => isWord(arg, ';') || isWord(arg, '+'));
    const words = end < 0 ? rest : rest.slice(0, end);
    started.push({ words: putIn(foundByFind(args, folder), '{}', words) });
  }
  return started;
}

/** Each operand is a command line, and `npm:build` is short for `npm run build`. */
function startedByConcurrently(args: Arg[]): Started[] {
  const { operands } = splitOptions(args, '-c -n -p -s --names --prefix-colors --success');
  return operands.map((code) => ({
    code: { ...code, text: code.text.replace(/^(\w+):/, '$1 run ') },
  }));
}

/** The words with each `mark` replaced by the item. */
function putIn(item: Arg, mark: string, words: Arg[]): Arg[] {
  return words.map((word) => {
    if (!word.exact || !word.text.includes(mark)) return word;
    const around = word.text.split(mark);
    const values = () => possibleValues(item)?.map((value) => around.join(value));
    const script = word.text === mark ? undefined : around.join(UNKNOWN_VALUE);
    return { ...lazyArg(item.source, values), text: around[0] ?? '', script };
  });
}
