import type { GuardRefusal } from '../../guard/index.ts';
import { readLock } from '../../lock/lock.ts';
import { commandLine, shellLine } from '../../shared/terminal/command-line.ts';
import { EDIT_LIST, RUN_LIST } from '../../wiring/hook-kinds.ts';
import type { Target } from '../../wiring/target.ts';

interface NamedAgent {
  name: string;
  target: Target;
}

/** The command that lets a refused call through. `allowWith` comes from `askGuard`. */
export function allowingCommand(
  agent: NamedAgent,
  allowWith: NonNullable<GuardRefusal['allowWith']>,
): string {
  const flags = allowFlags(allowWith.run, allowWith.edit);
  return guardingCommand(agent, flags, agent.name in readLock(agent.target.folder).agents);
}

/** The flags that add these commands and globs to a policy. */
export function allowFlags(commands: string[], globs: string[] = []): string[] {
  const toRun = commands.flatMap((command) => [RUN_LIST.flag, command]);
  const toEdit = globs.flatMap((glob) => [EDIT_LIST.flag, glob]);
  return toRun.concat(toEdit);
}

/** The command that changes an agent's guard: `update` for one in the lock, else `adopt`. */
export function guardingCommand(agent: NamedAgent, flags: string[], isInLock: boolean): string {
  return commandAbout(agent, isInLock ? 'update' : 'adopt', flags);
}

/** One of our commands for this agent, ready to paste. */
export function commandAbout(
  { name, target }: NamedAgent,
  command: string,
  flags: string[] = [],
): string {
  const words = [command, name, ...flags];
  if (target.kind === 'user') words.push('--user');
  return commandLine(shellLine(words));
}
