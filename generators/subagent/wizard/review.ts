import { Cancelled, UserError } from '../../shared/errors.ts';
import { choose } from '../../shared/terminal/ask.ts';
import { showInPages } from '../../shared/terminal/pager.ts';
import type { Choice } from '../../shared/terminal/prompt.ts';
import { warning } from '../../shared/terminal/text.ts';
import { planAgents, renderDrafts } from '../plan-agents.ts';
import type { CreateState } from '../state.ts';
import { askForChange } from './change.ts';
import { showSummary } from './summary.ts';

// The question, its three choices, and two lines of keys.
const MENU_ROWS = 7;

/** Sums the agents up until the user confirms them. Changes are made in `state`. */
export async function reviewAgents(state: CreateState): Promise<void> {
  let complaint = '';
  for (;;) {
    const summary = showSummary(state, (process.stdout.rows || 24) - MENU_ROWS);
    process.stdout.write(`\n${summary}\n\n${complaint}`);
    complaint = '';
    const step = await chooseStep(state);
    if (step === 'confirm') return;
    if (step === 'read') await readAgent(state);
    else complaint = await changeOneThing(state);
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

/** A change that would give a faulty agent is left out. Returns what to tell the user then. */
async function changeOneThing(state: CreateState): Promise<string> {
  try {
    const changed = { ...state, ...(await askForChange(state)) };
    await renderDrafts(changed);
    await planAgents(changed);
    Object.assign(state, changed);
    return '';
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
    return `${warning(`That change was not made. ${error.message.replaceAll('\n', ' ')}`)}\n\n`;
  }
}
