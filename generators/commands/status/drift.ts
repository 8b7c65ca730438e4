import { isDeepStrictEqual } from 'node:util';
import { loadAgent } from '../../claude/loader.ts';
import { settingsFiles } from '../../claude/settings.ts';
import { usesGuard } from '../../install/guard.ts';
import { type Installed, localText } from '../../install/installed.ts';
import { parsePolicy } from '../../install/policy-merge.ts';
import { powerChanges, powersOf } from '../../install/powers.ts';
import type { Lock } from '../../lock/lock.ts';
import { hasHookEntry, ownEntry } from '../../render/hook-entry.ts';
import { digest } from '../../shared/digest.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { readText } from '../../shared/read.ts';
import { isGuardKind } from '../../wiring/files.ts';
import { guardDigests } from '../../wiring/guard-program.ts';
import { entriesFor } from '../../wiring/settings-edit.ts';

/** Gravest first. `unknown`: the source could not be reached. A `note` changes no state. */
export const STATES = ['missing', 'weakened', 'behind', 'edited', 'unknown', 'note'] as const;

export interface Drift {
  state: (typeof STATES)[number];
  reason: string;
}

const weakened = (reason: string): Drift => ({ state: 'weakened', reason });

/** How an agent on disk differs from what was generated. */
export function localDrift(agent: Installed, lock: Lock): Drift[] {
  const { name, record, target } = agent;
  const text = localText(target, agent.file);
  if (text === undefined) return [{ state: 'missing', reason: 'its file is gone' }];
  const loaded = loadAgent(text);
  if (!loaded.loads)
    return [{ state: 'missing', reason: `its file does not load: ${loaded.reason}` }];
  if (loaded.name !== name)
    return [{ state: 'missing', reason: `its file loads as "${loaded.name}"` }];

  const entry = ownEntry(record);
  const powers = powerChanges(
    powersOf(record),
    powersOf(record, text, record.hook && localText(target, record.hook.file)),
  );
  return [
    ...powers.filter(({ wider }) => wider).map((change) => weakened(change.text)),
    ...(entry && !hasHookEntry(loaded.fields.hooks, entry)
      ? [weakened('the hook in its frontmatter is removed or altered')]
      : []),
    ...agent.namesakes.map((file) =>
      weakened(`${displayPath(file, target.folder)} has the same name, and may load in its place`),
    ),
    ...fileDrift(agent),
    ...(usesGuard(record) ? guardDrift(agent, lock) : []),
    ...settingsDrift(agent),
    ...(text === record.text ? [] : [{ state: 'edited' as const, reason: 'its file is edited' }]),
  ];
}

function fileDrift({ record: { files = {}, hook }, target }: Installed): Drift[] {
  return Object.entries(files).flatMap(([file, generated]): Drift[] => {
    const text = localText(target, file);
    const kind = file === hook?.file ? hook.kind : 'script';
    if (text === generated) return [];
    if (text === undefined) return [weakened(`${file} is gone`)];
    if (kind === 'script' || (isGuardKind(kind) && !parsePolicy(text)))
      return [weakened(`${file} is altered`)];
    return [{ state: 'edited', reason: `${file} is edited` }];
  });
}

function guardDrift({ target }: Installed, { guard }: Lock): Drift[] {
  const isIntact = (digests: Lock['guard']): boolean =>
    Object.keys(digests).length > 0 &&
    Object.entries(digests).every(
      ([file, expected]) => digest(localText(target, file) ?? '') === expected,
    );
  if (isIntact(guardDigests())) return [];
  if (isIntact(guard))
    return [{ state: 'behind', reason: 'its guard program is from another release' }];
  return [weakened('its guard program is removed or altered')];
}

function settingsDrift({ name, record: { hook }, target }: Installed): Drift[] {
  if (!hook) return [];
  return Object.entries(settingsFiles(target.folder)).flatMap(([which, path]): Drift[] => {
    const file = which === 'local' ? 'settings.local.json' : 'settings.json';
    try {
      const text = readText(path);
      const entries = hook.settings === undefined ? [] : entriesFor(path, text, name);
      if (/"disableAllHooks"\s*:\s*true/.test(text ?? ''))
        return [weakened(`${file} turns all hooks off`)];
      if (
        hook.settings === undefined ||
        entries.some((entry) => isDeepStrictEqual(entry, hook.settings))
      )
        return [];
      // The local file is not in git, so every fresh clone, CI's too, starts without the entry.
      if (which === 'local' && !entries.some((entry) => JSON.stringify(entry).includes(hook.file)))
        return [{ state: 'note', reason: `${file} lacks its entry; \`check --fix\` adds it` }];
      return [weakened(`its entry in ${file} is removed or altered`)];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [weakened(error.message)];
    }
  });
}
