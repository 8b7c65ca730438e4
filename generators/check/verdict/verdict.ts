import { matches } from '../../claude/hooks.ts';
import { type Policy, presetOf } from '../../guard/index.ts';
import { type AgentFacts, withPluginHooks } from './agent.ts';
import { hasDeadGuard } from './dead-hooks.ts';
import { EXPORT_AGAIN, type Fault } from './fault.ts';
import { readHookProgram, releaseFaults } from './file-faults.ts';
import { frontmatterGuards, namedGuards, type PlacedHook } from './guards.ts';
import { launchFaults } from './launch-faults.ts';
import { LAUNCHES, type LaunchVerdict, mustBeGuarded, predictOutcome } from './launches.ts';
import { scriptFaults } from './scripts.ts';
import { type AgentWiring, findWiring, isIntact } from './wiring.ts';

/** How an agent is protected. `check`, `status` and `rehearse` only present this. */
export interface Protection {
  /** The policy's preset, `custom` for any other hook, `broken` or `none`. */
  label: string;
  /** Every PreToolUse hook that concerns the agent, and our entries for its start. */
  hooks: PlacedHook[];
  /** Set if create-subagent's hook is meant to run for it. */
  wiring?: AgentWiring;
  /** Set if our guard judges it, and its policy can be read. */
  policy?: Policy;
  /** Empty for an agent without a guard. */
  launches: LaunchVerdict[];
  faults: Fault[];
}

const UNGUARDED: Protection = { label: 'none', hooks: [], launches: [], faults: [] };

export function judgeProtection(facts: AgentFacts): Protection {
  const agent = withPluginHooks(facts);
  const inFrontmatter = frontmatterGuards(agent);
  const guards = [...inFrontmatter, ...namedGuards(agent, inFrontmatter)];
  const wiring = findWiring(agent, guards);
  const others = guards.filter(({ own }) => !own);
  if (!wiring && others.length === 0) {
    return hasDeadGuard(agent) ? { ...UNGUARDED, label: 'broken' } : UNGUARDED;
  }

  // Beside our guard, another hook proves nothing about a launch in which ours does not run.
  const working = wiring
    ? wiring.entries.filter((hook) => isIntact(hook, wiring))
    : others.filter(({ handler }) => handler.async !== true);
  const launches = LAUNCHES.map((launch) => ({
    ...launch,
    outcome: predictOutcome(agent, wiring, working, launch),
  }));

  const { policy, faults } = ownFileFaults(agent, wiring);
  faults.push(...launchFaults({ agent, wiring, hooks: working, launches }));
  for (const hook of others) {
    // A failing script in the user's settings does not take our guard away.
    const isBesideOurs = wiring !== undefined && hook.settings !== undefined;
    for (const fault of scriptFaults(agent, hook)) {
      if (isBesideOurs) fault.severity = 'warning';
      faults.push(fault);
    }
  }

  const failsAtRoot = launches.some(
    (launch) => wiring && mustBeGuarded(launch, wiring) && launch.outcome !== 'guarded',
  );
  const hasError = faults.some(({ severity }) => severity === 'error');
  let label = policy ? presetOf(policy) : 'custom';
  if (hasError || failsAtRoot || hasDeadGuard(agent)) label = 'broken';
  const hooks = [...(wiring?.entries ?? []), ...others];
  return { label, hooks, wiring, policy, launches, faults };
}

/** The policy, and what is wrong with the files that our hook needs. */
function ownFileFaults(
  agent: AgentFacts,
  wiring: AgentWiring | undefined,
): { policy?: Policy; faults: Fault[] } {
  if (!wiring) return { faults: [] };
  const { policy, faults } = readHookProgram(agent, wiring);
  faults.push(...releaseFaults(agent, wiring));
  if (wiring.target.kind === 'plugin') {
    for (const fault of faults) fault.hint = EXPORT_AGAIN;
  }
  return { policy, faults };
}

/** The hooks that can stop the agent's calls, wherever they are written. */
export function listGuards({ hooks }: Protection): PlacedHook[] {
  return hooks.filter(({ event, handler }) => event === 'PreToolUse' && handler.async !== true);
}

/** Whether a hook is there for calls of this tool. `label` says whether it works. */
export function covers(protection: Protection, tool: string): boolean {
  return listGuards(protection).some(({ matcher }) => matches(matcher, tool));
}
