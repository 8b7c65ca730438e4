import { join, posix } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { GUARD_SCRIPT, pointerFile, policyFile } from './files.ts';

/** What the hook script runs for an agent. Paths are relative to the target's folder. */
export interface HookProgram {
  kind: 'policy' | 'script';
  /** The policy or the pointer. While this file exists, the agent's calls are checked. */
  file: string;
  interpreter: string;
  script: string;
}

/** Looks as the hook script does. It goes by the name alone, wherever the agent's file lies. */
export function hookProgramOf(disk: Disk, folder: string, agent: string): HookProgram | undefined {
  const policy = policyFile(agent);
  if (disk.kind(join(folder, policy))) {
    return { kind: 'policy', file: policy, interpreter: 'node', script: GUARD_SCRIPT };
  }
  const pointer = pointerFile(agent);
  const text = disk.text(join(folder, pointer));
  if (text === undefined) return undefined;
  const [interpreter = '', script = ''] = text.trim().split(/\s+/);
  return { kind: 'script', file: pointer, interpreter, script: posix.join('hooks', script) };
}

/** The text of a pointer file, for a script given from the target's folder. */
export function pointerText(interpreter: string, script: string): string {
  return `${interpreter} ${posix.relative('hooks', script)}\n`;
}
