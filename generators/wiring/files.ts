// Paths start at the target's folder. The guard has the names that it needs itself.
import { fileStem, GUARD_FOLDER } from '../guard/door/names.ts';

export {
  fileStem,
  GUARD_FOLDER,
  GUARD_SCRIPT,
  pointerFile,
  policyFile,
} from '../guard/door/names.ts';

export const GUARD_README = `${GUARD_FOLDER}/README.md`;

/** Only releases up to 0.2.0 have these, and their guard.cjs cannot serve today's entries. */
export const OLD_WIRING_FILES = ['hook.sh', 'unbash.cjs'];

/** Agents with one key share a policy, since some file systems ignore letter case. */
export function policyKey(name: string): string {
  return fileStem(name).normalize().toLowerCase();
}
