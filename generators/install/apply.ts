import { stripVTControlCharacters } from 'node:util';
import { type Finding, findingsJson } from '../check/finding.ts';
import type { Expected } from '../claude/probe/probe.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';
import { commitPlan } from '../shared/plan/commit.ts';
import { effective, type Plan } from '../shared/plan/plan.ts';
import { planJson, showDiffs } from '../shared/plan/show.ts';
import { confirmOrCancel } from '../shared/terminal/ask.ts';
import type { AgentFlags } from './flags.ts';
import { notProbed, type ProbeReport, probeAgents } from './probe.ts';

/** Changes that are planned and validated. `planChanges` gives these for a project's agents. */
export interface PlannedChanges {
  plan: Plan;
  findings: Finding[];
  /** What the user should know although nothing is wrong. */
  warnings: string[];
  /** What the plan would overwrite or delete of the user's own text, as changes to show. */
  lostEdits: Plan;
  /** The folders whose files other runs may be changing too. */
  folders: string[];
  /** The agents that Claude Code must load afterwards. Only --require-probe asks about all. */
  agents: (Expected & { isUnchanged?: boolean })[];
  /** Gives the plan to write once the folders are locked. It may throw StalePlanError. */
  planAgain?: () => Plan;
}

export type LossRefusal = (names: string) => UserError;

/** What the user must agree to. `--yes` answers only `confirm`. */
interface Questions {
  /** A source's scripts and servers, as `showGrants` prints them. They need a yes or --trust. */
  grants?: string;
  /** With this, lost edits need a yes or --force. `refusal` gets the names of their files. */
  loss?: { question?: string; refusal: LossRefusal };
  /** Asked last, and only on a terminal. */
  confirm?: { preview: string; question: string; byDefault: boolean };
}

export interface Applied {
  /** As it was written, or as it would be in a dry run. */
  plan: Plan;
  probe: ProbeReport;
  /** The user has seen the preview of `confirm`. */
  wasPreviewed: boolean;
  /** The flags that would have said what the user answered. */
  answered: { trust?: true; force?: true };
  /** The keys that the JSON of every command that writes has. */
  json: object;
}

/** The one way in which commands write agents: it asks, writes all files or none, and probes. */
export async function applyChanges(
  planned: PlannedChanges,
  questions: Questions,
  flags: AgentFlags,
  context: Context,
): Promise<Applied> {
  let { plan } = planned;
  const { confirm } = questions;
  const writes = !flags.dryRun && effective(plan).length > 0;
  const answered = writes ? await askForConsent(planned, questions, flags, context) : {};
  const wasPreviewed = writes && context.interactive && confirm !== undefined;
  if (wasPreviewed) await confirmOrCancel(confirm.preview, confirm.question, confirm.byDefault);

  let probe = notProbed('Nothing was written.');
  if (!flags.dryRun) {
    plan = await commitPlan(plan, planned);
    const agents = planned.agents.filter(({ isUnchanged }) => flags.requireProbe || !isUnchanged);
    if (agents.length > 0) probe = await probeAgents(agents, flags, context);
  }
  const json = {
    files: planJson(plan, context.cwd),
    findings: findingsJson(planned.findings, context.cwd),
    probe: probe.json,
    warnings: planned.warnings,
  };
  return { plan, probe, wasPreviewed, answered, json };
}

async function askForConsent(
  { lostEdits }: PlannedChanges,
  { grants, loss }: Questions,
  flags: AgentFlags,
  { cwd, interactive }: Context,
): Promise<Applied['answered']> {
  const answered: Applied['answered'] = {};
  if (grants && !flags.trust) {
    const message = `Nothing was written: this needs your consent.\n${stripVTControlCharacters(grants)}`;
    if (!interactive) throw new UserError(message, 'Read it, then pass --trust.');
    await confirmOrCancel(grants, 'Do you trust the source with this?', false);
    answered.trust = true;
  }
  if (loss && lostEdits.length > 0 && !flags.force) {
    const names = lostEdits.map(({ path }) => displayPath(path, cwd));
    if (!interactive) throw loss.refusal(names.join(', '));
    const { question = 'Replace what is there?' } = loss;
    await confirmOrCancel(showDiffs(lostEdits, cwd), question, false);
    answered.force = true;
  }
  return answered;
}

/** The usual `refusal`. `verb` says what was to happen. */
export function hasLocalEdits(verb: string, hint = '--force replaces it.'): LossRefusal {
  return (names) => new UserError(`Nothing was ${verb}: ${names} has local edits.`, hint);
}
