import type { TestBinaryExpression, TestExpression, Word } from 'unbash';
import { refuse } from '../refusal.ts';
import { isNumber } from './args.ts';
import { type Expander, expandWord } from './words.ts';

/** The tests of a file or a string. `-v` is not one: it evaluates a subscript. */
export const UNARY_TEST = /^-[bcdefhLnprsSwxz]$/;

/** What `=~` sets in zsh. */
export const MATCH_VARIABLES = ['match', 'mbegin', 'mend'];

/** An unquoted regular expression in which no shell finds anything to expand. */
const LITERAL_REGEX = /^(?:[\w^.*+?|()[\]/:,@-]|\{[\d,]+\}|\\[.()[\]/*+?])+\$?$/;

/** Judges what stands inside `[[ ]]`. */
export function checkCondition(test: TestExpression, expander: Expander): void {
  if (test.type === 'TestLogical') {
    for (const operand of test.operands) checkCondition(operand, expander);
  } else if (test.type === 'TestNot') {
    checkCondition(test.operand, expander);
  } else if (test.type === 'TestGroup') {
    checkCondition(test.expression, expander);
  } else if (test.type === 'TestUnary' && UNARY_TEST.test(test.operator)) {
    expandWord(test.operand, expander);
  } else if (test.type !== 'TestBinary' || !isAcceptedComparison(test, expander)) {
    refuse(
      'this test is not accepted inside [[ ]]',
      'Use single brackets: [ -f "$f" ] or [ "$n" -gt 1 ].',
    );
  }
}

function isAcceptedComparison(
  { operator, left, right }: TestBinaryExpression,
  expander: Expander,
): boolean {
  const values = (word: Word) => expandWord(word, expander);
  // These evaluate their operands, and `a[$(...)]` would run a command.
  if (/^-(eq|ne|lt|le|gt|ge)$/.test(operator)) return [left, right].flatMap(values).every(isNumber);
  values(left);
  if (operator === '=~' && LITERAL_REGEX.test(right.text)) return true;
  values(right);
  const unquoted = right.text.replace(/^"[^"\\]*"$|^'[^']*'$/, '');
  return /^(==?|!=|=~|-[no]t|-ef)$/.test(operator) && !/[(<>]/.test(unquoted);
}
