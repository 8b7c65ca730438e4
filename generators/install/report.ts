// What the commands that write agents all report.

import type { Finding } from '../check/finding.ts';
import { findingsJson } from '../check/finding.ts';
import type { UserError } from '../shared/errors.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { planJson } from '../shared/plan/show.ts';
import { commandLine } from '../shared/terminal/package-manager.ts';
import { shellLine } from '../shared/terminal/shell.ts';
import {
  color,
  escapeControls,
  escapeControlsInLines,
  wrapProse,
} from '../shared/terminal/text.ts';
import type { ProbeReport } from './probe.ts';

const MOST_NAMES_IN_A_HINT = 3;

/** An agent that stays exactly as it was, and why. */
export interface SkippedAgent {
  name: string;
  status: 'conflict' | 'needs-consent' | 'refused';
  message: string;
  hint: string;
}

export function refusedAgent(name: string, { message, hint }: UserError): SkippedAgent {
  return { name, status: 'refused', message, hint };
}

export function showSkipped({ name, message, hint }: SkippedAgent): string {
  const why = escapeControlsInLines(`${message}\n${hint}`);
  return wrapProse(`${color.red('✗')} ${escapeControls(name)} stays as it was. ${why}`);
}

/** The keys that the JSON of each such command has. */
export function writtenJson(
  plan: Plan,
  findings: Finding[],
  probe: ProbeReport,
  cwd: string,
): object {
  return { files: planJson(plan, cwd), findings: findingsJson(findings, cwd), probe: probe.json };
}

export function rehearseHint(names: string[]): string {
  const words = ['rehearse'];
  if (names.length <= MOST_NAMES_IN_A_HINT) words.push(...names);
  const its = names.length > 1 ? 'their' : 'its';
  return `To prove ${its} tools and guard for no tokens:\n  ${commandLine(shellLine(words))}`;
}
