// Decides what `--fix` may do to a file, by comparing the agent before and after each repair.

import { gainedPowers } from '../agent/powers/compare.ts';
import { buildPowers, type Powers } from '../agent/powers/powers.ts';
import { repairText } from '../agent/repair/index.ts';
import { READING_TOOLS } from '../claude/tools.ts';
import type { AgentSource } from './agent.ts';
import type { Violation } from './rule.ts';

/** What Claude Code and the rules make of one text. */
export interface TextResult {
  /** Absent if the text does not load. */
  agent?: { name: string; powers: Powers };
  violations: Violation[];
}

/** The file with some steps of its repair left out. */
export interface RepairAttempt extends TextResult {
  without: string[];
  steps: string[];
  text: string;
  /** The tools and modes that the agent would gain. */
  gains: string[];
  addedErrors: number;
}

export class FileRepair {
  /** All that can be fixed without consent. Its text may be the original. */
  readonly harmless: RepairAttempt;
  private readonly attempts = new Map<string, RepairAttempt>();

  constructor(
    readonly source: AgentSource,
    private readonly original: TextResult,
    private readonly checkText: (text: string) => TextResult,
  ) {
    let best = this.attempt([]);
    // Last step first: to leave out one tool is better than to leave the whole file broken.
    for (const step of best.steps.toReversed()) {
      if (countHarm(best) === 0) break;
      const next = this.attempt([step, ...best.without]);
      if (countHarm(next) < countHarm(best)) best = next;
    }
    this.harmless = best;
  }

  /** `current` with one more step, unless that changes nothing or adds an error. */
  withStep(current: RepairAttempt, step: string): RepairAttempt | undefined {
    const next = this.attempt(current.without.filter((other) => other !== step));
    return next.text === current.text || next.addedErrors > 0 ? undefined : next;
  }

  /** The result of consent to every step. */
  trusted(): RepairAttempt {
    let current = this.harmless;
    for (const step of this.harmless.without) current = this.withStep(current, step) ?? current;
    return current;
  }

  /** The whole file after an attempt, which itself holds only the start of the prompt. */
  wholeText({ without }: RepairAttempt): string {
    return repairText(this.source.bytes.toString(), this.source.file, { without }).text;
  }

  /** The violations, with `fixable` kept only on those that the repair is seen to end. */
  confirmed(): Violation[] {
    const afterHarmless = new Set(this.harmless.violations.map(identify));
    const trusted = this.trusted();
    const afterTrusted = new Set(trusted.violations.map(identify));
    return this.original.violations.map((violation) => {
      const identity = identify(violation);
      if (!isTextFix(violation) || !afterHarmless.has(identity)) return violation;
      if (afterTrusted.has(identity)) return { ...violation, fixable: false };
      return { ...violation, fixable: false, fixAdds: this.gainsOfRepair(identity) };
    });
  }

  /** What the agent gains by the step that ends this violation. */
  private gainsOfRepair(identity: string): string[] {
    let current = this.harmless;
    for (const step of this.harmless.without) {
      const next = this.withStep(current, step) ?? current;
      const remains = next.violations.some((violation) => identify(violation) === identity);
      if (!remains) return next.gains.filter((gain) => !current.gains.includes(gain));
      current = next;
    }
    return current.gains;
  }

  private attempt(without: string[]): RepairAttempt {
    const known = this.attempts.get(without.join());
    if (known) return known;
    const { source, original } = this;
    // Bytes that are not UTF-8 would not survive being written back.
    const { text, steps } = source.isUtf8
      ? repairText(source.text, source.file, { without })
      : { text: source.text, steps: [] };
    const result = text === source.text ? original : this.checkText(text);
    const { agent, violations } = result;
    // A file that starts to load may have the reading tools without consent.
    const before = original.agent?.powers ?? buildPowers({ fields: { tools: READING_TOOLS } });
    const gains = agent ? gainedPowers(before, agent.powers) : [];
    const addedErrors = errorsAdded(original, result);
    const attempt = { without, steps, text, agent, violations, gains, addedErrors };
    this.attempts.set(without.join(), attempt);
    return attempt;
  }
}

export function isTextFix({ fixable, rule }: Violation): boolean {
  return fixable === true && !rule.mendedInSettings;
}

function countHarm({ gains, addedErrors }: RepairAttempt): number {
  return gains.length + addedErrors;
}

/** Identifies a violation before and after a repair. Offsets move, so they are left out. */
function identify({ rule, at }: Violation): string {
  return `${rule.id} ${at?.key} ${at?.text}`;
}

function errorsAdded(before: TextResult, after: TextResult): number {
  const errorsIn = ({ violations }: TextResult): string[] =>
    violations.filter(({ rule, severity = rule.severity }) => severity === 'error').map(identify);
  const earlier = errorsIn(before);
  const later = errorsIn(after);
  // A file that does not load hides its other errors, so only their number can be compared.
  if (!before.agent) return Math.max(0, later.length - earlier.length);
  return later.filter((error) => !earlier.includes(error)).length;
}
