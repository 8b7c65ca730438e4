import { dirname } from 'node:path';
import fs from 'fs-extra';
import { settingsFiles } from '../claude/settings.ts';
import { otherCheckouts } from '../shared/git.ts';
import type { FileChange, Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { ignoreLocalSettings, stopIgnoringLocalSettings } from './git-files.ts';
import { SETTINGS_EVENTS, settingsEntries } from './hook-entries.ts';
import type { OwnCommand } from './identify.ts';
import { ownCommandsIn, withEntry, withoutHandlers } from './settings-edit.ts';
import { projectTarget, rootOf, type Target } from './target.ts';

/** What is to become of our entries in a target's settings. */
export interface SettingsRequest {
  /** Adding or removing the entries also takes out those of earlier formats. */
  entries: 'add' | 'keep' | 'remove';
  /** Another branch needs the local file's entries. */
  isWiredOnOtherBranch?: boolean;
}

export function planSettings(target: Target, request: SettingsRequest): Plan {
  const { shared } = settingsFiles(target.folder);
  return [...planFile(target, shared, request.entries), ...planLocalSettings(target, request)];
}

/** One local file serves every worktree and branch, so it keeps what any of them needs. */
export function planLocalSettings(target: Target, request: SettingsRequest): Plan {
  if (target.kind === 'user') return [];
  const { local } = settingsFiles(target.folder);
  const isNeeded = (): boolean => request.isWiredOnOtherBranch || isWiredInOtherCheckout(target);
  if (request.entries === 'remove' && isNeeded()) return [];

  const [change] = planFile(target, local, request.entries);
  if (!change) return [];
  if (change.after === undefined) return [change, ...stopIgnoringLocalSettings(dirname(local))];
  return request.entries === 'add' ? [ignoreLocalSettings(dirname(local)), change] : [change];
}

function isWiredInOtherCheckout(target: Target): boolean {
  return otherCheckouts(rootOf(target)).some((root) => {
    const { shared } = settingsFiles(projectTarget(root).folder);
    return ownCommandsIn(readText(shared)).length > 0;
  });
}

/** A file that has nothing of ours to lose is left out of the plan, whatever state it is in. */
function planFile(target: Target, file: string, entries: SettingsRequest['entries']): Plan {
  if (entries === 'keep') return [];
  const before = readText(file);
  let text = before ?? '';
  if (entries === 'remove') {
    text = withoutHandlers({ file, text }, isReplaceable);
    return text === (before ?? '') ? [] : [changeOrDeletion(file, before, text)];
  }
  for (const event of SETTINGS_EVENTS) {
    text = withEntry({ file, text }, event, settingsEntries(target.kind)[event], isReplaceable);
  }
  return [{ path: file, before, after: text }];
}

/** Deleting a dotfile manager's link would leave the entry in the file behind it. */
function changeOrDeletion(path: string, before: string | undefined, text: string): FileChange {
  const goes = text.trim() === '{}' && !fs.lstatSync(path).isSymbolicLink();
  return { path, before, after: goes ? undefined : text };
}

/** Not what a later release wrote, nor an agent's own command that the user put into settings. */
function isReplaceable(own: OwnCommand): boolean {
  return own.form !== 'newer' && !('place' in own && own.place === 'agent');
}
