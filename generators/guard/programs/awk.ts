import { refuse } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { parseOptions } from './options.ts';

const AWK_WAY =
  "Use a program without system, getline, > or |, such as: awk -F: '$2 > 5 { print $1 }' file";
const MAX_AWK_LENGTH = 4000;

/**
 * A print statement, up to its end or to the first character that could redirect it or hide its
 * end.
 */
const PRINT_STATEMENT = /^(?:"(?:[^"\\\n]|\\.)*"|\([^()"/#]*\)|[^"/#>|;}(]|\((?![^()"/#]*\)))*/;

/** Ways to run a command or open a file. gawk also calls functions and loads code with `@`. */
const REACHES_OUT =
  /(system|extension)\s*[(#]|getline|ARGV|SYMTAB|@\s*(include|load|namespace|[\w:]+\s*\()|\\\n/;

/** As a statement of its own, getline only reads the next line of the input. */
const NEXT_LINE = /[{;] *getline(?= *[;}])/g;

export function checkAwk(args: Arg[]): void {
  const [source, ...files] = parseOptions('awk', args, {
    options: '-F= -v=',
    way: AWK_WAY,
    inOrder: true,
  }).operands;
  const program = source ? exactText(source) : '';
  // Some versions read options after the program too.
  parseOptions('awk', files, { options: '', way: AWK_WAY });
  // gawk opens a connection for a file under /inet.
  const reachesOut =
    REACHES_OUT.test(program.replace(NEXT_LINE, ';')) ||
    files.some((file) => file.text.startsWith('/inet'));
  if (program.length > MAX_AWK_LENGTH || reachesOut || redirectsOutput(program)) {
    refuse('this awk program could write a file or run a command', AWK_WAY);
  }
}

/**
 * Only a full parser can tell a division from a pattern, so after a `/` any later `>` or `|`
 * counts.
 */
function redirectsOutput(program: string): boolean {
  return [...program.matchAll(/print/g)].some(({ index }) => {
    const after = program.slice(index).replace(PRINT_STATEMENT, '');
    return !/^[;}]/.test(after) && /[>|]/.test(after);
  });
}
