import { showFindings } from '../check/show.ts';
import { NEEDS_CONSENT } from '../install/grants.ts';
import { showFile, showPowers } from '../install/preview.ts';
import { rehearseHint } from '../install/report.ts';
import { DRY_RUN, showDiffs, showPlan } from '../shared/plan/show.ts';
import { paragraphs, warning, wrapProse } from '../shared/terminal/text.ts';
import { equivalentCommand } from './equivalent.ts';
import { replacedFiles } from './plan-agents.ts';
import type { CreateState } from './state.ts';

/** What the agents will be. A dry run also shows their text, and all that a real run would do. */
export function preview(state: CreateState): string {
  const { agents, grants, flags, context } = state;
  const powers = agents.map((agent) => showPowers(agent, context.cwd));
  if (!flags.dryRun) return paragraphs([...powers, grants, showRemarks(state)]);
  const replaced = replacedFiles(state);
  const needsForce = replaced.length > 0 && !flags.force;
  return paragraphs([
    ...agents.flatMap((agent, index) => [showFile(agent.record.text), powers[index] ?? '']),
    grants,
    showRemarks(state),
    showDiffs(replaced, context.cwd),
    showPlan(state.plan, context.cwd),
    grants !== '' && !flags.trust && NEEDS_CONSENT,
    needsForce && 'Replacing files that differ needs a yes at the prompt, or --force.',
    DRY_RUN,
  ]);
}

function showRemarks({ notices, findings, context }: CreateState): string {
  return paragraphs([notices.map(warning).join('\n'), showFindings(findings, context.cwd)]);
}

export async function nextSteps(state: CreateState): Promise<string> {
  const names = state.agents.map(({ name }) => name);
  const it = names.length > 1 ? 'one' : 'it';

  const steps: string[] = [];
  if (state.isNewFolder) {
    steps.push('The agents folder is new: if Claude Code is running, restart it.');
  }
  steps.push(
    `To call ${it}, ask Claude to "use the ${names[0]} agent", or type @agent-${names[0]}.`,
  );
  steps.push(rehearseHint(names));
  return paragraphs([
    state.context.interactive && `The same without questions:\n${await equivalentCommand(state)}`,
    wrapProse(steps.join('\n')),
  ]);
}
