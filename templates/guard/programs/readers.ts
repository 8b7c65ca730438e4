import { quoted, refuse } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import { checkSetting } from '../shell/variables.ts';
import type { Call, CallCheck, ProgramCheck } from '../types.ts';
import { checkAwk } from './awk.ts';
import { BUILTINS } from './builtins.ts';
import { FILTERS } from './filters.ts';
import { checkFind } from './find.ts';
import { checkGit } from './git.ts';
import { SEARCHERS } from './search.ts';
import { checkSed } from './sed.ts';
import { WRAPPERS } from './wrappers.ts';

/** No option of these writes a file or starts a program, in the GNU or the BSD version. */
const ALWAYS_READING = `
  : basename cat cksum cmp column comm cut df diff dirname du echo expand false fmt fold head hexdump id join jq ls
  md5 md5sum nl nproc od paste ps pwd readlink realpath rev seq sha1sum sha256sum sha512sum shasum sleep stat strings
  tac tail tr true type uname unexpand wc which whoami`;

const VERSION_QUESTIONS = [
  /^(node|npm|bun|deno|tsc|python3?|pip3?|uv|ruby|perl|php|rustc|cargo|java|dotnet|gcc|clang|make|bash|zsh) --version$/,
  /^(git|rg|grep|sed|awk|find|sort|sqlite3|psql) --version$/,
  /^((node|npm|ruby|php) -v|(python3?|rustc|cargo) -V|java -version|go version)$/,
];

const READING_PROGRAMS = new Map<string, ProgramCheck>([
  ...(ALWAYS_READING.match(/\S+/g) ?? []).map((name): [string, ProgramCheck] => [name, () => {}]),
  ...Object.entries({ ...BUILTINS, ...FILTERS, ...SEARCHERS, ...WRAPPERS }),
  ['awk', checkAwk],
  ['find', checkFind],
  ['git', checkGit],
  ['sed', checkSed],
]);

export function isReader(name: string): boolean {
  return READING_PROGRAMS.has(name);
}

/** Accepts a call that only reads. `run` judges what the call starts in turn, as `timeout` and `xargs` do. */
export function checkReader(call: Call, run: CallCheck): void {
  const [program, ...args] = call.words;
  if (!program) refuse('a command has no program');
  const name = exactText(program);
  const line = args.length === 1 && args[0]?.exact ? `${name} ${args[0].text}` : '';
  const check = VERSION_QUESTIONS.some((form) => form.test(line))
    ? () => {}
    : READING_PROGRAMS.get(name);
  if (!check)
    refuse(
      `${quoted(call.words.map((word) => word.source).join(' '))} is not a command that this agent may run`,
    );
  if (!Object.hasOwn(WRAPPERS, name)) call.settings.forEach(checkSetting);
  check(args, call, run);
}
