import type { Finding, Severity } from '../../check/finding.ts';
import type { AgentSummary } from '../../check/inspect.ts';
import type { ChangeSinceBase } from './base.ts';
import type { Comparison } from './compare.ts';
import type { FixResult } from './fix.ts';

/** All that a check found. Each file in formats/ presents it. */
export interface CheckReport {
  cwd: string;
  claudeVersion: string;
  agents: AgentSummary[];
  findings: Finding[];
  /** The findings that can fail the check: all but those in the user's own files. */
  counted: Finding[];
  /** Lines to show beside the count. */
  notices: string[];
  /** With `--base`. It `fails` if an agent has gained power under `--strict`, without `--trust`. */
  base?: { ref: string; changes: ChangeSinceBase[]; fails: boolean };
  repairs?: FixResult;
  probe?: Comparison;
}

export function countBySeverity(findings: Finding[]): Record<Severity, number> {
  const counts = { error: 0, warning: 0, note: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}
