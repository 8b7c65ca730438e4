import {
  askGuard,
  exactEntry,
  type Policy,
  presetPolicy,
  runEntryProblem,
} from '../../../guard/index.ts';
import { traceEffects } from '../../../repo/effects.ts';
import type { Folder } from '../../../repo/folder.ts';
import type { Repo } from '../../../repo/repo.ts';
import { rewritesNothing } from '../../../repo/rewrites.ts';
import { shellWord } from '../../../shared/terminal/command-line.ts';

/** The command as it is run from the repo root. */
export function fromRoot(command: string, { path }: Folder): string {
  return path === '' ? command : `cd ${shellWord(path)} && ${command}`;
}

/** Whether a command ends by itself, publishes nothing, and would pass a guard that allows it. */
export function canBeOffered(command: string, folder: Folder): boolean {
  const { publishes, watches } = traceEffects(command, folder);
  const line = fromRoot(command, folder);
  if (publishes || watches) return false;
  // An entry that ends in * could be read as one that takes any arguments.
  if (runEntryProblem(line) || exactEntry(line) !== line) return false;
  return isAccepted(presetPolicy('commands', [line]), line, folder.repo);
}

/** Whether a command can be offered and also rewrites no files. */
export function onlyChecks(command: string, folder: Folder): boolean {
  return rewritesNothing(command, folder) && canBeOffered(command, folder);
}

export function isAccepted(policy: Policy, command: string, { root }: Repo): boolean {
  return !askGuard({ policy, agent: 'candidate', folder: root, tool: 'Bash', input: { command } });
}
