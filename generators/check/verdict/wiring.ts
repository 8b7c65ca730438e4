import { join } from 'node:path';
import { toolList } from '../../claude/tools.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import type { Format1Hook } from '../../wiring/format-1.ts';
import { matcherOf } from '../../wiring/hook-entries.ts';
import { type HookProgram, hookProgramOf } from '../../wiring/hook-program.ts';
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
  /** Set for an agent that still has the one command per agent and place of wiring format 1. */
  format1?: Format1Hook & { matcher: string };
  /** It lies in a package, so no launch that loads it reads the root's shared settings. */
  isInPackage?: boolean;
  /** Its frontmatter preloads the start check. */
  startCheck: boolean;
  /** Our hooks for it, in its frontmatter and in settings, intact or not. */
  entries: PlacedHook[];
}

/** Undefined for an agent that our hook leaves alone. */
export function wiringOf(agent: AgentFacts, guards: PlacedHook[]): AgentWiring | undefined {
  const home = targetOf(agent);
  if (!home) return undefined;
  const own = guards.filter((hook) => hook.own);
  const inFrontmatter = own.filter(({ settings }) => !settings);
  const format1 = format1Of(inFrontmatter);
  if (format1) return format1Wiring(agent, home, format1, own);

  const target = home.kind === 'project' ? targetServing(agent.disk, rootOf(home)) : home;
  const program = hookProgramOf(agent.disk, target.folder, bareName(agent.name));
  const skills = toolList(agent.fields.skills);
  const startCheck = skills.includes(startCheckName(target));
  const namesGuard = startCheck || inFrontmatter.length > 0;
  if (!program && !namesGuard) return undefined;
  const shared = sharedEntries(agent).filter((hook) => kindServedBy(hook) === target.kind);
  // In a plugin, a policy is never left over from a hook in the frontmatter.
  if (namesGuard || shared.length > 0 || target.kind === 'plugin') {
    const isInPackage = target.folder !== home.folder;
    return { target, program, isInPackage, startCheck, entries: [...inFrontmatter, ...shared] };
  }
  // The frontmatter has lost its hook, but format 1 entries in the settings may still run.
  const leftOver = format1Of(own);
  return leftOver && format1Wiring(agent, target, leftOver, own);
}

function kindServedBy({ settings }: PlacedHook): TargetKind {
  const layer = settings?.layer;
  return layer === 'user' || layer === 'plugin' ? layer : 'project';
}

function targetOf({ agentFolder: { scope, root, plugin } }: AgentFacts): Target | undefined {
  if (scope === 'plugin') return { kind: 'plugin', folder: root, plugin };
  if (scope === 'user') return { kind: 'user', folder: root };
  return scope === 'project' ? projectTarget(root) : undefined;
}

function format1Of(hooks: PlacedHook[]): AgentWiring['format1'] {
  for (const { own, matcher } of hooks) {
    if (own?.form === 'format-1') return { ...own, matcher };
  }
  return undefined;
}

function format1Wiring(
  { disk }: AgentFacts,
  target: Target,
  format1: NonNullable<AgentWiring['format1']>,
  hooks: PlacedHook[],
): AgentWiring {
  const { anchorFile: file, interpreter, script } = format1;
  const kind = script === GUARD_SCRIPT ? 'policy' : 'script';
  const exists = kind === 'script' || disk.kind(join(target.folder, file));
  // A local entry outlives a change of hook that came with a pull or another branch.
  const entries = hooks.filter(
    ({ own, matcher }) =>
      own?.form === 'format-1' && own.anchorFile === file && matcher === format1.matcher,
  );
  const program: HookProgram = { kind, file, interpreter, script };
  return { target, program: exists ? program : undefined, format1, startCheck: false, entries };
}

/** Whether an entry of ours is as we wrote it, in all that decides if and when it blocks. */
export function isIntact(hook: PlacedHook, { target }: AgentWiring): boolean {
  const { own, event, matcher, handler, settings } = hook;
  if (handler.async === true || ['if', 'args', 'once'].some((key) => key in handler)) return false;
  if (own?.form !== 'current') return own?.form !== 'altered';
  if (own.target !== target.kind || own.place !== (settings ? 'settings' : 'agent')) return false;
  return matcher === (event === 'PreToolUse' ? matcherOf(target.kind) : '');
}
