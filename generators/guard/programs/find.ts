import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { exactText, isWord, mayStartWith, unknownArg } from '../shell/args.ts';
import type { Arg, Call, CallCheck } from '../types.ts';
import { refuseUnknownValue } from './options.ts';

const FIND_WAY =
  "Use -exec only with a command that reads, as in: find src -name '*.ts' -exec wc -l {} +";
const FIND_FLAGS = `-E -H -L -P -s -x -a -and -o -or -not -daystart -depth -empty -executable -false
  -follow -ls -mount -nogroup -nouser -print -print0 -prune -quit -readable -true -writable
  -xdev`.split(/\s+/);

/** Each of these takes one value. */
const FIND_TESTS = `-Bmin -Bnewer -Btime -newerBt
  -amin -anewer -atime -cmin -cnewer -ctime -group -ilname -iname -inum -ipath
  -iregex -iwholename -links -lname -maxdepth -mindepth -mmin -mtime -name -newer -newerat -newerct
  -newermt -path -perm -printf -regex -regextype -samefile -size -type -user -wholename
  -xtype`.split(/\s+/);

export function checkFind(args: Arg[], call: Call, run: CallCheck): void {
  const rest = [...args];
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    if (!mayStartWith(arg, '-')) continue;
    if (!arg.exact) refuseUnknownValue('find', arg);
    if (FIND_TESTS.includes(arg.text)) {
      const value = rest.shift();
      if (value?.several) {
        refuse(
          `the shell would expand ${quoted(value.source)} before find sees it`,
          `Put it in quotes, as in: ${arg.text} '*.ts'`,
        );
      }
    } else if (arg.text === '-exec') {
      run({ ...call, words: takeExecCommand(rest), settings: [], wrapped: true });
    } else if (/^-(delete|fls|fprint[0f]?)$/.test(arg.text)) {
      refuseWrite(`${quoted(arg.text)} makes find change files`, FIND_WAY);
    } else if (!FIND_FLAGS.includes(arg.text)) {
      refuse(`${quoted(arg.text)} is not an accepted option of find`, FIND_WAY);
    }
  }
}

/** The starting points of a find that prints only names, and follows no link on its way. */
export function listedStarts(args: Arg[]): Arg[] | undefined {
  const starts: Arg[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    const text = exactText(arg);
    if (/^-(L|exec|follow|ls|printf)$/.test(text)) return undefined;
    if (FIND_TESTS.includes(text)) rest.shift();
    // In Claude Code's shell, find is bfs, which takes starting points anywhere.
    else if (!/^-|^[()!,]$/.test(text)) starts.push(arg);
  }
  return starts;
}

function takeExecCommand(rest: Arg[]): Arg[] {
  const end = rest.findIndex((arg) => isWord(arg, ';') || isWord(arg, '+'));
  const several = isWord(rest[end], '+');
  if (end < 1 || (several && !isWord(rest[end - 1], '{}'))) {
    refuse('the command after -exec must end in `\\;` or `{} +`', FIND_WAY);
  }
  return rest
    .splice(0, end + 1)
    .slice(0, -1)
    .map((arg) => {
      // A word that is not known could be the `;` that ends the command early.
      const [start, ...others] = exactText(arg).split('{}');
      if (others.length === 0) return arg;
      // Each name that find puts in begins with a starting point, so never with a dash.
      return unknownArg('{}', { text: start || './', several });
    });
}
