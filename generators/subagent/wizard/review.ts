import { Cancelled, UserError } from '../../shared/errors.ts';
import { choose } from '../../shared/terminal/ask.ts';
import { showInPages } from '../../shared/terminal/pager.ts';
import type { Choice } from '../../shared/terminal/prompt.ts';
import { warning } from '../../shared/terminal/text.ts';
import { type CreateState, planCreation } from '../state.ts';
import { askForChange } from './change.ts';
import { showSummary } from './summary.ts';

// The question, its three choices, and two lines of keys.
const MENU_ROWS = 7;

/** Sums the agents up until the user confirms them, and gives them with the user's changes. */
export async function reviewAgents(start: CreateState): Promise<CreateState> {
  let state = start;
  let complaint = '';
  for (;;) {
    const summary = showSummary(state, (process.stdout.rows || 24) - MENU_ROWS);
    process.stdout.write(`\n${summary}\n\n${complaint}`);
    complaint = '';
    const step = await chooseStep(state);
    if (step === 'confirm') return state;
    try {
      if (step === 'read') await readAgent(state);
      else state = await planCreation({ ...state, ...(await askForChange(state)) });
    } catch (error) {
      // A change that would give a faulty agent is left out.
      if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
      complaint = `${warning(`That change was not made. ${error.message.replaceAll('\n', ' ')}`)}\n\n`;
    }
  }
}

function chooseStep({ agents, flags }: CreateState): Promise<string> {
  const isOne = agents.length === 1;
  const message = isOne ? 'Create this agent?' : `Create these ${agents.length} agents?`;
  return choose(message, [
    { value: 'confirm', label: flags.dryRun ? 'Yes, as a dry run' : 'Yes' },
    { value: 'change', label: isOne ? 'Change something' : 'Change something, or look closer' },
    { value: 'read', label: 'Read the full text' },
  ]);
}

async function readAgent({ agents }: CreateState): Promise<void> {
  const choices: Choice[] = agents.map(({ name }) => ({ value: name, label: name }));
  const name = agents.length > 1 ? await choose('Read which?', choices) : agents[0]?.name;
  const agent = agents.find((candidate) => candidate.name === name);
  if (agent) await showInPages(agent.record.text);
}
