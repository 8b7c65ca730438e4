import { refuse } from '../refusal.ts';
import { exactText, isWord, mayStartWith } from '../shell/args.ts';
import type { Arg, ProgramCheck } from '../types.ts';

/** Commands that are part of the shell, where an argument can name a variable or be evaluated. */
export const BUILTINS: Record<string, ProgramCheck> = {
  '[': (args) => checkTest(isWord(args.at(-1), ']') ? args.slice(0, -1) : args),
  test: checkTest,
  printf: checkPrintf,
  set: argumentsLike('set', /^([-+][eux]+ ?)*([-+][eux]*o pipefail)?$/, 'set -euo pipefail'),
  exit: argumentsLike('exit', /^\d*$/, 'exit 1'),
  break: argumentsLike('break', /^$/, 'break'),
  continue: argumentsLike('continue', /^$/, 'continue'),
};

function argumentsLike(name: string, form: RegExp, example: string): ProgramCheck {
  return (args, call) => {
    const text = args.map(exactText).join(' ');
    if (call.wrapped || text.length > 40 || !form.test(text))
      refuse(`this form of ${name} is not accepted`, `Use: ${example}`);
  };
}

/** `test -v 'a[$(…)]'` runs a command, so every operator must be in plain sight. */
function checkTest(args: Arg[]): void {
  const words = isWord(args[0], '!') ? args.slice(1) : args;
  const shape = words
    .map((word) => (word.exact && /^(-\w+|==?|!=)$/.test(word.text) ? word.text : 'x'))
    .join(' ');
  const steady = words.every((word) => !word.several || !mayStartWith(word, '-'));
  if (steady && /^(x|-[defhLnrswxz] x|x (==?|!=|-(eq|ne|lt|le|gt|ge|nt|ot)) x)$/.test(shape))
    return;
  refuse(
    'this test is not accepted',
    'Make one test at a time, with values in quotes: [ -f "$f" ] && [ "$n" -gt 1 ]',
  );
}

/** `-v` and `%n` set variables, and zsh evaluates the argument of `%d`. */
function checkPrintf(args: Arg[]): void {
  const [format, ...values] = isWord(args[0], '--') ? args.slice(1) : args;
  const text = format ? exactText(format) : '';
  const onlyNumbers = values.every((value) => value.exact && /^[\d.]*$/.test(value.text));
  const others = text.replace(onlyNumbers ? /%(%|[-\d.]*[sdf])/g : /%(%|[-\d.]*s)/g, '');
  if ((format === args[0] && /^-\w/.test(text)) || /%|\\[0-7xuU]/.test(others)) {
    refuse('this form of printf is not accepted', `Use only %s: printf '%s\\n' "$f"`);
  }
}
