import { isDeepStrictEqual } from 'node:util';
import { loadAgent } from '../claude/loader.ts';
import { Refusal } from '../errors.ts';
import { digest } from '../files/digest.ts';
import { displayPath } from '../files/paths.ts';
import { readText } from '../files/read.ts';
import { settingsFiles } from '../hooks/install.ts';
import { isGuardKind } from '../hooks/policy.ts';
import { entriesFor } from '../hooks/settings.ts';
import { guardDigests, usesGuard } from '../lock/guard.ts';
import type { Lock } from '../lock/lock.ts';
import { hasHookEntry, ownEntry } from '../render/hook-entry.ts';
import { type Installed, localText } from './installed.ts';
import { parsePolicy } from './policy-merge.ts';
import { powerChanges, powersOf } from './powers.ts';

/** Gravest first. `unknown`: the source could not be reached. A `note` changes no state. */
export const STATES = ['missing', 'weakened', 'behind', 'edited', 'unknown', 'note'] as const;

export interface Drift {
  state: (typeof STATES)[number];
  reason: string;
}

const weakened = (reason: string): Drift => ({ state: 'weakened', reason });

/** How an agent on disk differs from what was generated. */
export function localDrift(agent: Installed, lock: Lock): Drift[] {
  const { name, record, scope } = agent;
  const text = localText(scope, agent.file);
  if (text === undefined) return [{ state: 'missing', reason: 'its file is gone' }];
  const loaded = loadAgent(text);
  if (!loaded.loads)
    return [{ state: 'missing', reason: `its file does not load: ${loaded.reason}` }];
  if (loaded.name !== name)
    return [{ state: 'missing', reason: `its file loads as "${loaded.name}"` }];

  const entry = ownEntry(record);
  const powers = powerChanges(
    powersOf(record),
    powersOf(record, text, record.hook && localText(scope, record.hook.file)),
  );
  return [
    ...powers.filter(({ wider }) => wider).map((change) => weakened(change.text)),
    ...(entry && !hasHookEntry(loaded.fields.hooks, entry)
      ? [weakened('the hook in its frontmatter is removed or altered')]
      : []),
    ...agent.namesakes.map((file) =>
      weakened(`${displayPath(file, scope.folder)} has the same name, and may load in its place`),
    ),
    ...fileDrift(agent),
    ...(usesGuard(record) ? guardDrift(agent, lock) : []),
    ...settingsDrift(agent),
    ...(text === record.text ? [] : [{ state: 'edited' as const, reason: 'its file is edited' }]),
  ];
}

function fileDrift({ record: { files = {}, hook }, scope }: Installed): Drift[] {
  return Object.entries(files).flatMap(([file, generated]): Drift[] => {
    const text = localText(scope, file);
    const kind = file === hook?.file ? hook.kind : 'script';
    if (text === generated) return [];
    if (text === undefined) return [weakened(`${file} is gone`)];
    if (kind === 'script' || (isGuardKind(kind) && !parsePolicy(text)))
      return [weakened(`${file} is altered`)];
    return [{ state: 'edited', reason: `${file} is edited` }];
  });
}

function guardDrift({ scope }: Installed, { guard }: Lock): Drift[] {
  const isIntact = (digests: Lock['guard']): boolean =>
    Object.keys(digests).length > 0 &&
    Object.entries(digests).every(
      ([file, expected]) => digest(localText(scope, file) ?? '') === expected,
    );
  if (isIntact(guardDigests())) return [];
  if (isIntact(guard))
    return [{ state: 'behind', reason: 'its guard program is from another release' }];
  return [weakened('its guard program is removed or altered')];
}

function settingsDrift({ name, record: { hook }, scope }: Installed): Drift[] {
  if (!hook) return [];
  return Object.entries(settingsFiles(scope)).flatMap(([which, path]): Drift[] => {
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
      if (!(error instanceof Refusal)) throw error;
      return [weakened(error.message)];
    }
  });
}
