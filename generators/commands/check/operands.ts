import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { inspect } from '../../check/inspect.ts';
import type { Context } from '../../shared/command.ts';

/** The paths to check. An operand that is no path may be an agent's name, as in other commands. */
export function pathsOf(operands: string[], { cwd, env }: Context): string[] {
  const isPath = (operand: string): boolean => existsSync(resolve(cwd, operand));
  if (operands.every(isPath)) return operands;

  const { agents } = inspect({ cwd, env });
  return operands.flatMap((operand) => {
    if (isPath(operand)) return operand;
    // A file that does not load still has the name that is written in it.
    const named = agents.filter(({ name, fields }) => (name ?? fields.name) === operand);
    return named.length > 0 ? named.map(({ file }) => file) : operand;
  });
}
