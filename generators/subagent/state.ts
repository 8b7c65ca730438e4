import type { AgentRequest, RenderedAgent } from '../catalog/render/agent.ts';
import type { Finding } from '../check/finding.ts';
import type { AgentChange } from '../install/agent-change.ts';
import type { CreateFlags } from '../install/flags.ts';
import { notProbed, type ProbeReport } from '../install/probe.ts';
import type { Context } from '../shared/command.ts';
import type { Plan } from '../shared/plan/plan.ts';
import type { Target } from '../wiring/target.ts';
import type { Draft } from './draft.ts';

/**
 * Which of the generator's questions are asked. The wizard asks only the essential ones, since the
 * rest can be changed from its summary. The plop command has no summary, and asks them all.
 */
export type Asking = 'none' | 'essential' | 'all';

/** What a run of the generator starts from. */
export interface CreateOptions {
  context: Context;
  flags: CreateFlags;
  target: Target;
  asking: Asking;
  drafts: Draft[];
}

export interface PlannedAgent extends RenderedAgent {
  request: AgentRequest;
  change: AgentChange;
}

/** One run of the generator: its options, and what each action leaves for the next. */
export interface CreateState extends CreateOptions {
  /** The options as they were before any question. */
  start: CreateOptions;
  agents: PlannedAgent[];
  /** What the user should know although nothing is wrong, such as a folder that was not found. */
  notices: string[];
  /** What the sources would be granted, ready to print. */
  grants: string;
  plan: Plan;
  findings: Finding[];
  isNewFolder: boolean;
  probe: ProbeReport;
  /** What an action threw, of which plop keeps only the message. */
  error?: unknown;
}

export function newState(options: CreateOptions): CreateState {
  return {
    ...options,
    start: options,
    agents: [],
    notices: [],
    grants: '',
    plan: [],
    findings: [],
    isNewFolder: false,
    probe: notProbed(
      options.flags.probe === false ? '--no-probe was given.' : 'Nothing was written.',
    ),
  };
}
