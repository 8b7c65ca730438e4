import type { Command } from 'commander';
import type { Context, Outcome } from '../shared/command.ts';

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
