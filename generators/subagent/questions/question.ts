import type { Choice, Prompt, PromptType, Reply } from '../../shared/terminal/prompt.ts';
import type { Draft } from '../draft.ts';
import type { CreateOptions } from '../state.ts';

/** One thing that can be asked about an agent. */
export interface AgentQuestion {
  /** Names it among the agent's questions. */
  name: string;
  /** Names it in the wizard's menu of things to change. */
  label: string;
  type: PromptType;
  /** Set if the plop command takes the reply as a bypass argument. */
  argument?: { type: PromptType; choices?: Choice[] };
  /** Whether a flag, an argument or an earlier reply has settled it. */
  isSettled(draft: Draft): boolean;
  /** Whether the wizard asks it before its summary. By default it does not. */
  isEssential?(draft: Draft, options: CreateOptions): boolean | Promise<boolean>;
  /** Gives nothing if the question makes no sense for this agent. */
  prompt(draft: Draft, options: CreateOptions): Promise<Prompt | undefined>;
  apply(draft: Draft, reply: Reply, options: CreateOptions): Draft | Promise<Draft>;
}

export function textsOf(reply: Reply): string[] {
  return [reply].flat().map(String);
}
