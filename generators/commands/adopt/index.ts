import type { Finding } from '../../check/finding.ts';
import { showFindings } from '../../check/show.ts';
import type { GuardKind } from '../../guard/index.ts';
import { ownFilesOf } from '../../install/agent-change.ts';
import { applyInstall } from '../../install/apply.ts';
import { confirmLoss } from '../../install/consent.ts';
import type { AgentFlags } from '../../install/flags.ts';
import { overwrittenEdits } from '../../install/guard.ts';
import { readRecords } from '../../install/installed.ts';
import { overridesFrom } from '../../install/overrides.ts';
import { planInstall, previewInstall } from '../../install/plan.ts';
import { probeWritten } from '../../install/probe.ts';
import { refusedAgent, type SkippedAgent, showSkipped, writtenJson } from '../../install/report.ts';
import { newFindings, validationError } from '../../install/validate.ts';
import type { Overrides } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { Cancelled, UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { retryIfStale } from '../../shared/plan/commit.ts';
import { effective } from '../../shared/plan/plan.ts';
import { DRY_RUN, showDiffs, showPlan } from '../../shared/plan/show.ts';
import { confirmOrCancel } from '../../shared/terminal/ask.ts';
import { paragraphs, wrap } from '../../shared/terminal/text.ts';
import { agentsFolder, rootOf, targetOf } from '../../wiring/target.ts';
import { findAgent, type Inventory, inventoryOf } from './find.ts';
import { agentJson, nextSteps, showProposal } from './output.ts';
import { type AdoptionProposal, prepareAdoption } from './prepare.ts';
import { candidatesOf, pickAgents, pickCommands } from './questions.ts';

export type AdoptFlags = { hook?: GuardKind } & Pick<
  AgentFlags,
  | 'tools'
  | 'allowCommand'
  | 'allowPath'
  | 'denyCommand'
  | 'denyPath'
  | 'startCheck'
  | 'probe'
  | 'requireProbe'
  | 'claude'
  | 'user'
  | 'force'
  | 'dryRun'
>;

export function run(names: string[], flags: AdoptFlags, context: Context): Promise<Outcome> {
  return retryIfStale(() => adopt(names, flags, context), context.interactive);
}

async function adopt(names: string[], flags: AdoptFlags, context: Context): Promise<Outcome> {
  const { cwd, interactive } = context;
  const target = targetOf(flags.user ? 'user' : 'project', cwd, context.env);
  const typed = overridesFrom(flags, cwd);
  const inventory = inventoryOf(target, readRecords(target), context);
  const candidates = candidatesOf(inventory);
  const mustPick = names.length === 0 && candidates.length > 0;
  const operands = mustPick ? await pickAgents(candidates, inventory) : [...new Set(names)];

  const { proposals, refusals, findings } = await gather(operands, typed, inventory);
  const changes = proposals.map(({ change }) => change);
  let plan = await previewInstall(target, changes);
  const hasWork = effective(plan).length > 0;
  const changed = proposals.filter(isChanged);
  const preview = paragraphs([
    ...changed.map((proposal) => showProposal(proposal, target, cwd)),
    showFindings(findings, cwd),
  ]);

  const asks = interactive && hasWork && !flags.dryRun;
  if (!flags.force && !flags.dryRun) {
    // Adopting installs this release's guard program, over any edits to the one that is there.
    await confirmLoss(overwrittenEdits(target, inventory.lock, changes), context, hasLocalEdits);
  }
  if (asks) await confirmOrCancel(preview, 'Adopt as shown?', true);
  if (!flags.dryRun) plan = await applyInstall(target, changes, plan);
  const probed = (flags.requireProbe ? proposals : changed).map(({ change }) => change);
  const probe = await probeWritten(probed, flags, context);

  const agents = proposals.map((proposal) => ({
    name: proposal.change.name,
    status: changed.includes(proposal) ? 'adopted' : 'unchanged',
    ...agentJson(proposal, target, cwd),
  }));
  const folder = displayPath(agentsFolder(target), cwd);
  return {
    exitCode: refusals.length > 0 || probe.failed ? 1 : 0,
    json: {
      ...writtenJson(plan, findings, probe, cwd),
      agents: [...agents, ...refusals],
    },
    text: paragraphs([
      !asks && preview,
      flags.dryRun && showDiffs(effective(changes.flatMap(ownFilesOf)), cwd),
      showPlan(effective(plan), cwd),
      probe.text,
      ...refusals.map(showSkipped),
      operands.length === 0 && wrap(`There is no agent left to adopt in ${folder}.`),
      proposals.length > 0 && !hasWork && 'Already adopted: nothing to change.',
      flags.dryRun && DRY_RUN,
      !flags.dryRun && changed.length > 0 && nextSteps(changed, target),
    ]),
  };
}

/** Works out and validates each adoption. An error for one agent does not stop the others. */
async function gather(
  operands: string[],
  typed: Overrides,
  inventory: Inventory,
): Promise<{ proposals: AdoptionProposal[]; refusals: SkippedAgent[]; findings: Finding[] }> {
  const refusals: SkippedAgent[] = [];
  const refuse = (name: string, error: unknown): void => {
    const endsTheRun = error instanceof Cancelled || operands.length === 1;
    if (endsTheRun || !(error instanceof UserError)) throw error;
    refusals.push(refusedAgent(name, error));
  };

  const byFile = new Map<string, AdoptionProposal>();
  for (const operand of operands) {
    try {
      const proposal = await propose(operand, typed, inventory);
      byFile.set(proposal.change.agent.path, proposal);
    } catch (error) {
      refuse(operand, error);
    }
  }

  const changes = [...byFile.values()].map(({ change }) => change);
  const planned = planInstall(inventory.target, changes);
  const findingsByFile = newFindings([...byFile.keys()], planned, inventory.context);
  const findings = new Set<Finding>();
  for (const { name, agent } of changes) {
    const own = findingsByFile.get(agent.path) ?? [];
    if (own.some(({ severity }) => severity === 'error')) {
      refuse(name, validationError(own, inventory.context.cwd));
      byFile.delete(agent.path);
    } else {
      for (const finding of own) findings.add(finding);
    }
  }
  return { proposals: [...byFile.values()], refusals, findings: [...findings] };
}

async function propose(
  operand: string,
  typed: Overrides,
  inventory: Inventory,
): Promise<AdoptionProposal> {
  const agent = findAgent(operand, inventory);
  const proposal = prepareAdoption(agent, typed, inventory);
  if (!inventory.context.interactive) return proposal;
  const picked = await pickCommands(proposal, rootOf(inventory.target));
  if (picked.length === 0) return proposal;
  const allowCommands = [...(typed.allowCommands ?? []), ...picked];
  return prepareAdoption(agent, { ...typed, allowCommands }, inventory);
}

function isChanged({ change }: AdoptionProposal): boolean {
  return !change.earlier || effective(ownFilesOf(change)).length > 0;
}

function hasLocalEdits(names: string): UserError {
  return new UserError(`Nothing was written: ${names} has local edits.`, '--force replaces it.');
}
