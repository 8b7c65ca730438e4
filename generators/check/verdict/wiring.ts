import { toolList } from '../../claude/tools.ts';
import { WIRING_FORMAT } from '../../guard/door/names.ts';
import { AGENT_MATCHER, SETTINGS_MATCHER } from '../../wiring/hook-entries.ts';
import { findHookProgram, type HookProgram } from '../../wiring/hook-program.ts';
import { oldFormat } from '../../wiring/identify.ts';
import { targetServing } from '../../wiring/packages.ts';
import { startCheckName } from '../../wiring/start-check.ts';
import {
  bareName,
  projectTarget,
  rootOf,
  type Target,
  type TargetKind,
} from '../../wiring/target.ts';
import type { AgentFacts } from './agent.ts';
import { type PlacedHook, sharedEntries } from './guards.ts';

/** How create-subagent's hook reaches an agent. */
export interface AgentWiring {
  target: Target;
  /** Undefined if the agent names the guard but has no policy or script. */
  program: HookProgram | undefined;
  /** The format of its hook entries. */
  format: number;
  /** It lies in a package, so no launch that loads it reads the root's shared settings. */
  isInPackage: boolean;
  /** Its frontmatter preloads the start check. */
  startCheck: boolean;
  /** Our hooks for it, in its frontmatter and in settings, intact or not. */
  entries: PlacedHook[];
}

/** Undefined for an agent that our hook leaves alone. */
export function findWiring(agent: AgentFacts, guards: PlacedHook[]): AgentWiring | undefined {
  const home = findTarget(agent);
  if (!home) return undefined;
  // Most agents show no sign of our guard, and then the disk need not be searched.
  const hasSign = guards.length > 0 || agent.fields.skills || sharedEntries(agent).length > 0;
  if (!hasSign && home.kind !== 'plugin') return undefined;
  const target = home.kind === 'project' ? targetServing(agent.disk, rootOf(home)) : home;
  const own = guards.filter((hook) => hook.own);
  const program = findProgram(agent, target, own);
  const startCheck = toolList(agent.fields.skills).includes(startCheckName(target));
  const namesGuard = startCheck || own.some(({ settings }) => !settings);
  if (!program && !namesGuard) return undefined;

  const shared = sharedEntries(agent).filter((hook) => kindServedBy(hook) === target.kind);
  const all = [...own, ...shared];
  // Without any entry, a project's policy is left over from a hook that the user took out.
  if (!namesGuard && all.length === 0 && target.kind !== 'plugin') return undefined;
  // The local settings outlast a pull or a change of branch, so they may be of another format.
  const first = all.find(({ settings }) => settings?.layer !== 'local') ?? all[0];
  const format = formatOf(first);
  const entries = all.filter((hook) => formatOf(hook) === format);
  const isInPackage = target.folder !== home.folder;
  return { target, program, format, isInPackage, startCheck, entries };
}

/** An earlier release wired it. It runs on that release's files until the next write. */
export function isOld({ format }: AgentWiring): boolean {
  return format < WIRING_FORMAT;
}

function formatOf(hook: PlacedHook | undefined): number {
  return oldFormat(hook?.own) ?? WIRING_FORMAT;
}

/** A command of format 1 names its script itself. */
function findProgram(
  { disk, name }: AgentFacts,
  { folder }: Target,
  hooks: PlacedHook[],
): HookProgram | undefined {
  const own = hooks.find(({ settings }) => !settings)?.own;
  if (own?.form !== 'format-1') return findHookProgram(disk, folder, bareName(name));
  const { anchorFile: file, interpreter, script } = own;
  if (file === script) return { kind: 'script', file, interpreter, script };
  return findHookProgram(disk, folder, own.agent);
}

function kindServedBy({ settings }: PlacedHook): TargetKind {
  const layer = settings?.layer;
  return layer === 'user' || layer === 'plugin' ? layer : 'project';
}

function findTarget({ agentFolder: { scope, root, plugin } }: AgentFacts): Target | undefined {
  if (scope === 'plugin') return { kind: 'plugin', folder: root, plugin };
  if (scope === 'user') return { kind: 'user', folder: root };
  return scope === 'project' ? projectTarget(root) : undefined;
}

/** Whether an entry of ours is as we wrote it, in all that decides if and when it blocks. */
export function isIntact(hook: PlacedHook, { target }: AgentWiring): boolean {
  const { own, event, matcher, handler, settings } = hook;
  if (handler.async === true || ['if', 'args', 'once'].some((key) => key in handler)) return false;
  if (own?.form !== 'current') return own?.form !== 'altered';
  if (own.target !== target.kind || own.place !== (settings ? event : 'agent')) return false;
  if (event !== 'PreToolUse') return matcher === '';
  return matcher === (settings ? SETTINGS_MATCHER : AGENT_MATCHER);
}
