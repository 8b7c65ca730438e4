import { policyIn } from '../../catalog/render/policy.ts';
import { loadAgent } from '../../claude/loader.ts';
import { holdsAny, SHELL_TOOLS } from '../../claude/tools.ts';
import { askGuard } from '../../guard/index.ts';
import type { AdoptionProposal } from './prepare.ts';
import { commandsIn } from './prompt-commands.ts';

/** A command that the agent's policy would refuse. */
export interface RefusedCommand {
  command: string;
  /** The guard knows that it changes something. */
  writes: boolean;
  /** The values of `--allow-command` that let it run. Empty if none can, as with a placeholder. */
  allowWith: string[];
}

const PLACEHOLDER = /<[\w -]+>|\{\{|(?<!\$)\{[\w-]+\}|\s\[[\w -]+\]|\s\.\.\.(\s|$)|…/;

export function refusedInPrompt(proposal: AdoptionProposal, root: string): RefusedCommand[] {
  const { body } = loadAgent(proposal.change.agent.after ?? '');
  return refusedAmong(commandsIn(body), proposal, root);
}

export function refusedAmong(
  commands: string[],
  { change }: AdoptionProposal,
  root: string,
): RefusedCommand[] {
  const policy = policyIn(change.files[0]?.after);
  if (!policy || !holdsAny(loadAgent(change.agent.after ?? '').fields, SHELL_TOOLS)) return [];
  const refused: RefusedCommand[] = [];
  for (const command of commands) {
    // `git show <commit>` is judged by what comes before the placeholder.
    const placeholder = command.search(PLACEHOLDER);
    const judged = placeholder < 0 ? command : command.slice(0, placeholder).replace(/\S+$/, '');
    if (judged.trim() === '') continue;
    const question = { policy, agent: change.name, folder: root, tool: 'Bash' };
    const refusal = askGuard({ ...question, input: { command: judged } });
    if (!refusal) continue;
    const allowWith = placeholder < 0 ? (refusal.allowWith?.run ?? []) : [];
    refused.push({ command, writes: refusal.writes, allowWith });
  }
  return refused;
}
