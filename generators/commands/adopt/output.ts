import { describePowers } from '../../agent/powers/describe.ts';
import { allowFlags, commandAbout, guardingCommand } from '../../check/verdict/allow-command.ts';
import { readSession } from '../../claude/session.ts';
import { rehearseHint, showRows } from '../../install/preview.ts';
import type { Context } from '../../shared/command.ts';
import { displayPath } from '../../shared/paths.ts';
import { color, count, escapeControls, listed, warning, wrap } from '../../shared/terminal/text.ts';
import { rootOf, type Target } from '../../wiring/target.ts';
import { listNotices, lostTools, proposedPowers } from './notices.ts';
import type { AdoptionProposal } from './prepare.ts';
import { type RefusedCommand, refusedInPrompt } from './refused-calls.ts';
import { showList } from './unmet-orders.ts';

export function agentJson(proposal: AdoptionProposal, target: Target, context: Context): object {
  const { cwd } = context;
  const { agent } = proposal.change;
  return {
    file: displayPath(agent.path, cwd),
    tools: proposedPowers(proposal, readSession(context)).toolsHere,
    lostTools: lostTools(proposal),
    policy: proposal.policy ?? null,
    refusedCommands: refusedInPrompt(proposal, rootOf(target)),
    notices: listNotices(proposal, rootOf(target)),
  };
}

export function showProposal(proposal: AdoptionProposal, target: Target, context: Context): string {
  const { cwd } = context;
  const { name, agent } = proposal.change;
  const rows = describePowers(proposedPowers(proposal, readSession(context))).rows.filter(
    ({ label }) => label !== 'model',
  );
  const lost = lostTools(proposal);
  if (lost.length > 0) rows.push({ label: 'loses', text: listed(lost) });
  const file = escapeControls(displayPath(agent.path, cwd));
  return [
    showRows(`${color.bold(escapeControls(name))}  ${color.dim(file)}`, rows),
    ...listNotices(proposal, rootOf(target)).map(warning),
    ...showRefusedCommands(refusedInPrompt(proposal, rootOf(target)), name, target),
  ].join('\n');
}

function showRefusedCommands(refused: RefusedCommand[], name: string, target: Target): string[] {
  if (refused.length === 0) return [];
  const lines = [warning(`Its guard refuses ${count(refused.length, 'command')} in its prompt:`)];
  lines.push(showList(refused.map(({ command }) => command)));

  const example = refused.find(({ allowWith, isOrdered }) => allowWith.length > 0 && isOrdered);
  if (!example) return lines;
  const flags = allowFlags(example.allowWith);
  return [...lines, '  To allow one:', `    ${guardingCommand({ name, target }, flags, false)}`];
}

export function nextSteps(proposals: AdoptionProposal[], target: Target): string {
  const names = proposals.map(({ change }) => change.name);
  const it = names.length > 1 ? 'one' : 'it';
  return [
    wrap(`Adopted ${escapeControls(listed(names))}.`),
    rehearseHint(names),
    `To get ${it} back as it was:`,
    `  ${commandAbout({ name: names[0] ?? '', target }, 'remove')}`,
  ].join('\n');
}
