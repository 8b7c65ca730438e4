import { fieldsOf } from '../../agent/frontmatter.ts';
import { policyOf } from '../../catalog/render/policy.ts';
import { EDIT_TOOLS, holdsAny, SHELL_TOOLS } from '../../claude/tools.ts';
import { runEntryProblem } from '../../guard/index.ts';
import { UsageError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { ask } from '../../shared/terminal/ask.ts';
import { shellWord } from '../../shared/terminal/command-line.ts';
import type { Choice } from '../../shared/terminal/prompt.ts';
import { listed } from '../../shared/terminal/text.ts';
import { agentsFolder } from '../../wiring/target.ts';
import { type FoundAgent, type Inventory, isLoaded } from './find.ts';
import type { AdoptionProposal } from './prepare.ts';
import { type RefusedCommand, refusedInPrompt, refusedTests } from './refused-calls.ts';

interface Risk {
  /** Greater than the weights of all lesser risks together. */
  weight: number;
  text: string;
  applies: (agent: FoundAgent) => boolean;
}

const holds = ({ tools }: FoundAgent, any: string[]): boolean =>
  tools.some((tool) => any.includes(tool));

const RISKS: Risk[] = [
  {
    weight: 8,
    text: 'skips permission prompts',
    applies: ({ fields }) => fields.permissionMode === 'bypassPermissions',
  },
  { weight: 4, text: 'has every tool', applies: ({ allTools }) => allTools },
  {
    weight: 2,
    text: 'runs any command',
    applies: (agent) => !agent.allTools && holds(agent, SHELL_TOOLS),
  },
  {
    weight: 1,
    text: 'edits any file',
    applies: (agent) => !agent.allTools && holds(agent, EDIT_TOOLS),
  },
];

/** The agents that are not in the lock, the riskiest first. */
export function listCandidates({ agents, lock }: Inventory): FoundAgent[] {
  const weightOf = (agent: FoundAgent): number =>
    listRisks(agent).reduce((sum, { weight }) => sum + weight, 0);
  return agents
    .filter(isLoaded)
    .filter(({ name }) => !lock.agents[name])
    .toSorted((left, right) => weightOf(right) - weightOf(left));
}

function listRisks(agent: FoundAgent): Risk[] {
  return RISKS.filter(({ applies }) => applies(agent));
}

function riskText(agent: FoundAgent): string {
  const risks = listed(listRisks(agent).map(({ text }) => text));
  if (risks === '') return 'has no shell or editing tool';
  return agent.guard === 'custom' ? `${risks}, under its own hook` : risks;
}

export async function pickAgents(
  candidates: FoundAgent[],
  inventory: Inventory,
): Promise<string[]> {
  const { cwd, interactive } = inventory.context;
  if (!interactive) {
    const names = candidates.map(({ name }) => shellWord(name));
    throw new UsageError(
      `Name the agents to adopt from ${displayPath(agentsFolder(inventory.target), cwd)}.`,
      `The riskiest first: ${[...new Set(names)].join(' ')}`,
    );
  }
  const reply = await ask('checkbox', {
    message: 'Which agents do you want to adopt?',
    choices: candidates.map((agent) => ({
      value: displayPath(agent.file, cwd),
      label: agent.name,
      note: riskText(agent),
      description: displayPath(agent.file, cwd),
    })),
    problem: (ticked) => ([ticked].flat().length > 0 ? undefined : 'Tick one with the space bar.'),
  });
  return reply as string[];
}

/**
 * The commands that the user lets an agent run, beyond its proposed policy. None is ticked at
 * first.
 */
export async function pickCommands(proposal: AdoptionProposal, root: string): Promise<string[]> {
  const { request, record, change } = proposal;
  const hasShell = policyOf(record) && holdsAny(fieldsOf(record.text), SHELL_TOOLS);
  if (!hasShell || change.earlier || request.overrides.hook) return [];

  const tests = refusedTests(proposal, root);
  const offers = new Map<string, RefusedCommand>();
  for (const refused of [...tests, ...refusedInPrompt(proposal, root)]) {
    const label = refused.allowWith.join(', ');
    if (label !== '' && refused.isOrdered && !offers.has(label)) offers.set(label, refused);
  }
  if (offers.size === 0) return [];

  const choiceOf = ([label, offer]: [string, RefusedCommand]): Choice => {
    const { command, writes } = offer;
    let note = tests.includes(offer) ? "this project's tests" : 'in its prompt';
    if (writes) note += '; changes things';
    return { value: label, label, note, description: `For ${command}` };
  };
  const listEntries = (reply: unknown): string[] =>
    (reply as string[]).flatMap((command) => offers.get(command)?.allowWith ?? command);
  const reply = await ask('checkbox', {
    message: `Its guard would refuse these commands. Which may ${change.name} run?`,
    choices: [...offers].map(choiceOf),
    other: { label: 'Another command', message: 'Command (end it in * for any arguments)' },
    problem(ticked) {
      const problem = listEntries(ticked).map(runEntryProblem).find(Boolean);
      return problem && `The guard cannot allow that: ${problem}.`;
    },
  });
  return listEntries(reply);
}
