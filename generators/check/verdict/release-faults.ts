// Holds the guard program and the start check against what our releases wrote.

import { join, posix } from 'node:path';
import { cached } from '../../shared/collections.ts';
import type { Disk } from '../../shared/disk.ts';
import { displayPath } from '../../shared/paths.ts';
import { GUARD_FOLDER, GUARD_SCRIPT, OLD_WIRING_FILES } from '../../wiring/files.ts';
import { RELEASES } from '../../wiring/releases.ts';
import { sharedDigest, sharedFiles } from '../../wiring/shared-files.ts';
import { startCheckFile, startCheckFolder } from '../../wiring/start-check.ts';
import type { AgentFacts } from './agent.ts';
import { type Fault, UPDATE } from './fault.ts';
import { RESTORE } from './file-faults.ts';
import { type AgentWiring, isOld } from './wiring.ts';

type FileState = 'current' | 'earlier' | 'altered' | 'missing';

/** All agents of a target share these files, so each is compared once. */
const statesByDisk = new WeakMap<Disk, Map<string, FileState>>();

export function releaseFaults({ disk, cwd }: AgentFacts, wiring: AgentWiring): Fault[] {
  const { folder } = wiring.target;
  const show = (name: string): string => displayPath(join(folder, name), cwd);
  const faults: Fault[] = [];
  let isEarlier = isOld(wiring);
  for (const name of neededFiles(wiring)) {
    const state = cachedState(disk, wiring, name);
    if (state === 'earlier') isEarlier = true;
    if (state === 'missing') {
      const message = `${show(name)} does not exist, so the guard cannot work.`;
      faults.push({ code: 'hook-script-missing', severity: 'error', message, hint: RESTORE });
    } else if (state === 'altered') {
      const message = `${show(name)} differs from what this and every earlier release of create-subagent wrote, so it may let any call through.`;
      faults.push({ code: 'guard-altered', severity: 'error', message, hint: RESTORE });
    }
  }
  if (faults.length > 0) return faults;

  const oldFiles = isOld(wiring) ? [] : OLD_WIRING_FILES.map((name) => `${GUARD_FOLDER}/${name}`);
  const leftOver = oldFiles.find((name) => disk.kind(join(folder, name)));
  if (leftOver && wiring.target.kind === 'project') {
    const message = `${show(leftOver)} is left from an earlier release, and turns the guard's entries in the settings off.`;
    return [{ code: 'guard-altered', severity: 'error', message, hint: 'Delete that file.' }];
  }
  return isEarlier ? [outdatedFault(disk, wiring)] : [];
}

/** It lies in the settings, and reads the same for every agent, so that `check` shows it once. */
function outdatedFault(disk: Disk, wiring: AgentWiring): Fault {
  const { kind, folder } = wiring.target;
  const file = join(folder, kind === 'plugin' ? 'hooks/hooks.json' : 'settings.json');
  const fallback = join(folder, GUARD_SCRIPT);
  return {
    code: 'guard-outdated',
    severity: isOld(wiring) ? 'warning' : 'note',
    message: 'The guard and its hooks are from an earlier release of create-subagent.',
    hint: UPDATE,
    fixable: isOld(wiring) && kind !== 'plugin',
    file: disk.kind(file) ? file : fallback,
  };
}

/** By path from the target's folder. */
function neededFiles({ target, program, format, startCheck }: AgentWiring): string[] {
  const skill = startCheck ? [startCheckFile(target.kind)] : [];
  if (format > 2) return [GUARD_SCRIPT, ...skill];
  const names = program?.kind === 'policy' ? ['guard.cjs', 'unbash.cjs'] : [];
  if (format === 2) names.push('hook.sh', 'hook.ps1');
  const script = startCheck ? [`${startCheckFolder(target.kind)}/check.cjs`] : [];
  return [...names.map((name) => `${GUARD_FOLDER}/${name}`), ...skill, ...script];
}

function cachedState(disk: Disk, wiring: AgentWiring, name: string): FileState {
  const states = cached(statesByDisk, disk, () => new Map<string, FileState>());
  const key = `${wiring.format}:${join(wiring.target.folder, name)}`;
  return cached(states, key, () => compare(disk, wiring, name));
}

function compare(disk: Disk, wiring: AgentWiring, name: string): FileState {
  const text = disk.text(join(wiring.target.folder, name));
  if (text === undefined) return 'missing';
  const current = sharedFiles(wiring.target.kind)[name];
  if (text === current) return 'current';
  const found = sharedDigest(name, text);
  if (current !== undefined && found === sharedDigest(name, current)) return 'current';
  // The files of a release cannot serve entries of a later format.
  const fitting = RELEASES.filter(({ format }) => format >= wiring.format);
  const isReleased = fitting.some(({ files }) => files[posix.basename(name)]?.includes(found));
  return isReleased ? 'earlier' : 'altered';
}
