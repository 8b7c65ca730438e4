import { refuse } from '../refusal.ts';
import { exactText, isWord, unknownArg } from '../shell/args.ts';
import { checkSetting } from '../shell/variables.ts';
import type { Arg, Call, CallCheck, ProgramCheck } from '../types.ts';
import { hasOption, parseOptions, valuesOf } from './options.ts';

const XARGS_INPUT = 'the input of xargs';

/** Programs that start another one, which is then judged like any other. */
export const WRAPPERS: Record<string, ProgramCheck> = {
  command: (args, call, run) => {
    if (isWord(args[0], '-v') || isWord(args[0], '-V')) call.settings.forEach(checkSetting);
    else runWrapped(args, call, run);
  },
  env: (args, call, run) => {
    const count = args.findIndex((arg) => !/^\w+=/.test(arg.text) || arg.several);
    // With no command, env prints the variables.
    if (count < 0) {
      [...call.settings, ...args].forEach(checkSetting);
      return;
    }
    run({
      ...call,
      words: args.slice(count),
      settings: [...call.settings, ...args.slice(0, count)],
      wrapped: true,
    });
  },
  timeout: (args, call, run) => {
    const way = 'Use a form such as: timeout 120 <command>';
    const options = '-k= -s= --kill-after= --signal= --foreground --preserve-status';
    const [limit, ...words] = parseOptions('timeout', args, {
      options,
      way,
      inOrder: true,
    }).operands;
    if (!limit || !/^[\d.]+[smh]?$/.test(exactText(limit)))
      refuse('timeout needs a duration before the command', way);
    runWrapped(words, call, run);
  },
  xargs: checkXargs,
};

function runWrapped(words: Arg[], call: Call, run: CallCheck): void {
  run({ ...call, words, wrapped: true });
}

/** Unless it is a listing of files, what xargs reads could be any arguments at all. */
function checkXargs(args: Arg[], call: Call, run: CallCheck): void {
  const parsed = parseOptions('xargs', args, {
    options: '-0 -r -t -d= -I= -L= -n= -P= --null --no-run-if-empty --delimiter= --max-args=',
    way: 'Use a form such as: git ls-files | xargs wc -l',
    inOrder: true,
  });
  const marks = valuesOf(parsed, '-I').map(exactText);
  // Another delimiter could cut a name just before a dash.
  const keepsNames = !call.wrapped && !hasOption(parsed, '-d', '--delimiter');
  const listing = keepsNames ? call.input : undefined;
  const words = parsed.operands.map((arg) => {
    if (marks.length === 1 && isWord(arg, marks[0] as string)) {
      return unknownArg(XARGS_INPUT, { listing });
    }
    const starts = marks.map((mark) => exactText(arg).indexOf(mark)).filter((index) => index >= 0);
    if (starts.length === 0) return arg;
    return unknownArg(XARGS_INPUT, { text: arg.text.slice(0, Math.min(...starts)) });
  });
  // GNU xargs forgets -I when it is also given a count.
  const appends = marks.length === 0 || hasOption(parsed, '-n', '-L', '--max-args');
  if (words.length === 0) {
    call.settings.forEach(checkSetting);
    return;
  }
  if (appends) words.push(unknownArg(XARGS_INPUT, { several: true, listing }));
  runWrapped(words, call, run);
}
