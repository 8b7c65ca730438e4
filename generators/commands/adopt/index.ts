import { showFindings } from '../../check/show.ts';
import type { GuardKind } from '../../guard/index.ts';
import { changesFiles, ownFiles } from '../../install/agent-change.ts';
import { applyChanges, hasLocalEdits } from '../../install/apply.ts';
import type { PolicyFlags, ProbeFlags, WriteFlags } from '../../install/flags.ts';
import { overridesFrom } from '../../install/overrides.ts';
import { planChanges } from '../../install/plan-changes.ts';
import { Refusals, showSkipped } from '../../install/refusals.ts';
import { type Snapshot, withSnapshot } from '../../install/snapshot.ts';
import type { Overrides } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { displayPath } from '../../shared/paths.ts';
import { effective } from '../../shared/plan/plan.ts';
import { DRY_RUN, showDiffs, showPlan } from '../../shared/plan/show.ts';
import { paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { distinctBy } from '../../shared/values.ts';
import { agentsFolder, rootOf } from '../../wiring/target.ts';
import { findAgent, type Inventory, takeInventory } from './find.ts';
import { agentJson, nextSteps, showProposal } from './output.ts';
import { type AdoptionProposal, prepareAdoption } from './prepare.ts';
import { listCandidates, pickAgents, pickCommands } from './questions.ts';
import { refuseUnmetOrders } from './unmet-orders.ts';

type AdoptFlags = WriteFlags & PolicyFlags & ProbeFlags & { hook?: GuardKind; tools?: string };

export function run(names: string[], flags: AdoptFlags, context: Context): Promise<Outcome> {
  return withSnapshot(flags, context, (snapshot) => adopt(snapshot, names, flags, context));
}

async function adopt(
  snapshot: Snapshot,
  names: string[],
  flags: AdoptFlags,
  context: Context,
): Promise<Outcome> {
  const { cwd } = context;
  const { target } = snapshot;
  const typed = overridesFrom(flags, cwd);
  const inventory = takeInventory(target, snapshot.lock, context);
  const candidates = listCandidates(inventory);
  const mustPick = names.length === 0 && candidates.length > 0;
  const operands = mustPick ? await pickAgents(candidates, inventory) : [...new Set(names)];

  const refusals = new Refusals(() => operands.length === 1);
  const named = operands.map((name) => ({ name }));
  const proposed = await refusals.map(named, ({ name }) => propose(name, typed, inventory));
  const distinct = distinctBy(proposed, ({ change }) => change.agent.path);
  const planned = await planChanges(
    snapshot,
    distinct.map(({ change }) => change),
    context,
    { refusals },
  );
  const proposals = distinct.filter(({ change }) => planned.changes.includes(change));
  const changed = proposals.filter(({ change }) => changesFiles(change));
  const preview = paragraphs([
    ...changed.map((proposal) => showProposal(proposal, target, context)),
    showFindings(planned.findings, cwd),
    planned.warnings.map(warning).join('\n'),
  ]);
  const questions = {
    // Adopting installs this release's guard program, over any edits to the one that is there.
    loss: { refusal: hasLocalEdits('written') },
    confirm: { preview, question: 'Adopt as shown?', byDefault: true },
  };
  const { plan, json, probe, wasPreviewed } = await applyChanges(
    planned,
    questions,
    flags,
    context,
  );

  const agents = proposals.map((proposal) => ({
    name: proposal.change.name,
    status: changed.includes(proposal) ? 'adopted' : 'unchanged',
    ...agentJson(proposal, target, context),
  }));
  const folder = displayPath(agentsFolder(target), cwd);
  return {
    exitCode: refusals.agents.length > 0 || probe.failed ? 1 : 0,
    json: { ...json, agents: [...agents, ...refusals.agents] },
    text: paragraphs([
      !wasPreviewed && preview,
      flags.dryRun && showDiffs(effective(planned.changes.flatMap(ownFiles)), cwd),
      showPlan(effective(plan), cwd),
      probe.text,
      ...refusals.agents.map(showSkipped),
      operands.length === 0 && wrap(`There is no agent left to adopt in ${folder}.`),
      proposals.length > 0 && effective(plan).length === 0 && 'Already adopted: nothing to change.',
      flags.dryRun && DRY_RUN,
      !flags.dryRun && changed.length > 0 && nextSteps(changed, target),
    ]),
  };
}

async function propose(
  operand: string,
  typed: Overrides,
  inventory: Inventory,
): Promise<AdoptionProposal> {
  const agent = findAgent(operand, inventory);
  const proposal = prepareAdoption(agent, typed, inventory);
  if (!inventory.context.interactive) {
    refuseUnmetOrders(agent, proposal, inventory);
    return proposal;
  }
  const picked = await pickCommands(proposal, rootOf(inventory.target));
  if (picked.length === 0) return proposal;
  const allowCommands = [...(typed.allowCommands ?? []), ...picked];
  return prepareAdoption(agent, { ...typed, allowCommands }, inventory);
}
