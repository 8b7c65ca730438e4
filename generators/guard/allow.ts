import { commandLineProblem, parseEntry, type RunEntry, stepsOf } from './commands/entries.ts';
import type { GuardKind } from './kinds.ts';
import { globProblem } from './paths/globs.ts';
import { hasControlCharacter } from './text.ts';

// Each function says why an entry can never work, as a clause such as "it is empty".

export function runEntryProblem(entry: RunEntry): string | undefined {
  const typed = typeof entry === 'string' ? entry : entry.exact;
  const problem = characterProblem(typed);
  if (problem) return problem;
  const { line, takesArguments } = parseEntry(entry);
  if (/^\*?$|^Bash$/.test(line)) return 'it names no command; to allow all, use no guard';
  if (/^\w+\(.*\)$/.test(line)) return 'only a rule for Bash can be a command';
  if (typed.trim().startsWith('Bash(') && line.includes('*')) {
    return 'a rule can have a * only at its end, after a space or a colon';
  }
  return commandLineProblem(line, takesArguments);
}

export function denyEntryProblem(entry: RunEntry): string | undefined {
  const { line } = parseEntry(entry);
  if (/^\*?$|^Bash$/.test(line)) return 'it names no command; to deny all, take Bash away';
  const problem = runEntryProblem(entry);
  if (problem) return problem;
  const [step, ...others] = stepsOf(line);
  const isOneCommand = step && others.length === 0 && step.moves.length === 0;
  return isOneCommand ? undefined : 'it must be one plain command, like npm install *';
}

/** For a glob that excludes, without its `!`. */
export function denyGlobProblem(glob: string): string | undefined {
  if (glob.trim().startsWith('!')) return 'it has a ! too many';
  return characterProblem(glob) ?? globProblem(glob, true);
}

export function editGlobProblem(glob: string): string | undefined {
  return characterProblem(glob) ?? globProblem(glob);
}

/** For the `allow` list of format 1, which had no patterns. */
export function allowProblem(kind: GuardKind, entry: string): string | undefined {
  if (kind === 'paths') return editGlobProblem(entry);
  if (kind !== 'commands') return `the kind ${kind} takes no allow list`;
  if (/^[\w./-]+( [\w:.-]+)*:\*$|^Bash\(/.test(entry.trim())) {
    return 'it is a permission rule; give the command itself, like npm test';
  }
  return characterProblem(entry) ?? commandLineProblem(entry.trim(), false);
}

function characterProblem(entry: string): string | undefined {
  const text = entry.trim();
  if (text === '') return 'it is empty';
  if (hasControlCharacter(text.replaceAll('\t', ''))) {
    return 'it holds a line break or a control character';
  }
  if (/[\u00a0\u200b]/.test(text)) {
    return 'it holds a no-break or zero-width space; type a plain one';
  }
  return undefined;
}
