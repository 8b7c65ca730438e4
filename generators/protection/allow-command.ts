import type { GuardRefusal } from '../../templates/guard/index.ts';
import { readLock } from '../lock/lock.ts';
import { shellWord } from '../shared/terminal/shell.ts';
import type { Target } from '../wiring/target.ts';

export interface NamedAgent {
  name: string;
  target: Target;
}

/** The command that lets a refused call through. `allowWith` comes from `askGuard`. */
export function allowingCommand(
  agent: NamedAgent,
  allowWith: NonNullable<GuardRefusal['allowWith']>,
): string {
  const flags = [
    ...allowWith.run.flatMap((entry) => ['--allow-command', entry]),
    ...allowWith.edit.flatMap((glob) => ['--allow-path', glob]),
  ];
  return guardingCommand(agent, flags, agent.name in readLock(agent.target.folder).agents);
}

/** The command that changes an agent's guard: `update` for one that is in the lock, else `adopt`. */
export function guardingCommand(
  { name, target }: NamedAgent,
  flags: string[],
  isInLock: boolean,
): string {
  const words = ['npx', 'create-subagent', isInLock ? 'update' : 'adopt', name, ...flags];
  if (target.kind === 'user') words.push('--user');
  return words.map(shellWord).join(' ');
}
