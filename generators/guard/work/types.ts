import type { Arg, Call } from '../types.ts';

/** A call, with what the shell hands to it. */
export interface Run extends Call {
  /** What is piped or redirected to it. */
  stdin: Arg | undefined;
  variables: Record<string, Arg>;
}

/** What a program goes on to run: another program, or a script for the shell. */
export type Started =
  | { words: Arg[]; folder?: string | undefined; isShellScript?: boolean }
  /** `args` starts with `$0`. A `name` marks one of the project's scripts. */
  | { code: Arg; args?: Arg[]; folder?: string | undefined; name?: string };

/** What a program does to a path. */
export interface Change {
  target: Arg;
  action:
    | 'write' // creates or changes this one file
    | 'mkdir'
    | 'remove' // deletes or changes it, with all that is in it
    | 'copy' // puts `sources` at this path, or into it if it is a folder
    | 'fill' // puts files that cannot be foreseen into this folder
    | 'format'; // rewrites this file, or those below it that match `formats`
  sources?: Arg[];
  formats?: RegExp;
  /** A reader's output. Nobody who allows `git diff *` means that to open files. */
  isIncidental?: boolean;
}

/** A step that the `work` preset leaves to the agent's caller. */
export interface Risk {
  /** The start of the command, such as `git commit`. With ` *` after it, it lifts the refusal. */
  command: string;
  /** Completes "`git commit` …". */
  effect: string;
  /** A harmless command that does a part of the job. */
  instead?: string;
}
