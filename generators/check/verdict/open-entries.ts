// The entries of a policy that leave its guard nothing to limit.
import { entryText, opensEverything } from '../../guard/index.ts';
import type { Protection } from './verdict.ts';

export function matchesEveryFile(glob: string): boolean {
  return /^(?:\.\/)?(?:\*\*\/)*\*\*(?:\/\*+)?$/.test(glob);
}

/** The allowed commands with which the agent can run any program, such as `bash *`. */
export function openingEntries(protection: Protection | undefined): string[] {
  return protection?.policy?.run.filter(opensEverything).map(entryText) ?? [];
}
