import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../files/digest.ts';
import { readText } from '../files/read.ts';
import type { Plan } from '../plan/plan.ts';
import type { Installed } from './installed.ts';

/** Outside `agents`, where Claude Code would load a merge that is still to be resolved. */
function proposalFolder({ scope, name }: Installed): string {
  return join(scope.folder, 'merges', name);
}

/** Named after the conflict, so that a resolution is never applied to texts that have changed since. */
export function proposalPath(agent: Installed, file: string, conflicted: string): string {
  return join(proposalFolder(agent), `${digest(conflicted).slice(0, 8)}-${basename(file)}`);
}

export function proposalRemovals(agent: Installed): Plan {
  const folder = proposalFolder(agent);
  const paths = existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => /^[0-9a-f]{8}-/.test(name))
        .map((name) => join(folder, name))
    : [];
  return paths.map((path) => ({ path, before: readText(path), after: undefined }));
}
