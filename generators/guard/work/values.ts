// What a word can turn out to be, where the guard cannot know it exactly.
import { exactArg, unknownArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';

const MAX_COMBINATIONS = 20_000;

/** Stands for a number, a date or the like, which can be part of a name but is never a path. */
export const SOME_NAME = '_';

/** Stands for an unknown value in the text of a script: no script sets this variable. */
export const UNKNOWN_VALUE = `\${${SOME_NAME}}`;

/** Every text that the word can be, or undefined if it could be anything. */
export function possibleValues(arg: Arg): string[] | undefined {
  return arg.exact ? [arg.text] : arg.values?.();
}

/** The values are worked out only if they are asked for, since that may read the disk. */
export function lazyArg(source: string, compute: () => string[] | undefined): Arg {
  let cached: { values: string[] | undefined } | undefined;
  const values = (): string[] | undefined => {
    cached ??= { values: compute() };
    return cached.values;
  };
  return unknownArg(source, { values });
}

export function someName(source: string): Arg {
  return lazyArg(source, () => [SOME_NAME]);
}

export function mapValue(arg: Arg, change: (text: string) => string): Arg {
  if (arg.exact) return exactArg(change(arg.text), arg.source);
  return lazyArg(arg.source, () => possibleValues(arg)?.map(change));
}

/** One line of the text at a time, as `read` and `xargs` take it. */
export function eachLine(arg: Arg): Arg {
  const lines = lazyArg(arg.source, () =>
    possibleValues(arg)?.flatMap((text) => text.split('\n').filter(Boolean)),
  );
  return { ...lines, downloaded: arg.downloaded };
}

/** A word that is any one of these. */
export function eitherValue(args: Arg[]): Arg {
  const [first = exactArg('')] = args;
  if (args.every((arg) => arg === first || (arg.exact && first.exact && arg.text === first.text))) {
    return first;
  }
  const either = lazyArg(first.source, () => {
    const all = args.map(possibleValues);
    return all.includes(undefined) ? undefined : [...new Set(all.flat() as string[])];
  });
  return { ...either, downloaded: args.some((arg) => arg.downloaded) };
}

/** Each way to put one choice after another. Undefined if there are too many. */
export function combinations(choices: string[][]): string[] | undefined {
  let texts = [''];
  for (const choice of choices.map((values) => [...new Set(values)])) {
    if (choice.length > 1 && texts.length > 1 && texts.length * choice.length > MAX_COMBINATIONS) {
      return undefined;
    }
    texts = texts.flatMap((start) => choice.map((end) => start + end));
  }
  return texts;
}
