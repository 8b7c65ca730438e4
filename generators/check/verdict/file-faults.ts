// Holds the guard program and the start check against what our releases wrote.

import { join, posix } from 'node:path';
import { isValid } from '../../claude/fields.ts';
import { type Policy, parsePolicy } from '../../guard/index.ts';
import type { Disk } from '../../shared/disk.ts';
import { displayPath } from '../../shared/paths.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { cached } from '../../shared/values.ts';
import { GUARD_FOLDER, GUARD_SCRIPT, OLD_WIRING_FILES, policyFile } from '../../wiring/files.ts';
import { withUnjudgedEdits } from '../../wiring/format-1.ts';
import { RELEASES } from '../../wiring/releases.ts';
import { sharedDigest, sharedFiles } from '../../wiring/shared-files.ts';
import { startCheckFile, startCheckFolder } from '../../wiring/start-check.ts';
import { bareName } from '../../wiring/target.ts';
import type { AgentFacts } from './agent.ts';
import { type Fault, UPDATE } from './fault.ts';
import { type AgentWiring, isOld } from './wiring.ts';

type FileState = 'current' | 'earlier' | 'altered' | 'missing';

/** All agents of a target share these files, so each is compared once. */
const statesByDisk = new WeakMap<Disk, Map<string, FileState>>();

const RESTORE = `Restore it from git, or run ${inlineCommand('update')}.`;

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

/** The fault has the same file and words for every agent, so that `check` shows it once. */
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

/** Reads the policy or finds the script that judges an agent's calls. */
export function readHookProgram(
  agent: AgentFacts,
  { target, program, format, entries }: AgentWiring,
): { policy?: Policy; faults: Fault[] } {
  const { disk, cwd } = agent;
  if (program?.kind === 'script') {
    const script = join(target.folder, program.script);
    if (disk.text(script)) return { faults: [] };
    const message = `The hook script ${displayPath(script, cwd)} does not exist or is empty, so the guard refuses every call.`;
    return { faults: [{ code: 'hook-script-missing', severity: 'error', message, hint: RESTORE }] };
  }

  const file = join(target.folder, program?.file ?? policyFile(bareName(agent.name)));
  const shown = displayPath(file, cwd);
  const text = disk.text(file);
  const { policy, problem = 'the file does not exist' } =
    text === undefined ? {} : parsePolicy(text);
  if (policy && format === 1) {
    return {
      policy: withUnjudgedEdits(policy, agent.fields, entries[0]?.matcher ?? ''),
      faults: [],
    };
  }
  if (policy) return { policy, faults: memoryFaults(agent, policy, shown) };
  const message = `The guard cannot use its policy ${shown}, because ${problem}. It refuses every call.`;
  const hint =
    text === undefined
      ? 'Restore it from git. For a copied or renamed agent, copy its policy to that name too.'
      : 'Fix the file or restore it from git.';
  return { faults: [{ code: 'guard-policy', severity: 'error', message, hint }] };
}

function memoryFaults({ fields, powers }: AgentFacts, policy: Policy, shown: string): Fault[] {
  const { memory } = fields;
  const keepsNotes = isValid('memory', memory) && powers.tools.includes('Write');
  if (!keepsNotes || policy.memory === memory) return [];
  const message = `The agent has "memory: ${memory}", but ${shown} does not let it write there.`;
  const hint = `Record it with ${inlineCommand(`update <name> --field memory=${memory}`)}.`;
  return [{ code: 'guard-policy', severity: 'warning', message, hint }];
}
