import type { AndOr, Command, PipelineNode } from 'unbash';
import { parse } from 'unbash';
import { refusalOf, refuse } from '../refusal.ts';
import { isWord } from '../shell/args.ts';
import { wordsOf } from '../shell/simple.ts';
import type { Arg } from '../types.ts';

/**
 * A command line that may run. One that ends in ` *` or `:*` takes any further arguments.
 * In `exact`, a final `*` is the shell's glob.
 */
export type RunEntry = string | { exact: string };

/** One of the programs that an allowed command line runs. */
export interface Step {
  entry: string;
  words: Arg[];
  settings: Arg[];
  /** The targets of the `cd`s before it. */
  moves: string[];
  /** No other program runs in its entry. */
  alone: boolean;
}

const ANY_ARGUMENTS = /(?<!\\)(\s+|:)\*$/;

/** An entry's command line, without `Bash(…)` around it or the `*` of a pattern. */
export function parseEntry(entry: RunEntry): { line: string; takesArguments: boolean } {
  if (typeof entry !== 'string') return { line: entry.exact.trim(), takesArguments: false };
  const text = entry.trim().replace(/^Bash\(\s*(.*?)\s*\)$/s, '$1');
  return { line: text.replace(ANY_ARGUMENTS, ''), takesArguments: ANY_ARGUMENTS.test(text) };
}

/** The entry for a command line whose final `*`, if it has one, is the shell's glob. */
export function exactEntry(line: string): RunEntry {
  return ANY_ARGUMENTS.test(line.trim()) ? { exact: line } : line;
}

/** An entry as one string, which means the same when it is given to `--allow-command`. */
export function entryText(entry: RunEntry): string {
  if (typeof entry === 'string') return entry.trim();
  const line = entry.exact.trim();
  return ANY_ARGUMENTS.test(line) ? `${line};` : line;
}

export function commandLineProblem(entry: string, takesArguments: boolean): string | undefined {
  const script = parse(entry);
  const last = script.commands.at(-1);
  if (script.errors?.length)
    return `it is not a valid shell command (${script.errors[0]?.message})`;
  if (script.commands.some((statement) => statement.background))
    return 'it leaves a command running with &';
  if (!last || !/^\s*;?$/.test(entry.slice(last.command.end))) return 'it holds a comment';
  if (/\\$|(?<!<)<<(?!<)/.test(entry)) return 'it goes on past the end of its line';
  if (takesArguments && (entry.endsWith(';') || stepsOf(entry).length === 0))
    return 'a final * can follow only plain commands, without pipes, variables or substitutions';
  return undefined;
}

/** The programs of an entry like `cd web && npm run build && npm test`. A more involved one has none. */
export function stepsOf(entry: string): Step[] {
  const nodes = parse(entry).commands.flatMap(({ command }): readonly (PipelineNode | AndOr)[] =>
    command.type === 'AndOr' && !command.operators.includes('||') ? command.commands : [command],
  );
  if (entry.includes('$') || !nodes.every((node): node is Command => node.type === 'Command'))
    return [];
  const steps: Omit<Step, 'alone'>[] = [];
  const moves: string[] = [];
  const expander = {
    state: { folder: undefined, variables: {} },
    substitute: () => refuse('it substitutes'),
  };
  const tooInvolved = refusalOf(() => {
    for (const node of nodes) {
      const { words, settings } = wordsOf(node, expander);
      // The steps after it must not run without that variable.
      if (words.length === 0 || isWord(words[0], 'export')) refuse('it sets a variable');
      if (isWord(words[0], 'cd'))
        moves.push(words[1]?.exact ? words[1].text : refuse('its folder is not known'));
      else steps.push({ entry, words, settings, moves: [...moves] });
    }
  });
  return tooInvolved ? [] : steps.map((step) => ({ ...step, alone: steps.length === 1 }));
}
