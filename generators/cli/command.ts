import type { Command } from 'commander';

/** Where and how a command runs. */
export interface Context {
  /** The real path of the working folder, or of `--dir`. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** True on a terminal, unless `--yes` or `--json` was given. */
  interactive: boolean;
}

export interface Outcome {
  exitCode: number;
  /** Printed with `--json`. */
  json: object;
  /** Printed otherwise. Other people's text in it has been through `plain`. */
  text: string;
}

export type Runner<Flags> = (
  operands: string[],
  flags: Flags,
  context: Context,
) => Promise<Outcome> | Outcome;

/** What the help and the parser need to know of a command. Its code loads only when it runs, to keep start-up short. */
export interface CommandSpec {
  /** The name and its operands, as in `check [path...]`. */
  signature: string;
  summary: string;
  examples: string[];
  /** Adds the command's own flags. Every command has `--dir` and `--json`. */
  flags?: (command: Command) => void;
  load: () => Promise<{ run: Runner<never> }>;
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
