// A version manager's shim finds its program through the user's home folder and the project's
// files. Claude Code is shown neither, so the manager is asked for the real program beforehand.

import { basename, dirname, join } from 'node:path';
import fs from 'fs-extra';

const MAX_SCRIPT_BYTES = 4096;
/** Each answers `which NAME` with a path. nodenv has many cousins, such as ndenv. */
const MANAGER = /^(?:aqua|asdf|mise|rtx|volta|\w+env)(?:\.exe)?$/i;
/** Programs that a shim links to, each with the manager that lies beside it. */
const LAUNCHERS: Record<string, string> = { 'volta-shim': 'volta', 'aqua-proxy': 'aqua' };
/** As in `exec asdf exec "claude" "$@"`, `mise x -- claude %*` or `volta run %~n0 %*`. */
const HANDOVER = /^[ \t]*@?(?:exec +)?(?:"([^"]+)"|'([^']+)'|(\S+)) +(?:exec|x|run) /gm;

/** The manager that `path` is a shim of, as a path or as a name on PATH. */
export function findShimManager(path: string): string | undefined {
  const target = fs.realpathSync(path);
  const name = basename(target);
  if (MANAGER.test(name)) return target;
  if (Object.hasOwn(LAUNCHERS, name)) {
    const beside = join(dirname(target), LAUNCHERS[name] as string);
    return fs.existsSync(beside) ? beside : LAUNCHERS[name];
  }
  if (fs.statSync(target).size > MAX_SCRIPT_BYTES) return undefined;
  const handovers = [...fs.readFileSync(target, 'utf8').matchAll(HANDOVER)];
  const programs = handovers.map(([, ...forms]) => forms.find(Boolean) ?? '');
  return programs.find((program) => MANAGER.test(basename(program)));
}
