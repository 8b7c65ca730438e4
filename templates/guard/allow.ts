import type { GuardKind } from '../../generators/wiring/files.ts';
import { entryProblem } from './commands/entries.ts';
import { globProblem } from './paths/globs.ts';

/** Why an entry of a policy's `allow` list can never work, as a clause such as "it is empty". */
export function allowProblem(kind: GuardKind, entry: string): string | undefined {
  if (kind !== 'commands' && kind !== 'paths') return `the kind ${kind} takes no allow list`;
  if (entry.trim() === '') return 'it is empty';
  if (/(?!\t)\p{Cc}/u.test(entry.trim())) return 'it holds a line break or a control character';
  if (/[\u00a0\u200b]/.test(entry.trim()))
    return 'it holds a no-break or zero-width space; type a plain one';
  return kind === 'commands' ? entryProblem(entry.trim()) : globProblem(entry);
}
