import { join } from 'node:path';
import { userFolder } from '../../claude/folders.ts';
import { commandOf } from '../../claude/hooks.ts';
import { coversCommand, sandboxHiding } from '../../claude/permissions.ts';
import { findSetting } from '../../claude/session.ts';
import {
  hooksSwitch,
  onlyFromPlugins,
  permissionRules,
  type Settings,
  type SettingsFile,
  type Switch,
  skillSwitch,
  switchedOn,
} from '../../claude/settings.ts';
import { hostShell } from '../../claude/shell.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { CURRENT_MARK, PROOF_FOLDER } from '../../guard/door/names.ts';
import { displayPath, homeFolder, isWithin } from '../../shared/paths.ts';
import {
  canRunStartCheck,
  startCheckCommand,
  startCheckFile,
  startCheckFolder,
  startCheckName,
} from '../../wiring/start-check.ts';
import { rootOf } from '../../wiring/target.ts';
import type { AgentFacts } from './agent.ts';
import { findHarmfulVariable } from './environment.ts';
import type { PlacedHook } from './guards.ts';
import type { AgentWiring } from './wiring.ts';

/** One way of starting Claude Code. */
export interface Launch {
  trusted: boolean;
  folder: 'root' | 'sub-folder';
}

/** The hook runs; or the start check keeps the agent from starting; or it runs without its hook. */
type LaunchOutcome = 'guarded' | 'stopped' | 'open';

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

/** Whether this launch reads our entries even in a fresh clone, which has no local settings. */
export function mustBeGuarded({ trusted, folder }: Launch, wiring?: AgentWiring): boolean {
  return folder === 'root' && (trusted || !wiring?.isInPackage);
}

export function filesRead({ files }: Settings, folder: Launch['folder']): SettingsFile[] {
  return folder === 'root' ? files : files.filter(({ rootOnly }) => !rootOnly);
}

/** `hooks` are those that can do the agent's guarding, and our entries for its start. */
export function predictOutcome(
  agent: AgentFacts,
  wiring: AgentWiring | undefined,
  hooks: PlacedHook[],
  { trusted, folder }: Launch,
): LaunchOutcome {
  const files = filesRead(agent.settings, folder);
  const variable = findHarmfulVariable(agent, files, listPrograms(wiring, hooks));
  if (variable) return variable.stopsAgent ? 'stopped' : 'open';
  const areOff = hooksSwitch(files) !== undefined;
  const isTrusted = trusted || agent.agentFolder.scope !== 'project';
  const runs = ({ settings }: PlacedHook): boolean =>
    !areOff && (settings ? files.includes(settings) : isTrusted);
  const running = hooks.filter(runs);

  if (wiring && runsStartCheck(agent, wiring, files)) {
    if (folder === 'sub-folder' && needsRootLaunch(agent)) return 'stopped';
    const hasProof = running.some(({ event }) => event === 'SubagentStart');
    // With no entry of ours in reach, the check relies on trust, which runs the frontmatter's hook.
    const hasEntry = files.some(
      ({ layer, text }) => layer !== 'user' && text?.includes(CURRENT_MARK),
    );
    const canSearchUpward = wiring.target.kind === 'project' && hostShell() !== 'powershell';
    const mayRelyOnTrust = canSearchUpward && trusted && !areOff && !hasEntry;
    if (startCheckObstacle(agent, wiring, files) || !(hasProof || mayRelyOnTrust)) return 'stopped';
  }
  return running.some(({ event }) => event === 'PreToolUse') ? 'guarded' : 'open';
}

/** What these hooks start. */
export function listPrograms(wiring: AgentWiring | undefined, hooks: PlacedHook[]): string[] {
  return wiring ? ['node', wiring.program?.interpreter ?? 'node'] : hooks.map(commandOf);
}

function runsStartCheck(agent: AgentFacts, wiring: AgentWiring, files: SettingsFile[]): boolean {
  const { target, startCheck } = wiring;
  // The main thread preloads no skill.
  if (findSetting({ files }, 'agent')?.value === agent.name) return false;
  if (!startCheck || startCheckSwitch(wiring, files)) return false;
  return agent.disk.kind(join(target.folder, startCheckFile(target.kind))) !== undefined;
}

/** The setting that makes Claude Code skip the start check. */
export function startCheckSwitch(
  { target }: AgentWiring,
  files: SettingsFile[],
): Switch | undefined {
  const noShell = switchedOn(files, 'disableSkillShellExecution');
  // The other two do not reach a plugin's skills.
  if (noShell || target.kind === 'plugin') return noShell;
  return skillSwitch(files, startCheckName(target)) ?? onlyFromPlugins(files, 'skills');
}

/** What makes the start check fail although hooks run. */
export function startCheckObstacle(
  { cwd, env, version }: AgentFacts,
  wiring: AgentWiring,
  files: SettingsFile[],
): { cause: string; remedy: string } | undefined {
  const { target } = wiring;
  // A plugin is copied elsewhere when it is installed.
  if (target.kind !== 'plugin' && !canRunStartCheck(target.folder)) {
    const cause = 'the path of its folder holds a "$", a backtick or a double quote';
    return { cause, remedy: 'Rename that folder' };
  }
  const managed = files.filter(({ layer }) => layer === 'managed');
  const onlyManaged = switchedOn(managed, 'allowManagedPermissionRulesOnly');
  if (onlyManaged && behaviourOf(version).managedRulesBindSkills) {
    const cause = `${displayPath(onlyManaged.file.file, cwd)} sets "${onlyManaged.key}"`;
    return { cause, remedy: 'Ask your administrator to take that setting out' };
  }
  for (const file of files) {
    for (const list of ['deny', 'ask'] as const) {
      const rule = permissionRules(file, list).find((each) => coversStartCheck(each, wiring));
      if (rule === undefined) continue;
      const place = `permissions.${list} of ${displayPath(file.file, cwd)}`;
      const cause = `the rule ${JSON.stringify(rule)} in ${place} applies to its command`;
      return { cause, remedy: 'Narrow that rule' };
    }
  }
  const home = homeFolder(env);
  const proofs = join(userFolder(env), PROOF_FOLDER);
  const hiding = sandboxHiding(files, proofs, home);
  if (!hiding) return undefined;
  const shown = isWithin(proofs, home) ? `~/${displayPath(proofs, home)}` : proofs;
  return {
    cause: `${displayPath(hiding.file, cwd)} makes the sandbox hide ${shown}, which it must read`,
    remedy: `Add "${shown}" to sandbox.filesystem.allowRead`,
  };
}

/** Whether a permission rule applies to the start check's command. */
export function coversStartCheck(rule: unknown, { target }: AgentWiring): boolean {
  const skillFolder = join(target.folder, startCheckFolder(target.kind));
  return coversCommand(rule, startCheckCommand(target.kind, skillFolder, rootOf(target)));
}

/** Below the root, the start check's command would move such an agent out of its worktree. */
export function needsRootLaunch({ fields }: AgentFacts): boolean {
  return fields.isolation === 'worktree';
}
