import { quoted, refuse } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { parseOptions, valuesOf } from './options.ts';

const SED_WAY = "Use sed only to print, without -i, w or e, as in: sed -n '10,40p' file";
const SED_FLAGS = '-n -E -r -s -u -z --quiet --silent --regexp-extended';
export const SED_IN_PLACE = /^-[nErsuz]*[iI]|^--in-place/;
const SED_DELIMITERS = ['/', '\\|', '#', ',', ':', '@', '!', '%', '~'];

export function checkSed(args: Arg[]): void {
  const leading = parseOptions('sed', args, {
    options: `${SED_FLAGS} -e= --expression=`,
    way: SED_WAY,
    writes: SED_IN_PLACE,
    inOrder: true,
  });
  const expressions = valuesOf(leading, '-e', '--expression');
  const scripts = expressions.length > 0 ? expressions : leading.operands.slice(0, 1);
  // GNU sed also takes options after its operands.
  parseOptions('sed', leading.operands, { options: SED_FLAGS, way: SED_WAY, writes: SED_IN_PLACE });
  const script = scripts.map(exactText).join('\n');
  const command = sedCommandPattern();
  while (command.lastIndex < script.length) {
    const from = command.lastIndex;
    if (!command.test(script)) {
      refuse(
        `the guard cannot tell that the sed command ${quoted(script.slice(from))} only prints`,
        SED_WAY,
      );
    }
  }
}

/** One command that prints, skips or substitutes, with its addresses. */
function sedCommandPattern(): RegExp {
  const address = String.raw`(?:\d+(?:~\d+)?|\$|/${sedRegex('/')}/I?)`;
  const range = String.raw`(?:${address}(?: *, *(?:${address}|\+\d+))? *)?(?:! *)?`;
  const substitutions = SED_DELIMITERS.map(
    (mark) => String.raw`s${mark}${sedRegex(mark)}${mark}(?:[^\\\n${mark}]|\\.)*${mark}[gpiIM\d]*`,
  );
  const simple = String.raw`[pPdDnNgGhHxl=}]|[qQ]\d*|y/[\w ,.:-]+/[\w ,.:-]+/`;
  const action = `(?:${simple}|${substitutions.join('|')})`;
  return new RegExp(String.raw`[\s;]+|${range}(?:\{|${action} *(?=[;\n}]|$))`, 'y');
}

/**
 * Versions of sed could disagree on where a pattern ends if brackets are odd, so only simple ones
 * pass.
 */
function sedRegex(mark: string): string {
  const member = String.raw`\[:[a-z]+:\]|\\[^[\]\\\n${mark}]|[^[\]\\\n${mark}]`;
  const brackets = [String.raw`\[(?:${member})+(?<!\[\^)\]`];
  if (mark === '/') brackets.push(String.raw`\[\^?/\]`);
  brackets.push(String.raw`\[\^\]\]`);
  return String.raw`(?:[^[\\\n${mark}]|\\.|${brackets.join('|')})*`;
}
