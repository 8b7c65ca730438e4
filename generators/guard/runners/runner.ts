import type { Grammar } from '../programs/options.ts';
import type { Arg } from '../types.ts';
import type { Search } from './searches.ts';

/** A program that the guard knows well enough to let the agent add filters to it. */
export interface Runner extends Grammar {
  /** How the command starts, after any launcher. */
  start: RegExp;
  /** Decides which other spellings start the same program. */
  family?: 'node' | 'python' | 'ruby' | 'php' | 'jvm';
  /** What it does with a word that is no option. */
  operands:
    | 'names' // matches it against the names of tests or test files
    | 'scripts' // executes that file, or every file in that folder
    | 'files' // executes that file, or the tests that it finds in that folder
    | 'modules' // imports that Python module
    | 'packages' // tests that Go package
    | 'paths' // checks that file or folder
    | 'none'; // takes it for another task
  /** The end of an operand that picks tests inside the file, as in `a.py::name` or `a.rb:12`. */
  selector?: RegExp;
  /** How it searches a folder, given its arguments. Undefined if it takes only tests' names. */
  search?: (args: string, folder: string) => Search | undefined;
  /** Filters to show as an example, or a function that adds them to a command if it takes any. */
  example: string | ((command: string, folder: string) => string | undefined);
  /** Options whose value must have this form. */
  values?: Record<string, { test(value: string, folder: string): boolean }>;
  /** Options whose value must be a path in the project. */
  pathOptions?: string[];
  /** Whole words that are accepted, in forms that `options` cannot state. */
  words?: RegExp;
  /** Options that take the next word, unless that is an option or there is none. */
  optionalValues?: RegExp;
  /** It accepts `--coverage`, which replaces what is in the folder `coverage`. */
  reportsCoverage?: boolean;
  /** All its options that take the next word, where it matters which word is the first operand. */
  optionsWithValue?: RegExp;
  /** What narrows a task to a part of it, as `:app:` does in `:app:test`. */
  taskPart?: RegExp;
  /** Arguments of the allowed command that may be left out, since others can do their job. */
  optional?: RegExp;
  /** Options of the allowed command that would take an added path for their value. */
  listOptions?: RegExp;
  /** With one of these in the allowed command, it changes the files that it is given. */
  writingOptions?: RegExp;
  /** Where the words after `--` go, if that is another program. */
  passesTo?: (folder: string, before: Arg[]) => Runner | undefined;
}

/** For a task runner, where any further word would be another task. */
export const NO_FILTERS = { options: '', operands: 'none', example: '' } as const;

export function runsTests(runner: Runner): boolean {
  return runner.operands !== 'paths' && runner.operands !== 'none';
}
