import type { AgentFlags } from '../install/flags.ts';
import type { AgentChange } from '../install/plan.ts';
import { notProbed, type ProbeReport } from '../install/probe.ts';
import type { Finding } from '../lint/finding.ts';
import type { Plan } from '../plan/plan.ts';
import type { AgentRequest, RenderedAgent } from '../render/agent.ts';
import type { Context } from '../shared/command.ts';
import type { Target } from '../wiring/target.ts';

/** One run of the generator: what was asked for, and what each step leaves for the next. */
export interface CreateState {
  context: Context;
  flags: AgentFlags;
  target: Target;
  requests: AgentRequest[];
  renderedAgents: RenderedAgent[];
  agentChanges: AgentChange[];
  findings: Finding[];
  /** What the sources would be granted, ready to print. */
  grants: string;
  plan: Plan;
  isNewFolder: boolean;
  probe: ProbeReport;
}

export function newState(
  requests: AgentRequest[],
  target: Target,
  flags: AgentFlags,
  context: Context,
): CreateState {
  const probe = notProbed('Nothing was written.');
  return {
    context,
    flags,
    target,
    requests,
    renderedAgents: [],
    agentChanges: [],
    findings: [],
    grants: '',
    plan: [],
    isNewFolder: false,
    probe,
  };
}
