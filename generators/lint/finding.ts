import { displayPath } from '../shared/paths.ts';
import { RULES, type RuleId, type Severity } from './catalogue.ts';
import { locate, type Place } from './position.ts';

export type { RuleId, Severity };

export interface Finding {
  rule: RuleId;
  severity: Severity;
  /** Absolute. */
  file: string;
  line: number;
  column: number;
  /** What will happen. */
  message: string;
  /** How to mend it. */
  hint: string;
  fixable: boolean;
  /** The offending line, for people. */
  source?: string;
}

/** What a rule reports. */
export interface Violation {
  rule: RuleId;
  /** If not the rule's usual one. */
  severity?: Severity;
  at?: Place;
  /** Set where the cause lies in another file than the agent's. */
  elsewhere?: { file: string; text?: string };
  message: string;
  hint: string;
  /** The repair covers this kind of problem. Whether it succeeds on this file is tried before that is promised. */
  fixable?: boolean;
}

export function toFinding(problem: Violation, own: { file: string; text?: string }): Finding {
  const { rule, severity = RULES[rule][0], message, hint, fixable = false } = problem;
  const { file, text = '' } = problem.elsewhere ?? own;
  return { rule, severity, file, message, hint, fixable, ...locate(text, problem.at) };
}

export function findingsJson(findings: Finding[], cwd: string): Omit<Finding, 'source'>[] {
  const shown = pathShower(cwd);
  return findings.map(({ rule, severity, file, line, column, message, hint, fixable }) => {
    return { rule, severity, file: shown(file), line, column, message, hint, fixable };
  });
}

/** `displayPath` for long lists in which a path often follows itself. */
export function pathShower(cwd: string): (file: string) => string {
  let last = { file: '', shown: '' };
  return (file) => {
    if (file !== last.file) last = { file, shown: displayPath(file, cwd) };
    return last.shown;
  };
}

/** Quotes a user's text in a message, cut short if it is long. */
export function quote(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  return `"${text.length > 60 ? `${text.slice(0, 59)}…` : text}"`;
}
