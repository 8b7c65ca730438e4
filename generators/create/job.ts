import type { Finding } from '../check/finding.ts';
import type { Context } from '../cli/command.ts';
import type { AgentFlags } from '../cli/flags.ts';
import type { Scope } from '../files/scope.ts';
import type { Revision } from '../lock/revision.ts';
import type { Plan } from '../plan/plan.ts';
import type { Draft, Order } from '../render/draft.ts';
import { notProbed, type ProbeReport } from './probing.ts';

/** One run of the generator: what was asked for, and what each step leaves for the next. */
export interface Job {
  context: Context;
  flags: AgentFlags;
  scope: Scope;
  orders: Order[];
  drafts: Draft[];
  revisions: Revision[];
  findings: Finding[];
  /** What the sources would be granted, ready to print. */
  grants: string;
  plan: Plan;
  isNewFolder: boolean;
  probe: ProbeReport;
}

export function newJob(orders: Order[], scope: Scope, flags: AgentFlags, context: Context): Job {
  const probe = notProbed('Nothing was written.');
  return {
    context,
    flags,
    scope,
    orders,
    drafts: [],
    revisions: [],
    findings: [],
    grants: '',
    plan: [],
    isNewFolder: false,
    probe,
  };
}
