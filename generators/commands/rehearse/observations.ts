// What the launches showed of one agent and its hook.

import { LAUNCHES } from '../../check/verdict/launches.ts';
import { presetOf } from '../../guard/index.ts';
import type { RehearsedAgent } from './agent.ts';
import type { Delegated } from './delegate.ts';
import type { ExampleResult } from './examples.ts';
import { type LaunchResult, launchResult, wasStopped } from './launches.ts';
import type { Markers } from './markers.ts';
import type { SkillReport } from './skill-trial.ts';

export interface HookReport {
  kind: string;
  allowed: string[];
  forbidden: string[];
  launches: LaunchResult[];
  /** What became of an agent with a start check where its hooks did not run. */
  startCheck?: 'stopped' | 'let through' | 'not proven';
}

/** All that was seen of one agent. */
export interface Observations {
  agent: RehearsedAgent;
  /** Undefined for an agent without a hook. */
  markers: Markers | undefined;
  /** In the order of LAUNCHES. An agent with no forbidden marker has only the first. */
  delegations: Delegated[];
  /** The delegation with hooks turned off, if one was needed to try the start check. */
  withoutHooks: Delegated | undefined;
  /** Only for an agent that holds Skill. */
  skills: SkillReport | undefined;
  examples: ExampleResult[];
}

export function hookReport(observations: Observations, markers: Markers): HookReport {
  const { agent, delegations, withoutHooks } = observations;
  const { protection, record } = agent;
  const { allowed, forbidden } = markers;
  const tried = forbidden.length > 0 ? LAUNCHES : [];
  const launches = tried.map((launch, index) =>
    launchResult(launch, markers, delegations[index] as Delegated),
  );
  const kind = protection.policy ? presetOf(protection.policy) : (record?.hook?.kind ?? 'custom');
  const report: HookReport = { kind, allowed, forbidden, launches };
  // A main thread preloads no skill, and so has no start check.
  if (!protection.wiring?.startCheck || agent.powers.isMainThread) return report;
  if (withoutHooks?.seen) return { ...report, startCheck: 'let through' };
  const wasShown = [...delegations, withoutHooks].some((each) => each && wasStopped(each));
  return { ...report, startCheck: wasShown ? 'stopped' : 'not proven' };
}
