import { displayPath } from '../shared/paths.ts';
import { locate } from './position.ts';
import { quote, type Severity, type Violation } from './rule.ts';
import type { RuleId } from './rules/index.ts';

export type { RuleId, Severity };
export { quote };

/** A violation with its position worked out, ready to be shown. */
export interface Finding {
  rule: RuleId;
  severity: Severity;
  /** Absolute. */
  file: string;
  /** The agent that it concerns, which differs from `file` where the cause lies in settings. */
  agentFile?: string;
  line: number;
  column: number;
  message: string;
  hint: string;
  /** `--fix` repairs it without asking. */
  fixable: boolean;
  /** `--fix` repairs it only with consent, because the agent would gain these tools and modes. */
  fixAdds?: string[];
  /** The offending line, for people. */
  source?: string;
}

export type FindingJson = Omit<Finding, 'source' | 'agentFile'>;

/** `agent` is the file that was being checked. Without one, the violation names its file itself. */
export function toFinding(violation: Violation, agent?: { file: string; text?: string }): Finding {
  const { rule, message, hint, fixAdds } = violation;
  const { file = '', text = '' } = violation.elsewhere ?? agent ?? {};
  const { line, column, source } = locate(text, violation.at);
  return {
    rule: rule.id as RuleId,
    severity: violation.severity ?? rule.severity,
    file,
    agentFile: agent?.file,
    line,
    column,
    message,
    hint,
    fixable: violation.fixable ?? false,
    fixAdds,
    source,
  };
}

/** Paths are given from `folder`. */
export function findingsJson(findings: Finding[], folder: string): FindingJson[] {
  const pathOf = cachedDisplayPath(folder);
  return findings.map(({ rule, severity, file, line, column, message, hint, fixable, fixAdds }) => {
    return { rule, severity, file: pathOf(file), line, column, message, hint, fixable, fixAdds };
  });
}

/** `displayPath` for long lists, in which one file often has several findings in a row. */
export function cachedDisplayPath(folder: string): (file: string) => string {
  let last = { file: '', shown: '' };
  return (file) => {
    if (file !== last.file) last = { file, shown: displayPath(file, folder) };
    return last.shown;
  };
}
