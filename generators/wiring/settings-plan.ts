import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { settingsFiles } from '../claude/settings.ts';
import type { FileChange, Plan } from '../plan/plan.ts';
import { normalized, readText } from '../shared/read.ts';
import { otherCheckouts } from '../shared/worktree.ts';
import { settingsEntry, type Wiring } from './entries.ts';
import { SETTINGS_EVENTS, settingsEntries } from './hook-entries.ts';
import type { OwnCommand } from './identify.ts';
import { newlineOf } from './json-edit.ts';
import { format1Of, hasHandler, withEntry, withoutHandlers } from './settings-edit.ts';
import type { Target } from './target.ts';

type Wanted = Map<string, Wiring | undefined>;

const SHARED = 'settings.json';
const LOCAL = 'settings.local.json';
const IGNORE_COMMENT = '# Added by create-subagent: each clone has its own.';

/**
 * The changes that give each agent exactly its settings entry, or none. User scope gets none: its frontmatter hooks
 * need no trust, and an entry there would also catch other projects' agents of the same name.
 */
export function settingsChanges(target: Target, wanted: Wanted): Plan {
  if (target.kind === 'user') return [];
  const { shared, local } = settingsFiles(target.folder);
  const mayChange = [...wanted].filter(
    ([agent, wiring]) => wiring || !isHookedInOtherCheckout(target, agent),
  );
  return [...entryChanges(shared, wanted), ...localChanges(local, new Map(mayChange))];
}

/** Restores what a fresh clone lacks. */
export function localSettingsChanges(target: Target, wirings: Wiring[]): Plan {
  if (target.kind === 'user') return [];
  return localChanges(
    settingsFiles(target.folder).local,
    new Map(wirings.map((wiring) => [wiring.agent, wiring])),
  );
}

/** Gives each settings file of the target the entries that serve all agents. */
export function addSettingsEntries(target: Target): Plan {
  const shared = withSharedEntries(target, join(target.folder, SHARED));
  return [shared, ...addLocalSettingsEntries(target)];
}

/** Restores what a fresh clone lacks. */
export function addLocalSettingsEntries(target: Target): Plan {
  if (target.kind === 'user') return [];
  const { local } = settingsFiles(target.folder);
  return [ignoring(join(dirname(local), '.gitignore')), withSharedEntries(target, local)];
}

function withSharedEntries(target: Target, file: string): FileChange {
  const before = readText(file);
  const entries = settingsEntries(target.kind);
  let text = before ?? '';
  for (const event of SETTINGS_EVENTS) {
    text = withEntry({ file, text }, event, entries[event], isSharedEntry);
  }
  return { path: file, before, after: text };
}

function isSharedEntry(own: OwnCommand): boolean {
  return own.form === 'current' || own.form === 'altered';
}

/** All worktrees of a repo rely on one local file. */
function isHookedInOtherCheckout({ folder }: Target, agent: string): boolean {
  return otherCheckouts(dirname(folder)).some((root) =>
    hasHandler(readText(join(root, '.claude', SHARED)), format1Of(agent)),
  );
}

function localChanges(path: string, wanted: Wanted): Plan {
  const [change] = entryChanges(path, wanted);
  if (!change) return [];
  const ignore = join(dirname(path), '.gitignore');
  if (change.after === undefined) return [change, ...unignoring(ignore)];
  return [...wanted.values()].some(Boolean) ? [ignoring(ignore), change] : [change];
}

function entryChanges(path: string, wanted: Wanted): Plan {
  if (wanted.size === 0) return [];
  const before = readText(path);
  let after = before;
  for (const [agent, wiring] of wanted) {
    const settings = { file: path, text: after ?? '' };
    if (wiring) after = withEntry(settings, 'PreToolUse', settingsEntry(wiring), format1Of(agent));
    else if (after) after = withoutHandlers(settings, format1Of(agent));
  }
  if (after === before && ![...wanted.values()].some(Boolean)) return [];
  // Deleting a dotfile manager's link would leave the entry in the file behind it.
  const goes = after?.trim() === '{}' && !lstatSync(path).isSymbolicLink();
  return [{ path, before, after: goes ? undefined : after }];
}

/** A .gitignore that we create also ignores itself. It then stays, as the local file does, when the branch changes. */
function ignoring(path: string): FileChange {
  const before = readText(path);
  if (before === undefined) return { path, before, after: ignoreText('\n', true) };
  const lines = normalized(before).split('\n');
  if (lines.includes(LOCAL) || lines.includes(`/${LOCAL}`)) return { path, before, after: before };
  const newline = newlineOf(before);
  return {
    path,
    before,
    after: before + (lines.at(-1) === '' ? '' : newline) + ignoreText(newline, false),
  };
}

function unignoring(path: string): Plan {
  const before = readText(path);
  if (before === undefined) return [];
  if (before === ignoreText('\n', true)) return [{ path, before, after: undefined }];
  const after = before
    .replace(ignoreText('\n', true), '')
    .replace(ignoreText(newlineOf(before), false), '');
  return after === before ? [] : [{ path, before, after }];
}

function ignoreText(newline: string, ignoresItself: boolean): string {
  return [IGNORE_COMMENT, `/${LOCAL}`, ...(ignoresItself ? ['/.gitignore'] : []), ''].join(newline);
}
