import { join, posix } from 'node:path';
import { parsePointer } from '../guard/door/names.ts';
import type { Disk } from '../shared/disk.ts';
import { GUARD_SCRIPT, pointerFile, policyFile } from './files.ts';

/** What judges an agent's calls. Paths are relative to the target's folder. */
export interface HookProgram {
  kind: 'policy' | 'script';
  /** The policy or the pointer. While this file exists, the agent's calls are checked. */
  file: string;
  interpreter: string;
  script: string;
}

/** Looks as the guard does. It goes by the name alone, wherever the agent's file lies. */
export function findHookProgram(
  disk: Disk,
  folder: string,
  agent: string,
): HookProgram | undefined {
  const policy = policyFile(agent);
  if (disk.kind(join(folder, policy))) {
    return { kind: 'policy', file: policy, interpreter: 'node', script: GUARD_SCRIPT };
  }
  const pointer = pointerFile(agent);
  const text = disk.text(join(folder, pointer));
  if (text === undefined) return undefined;
  return { kind: 'script', file: pointer, ...parsePointer(text) };
}

/** The text of a pointer file, for a script given from the target's folder. */
export function pointerText(interpreter: string, script: string): string {
  return `${interpreter} ${posix.relative('hooks', script)}\n`;
}
