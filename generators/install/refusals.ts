import { Cancelled, UserError } from '../shared/errors.ts';
import {
  color,
  escapeControls,
  escapeControlsInLines,
  wrapProse,
} from '../shared/terminal/text.ts';

/** An agent that stays exactly as it was, and why. */
export interface SkippedAgent {
  name: string;
  status: 'conflict' | 'needs-consent' | 'refused';
  message: string;
  hint: string;
}

/** Collects the errors of single agents, so that one agent does not hold the others back. */
export class Refusals {
  readonly agents: SkippedAgent[] = [];

  /** `endsRun` says which errors are thrown instead. */
  constructor(private readonly endsRun: (error: UserError) => boolean = () => true) {}

  add(name: string, error: unknown): void {
    if (!(error instanceof UserError) || error instanceof Cancelled || this.endsRun(error)) {
      throw error;
    }
    this.agents.push({ name, status: 'refused', message: error.message, hint: error.hint });
  }

  /** Does `work` for each agent, and gives the results of those that it did not refuse. */
  async map<Agent extends { name: string }, Result>(
    agents: Agent[],
    work: (agent: Agent) => Promise<Result> | Result,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const agent of agents) {
      try {
        results.push(await work(agent));
      } catch (error) {
        this.add(agent.name, error);
      }
    }
    return results;
  }
}

export function showSkipped({ name, message, hint }: SkippedAgent): string {
  const why = escapeControlsInLines(`${message}\n${hint}`);
  return wrapProse(`${color.red('✗')} ${escapeControls(name)} stays as it was. ${why}`);
}
