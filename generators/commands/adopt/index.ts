import type { GuardKind } from '../../../templates/guard/index.ts';
import type { AgentFlags } from '../../install/flags.ts';
import { overwrittenEdits } from '../../install/guard.ts';
import { overridesFrom } from '../../install/overrides.ts';
import { type AgentChange, applyInstall, planInstall, previewInstall } from '../../install/plan.ts';
import { probeWritten } from '../../install/probe.ts';
import { newFindings, validationError } from '../../install/validate.ts';
import { type Finding, findingsJson } from '../../lint/finding.ts';
import { showFindings } from '../../lint/show.ts';
import { type Overrides, readLock } from '../../lock/lock.ts';
import { retryIfStale } from '../../plan/commit.ts';
import { effective, type Plan } from '../../plan/plan.ts';
import { DRY_RUN, planJson, showDiff, showPlan } from '../../plan/show.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { Cancelled, UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { confirmOrCancel } from '../../shared/terminal/ask.ts';
import { paragraphs, wrap } from '../../shared/terminal/text.ts';
import { agentsFolder, rootOf, targetOf } from '../../wiring/target.ts';
import { findAgent, type Scene, sceneOf } from './find.ts';
import { agentJson, nextSteps, type Refusal, showProposal, showRefusal } from './output.ts';
import { type Proposal, prepareAdoption } from './prepare.ts';
import { candidatesOf, pickAgents, pickCommands } from './questions.ts';

export type AdoptFlags = { hook?: GuardKind } & Pick<
  AgentFlags,
  | 'tools'
  | 'allowCommand'
  | 'allowPath'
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
  const scene = sceneOf(target, readLock(target.folder), context);
  const candidates = candidatesOf(scene);
  const mustPick = names.length === 0 && candidates.length > 0;
  const operands = mustPick ? await pickAgents(candidates, scene) : [...new Set(names)];

  const { proposals, refusals, findings } = await gather(operands, typed, scene);
  const changes = proposals.map(({ change }) => change);
  let plan = await previewInstall(target, changes);
  const hasWork = effective(plan).length > 0;
  const changed = proposals.filter(isChanged);
  const preview = paragraphs([
    ...changed.map((proposal) => showProposal(proposal, target, cwd)),
    showFindings(findings, cwd),
  ]);

  const asks = interactive && hasWork && !flags.dryRun;
  if (!flags.force && !flags.dryRun) await refuseLostEdits(changes, scene);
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
      files: planJson(plan, cwd),
      findings: findingsJson(findings, cwd),
      probe: probe.json,
      agents: [...agents, ...refusals],
    },
    text: paragraphs([
      !asks && preview,
      flags.dryRun && showDiffs(changes, cwd),
      showPlan(effective(plan), cwd),
      probe.text,
      ...refusals.map(showRefusal),
      operands.length === 0 && wrap(`There is no agent left to adopt in ${folder}.`),
      proposals.length > 0 && !hasWork && 'Already adopted: nothing to change.',
      flags.dryRun ? DRY_RUN : changed.length > 0 && nextSteps(changed, target),
    ]),
  };
}

/** Works out and validates each adoption. One agent's trouble does not hold the others back. */
async function gather(
  operands: string[],
  typed: Overrides,
  scene: Scene,
): Promise<{ proposals: Proposal[]; refusals: Refusal[]; findings: Finding[] }> {
  const refusals: Refusal[] = [];
  const refuse = (name: string, error: unknown): void => {
    const endsTheRun = error instanceof Cancelled || operands.length === 1;
    if (endsTheRun || !(error instanceof UserError)) throw error;
    refusals.push({ name, status: 'refused', message: error.message, hint: error.hint });
  };

  const byFile = new Map<string, Proposal>();
  for (const operand of operands) {
    try {
      const proposal = await propose(operand, typed, scene);
      byFile.set(proposal.change.agent.path, proposal);
    } catch (error) {
      refuse(operand, error);
    }
  }

  const changes = [...byFile.values()].map(({ change }) => change);
  const planned = planInstall(scene.target, changes);
  const findingsByFile = newFindings([...byFile.keys()], planned, scene.context);
  const findings = new Set<Finding>();
  for (const { name, agent } of changes) {
    const own = findingsByFile.get(agent.path) ?? [];
    if (own.some(({ severity }) => severity === 'error')) {
      refuse(name, validationError(own, scene.context.cwd));
      byFile.delete(agent.path);
    } else {
      for (const finding of own) findings.add(finding);
    }
  }
  return { proposals: [...byFile.values()], refusals, findings: [...findings] };
}

async function propose(operand: string, typed: Overrides, scene: Scene): Promise<Proposal> {
  const agent = findAgent(operand, scene);
  const proposal = prepareAdoption(agent, typed, scene);
  if (!scene.context.interactive) return proposal;
  const picked = await pickCommands(proposal, rootOf(scene.target));
  if (picked.length === 0) return proposal;
  const allowCommands = [...(typed.allowCommands ?? []), ...picked];
  return prepareAdoption(agent, { ...typed, allowCommands }, scene);
}

function isChanged({ change }: Proposal): boolean {
  return !change.earlier || effective([change.agent, ...change.files]).length > 0;
}

function showDiffs(changes: AgentChange[], cwd: string): string {
  const files: Plan = changes.flatMap(({ agent, files }) => [agent, ...files]);
  return paragraphs(effective(files).map((file) => showDiff(file, cwd)));
}

/** Adopting installs this release's guard program, over any edits to the one that is there. */
async function refuseLostEdits(changes: AgentChange[], scene: Scene): Promise<void> {
  const { cwd, interactive } = scene.context;
  const edited = overwrittenEdits(scene.target, scene.lock, changes);
  if (edited.length === 0) return;
  const names = edited.map(({ path }) => displayPath(path, cwd)).join(', ');
  if (!interactive)
    throw new UserError(`Nothing was written: ${names} has local edits.`, '--force replaces it.');
  const diffs = paragraphs(edited.map((change) => showDiff(change, cwd)));
  await confirmOrCancel(diffs, 'Replace what is there?', false);
}
