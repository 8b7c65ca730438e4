import { quoted, refuse } from '../refusal.ts';
import type { Arg } from '../types.ts';
import { mayListOption } from './listed-names.ts';

export function exactArg(text: string, source: string = text): Arg {
  return { text, exact: true, several: false, plain: !/^[-/]|[\s*?[(]/.test(text), source };
}

export function unknownArg(source: string, known: Partial<Arg> = {}): Arg {
  return { text: '', exact: false, several: false, plain: false, source, ...known };
}

export function mayStartWith(arg: Arg, start: string): boolean {
  if (arg.exact) return arg.text.startsWith(start);
  if (arg.listing && arg.text === '' && start === '-') return mayListOption(arg.listing);
  if (arg.text === '') return !arg.plain;
  return arg.text.startsWith(start) || start.startsWith(arg.text);
}

/** Safe to evaluate as arithmetic: it can name no variable. */
export function isNumber(arg: Arg): boolean {
  return arg.exact ? /^\d+$/.test(arg.text) : arg.numeric === true;
}

export function isWord(arg: Arg | undefined, text: string): boolean {
  return arg?.exact === true && arg.text === text;
}

/** For a place where the value decides what happens: a program's name, a script, a query. */
export function exactText(arg: Arg): string {
  if (arg.exact) return arg.text;
  refuse(
    `the value of ${quoted(arg.source)} is not known until the command runs`,
    'Write the value out, in single quotes if it holds * ? [ or $.',
  );
}

/** The words as they were typed. */
export function sourceOf(words: Arg[]): string {
  return words.map((word) => word.source).join(' ');
}
