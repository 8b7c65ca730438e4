import type { LoadedAgent } from './agent.ts';
import type { Locator } from './position.ts';

export type Severity = 'error' | 'warning' | 'note';

/** What a rule has to say about one file. */
export interface Problem {
  /** Set only where it differs from the rule's usual one. */
  severity?: Severity;
  at?: Locator;
  /** Set where the cause lies in another file than the agent's. */
  elsewhere?: { file: string; text?: string };
  /** What will happen. */
  message: string;
  /** How to fix it. */
  hint: string;
  /** A repair exists for this kind of problem. It is tried on the file before it is promised. */
  fixable?: boolean;
  /** Set where one agent can have this problem with several items, which make one finding. */
  several?: Several;
}

export interface Several {
  item: string;
  /** What to write in its place. */
  replacement?: string;
  /** The message for all of them. `items` are quoted and listed. */
  message: (items: string) => string;
  /** The hint for those without a replacement, if the problem's own does not fit several. */
  hint?: string;
}

export interface Violation extends Problem {
  rule: Rule;
  /** The tools and modes that fixing it would give the agent, so that it takes consent. */
  fixAdds?: string[];
}

export interface Rule<Id extends string = string> {
  /** Public: scripts, team rules and code scanning depend on it. */
  id: Id;
  severity: Severity;
  /** One line, for code scanning. The full text stands under the id in docs/rules.md. */
  summary: string;
  /** Runs on each agent that loads. A rule without it is reported by other code. */
  check?(agent: LoadedAgent): Iterable<Problem>;
  /** Set where `--fix` repairs the problem in settings files, not in the agent's text. */
  mendedInSettings?: true;
  /** Set for what the preview of an install shows anyway, so that only `check` reports it. */
  onlyInAudit?: true;
}

/** Every rule that a file in rules/ exports is run, listed and documented under its id. */
export function defineRule<Id extends string>(rule: Rule<Id>): Rule<Id> {
  return rule;
}

/** For a message that reads the same for one item and for several. */
export function about(
  item: string,
  message: Several['message'],
): Pick<Problem, 'message' | 'several'> {
  return { message: message(quote(item)), several: { item, message } };
}

/** Quotes a user's text in a message, cut short if it is long. */
export function quote(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  return `"${text.length > 60 ? `${text.slice(0, 59)}…` : text}"`;
}
