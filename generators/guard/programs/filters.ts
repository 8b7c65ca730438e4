import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { exactText, isWord } from '../shell/args.ts';
import type { Arg, ProgramCheck } from '../types.ts';
import { hasOption, parseOptions, withOptions } from './options.ts';

/** Programs that read, but have an option or an operand that writes. */
export const FILTERS: Record<string, ProgramCheck> = {
  sort: withOptions('sort', {
    options: `-b -c -C -d -f -g -h -i -M -n -r -R -s -u -V -z -k= -t= --key= --field-separator=
      --reverse --unique --numeric-sort --human-numeric-sort --general-numeric-sort --version-sort
      --ignore-case --stable --check`,
    writes: /^-[a-zA-Z]*o|^--output/,
    way: 'Print the result instead, as in: sort -u file',
  }),
  uniq: withOneFile(
    'uniq',
    '-c -d -D -i -u -z -f= -s= -w= --count --repeated --unique --ignore-case',
  ),
  // xxd reads only the first letter of a cluster.
  xxd: withOneFile('xxd', '-a -b -e -i -p -ps -u -c= -g= -l= -s=', true),
  base64: withOneFile('base64', '-d -D -b= -i= -w= --break= --decode --input= --wrap='),
  file: withOptions('file', {
    options: '-b -h -i -I -k -L --brief --mime --mime-type --mime-encoding',
    way: 'Use a form such as: file -b path',
  }),
  // Two programs go by this name. In both, -i edits in place; in one, -s writes a file per result.
  yq: checkYq,
  bat: withOptions('bat', {
    options: `-A -n -p -P -H= -l= -r= --color= --highlight-line= --language= --line-range= --number
      --no-pager --paging=never --plain --show-all --style=`,
    way: 'Use a form such as: bat -n -r 10:40 file',
  }),
  less: checkPager,
  more: checkPager,
  iconv: withOptions('iconv', {
    options: '-c -l -f= -t=',
    way: 'Use a form such as: iconv -f UTF-16 -t UTF-8 file',
  }),
  pdftotext: checkPdfToText,
  gofmt: withOptions('gofmt', {
    options: '-d -e -l -s',
    noClusters: true,
    writes: /^-w/,
    way: 'Use a form such as: gofmt -l .',
  }),
  tokei: withOptions('tokei', {
    options: '-C -f -e= -s= -t= --compact --exclude= --files --sort= --types=',
    way: 'Use a form such as: tokei src',
  }),
  cloc: withOptions('cloc', {
    options: '--by-file --exclude-dir= --exclude-ext= --include-lang= --json --quiet --vcs=git',
    noClusters: true,
    way: 'Use a form such as: cloc --vcs=git',
  }),
  tree: (args) => {
    // tree takes the value of an option in a cluster from the next word, so `-Lo 2 x` writes to x.
    parseOptions('tree', args.flatMap(splitCluster), {
      options: `-a -A -C -d -D -f -F -h -i -J -l -n -p -r -s -t -u -v -L= -I= -P= --dirsfirst
        --filesfirst --gitignore --noreport --prune --du --matchdirs --charset= --filelimit=`,
      noClusters: true,
      way: 'Use a form such as: tree -L 2 -I node_modules',
    });
  },
  date: checkDate,
  plutil: withOptions('plutil', {
    options: '-lint -p',
    noClusters: true,
    way: 'Use a form such as: plutil -p Info.plist',
  }),
};

/** An operand that is no format sets the clock, unless macOS's -j comes before it. */
function checkDate(args: Arg[]): void {
  const way = 'Use a form such as: date +%F';
  const options = '-j -u -R -I? -v: -d= -f= -r= -z= --utc --date= --iso-8601?';
  const leading = parseOptions('date', args, { options, way, inOrder: true });
  const { operands } = parseOptions('date', leading.operands, { options, way });
  if (!hasOption(leading, '-j') && operands.some((operand) => !operand.text.startsWith('+'))) {
    refuseWrite('date would set the clock to this value', way);
  }
}

/** With no terminal a pager only copies its input. A word that starts with `+` is a command. */
function checkPager(args: Arg[]): void {
  const way = 'Use a form such as: cat -n file';
  const { operands } = parseOptions('a pager', args, { options: '-F -N -R -S -X', way });
  const command = operands.find((arg) => exactText(arg).startsWith('+'));
  if (command) refuse(`${quoted(command.source)} would be run as a command by the pager`, way);
}

/** Without `-` for its second file, it writes a text file beside the first. */
function checkPdfToText(args: Arg[]): void {
  const way = 'Print the result instead, as in: pdftotext -layout file.pdf -';
  const options = '-f= -l= -enc= -layout -nopgbrk -q -raw';
  const { operands } = parseOptions('pdftotext', args, { options, noClusters: true, way });
  const [input, output, ...others] = operands;
  const prints = !input?.several && isWord(output, '-') && others.length === 0;
  if (!prints || args.some((arg) => isWord(arg, '--')))
    refuseWrite('pdftotext would write its text to a file', way);
}

function checkYq(args: Arg[]): void {
  const way = "Print the result instead, as in: yq '.jobs | keys' file.yml";
  const { operands } = parseOptions('yq', args, {
    options: `-c -C -e -j -M -n -N -P -r -S -y -Y -I= -o= -p= --compact-output --exit-status
      --indent= --input-format= --no-colors --no-doc --null-input --output-format= --prettyPrint
      --raw-output --yaml-output`,
    writes: /^-[a-zA-Z]*i|^--in-?place/,
    way,
  });
  const [expression] = operands.filter((arg) => !/^(e|ea|eval|eval-all)$/.test(arg.text));
  // An expression can run a command through `system`, or through `eval` of text that it builds.
  if (expression && /(?<![\w.])(system|eval)\b/.test(exactText(expression))) {
    refuse('this yq expression could run a command', way);
  }
}

/** A second operand is the file to write. On BSD that holds even if it looks like an option. */
function withOneFile(program: string, options: string, noClusters: boolean = false): ProgramCheck {
  return (args) => {
    const way = `Give the options first and then one file, or pipe the text into ${program}.`;
    const [input, output] = parseOptions(program, args, {
      options,
      way,
      noClusters,
      inOrder: true,
    }).operands;
    const extra = input?.several ? input : output;
    if (extra)
      refuseWrite(
        `${program} writes to its second file, which here could be ${quoted(extra.source)}`,
        way,
      );
  };
}

/** `-ad` becomes `-a -d`. */
function splitCluster(arg: Arg): Arg[] {
  if (!arg.exact || !/^-[a-z]{2,}$/i.test(arg.text)) return [arg];
  const letters = [...arg.text.slice(1)];
  return letters.map((letter) => ({ ...arg, text: `-${letter}` }));
}
