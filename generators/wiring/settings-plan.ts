import { dirname } from 'node:path';
import fs from 'fs-extra';
import { settingsFiles } from '../claude/settings.ts';
import type { FileChange, Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { otherCheckouts } from '../shared/worktree.ts';
import { type Format1Hook, format1Command } from './format-1.ts';
import { ignoreLocalSettings, stopIgnoringLocalSettings } from './git-files.ts';
import { blockingEntry, SETTINGS_EVENTS, settingsEntries } from './hook-entries.ts';
import type { OwnCommand } from './identify.ts';
import { ownCommandsIn, type Selector, withEntry, withoutHandlers } from './settings-edit.ts';
import { projectTarget, rootOf, type Target } from './target.ts';

/** What is to become of our entries in a target's settings. */
export interface SettingsRequest {
  /** The entries that serve all agents. */
  entries: 'add' | 'keep' | 'remove';
  /** The agents whose entries of format 1 go. */
  retired: string[];
  /** Another branch needs the local file's entries. */
  isWiredOnOtherBranch?: boolean;
  /** Entries of format 1 to put back, for agents that have not been updated. */
  restored?: (Format1Hook & { matcher: string })[];
}

export function planSettings(target: Target, request: SettingsRequest): Plan {
  const { shared } = settingsFiles(target.folder);
  return [...planFile(target, shared, request), ...planLocalSettings(target, request)];
}

/** One local file serves every worktree and branch, so it keeps what any of them needs. */
export function planLocalSettings(target: Target, wanted: SettingsRequest): Plan {
  const { entries, retired } = wanted;
  if (target.kind === 'user') return [];
  const { local } = settingsFiles(target.folder);
  const elsewhere = otherCheckouts(rootOf(target)).flatMap((root) =>
    ownCommandsIn(readText(settingsFiles(projectTarget(root).folder).shared)),
  );
  const staying = elsewhere.flatMap((own) => (own.form === 'format-1' ? [own.agent] : []));
  const request = { ...wanted, retired: retired.filter((agent) => !staying.includes(agent)) };
  if (entries === 'remove' && ownCommandsIn(readText(local)).some(isSharedEntry)) {
    const isNeeded = elsewhere.some(isSharedEntry) || wanted.isWiredOnOtherBranch;
    if (isNeeded) request.entries = 'keep';
  }

  const [change] = planFile(target, local, request);
  if (!change) return [];
  if (change.after === undefined) return [change, ...stopIgnoringLocalSettings(dirname(local))];
  return addsEntries(request) ? [ignoreLocalSettings(dirname(local)), change] : [change];
}

/** A file that has nothing of ours to lose is left out of the plan, whatever state it is in. */
function planFile(target: Target, file: string, request: SettingsRequest): Plan {
  const { entries, retired, restored = [] } = request;
  const before = readText(file);
  let text = before ?? '';
  if (entries === 'add') {
    for (const event of SETTINGS_EVENTS) {
      text = withEntry({ file, text }, event, settingsEntries(target.kind)[event], isSharedEntry);
    }
  }
  for (const hook of restored) {
    const entry = blockingEntry(format1Command({ ...hook, place: 'settings' }), hook.matcher);
    text = withEntry({ file, text }, 'PreToolUse', entry, (own) => isFormat1Of(own, [hook.agent]));
  }
  const goes: Selector = (own) =>
    isFormat1Of(own, retired) || (entries === 'remove' && isSharedEntry(own));
  text = withoutHandlers({ file, text }, goes);
  if (!addsEntries(request) && text === (before ?? '')) return [];
  return [changeOrDeletion(file, before, text)];
}

/** Deleting a dotfile manager's link would leave the entry in the file behind it. */
function changeOrDeletion(path: string, before: string | undefined, text: string): FileChange {
  const goes = text.trim() === '{}' && !fs.lstatSync(path).isSymbolicLink();
  return { path, before, after: goes ? undefined : text };
}

function addsEntries({ entries, restored = [] }: SettingsRequest): boolean {
  return entries === 'add' || restored.length > 0;
}

function isFormat1Of(own: OwnCommand, agents: string[]): boolean {
  return own.form === 'format-1' && own.place === 'settings' && agents.includes(own.agent);
}

function isSharedEntry(own: OwnCommand): boolean {
  return own.form === 'current' || own.form === 'altered';
}
