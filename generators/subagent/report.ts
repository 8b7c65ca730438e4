import { allowedToolsFlag } from '../agent/powers/describe-settings.ts';
import { listApprovals } from '../agent/powers/permissions.ts';
import { showFindings } from '../check/show.ts';
import { readSession } from '../claude/session.ts';
import type { Applied } from '../install/apply.ts';
import { NEEDS_CONSENT } from '../install/grants.ts';
import { recordedPowers } from '../install/powers.ts';
import { rehearseHint, showFile, showPowers } from '../install/preview.ts';
import { suggestExport } from '../install/tool-exports.ts';
import { effective } from '../shared/plan/plan.ts';
import { DRY_RUN, showDiffs, showPlan } from '../shared/plan/show.ts';
import { escapeControls, paragraphs, warning, wrapProse } from '../shared/terminal/text.ts';
import { equivalentCommand } from './equivalent.ts';
import type { CreateState } from './state.ts';

/** What a run of the generator did. */
export interface Creation {
  state: CreateState;
  applied: Applied;
  isNewFolder: boolean;
}

/** What the agents will be. A dry run also shows their text, and all that a real run would do. */
export function showPreview({ agents, grants, planned, flags, context }: CreateState): string {
  // The wizard's summary has shown it.
  if (context.interactive && !flags.dryRun) return '';
  const { plan, lostEdits, warnings, findings } = planned;
  const session = readSession(context);
  const powers = agents.map((agent) => showPowers(agent, session));
  const remarks = [grants, warnings.map(warning).join('\n'), showFindings(findings, context.cwd)];
  if (!flags.dryRun) return paragraphs([...powers, ...remarks]);
  const needsForce = lostEdits.length > 0 && !flags.force;
  return paragraphs([
    ...agents.flatMap((agent, index) => [showFile(agent.record.text), powers[index] ?? '']),
    ...remarks,
    showDiffs(lostEdits, context.cwd),
    showPlan(plan, context.cwd),
    grants !== '' && !flags.trust && NEEDS_CONSENT,
    needsForce && 'Replacing files that differ needs a yes at the prompt, or --force.',
    DRY_RUN,
  ]);
}

export function showWritten({ state, applied: { plan, probe } }: Creation): string {
  const { agents, flags, context } = state;
  if (flags.dryRun) return '';
  // The wizard's summary has named the other files, and should stay on the screen.
  const agentFiles = plan.filter(({ path }) =>
    agents.some(({ change }) => change.agent.path === path),
  );
  return paragraphs([
    showPlan(context.interactive ? agentFiles : plan, context.cwd),
    effective(plan).length === 0 && 'Nothing to change.',
    probe.text,
  ]);
}

export async function showNextSteps({ state, applied, isNewFolder }: Creation): Promise<string> {
  if (state.flags.dryRun) return '';
  const answered = { ...state, flags: { ...state.flags, ...applied.answered } };
  const names = state.agents.map(({ name }) => name);
  const it = names.length > 1 ? 'one' : 'it';

  const steps: string[] = [];
  if (isNewFolder) {
    steps.push('The agents folder is new: if Claude Code is running, restart it.');
  }
  steps.push(
    `To call ${it}, ask Claude to "use the ${names[0]} agent", or type @agent-${names[0]}.`,
  );
  steps.push(rehearseHint(names), ...headlessStep(state), ...suggestExport(state.target, names));
  return paragraphs([
    state.context.interactive &&
      `The same without questions:\n${await equivalentCommand(answered)}`,
    wrapProse(steps.join('\n')),
  ]);
}

function headlessStep({ agents }: CreateState): string[] {
  const approvals = agents.flatMap(({ record }) => listApprovals(recordedPowers(record)));
  if (approvals.length === 0) return [];
  if (agents.length > 1) return ['That also lists the approvals that a headless run needs.'];
  return [
    `A headless run, as in CI, also needs:\n  ${escapeControls(allowedToolsFlag(approvals))}`,
  ];
}
