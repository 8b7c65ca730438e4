import { join } from 'node:path';
import { userFolder } from '../../claude/folders.ts';
import { hooksSwitch, type SettingsFile } from '../../claude/settings.ts';
import { displayPath } from '../../shared/paths.ts';
import { inlineCommand, shellLine } from '../../shared/terminal/command-line.ts';
import { startCheckFile } from '../../wiring/start-check.ts';
import type { AgentFacts } from './agent.ts';
import { findHarmfulVariable } from './environment.ts';
import { EXPORT_AGAIN, type Fault, UPDATE } from './fault.ts';
import type { PlacedHook } from './guards.ts';
import {
  filesRead,
  type LaunchVerdict,
  listPrograms,
  needsRootLaunch,
  startCheckObstacle,
  startCheckSwitch,
} from './launches.ts';
import { type AgentWiring, isIntact, isOld } from './wiring.ts';

/** What is known of an agent once its launches are worked out. */
interface LaunchFacts {
  agent: AgentFacts;
  wiring: AgentWiring | undefined;
  /** The hooks that work where they are read. */
  hooks: PlacedHook[];
  launches: LaunchVerdict[];
}

const FIX = `Run ${inlineCommand('check --fix')}.`;

const RUNS_UNGUARDED = 'the agent runs without its guard';

const ROOT_ONLY: Fault = {
  code: 'start-check',
  severity: 'note',
  message:
    'The agent has worktree isolation, so the start check stops it when Claude Code starts in a sub-folder.',
  hint: 'Start Claude Code at the root, or accept the risk with --no-start-check.',
};

/** Why some launch is not guarded, and what to do about it. */
export function launchFaults(facts: LaunchFacts): Fault[] {
  const { agent, wiring } = facts;
  const faults = [disabledFault(facts) ?? variableFault(facts)];
  // Updating writes all entries anew, so old ones are not examined.
  if (!wiring || !isOld(wiring)) {
    faults.push(pluginEntryFault(facts) ?? sharedEntryFault(facts) ?? localEntryFault(facts));
    if (wiring) faults.push(...entryFaults(agent, wiring), startCheckFault(agent, wiring));
  }
  return faults.filter((fault) => fault !== undefined);
}

/** What becomes of the agent where no hook runs, as a clause. */
function consequence({ agent, launches }: LaunchFacts, folder: LaunchVerdict['folder']): string {
  const isOpen = launches.some((each) => each.folder === folder && each.outcome === 'open');
  return isOpen ? RUNS_UNGUARDED : stoppedUnlessMainThread(agent);
}

/** The start check does not run for the main thread. */
function stoppedUnlessMainThread({ name }: AgentFacts): string {
  const command = shellLine(['claude', '--agent', name]);
  return `Claude cannot hand work to the agent, and \`${command}\` runs it without its guard`;
}

function disabledFault(facts: LaunchFacts): Fault | undefined {
  const { settings, cwd } = facts.agent;
  for (const folder of ['root', 'sub-folder'] as const) {
    const cause = hooksSwitch(filesRead(settings, folder));
    if (!cause) continue;
    const where = folder === 'root' ? '' : ' when Claude Code starts in a sub-folder';
    const place = displayPath(cause.file.file, cwd);
    return {
      code: 'hooks-disabled',
      severity: folder === 'root' ? 'error' : 'warning',
      message: `"${cause.key}" in ${place} turns hooks off${where}, so ${consequence(facts, folder)}.`,
      hint: `Remove ${cause.key} from that file.`,
    };
  }
  return undefined;
}

function variableFault({ agent, wiring, hooks }: LaunchFacts): Fault | undefined {
  const programs = listPrograms(wiring, hooks);
  const variable =
    findHarmfulVariable(agent, filesRead(agent.settings, 'root'), programs) ??
    findHarmfulVariable(agent, filesRead(agent.settings, 'sub-folder'), programs);
  if (!variable) return undefined;
  const { name, file, effect, stopsAgent } = variable;
  // The user may well know what their own settings load, and Node may lie elsewhere on their machine.
  const isCertain = !stopsAgent && (file.layer === 'shared' || file.layer === 'local');
  return {
    code: 'hooks-disabled',
    severity: isCertain ? 'error' : 'warning',
    message: `"env" in ${displayPath(file.file, agent.cwd)} sets ${name} for every hook, and its value ${effect}.`,
    hint: `Remove ${name} from that file, and set it in the script or command that needs it.`,
  };
}

/** Whether a settings file holds all of the entries that this agent needs there. */
function serves(file: SettingsFile, { hooks, wiring }: LaunchFacts): boolean {
  const events = hooks.filter(({ settings }) => settings === file).map(({ event }) => event);
  return events.includes('PreToolUse') && (!wiring?.startCheck || events.includes('SubagentStart'));
}

/** `check --fix` writes entries only into files that Claude Code reads. */
function canRestore({ wiring }: LaunchFacts, files: SettingsFile[]): boolean {
  return wiring !== undefined && files.every(({ error }) => !error);
}

function whyNotServed(file: SettingsFile, cwd: string): { cause: string; hint: string } {
  const shown = displayPath(file.file, cwd);
  if (!file.error) return { cause: `${shown} lacks the guard's entries`, hint: FIX };
  return { cause: `Claude Code skips ${shown} (${file.error})`, hint: 'Fix that file.' };
}

/** A plugin's hooks file is all that guards its agents. */
function pluginEntryFault(facts: LaunchFacts): Fault | undefined {
  const { agent, wiring } = facts;
  const files = agent.settings.files.filter(({ layer }) => layer === 'plugin');
  if (!wiring || !files[0] || files.some((file) => serves(file, facts))) return undefined;
  const { cause } = whyNotServed(files[0], agent.cwd);
  const message = `${cause}, so ${consequence(facts, 'root')}.`;
  const hint = files[0].error ? 'Fix that file.' : EXPORT_AGAIN;
  return { code: 'guard-altered', severity: 'error', message, hint };
}

/** The committed settings file is what guards an agent in a fresh clone. */
function sharedEntryFault(facts: LaunchFacts): Fault | undefined {
  const { agent, wiring, hooks } = facts;
  const { user, shared, local } = agent.settings;
  const code = 'hook-needs-trust';
  if (agent.agentFolder.scope === 'user' && wiring?.startCheck && !serves(user, facts)) {
    const { cause, hint } = whyNotServed(user, agent.cwd);
    const message = `${cause}, so the start check stops the agent when Claude hands work to it.`;
    return { code: 'start-check', severity: 'error', message, hint, fixable: !user.error };
  }
  if (agent.agentFolder.scope !== 'project' || serves(shared, facts)) return undefined;
  if (wiring?.isInPackage) return undefined;

  const fixable = canRestore(facts, [shared, local]);
  if (wiring && (fixable || shared.error || local.error)) {
    const { cause, hint } = whyNotServed(shared, agent.cwd);
    const outcome =
      wiring.startCheck && !agent.powers.isMainThread
        ? stoppedUnlessMainThread(agent)
        : RUNS_UNGUARDED;
    const message = `${cause}. In a fresh clone that is not trusted, ${outcome}.`;
    return { code, severity: 'warning', message, hint, fixable };
  }
  if (hooks.every(({ settings }) => settings)) return undefined;
  return {
    code,
    severity: 'warning',
    message:
      'Claude Code skips the hooks in this file where the folder is not trusted, as in a fresh clone under "claude -p".',
    hint: `Repeat the guard in .claude/settings.json, for input with "agent_type":${JSON.stringify(agent.name)}.`,
  };
}

/** The local settings file is not in git, so every fresh clone starts without its entries. */
function localEntryFault(facts: LaunchFacts): Fault | undefined {
  const { agent, wiring } = facts;
  const { local } = agent.settings;
  if (wiring?.target.kind !== 'project') return undefined;
  const code = 'local-entry-missing';
  const outcome = `If Claude Code starts in a sub-folder and the project is not trusted, ${consequence(facts, 'sub-folder')}.`;
  if (local.rootOnly) {
    // No file can fix this, and the start check says so when it happens.
    if (wiring.startCheck) return undefined;
    const message = `This project is not a git checkout of your own, so its settings are read only at its root. ${outcome}`;
    return {
      code,
      severity: 'note',
      message,
      hint: 'Start Claude Code at the root, or trust this folder.',
    };
  }
  if (serves(local, facts)) return undefined;
  const { cause, hint } = whyNotServed(local, agent.cwd);
  const severity = local.error ? 'warning' : 'note';
  const fixable = canRestore(facts, [local]);
  return { code, severity, message: `${cause}. ${outcome}`, hint, fixable };
}

function entryFaults({ cwd }: AgentFacts, wiring: AgentWiring): Fault[] {
  const faults: Fault[] = [];
  const code = 'guard-altered';
  for (const { settings } of wiring.entries.filter((hook) => !isIntact(hook, wiring))) {
    const place = settings ? displayPath(settings.file, cwd) : 'the frontmatter';
    const message = `The guard's entry in ${place} is altered, so the guard may not run.`;
    const fixable = settings !== undefined && settings.layer !== 'plugin';
    const rewrite = settings ? EXPORT_AGAIN : UPDATE;
    faults.push({ code, severity: 'error', message, hint: fixable ? FIX : rewrite, fixable });
  }
  const readsFrontmatter = wiring.target.kind !== 'plugin';
  if (readsFrontmatter && wiring.startCheck && wiring.entries.every(({ settings }) => settings)) {
    const message = "The frontmatter lacks the guard's hook, which the start check relies on.";
    faults.push({ code, severity: 'warning', message, hint: UPDATE });
  }
  return faults;
}

function startCheckFault(agent: AgentFacts, wiring: AgentWiring): Fault | undefined {
  const { disk, settings, cwd, env } = agent;
  const unguarded = 'Where hooks do not run, the agent runs without its guard.';
  const namesGuard = wiring.startCheck || wiring.entries.some((hook) => !hook.settings);
  if (wiring.isInPackage && !namesGuard) {
    const message =
      'The agent has the name of a guarded agent, whose policy applies to it here. In a fresh clone it runs without a guard.';
    const hint = 'Give it a name of its own, then adopt it.';
    return { code: 'hook-needs-trust', severity: 'warning', message, hint };
  }
  if (!wiring.startCheck) {
    const where = wiring.target.kind === 'plugin' ? ' where it came from, and export again' : '';
    const hint = `Add it with ${inlineCommand('update <name> --start-check')}${where}.`;
    const message = `The agent has no start check. ${unguarded}`;
    return { code: 'no-start-check', severity: 'note', message, hint };
  }
  const code = 'start-check';
  const off = startCheckSwitch(wiring, settings.files);
  if (off) {
    const message = `"${off.key}" in ${displayPath(off.file.file, cwd)} turns the start check off. ${unguarded}`;
    const hint = 'Remove that setting, or accept the risk with --no-start-check.';
    return { code, severity: 'warning', message, hint };
  }
  const rival = join(userFolder(env), startCheckFile('project'));
  if (wiring.target.kind === 'project' && disk.kind(rival)) {
    const message = `${displayPath(rival, cwd)} takes the place of the start check. ${unguarded}`;
    return { code, severity: 'warning', message, hint: 'Remove or rename that skill.' };
  }
  const obstacle = startCheckObstacle(agent, wiring, settings.files);
  if (!obstacle) return needsRootLaunch(agent) ? ROOT_ONLY : undefined;
  const message = `The agent does not start as a subagent. Its start check cannot pass, because ${obstacle.cause}.`;
  const hint = `${obstacle.remedy}, or accept the risk with --no-start-check.`;
  return { code, severity: 'error', message, hint };
}
