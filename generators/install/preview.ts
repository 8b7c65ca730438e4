import { describePowers, type PowerRow } from '../agent/powers/describe.ts';
import type { RenderedAgent } from '../catalog/render/agent.ts';
import { hookLabel, policyOf } from '../catalog/render/policy.ts';
import { BUILTIN } from '../catalog/sources/address.ts';
import type { Session } from '../claude/session.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { commandLine, shellLine } from '../shared/terminal/command-line.ts';
import {
  color,
  escapeControls,
  escapeControlsInLines,
  quoted,
  wrap,
} from '../shared/terminal/text.ts';
import { recordedPowers } from './powers.ts';

const LABEL_WIDTH = 5;
/** The column at which a row's text starts. */
export const ROW_INDENT = LABEL_WIDTH + 4;

interface AgentOutline {
  model: string;
  /** As Claude Code really gives them. */
  tools: string[];
  hook: string;
}

export function outlineAgent(record: AgentRecord, session?: Session): AgentOutline {
  const { model, toolsHere } = recordedPowers(record, { session });
  return { model, tools: toolsHere, hook: hookName(record) };
}

/** Named after what the policy allows. While its lists are empty, it keeps the template's kind. */
function hookName(record: AgentRecord): string {
  const { run = [], edit = [] } = policyOf(record) ?? {};
  return run.length + edit.length > 0 ? hookLabel(record) : (record.hook?.kind ?? 'none');
}

export function showPowers(agent: RenderedAgent, session: Session): string {
  return showRows(color.bold(agent.name), previewRows(agent, session));
}

export function showRows(heading: string, rows: PowerRow[]): string {
  const lines = rows.map(({ label, text, isUnrestricted }) => {
    const value = isUnrestricted ? color.yellow(escapeControls(text)) : escapeControls(text);
    return wrap(`  ${color.dim(label.padEnd(LABEL_WIDTH))}  ${value}`, ROW_INDENT);
  });
  return [wrap(heading, 2), ...lines].join('\n');
}

export function previewRows({ record }: RenderedAgent, session: Session): PowerRow[] {
  const { rows } = describePowers(recordedPowers(record, { session }));
  return record.source === BUILTIN ? rows : [{ label: 'from', text: record.source }, ...rows];
}

export function showFile(text: string): string {
  const lines = escapeControlsInLines(text).trimEnd().split('\n');
  return quoted(lines.map((line) => wrap(line, 0, 2)).join('\n'));
}

const MOST_NAMES_IN_A_HINT = 3;

export function rehearseHint(names: string[]): string {
  const words = ['rehearse'];
  if (names.length <= MOST_NAMES_IN_A_HINT) words.push(...names);
  const its = names.length > 1 ? 'their' : 'its';
  return `To prove ${its} tools and guard for no tokens:\n  ${commandLine(shellLine(words))}`;
}
