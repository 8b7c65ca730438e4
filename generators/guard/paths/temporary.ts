import os from 'node:os';
import path from 'node:path';
import type { Context } from '../context.ts';
import { pathBelow, realPath } from '../project.ts';

/**
 * Whether a real path is scratch space. The project or the home folder may lie in a temp folder
 * too, and then nothing in the same top folder there counts.
 */
export function isTemporary(place: string, { project, hooksFolder }: Context): boolean {
  if (pathBelow(project.root, place) !== undefined) return false;
  const kept = [project.root, realPath(os.homedir()), realPath(hooksFolder)];
  return [os.tmpdir(), '/tmp', '/var/tmp'].some((folder) => {
    const temp = realPath(path.resolve(folder));
    const topName = (target: string): string | undefined => pathBelow(temp, target)?.split('/')[0];
    const name = topName(place);
    return name && kept.every((own) => topName(own) !== name);
  });
}
