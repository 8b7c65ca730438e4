import { join } from 'node:path';
import { isValid } from '../../claude/fields.ts';
import { type Policy, parsePolicy } from '../../guard/index.ts';
import { readExportRecord } from '../../lock/export-record.ts';
import { readLock } from '../../lock/lock.ts';
import type { Disk } from '../../shared/disk.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { policyFile } from '../../wiring/files.ts';
import { SHARED_PARTS, sharedDigest, sharedFiles } from '../../wiring/shared-files.ts';
import { bareName, type Target } from '../../wiring/target.ts';
import type { AgentFacts } from './agent.ts';
import type { Fault } from './fault.ts';
import type { AgentWiring } from './wiring.ts';

type FileState = 'current' | 'other-release' | 'altered' | 'missing';

const RESTORE = `Restore it from git, or run ${inlineCommand('update')}.`;

/** By path. All agents of a target share these files. */
const statesByDisk = new WeakMap<Disk, Map<string, FileState>>();

/** Reads the policy or finds the script that judges an agent's calls. */
export function readHookProgram(
  agent: AgentFacts,
  { target, program, format1 }: AgentWiring,
): { policy?: Policy; faults: Fault[] } {
  const { disk, cwd } = agent;
  const refused = 'so every call that it guards is refused';
  if (program?.kind === 'script') {
    const script = join(target.folder, program.script);
    if (disk.text(script)) return { faults: [] };
    const message = `The hook script ${displayPath(script, cwd)} does not exist or is empty, ${refused}.`;
    return { faults: [{ code: 'hook-script-missing', severity: 'error', message, hint: RESTORE }] };
  }

  const file = join(target.folder, format1?.anchorFile ?? policyFile(bareName(agent.name)));
  const shown = displayPath(file, cwd);
  const text = disk.text(file);
  const { policy, problem = 'the file does not exist' } =
    text === undefined ? {} : parsePolicy(text);
  // A hook of format 1 sees edits only if its policy lists paths.
  if (policy && format1 && policy.edit.length === 0) return { policy, faults: [] };
  if (policy) return { policy, faults: memoryFaults(agent, policy, shown) };
  const message = `The guard's policy ${shown} cannot be used, ${refused}: ${problem}.`;
  const hint =
    text === undefined
      ? 'Restore it from git. For a copied or renamed agent, copy its policy to that name too.'
      : 'Mend the file or restore it from git.';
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

/** Holds the guard program, the hook scripts and the start check against what a release wrote. */
export function sharedFileFaults(agent: AgentFacts, wiring: AgentWiring): Fault[] {
  const { target, program, format1, startCheck } = wiring;
  const needs = { hook: !format1, guard: program?.kind === 'policy', startCheck };
  const parts = SHARED_PARTS.filter((part) => needs[part]);
  const faults: Fault[] = [];
  let isOtherRelease = false;
  for (const [name, text] of Object.entries(sharedFiles(target.kind, parts))) {
    const state = stateOf(agent.disk, target, name, text);
    if (state === 'other-release') isOtherRelease = true;
    if (state === 'current' || state === 'other-release') continue;
    const shown = displayPath(join(target.folder, name), agent.cwd);
    const isMissing = state === 'missing';
    faults.push({
      code: isMissing ? 'hook-script-missing' : 'guard-altered',
      severity: 'error',
      message: isMissing
        ? `${shown} does not exist, so the guard cannot work.`
        : `${shown} is not as create-subagent wrote it, so nothing says that it guards.`,
      hint: RESTORE,
    });
  }
  if (isOtherRelease && faults.length === 0) {
    const message = 'Its guard is from another release of create-subagent.';
    const hint = `Run ${inlineCommand('update')}.`;
    faults.push({ code: 'guard-outdated', severity: 'note', message, hint });
  }
  return faults;
}

function stateOf(disk: Disk, target: Target, name: string, expected: string): FileState {
  const states = statesByDisk.get(disk) ?? new Map<string, FileState>();
  statesByDisk.set(disk, states);
  const path = join(target.folder, name);
  const state = states.get(path) ?? compare(disk, expected, target, name);
  states.set(path, state);
  return state;
}

function compare(disk: Disk, expected: string, target: Target, name: string): FileState {
  const text = disk.text(join(target.folder, name));
  if (text === undefined) return 'missing';
  if (text === expected) return 'current';
  const found = sharedDigest(name, text);
  if (found === sharedDigest(name, expected)) return 'current';
  return recordedDigest(disk, target, name) === found ? 'other-release' : 'altered';
}

/** Undefined for a lock that cannot be read. `status` and `update` say what is wrong with it. */
function recordedDigest(disk: Disk, { kind, folder }: Target, name: string): string | undefined {
  try {
    const digests =
      kind === 'plugin' ? readExportRecord(folder, disk).files : readLock(folder, disk).guard;
    return digests[name];
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
