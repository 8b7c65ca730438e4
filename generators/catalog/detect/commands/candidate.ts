import { askGuard, exactEntry, presetPolicy, runEntryProblem } from '../../../guard/index.ts';
import { effectsOf } from '../../../repo/effects.ts';
import type { Folder } from '../../../repo/folder.ts';
import { rewritesNothing } from '../../../repo/rewrites.ts';
import { shellWord } from '../../../shared/terminal/shell.ts';

/** The command as it is run from the repo root. */
export function fromRoot(command: string, { path }: Folder): string {
  return path === '' ? command : `cd ${shellWord(path)} && ${command}`;
}

/** Whether a command ends by itself, publishes nothing, and would pass a guard that allows it. */
export function canBeOffered(command: string, folder: Folder): boolean {
  const { publishes, watches } = effectsOf(command, folder);
  const line = fromRoot(command, folder);
  if (publishes || watches) return false;
  // An entry that ends in * could be read as one that takes any arguments.
  if (runEntryProblem(line) || exactEntry(line) !== line) return false;
  const refusal = askGuard({
    policy: presetPolicy('commands', [line]),
    agent: 'candidate',
    folder: folder.repo.root,
    tool: 'Bash',
    input: { command: line },
  });
  return refusal === undefined;
}

/**
 * Whether a command can be offered and also rewrites no files.
 */
export function onlyChecks(command: string, folder: Folder): boolean {
  return rewritesNothing(command, folder) && canBeOffered(command, folder);
}
