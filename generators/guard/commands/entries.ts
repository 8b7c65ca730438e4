import type { AndOr, Command, PipelineNode } from 'unbash';
import { parse } from 'unbash';
import { refusalOf, refuse, unlessRefused } from '../refusal.ts';
import { isWord, unknownArg } from '../shell/args.ts';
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
  /** Any further arguments may follow it. */
  takesArguments: boolean;
}

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
const CHANGES_SHELL = /^(export|pushd|popd|unset)$/;
const ANY_ARGUMENTS = /(?<!\\)(\s+|:)\*$/;

/** An entry's command line, without `Bash(...)` around it or the `*` of a pattern. */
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
  if (script.errors?.length) {
    return `it is not a valid shell command (${script.errors[0]?.message})`;
  }
  if (script.commands.some((statement) => statement.background)) {
    return 'it leaves a command running with &';
  }
  if (!last || !/^\s*;?$/.test(entry.slice(last.command.end))) return 'it holds a comment';
  if (/\\$|(?<!<)<<(?!<)/.test(entry)) return 'it goes on past the end of its line';
  if (takesArguments && (entry.endsWith(';') || stepsOf(entry).length === 0)) {
    return 'a final * can follow only plain commands, without pipes, variables or substitutions';
  }
  return undefined;
}

export function stepsOfEntry(entry: RunEntry): Step[] {
  const { line, takesArguments } = parseEntry(entry);
  const steps = stepsOf(line.replace(/(?<!\\);$/, ''));
  return steps.map((step) => ({
    ...step,
    takesArguments: takesArguments && step === steps.at(-1),
  }));
}

/**
 * The programs of a line like `cd web && npm run build && npm test`. A more involved one has none.
 */
export function stepsOf(line: string): Step[] {
  const script = parse(line);
  const nodes = script.commands.flatMap(({ command }): readonly (PipelineNode | AndOr)[] =>
    command.type === 'AndOr' && !command.operators.includes('||') ? command.commands : [command],
  );
  const isPlain = (node: PipelineNode | AndOr): node is Command =>
    // Alone, `sh < setup.sh` would run whatever is piped to it.
    node.type === 'Command' && !line.slice(node.pos, node.end).replace(QUOTED, '').includes('<');
  const expands = line.replace(QUOTED, (text) => (text[0] === "'" ? '' : text)).includes('$');
  if (script.errors?.length || expands || !nodes.every(isPlain)) return [];
  const steps: Step[] = [];
  const moves: string[] = [];
  const tooInvolved = refusalOf(() => {
    for (const node of nodes) {
      const step = stepOf(line, node, moves);
      const [program, target] = step.words;
      // The steps after it must not run without what it sets.
      if (!program || CHANGES_SHELL.test(program.text)) refuse('it changes the shell');
      if (!isWord(program, 'cd')) steps.push(step);
      else moves.push(target?.exact ? target.text : refuse('its folder is not known'));
    }
  });
  return tooInvolved ? [] : steps;
}

/** The command of a script that gets the words appended to its text, if that is certain. */
export function lastStepOf(line: string): Step | undefined {
  const script = parse(line);
  let node = script.commands.at(-1)?.command;
  while (node?.type === 'AndOr' || node?.type === 'Pipeline') node = node.commands.at(-1);
  // After a final `;`, comment or line break, the words would be a command of their own, or none.
  if (script.errors?.length || node?.type !== 'Command' || !/^[ \t]*$/.test(line.slice(node.end))) {
    return undefined;
  }
  // Yarn and Bun hand a script its arguments as `$@` too.
  if (/\$\{?[@*\d]|\\$/.test(line)) return undefined;
  if (/(^|[\s;&|(])(cd|pushd)\s/.test(line)) return stepsOf(line).at(-1);
  const last = node;
  return unlessRefused(() => stepOf(line, last, []));
}

function stepOf(entry: string, command: Command, moves: string[]): Step {
  const { words, settings } = wordsOf(command, {
    state: { folder: undefined, variables: {} },
    substitute: () => unknownArg('$(...)'),
  });
  return { entry, words, settings, moves: [...moves], takesArguments: false };
}
