import { refuse } from '../refusal.ts';
import { exactText, isNumber, isWord, mayStartWith } from '../shell/args.ts';
import { UNARY_TEST } from '../shell/conditions.ts';
import type { Arg, ProgramCheck } from '../types.ts';

const BINARY_TEST = /^(==?|!=|-(eq|ne|lt|le|gt|ge|[no]t|ef))$/;
const PRINTF_CONVERSION = /%[-\d.]*[sdf]/g;

/** Commands that are part of the shell, where an argument can name a variable or be evaluated. */
export const BUILTINS: Record<string, ProgramCheck> = {
  '[': (args) => checkTest(isWord(args.at(-1), ']') ? args.slice(0, -1) : args),
  test: checkTest,
  printf: checkPrintf,
  set: argumentsLike('set', /^([-+][eux]+ ?)*([-+][eux]*o pipefail)?$/, 'set -euo pipefail'),
  exit: argumentsLike('exit', /^\d*$/, 'exit 1'),
  jobs: argumentsLike('jobs', /^(-[lp])?$/, 'jobs -l'),
  break: argumentsLike('break', /^$/, 'break'),
  continue: argumentsLike('continue', /^$/, 'continue'),
};

function argumentsLike(name: string, form: RegExp, example: string): ProgramCheck {
  return (args, call) => {
    const text = args.map(exactText).join(' ');
    if (call.wrapped || text.length > 40 || !form.test(text)) {
      refuse(
        `the guard does not accept ${name} with these arguments`,
        `Use a form such as: ${example}`,
      );
    }
  };
}

/** `test -v 'a[$(...)]'` runs a command, so no operator may come from a variable. */
function checkTest(args: Arg[]): void {
  const words = isWord(args[0], '!') ? args.slice(1) : args;
  const operators = words.map((word) => {
    return word.exact && /^(-\w+|==?|!=)$/.test(word.text) ? word.text : '';
  });
  const [first = '', second = '', third = ''] = operators;
  const isValue = words.length === 1 && !first;
  const isUnary = words.length === 2 && UNARY_TEST.test(first) && !second;
  const isBinary = words.length === 3 && !first && BINARY_TEST.test(second) && !third;
  // A value that splits into several words could bring operators of its own.
  const mayAddOperator = words.some(
    (word) => word.several && !word.numeric && mayStartWith(word, '-'),
  );
  if ((isValue || isUnary || isBinary) && !mayAddOperator) return;
  refuse(
    'the guard cannot tell which operators this test would use',
    'Make one test at a time, with values in quotes, as in: [ -f "$f" ] && [ "$n" -gt 1 ]',
  );
}

/** `-v` and `%n` set variables, and zsh evaluates the argument of `%d`. */
function checkPrintf(args: Arg[]): void {
  const [format, ...values] = isWord(args[0], '--') ? args.slice(1) : args;
  const text = format ? exactText(format) : '';
  const conversions = text.replaceAll('%%', '').match(PRINTF_CONVERSION) ?? [];
  const isNumeral = (value: Arg): boolean =>
    isNumber(value) || (value.exact && /^[\d.]*$/.test(value.text));
  // The format is used again for as long as there are values.
  const fitsConversion = (value: Arg, index: number): boolean =>
    !value.several && (conversions[index % conversions.length]?.endsWith('s') || isNumeral(value));
  const isSafe =
    conversions.every((conversion) => conversion.endsWith('s')) ||
    values.every(isNumeral) ||
    values.every(fitsConversion);
  const others = text.replaceAll('%%', '').replace(PRINTF_CONVERSION, '');
  const isOption = format === args[0] && /^-\w/.test(text);
  if (isOption || !isSafe || /%|\\[0-7xuU]/.test(others.replaceAll('\\033[', ''))) {
    refuse(
      'this printf could set a variable or evaluate a value',
      `Use only %s, as in: printf '%s\\n' "$f"`,
    );
  }
}
