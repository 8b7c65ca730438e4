// What a program goes on to run: another program, a script given as text, or a script's file.
import path from 'node:path';
import { launcherLength, readInvocation } from '../commands/invocation.ts';
import { hasOption, valuesOf } from '../programs/options.ts';
import { isReader } from '../programs/readers.ts';
import { unlessRefused } from '../refusal.ts';
import { exactArg, isWord, unknownArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { resolveFolder } from './builtins.ts';
import { isWriter } from './changes.ts';
import { foundByFind } from './listings.ts';
import { baseName, splitOptions, texts } from './options.ts';
import { joinWords } from './outputs.ts';
import { projectScripts } from './project-scripts.ts';
import { isService } from './services.ts';
import type { Run, Started } from './types.ts';
import { eachLine, lazyArg, possibleValues } from './values.ts';

/**
 * Programs that start the command after their own options: those of the options that take a value,
 * and a `_` for each operand that comes before the command.
 */
const WRAPPERS: Record<string, string> = {
  'builtin|exec|nohup|setsid|noglob|unbuffer|chronic|corepack|busybox|shx|winpty': '',
  'caffeinate|nice|ionice|stdbuf|time': '-c -e -f -i -n -o -t -w',
  'doas|sudo': '-g -u --group --user',
  'gtimeout|timeout|flock': '-k -s -w --kill-after --signal _',
  'strace|ltrace|xvfb-run': '-e -n -o -s',
  'npx|pnpx|bunx|uvx|pnpm dlx|yarn dlx|pipx run': '-p --from --package --python --with',
  'conda run|mamba run|pixi run|nix run|rustup run': '-e -n -p --name',
  'direnv exec': '_',
  'asdf exec|pyenv exec|rbenv exec|volta run|git bisect run': '',
};

const WRAPPED_PROGRAM =
  /^(git|gh|sudo|rm|mv|(ba|z)?sh|p?npm|npx|yarn|bun|make|cargo|curl|docker|kubectl|helm|terraform|aws|gcloud)$/;
const BEFORE_COMMAND = /^(-.*|\d+\w?|run|exec|proxy)$/;
const SHELL = /^((ba|z|da|k|a|fi)?sh)$/;
const INTERPRETER = /^(node|tsx|ts-node|python[\d.]*|ruby|perl|php)$/;
/** With one of these options, an interpreter takes its program from the command line. */
const INLINE_CODE = '-c -e -E -m -p --eval --print';

export function startedBy(run: Run): Started[] {
  const [program, ...args] = run.words;
  const name = baseName(program);
  if (SHELL.test(name)) return startedByShell(args, run);
  switch (name) {
    case 'source':
    case '.':
      return args.length > 0 ? [{ words: args, isShellScript: true }] : [];
    case 'command':
      return /^-[vV]$/.test(args[0]?.text ?? '') ? [] : [{ words: afterOptions(args, '') }];
    case 'env':
      return startedByEnv(args, run);
    case 'xargs':
    case 'parallel':
      return [{ words: startedByXargs(args, run) }];
    case 'find':
      return startedByFind(args, run);
    case 'watch':
      return [{ code: joinWords(afterOptions(args, '-n --interval')) }];
    case 'concurrently': {
      const { operands } = splitOptions(args, '-c -n -p -s --names --prefix-colors --success');
      const spelt = (code: Arg): Arg => ({
        ...code,
        text: code.text.replace(/^(\w+):/, '$1 run '),
      });
      return operands.map((code) => ({ code: spelt(code) }));
    }
    case 'mise':
      return [{ words: args.slice(texts(args).indexOf('--') + 1 || args.length) }];
    default:
      return startedByWrapper(name, run) ?? projectScripts(name, run) ?? startedScript(name, run);
  }
}

/** Whether the program runs the code that is piped to it. */
export function runsItsInput({ words: [program, ...args] }: Run): boolean {
  if (!INTERPRETER.test(baseName(program))) return false;
  const parsed = splitOptions(args, INLINE_CODE, true);
  const [file] = parsed.operands;
  return !hasOption(parsed, ...INLINE_CODE.split(' ')) && (!file || isWord(file, '-'));
}

function startedByWrapper(name: string, { words }: Run): Started[] | undefined {
  const line = `${[name, ...texts(words.slice(1, 3))].join(' ')} `;
  for (const [spellings, options] of Object.entries(WRAPPERS)) {
    const start = spellings.split('|').find((spelling) => line.startsWith(`${spelling} `));
    if (!start) continue;
    const rest = afterOptions(words.slice(start.split(' ').length), options);
    return [{ words: options.endsWith('_') ? rest.slice(1) : rest }];
  }
  const length = launcherLength(words);
  return length > 0 ? [{ words: words.slice(length) }] : undefined;
}

function afterOptions(args: Arg[], withValue: string): Arg[] {
  return splitOptions(args, withValue, true).operands;
}

/** `node deploy.js` is judged as `deploy.js` is. */
function startedScript(name: string, run: Run): Started[] {
  const { words } = run;
  if (!INTERPRETER.test(name)) return startedByUnknown(name, run);
  const parsed = splitOptions(words.slice(1), `${INLINE_CODE} -r --require --import`, true);
  const runsFile = parsed.options.every(
    ({ name }) => !/^-([ceEmp]|-eval|-print|-check|-test)$/.test(name),
  );
  return runsFile && /\.\w+$/.test(parsed.operands[0]?.text ?? '')
    ? [{ words: parsed.operands }]
    : [];
}

/** A wrapper that the guard has never heard of, as in `retry 3 git push` or `op run -- git push`. */
function startedByUnknown(name: string, { words, folder }: Run): Started[] {
  const start = words.findIndex(
    (word, index) => index > 0 && WRAPPED_PROGRAM.test(word.source) && index < words.length - 1,
  );
  if (start < 0 || isReader(name) || isWriter(name) || isService(name)) return [];
  const before = texts(words.slice(1, start));
  const leadsToCommand =
    before.at(-1) === '--' || before.every((word) => BEFORE_COMMAND.test(word));
  const takesNames =
    /^(man|tldr|help|hash)$/.test(name) || unlessRefused(() => readInvocation(words, folder ?? ''));
  return leadsToCommand && !takesNames ? [{ words: words.slice(start) }] : [];
}

function startedByShell(args: Arg[], { stdin }: Run): Started[] {
  const parsed = splitOptions(args, '-o -O --rcfile', true);
  const [first, ...rest] = parsed.operands;
  if (hasOption(parsed, '-n', '--version', '--help')) return [];
  if (hasOption(parsed, '-c')) return first ? [{ code: first, args: rest }] : [];
  const readsInput = !first || hasOption(parsed, '-s') || /^(-|\/dev\/stdin)$/.test(first.text);
  if (readsInput) return [{ code: stdin ?? unknownArg('its standard input') }];
  return [{ words: parsed.operands, isShellScript: true }];
}

function startedByEnv(args: Arg[], { folder }: Run): Started[] {
  const parsed = splitOptions(args, '-u -C -S --unset --chdir --split-string', true);
  const [line] = valuesOf(parsed, '-S', '--split-string');
  if (line) return [{ code: joinWords([line, ...parsed.operands]) }];
  const start = parsed.operands.findIndex((arg) => !/^(\w+=|-$)/.test(arg.text));
  const words = start < 0 ? [] : parsed.operands.slice(start);
  const [move] = valuesOf(parsed, '-C', '--chdir');
  return [
    move ? { words, folder: resolveFolder(move.exact ? move.text : undefined, folder) } : { words },
  ];
}

function startedByXargs(args: Arg[], { stdin }: Run): Arg[] {
  const withValue = '-a -d -E -I -J -L -n -P -s -j --delimiter --max-args --max-procs';
  const parsed = splitOptions(args, withValue, true);
  const source = 'the input of xargs';
  const input = stdin && !hasOption(parsed, '-a') ? stdin : unknownArg(source);
  const items = input.exact ? exactArg(input.text.replace(/\s+/g, '\n')) : input;
  const item = { ...eachLine(items), source };
  const mark = valuesOf(parsed, '-I', '-J')[0]?.text || '{}';
  const words = parsed.operands;
  if (words.some((word) => word.text.includes(mark))) return putIn(item, mark, words);
  const appended = items.exact
    ? items.text
        .split('\n')
        .filter(Boolean)
        .map((text) => exactArg(text))
    : [item];
  return words.length > 0 ? [...words, ...appended] : [];
}

function startedByFind(args: Arg[], { folder }: Run): Started[] {
  const started: Started[] = [];
  for (const [index, { text }] of args.entries()) {
    if (!/^-(exec|ok)(dir)?$/.test(text)) continue;
    const rest = args.slice(index + 1);
    const end = rest.findIndex((arg) => isWord(arg, ';') || isWord(arg, '+'));
    const words = end < 0 ? rest : rest.slice(0, end);
    started.push({ words: putIn(foundByFind(args, folder), '{}', words) });
  }
  return started;
}

/** The words with each `mark` replaced by the item. */
function putIn(item: Arg, mark: string, words: Arg[]): Arg[] {
  return words.map((word) => {
    if (!word.exact || !word.text.includes(mark)) return word;
    const values = () => possibleValues(item)?.map((value) => word.text.split(mark).join(value));
    const [start = ''] = word.text.split(mark);
    const script = word.text === mark ? undefined : word.text.split(mark).join('$_');
    return { ...lazyArg(item.source, values), text: start, script };
  });
}

/** Whether a file that is run as a program is a script for the shell. */
export function isShellScript(file: string, text: string): boolean {
  return text.startsWith('#!') ? /^.*\b(ba|z|da|k)?sh\b/.test(text) : path.extname(file) === '.sh';
}
