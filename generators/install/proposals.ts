import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Plan } from '../plan/plan.ts';
import { digest } from '../shared/digest.ts';
import { normalized, readText } from '../shared/read.ts';
import type { Installed } from './installed.ts';

/** Outside `agents`, where Claude Code would load a merge that is still to be resolved. */
function proposalFolder({ target, name }: Installed): string {
  return join(target.folder, 'merges', name);
}

function markOf(conflicted: string): string {
  return `${digest(conflicted).slice(0, 8)}-`;
}

/** Named after the conflict, so that a resolution is never applied to texts that have changed since. */
export function proposalPath(agent: Installed, file: string, conflicted: string): string {
  return join(proposalFolder(agent), markOf(conflicted) + basename(file));
}

function proposalsOf(agent: Installed): string[] {
  const folder = proposalFolder(agent);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => /^[0-9a-f]{8}-/.test(name)).map((name) => join(folder, name));
}

/** The proposals that hold someone's work. */
export function editedProposals(agent: Installed): string[] {
  return proposalsOf(agent).filter(
    (path) => !basename(path).startsWith(markOf(normalized(readText(path) ?? ''))),
  );
}

/** Takes away the proposals that were `applied`, and those that nobody has worked on. */
export function proposalRemovals(agent: Installed, applied: string[] = []): Plan {
  const kept = editedProposals(agent).filter((path) => !applied.includes(path));
  const paths = proposalsOf(agent).filter((path) => !kept.includes(path));
  return paths.map((path) => ({ path, before: readText(path), after: undefined }));
}
