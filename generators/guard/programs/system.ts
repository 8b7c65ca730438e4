import { quoted, refuse } from '../refusal.ts';
import { exactText, mayStartWith } from '../shell/args.ts';
import type { Arg, ProgramCheck } from '../types.ts';
import { parseOptions, withOptions } from './options.ts';
import { NO_OPERANDS, withSubcommands } from './subcommands.ts';

/** Programs that list ports, processes and facts about the machine. */
export const SYSTEM_LISTINGS: Record<string, ProgramCheck> = {
  lsof: checkLsof,
  // Left out on purpose: `ss -K` closes sockets, `ss -D` writes, and `netstat -z` resets counters.
  ss: withOptions('ss', {
    options: `-4 -6 -a -e -H -l -n -o -p -s -t -u -w -x --all --listening --numeric --processes
      --tcp --udp`,
    way: 'Use a form such as: ss -ltnp',
  }),
  netstat: withOptions('netstat', {
    options: `-4 -6 -a -b -e -f -i -l -n -o -p -r -s -t -u -v -W -x --all --listening --numeric
      --program --tcp --udp`,
    way: 'Use a form such as: netstat -an',
  }),
  pgrep: withOptions('pgrep', {
    options: '-a -c -f -i -l -n -o -v -x -d= -P= -u= -U= --count --exact --full --list-full',
    way: 'Use a form such as: pgrep -fl node',
  }),
  top: withOperands('top', '-b -c -H -d= -l= -n= -o= -p= -s= -u=', NO_OPERANDS, 'top -b -n 1'),
  // With an operand, these set what they otherwise print.
  hostname: withOperands('hostname', '-f -i -I -s', NO_OPERANDS, 'hostname'),
  sysctl: withOperands('sysctl', '-a -h -n', /^[\w.]+$/, 'sysctl -n hw.ncpu'),
  ifconfig: withOperands('ifconfig', '-a', NO_OPERANDS, 'ifconfig -a'),
  mount: withOperands('mount', '', NO_OPERANDS, 'mount'),
  'nvidia-smi': withOperands('nvidia-smi', '-L --format= --query-gpu=', NO_OPERANDS, 'nvidia-smi'),
  // On macOS, whereis puts each name into a shell command that asks `man` for its page.
  whereis: withOperands('whereis', '-a -b -m -q -s -u', /^\w[\w.+-]*$/, 'whereis node'),
  // On macOS, who creates the file that it is told to read.
  who: withOperands('who', '-a -b -H -m -q -r -s -T -u', /^(am|[iI])$/, 'who'),
  // Homebrew's lsusb is a shell script that evaluates the value of -d as arithmetic.
  lsusb: withOperands('lsusb', '-t -v', NO_OPERANDS, 'lsusb'),
  'xcode-select': withOperands('xcode-select', '-p --print-path', NO_OPERANDS, 'xcode-select -p'),
  journalctl: withOptions('journalctl', {
    options: `-b -e -f -k -q -r -x -g= -n= -o= -p= -t= -u= --grep= --lines= --no-pager --output=
      --priority= --since: --unit= --until: --user`,
    way: 'Use a form such as: journalctl -u nginx -n 50 --no-pager',
  }),
  systemctl: withSubcommands('systemctl', {
    example: 'systemctl status nginx',
    globals: '--no-pager --user',
    forms: {
      'status|show|cat|is-active|is-enabled|is-failed|list-units|list-unit-files|list-timers':
        '-a -l -n= -p= -t= --all --failed --full --no-pager --property= --state= --type= --user',
    },
  }),
};

function withOperands(
  program: string,
  options: string,
  pattern: RegExp,
  example: string,
): ProgramCheck {
  return (args) => {
    const way = `Use a form such as: ${example}`;
    const { operands } = parseOptions(program, args, { options, way });
    const odd = operands.find((operand) => !pattern.test(exactText(operand)));
    if (odd)
      refuse(`the guard does not accept ${quoted(odd.source)} as an argument of ${program}`, way);
  };
}

/** lsof also has options that start with `+`, and its -D writes a cache. */
function checkLsof(args: Arg[]): void {
  const way = 'Use a form such as: lsof -nP -i :3000';
  const { operands } = parseOptions('lsof', args, {
    options: '-a -l -n -P -t -U -w -c= -d= -F? -i? -p= -s? -u=',
    way,
  });
  const odd = operands.find(
    (operand) => mayStartWith(operand, '+') && !(operand.exact && /^\+[dD]$/.test(operand.text)),
  );
  if (odd) refuse(`${quoted(odd.source)} is not an accepted option of lsof`, way);
}
