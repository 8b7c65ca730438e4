import { join } from 'node:path';
import { normalized, readText } from '../files/read.ts';
import type { Scope } from '../files/scope.ts';
import type { FileChange, Plan } from '../plan/plan.ts';
import { mentions, withEntry, withoutEntry } from './settings.ts';
import { settingsEntry, type Wiring } from './wiring.ts';

type Wanted = Map<string, Wiring | undefined>;

const LOCAL = 'settings.local.json';
const IGNORE_LINES = ['# Each checkout has its own; `create-subagent check --fix` restores the guards in it.', LOCAL];

export function settingsFiles(scope: Scope): { shared: string; local: string } {
  return { shared: join(scope.folder, 'settings.json'), local: join(scope.folder, LOCAL) };
}

/**
 * The changes that give each agent exactly its settings entry, or none. User scope gets none: its frontmatter hooks
 * need no trust, and an entry there would also catch other projects' agents of the same name.
 */
export function settingsChanges(scope: Scope, wanted: Wanted, _env?: NodeJS.ProcessEnv): Plan {
  if (scope.kind === 'user') return [];
  const { shared, local } = settingsFiles(scope);
  return [...entryChanges(shared, wanted), ...localChanges(scope, local, wanted)];
}

/** Restores what a fresh clone lacks. */
export function localSettingsChanges(scope: Scope, wirings: Wiring[], _env?: NodeJS.ProcessEnv): Plan {
  if (scope.kind === 'user') return [];
  return localChanges(scope, settingsFiles(scope).local, new Map(wirings.map((wiring) => [wiring.agent, wiring])));
}

function localChanges(scope: Scope, path: string, wanted: Wanted): Plan {
  const [change] = entryChanges(path, wanted);
  if (!change) return [];
  const ignore = join(scope.folder, '.gitignore');
  if (change.after === undefined) return [change, ...unignoring(ignore)];
  return [...wanted.values()].some(Boolean) ? [ignoring(ignore), change] : [change];
}

function entryChanges(path: string, wanted: Wanted): Plan {
  if (wanted.size === 0) return [];
  const before = readText(path);
  let after = before;
  for (const [agent, wiring] of wanted) {
    if (wiring) after = withEntry(path, after, agent, settingsEntry(wiring));
    else if (after && mentions(after, agent)) after = withoutEntry(path, after, agent);
  }
  if (after === before && ![...wanted.values()].some(Boolean)) return [];
  return [{ path, before, after: after?.trim() === '{}' ? undefined : after }];
}

/** A .gitignore inside .claude travels with the repo, so it also holds in clones and worktrees, and needs no git. */
function ignoring(path: string): FileChange {
  const before = readText(path);
  const text = before ?? '';
  const lines = normalized(text).split('\n');
  if (lines.includes(LOCAL) || lines.includes(`/${LOCAL}`)) return { path, before, after: before };
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const start = lines.at(-1) === '' ? text : text + newline;
  return { path, before, after: start + IGNORE_LINES.join(newline) + newline };
}

function unignoring(path: string): Plan {
  const before = readText(path);
  const newline = before?.includes('\r\n') ? '\r\n' : '\n';
  const after = before?.replace(IGNORE_LINES.join(newline) + newline, '');
  return after === before ? [] : [{ path, before, after: after || undefined }];
}
