import os from 'node:os';
import path from 'node:path';
import type { Context } from '../context.ts';
import type { MemoryScope } from '../policy.ts';
import { foldersUpFrom, pathBelow, realPath } from '../project.ts';
import { isProtectedName } from './globs.ts';

/** Only notes: a test runner would find and execute a script that is kept there. */
const NOTE_FILE = /\.(md|txt|jsonl?|ya?ml)$/i;

/** The agent's memory folder, if it was delegated to in the folder `base`. */
export function memoryFolder(scope: MemoryScope, agent: string, base: string): string {
  const name = agent.replace(/[^\w-]/g, '-');
  if (scope === 'user') {
    const config = process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude');
    return path.resolve(config, 'agent-memory', name);
  }
  return path.join(
    base,
    '.claude',
    scope === 'local' ? 'agent-memory-local' : 'agent-memory',
    name,
  );
}

/** Whether `target`, a real path, is a note in the agent's own memory folder. */
export function isMemoryNote(target: string, { policy, agent, project }: Context): boolean {
  const scope = policy.memory;
  if (!scope || !NOTE_FILE.test(target)) return false;
  // Claude Code puts the folder wherever its shell stood at the delegation, which may be any folder
  // of the project.
  const inProject = foldersUpFrom(target).filter((base) => {
    const below = pathBelow(project.root, base);
    return below !== undefined && !below.split('/').some(isProtectedName);
  });
  return [project.root, project.start, project.cwd, ...inProject].some((base) => {
    const folder = memoryFolder(scope, agent, base);
    // `.claude` may be a link. Were the agent's own folder one, it could lead anywhere.
    const real = path.join(realPath(path.dirname(folder)), path.basename(folder));
    const note = pathBelow(real, target);
    return note !== undefined && note !== '' && !note.split('/').some(isProtectedName);
  });
}
