import { quoted, refuse } from '../refusal.ts';
import type { ProgramCheck } from '../types.ts';
import { type Grammar, parseOptions } from './options.ts';

/** Programs that read, but have an option or an operand that writes. */
export const FILTERS: Record<string, ProgramCheck> = {
  sort: withOptions('sort', {
    options: `-b -c -C -d -f -g -h -i -M -n -r -R -s -u -V -z -k= -t= --key= --field-separator= --reverse --unique
      --numeric-sort --human-numeric-sort --general-numeric-sort --version-sort --ignore-case --stable --check`,
    way: 'Let it print: sort -u file',
  }),
  uniq: withOneFile(
    'uniq',
    '-c -d -D -i -u -z -f= -s= -w= --count --repeated --unique --ignore-case',
  ),
  // xxd reads only the first letter of a cluster.
  xxd: withOneFile('xxd', '-a -b -e -i -p -ps -u -c= -g= -l= -s=', true),
  base64: withOneFile('base64', '-d -D -w= --decode --wrap='),
  file: withOptions('file', {
    options: '-b -h -i -I -k -L --brief --mime --mime-type --mime-encoding',
    way: 'Use: file -b path',
  }),
  tree: (args) => {
    // tree takes the value of an option in a cluster from the next word, so `-Lo 2 x` writes to x.
    const spaced = args.flatMap((arg) =>
      arg.exact && /^-[a-z]{2,}$/i.test(arg.text)
        ? [...arg.text.slice(1)].map((c) => ({ ...arg, text: `-${c}` }))
        : arg,
    );
    parseOptions('tree', spaced, {
      options: `-a -A -C -d -D -f -F -h -i -J -l -n -p -r -s -t -u -v -L= -I= -P= --dirsfirst --gitignore --noreport
        --prune --du --matchdirs --charset= --filelimit=`,
      noClusters: true,
      way: 'Use: tree -L 2 -I node_modules',
    });
  },
  date: (args) => {
    const way = 'Use: date +%F';
    const { operands } = parseOptions('date', args, {
      options: '-u -R -I? -d= -r= --utc --date= --iso-8601?',
      way,
    });
    if (operands.some((operand) => !operand.text.startsWith('+')))
      refuse('this would set the clock', way);
  },
};

export function withOptions(program: string, grammar: Grammar): ProgramCheck {
  return (args) => void parseOptions(program, args, grammar);
}

/** A second operand is the file to write. On BSD that holds even if it looks like an option. */
function withOneFile(program: string, options: string, noClusters: boolean = false): ProgramCheck {
  return (args) => {
    const way = `Give options first, then one file, or pipe into ${program}.`;
    const [input, output] = parseOptions(program, args, {
      options,
      way,
      noClusters,
      inOrder: true,
    }).operands;
    const extra = input?.several ? input : output;
    if (extra) refuse(`${program} could write to ${quoted(extra.source)}`, way);
  };
}
