import { join } from 'node:path';
import {
  hooksSwitch,
  permissionRules,
  type Settings,
  type SettingsFile,
  switchedOn,
} from '../claude/settings.ts';
import { displayPath } from '../shared/paths.ts';
import { HOOK_SCRIPT } from '../wiring/files.ts';
import { startCheckFiles } from '../wiring/start-check.ts';
import type { AgentFacts } from './agent.ts';
import type { PlacedHook } from './guards.ts';
import type { AgentWiring } from './wiring.ts';

/** One way of starting Claude Code. */
export interface Launch {
  trusted: boolean;
  folder: 'root' | 'sub-folder';
}

/** The hook runs; or the start check keeps the agent from starting; or it runs without its hook. */
export type LaunchOutcome = 'guarded' | 'stopped' | 'open';

export interface LaunchVerdict extends Launch {
  outcome: LaunchOutcome;
}

export const LAUNCHES: Launch[] = [
  { trusted: true, folder: 'root' },
  { trusted: true, folder: 'sub-folder' },
  { trusted: false, folder: 'root' },
  { trusted: false, folder: 'sub-folder' },
];

export function launchName({ trusted, folder }: Launch): string {
  return `${trusted ? 'trusted' : 'untrusted'}, ${folder}`;
}

export function filesRead({ files }: Settings, folder: Launch['folder']): SettingsFile[] {
  return folder === 'root' ? files : files.filter(({ rootOnly }) => !rootOnly);
}

/** `hooks` are those that can do the agent's guarding, and our entries for its start. */
export function outcomeOf(
  agent: AgentFacts,
  wiring: AgentWiring | undefined,
  hooks: PlacedHook[],
  { trusted, folder }: Launch,
): LaunchOutcome {
  const files = filesRead(agent.settings, folder);
  const areOff = hooksSwitch(files) !== undefined;
  const isTrusted = trusted || agent.agentFolder.scope !== 'project';
  const runs = ({ settings }: PlacedHook): boolean =>
    !areOff && (settings ? files.includes(settings) : isTrusted);
  const running = hooks.filter(runs);

  if (wiring && runsStartCheck(agent, wiring, files)) {
    const hasProof = running.some(({ event }) => event === 'SubagentStart');
    // With no entry of ours in reach, the check relies on trust, which runs the frontmatter's hook.
    const hasEntry = files.some(
      ({ layer, text }) => layer !== 'user' && text?.includes(HOOK_SCRIPT),
    );
    const mayRelyOnTrust = wiring.target.kind === 'project' && trusted && !areOff && !hasEntry;
    if (startCheckObstacle(agent, wiring, files) || !(hasProof || mayRelyOnTrust)) return 'stopped';
  }
  return running.some(({ event }) => event === 'PreToolUse') ? 'guarded' : 'open';
}

function runsStartCheck({ disk }: AgentFacts, wiring: AgentWiring, files: SettingsFile[]): boolean {
  const { target, startCheck } = wiring;
  if (!startCheck || switchedOn(files, 'disableSkillShellExecution')) return false;
  return disk.kind(join(target.folder, startCheckFiles(target.kind).skill)) !== undefined;
}

/** What makes the start check's own command fail although hooks run, as a clause. */
export function startCheckObstacle(
  { cwd }: AgentFacts,
  { target }: AgentWiring,
  files: SettingsFile[],
): string | undefined {
  // A plugin is copied elsewhere when it is installed.
  const isInPlace = target.kind !== 'plugin';
  if (isInPlace && target.folder.includes('$')) return 'the path of its folder holds a "$"';
  const holdsBack = (file: SettingsFile): boolean =>
    permissionRules(file, 'deny').includes('Bash') || permissionRules(file, 'ask').includes('Bash');
  const file = files.find(holdsBack);
  return file && `${displayPath(file.file, cwd)} denies, or asks about, all of Bash`;
}
