import { quoted, refuse } from '../refusal.ts';
import type { Arg } from '../types.ts';

/*
 * An argument is described by what can be known of it before the shell runs:
 *   text     its value if `exact`, otherwise only how it starts
 *   several  it may become no word, or more than one
 *   plain    it holds no space or wildcard, and starts with neither `-` nor `/`
 *   likely   a path that it will be, unless the command that prints it fails
 *   source   how it was typed
 */

export function exactArg(text: string, source: string = text): Arg {
  return { text, exact: true, several: false, plain: !/^[-/]|[\s*?[(]/.test(text), source };
}

export function unknownArg(source: string, known: Partial<Arg> = {}): Arg {
  return { text: '', exact: false, several: false, plain: false, source, ...known };
}

export function mayStartWith(arg: Arg, start: string): boolean {
  if (arg.exact) return arg.text.startsWith(start);
  if (arg.text === '') return !arg.plain;
  return arg.text.startsWith(start) || start.startsWith(arg.text);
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
