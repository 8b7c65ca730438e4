import { basename } from 'node:path';
import { fieldsOf } from '../../agent/frontmatter.ts';
import { describePowers, type PowerRow } from '../../agent/powers/describe.ts';
import { readSession, type Session } from '../../claude/session.ts';
import { recordedPowers } from '../../install/powers.ts';
import { previewRows, ROW_INDENT, showRows } from '../../install/preview.ts';
import { displayPath } from '../../shared/paths.ts';
import { type Action, actionOf, effective } from '../../shared/plan/plan.ts';
import {
  clipped,
  color,
  count,
  escapeControls,
  listed,
  paragraphs,
  warning,
  wrap,
} from '../../shared/terminal/text.ts';
import { onOneLine } from '../../shared/values.ts';
import type { CreateState, PlannedAgent } from '../state.ts';

const NEEDS_NODE = 'Guards need Node on each machine. To go without a guard, pass --hook none.';

const VERBS: Partial<Record<Action, string>> = {
  create: 'Creates',
  change: 'Changes',
  delete: 'Deletes',
};

/**
 * Sums up all agents on one screen, in as much detail as fits `rows`. What each may run and edit
 * is never left out.
 */
export function showSummary(state: CreateState, rows: number): string {
  const { agents } = state;
  const inFull = agents.map((agent) => showAgent(agent, state)).join('\n\n');
  const needsNode = agents.some(({ record }) => record.hook) ? `\n${wrap(NEEDS_NODE)}` : '';
  const screen = (text: string): string =>
    paragraphs([text, showWarnings(state), showFiles(state) + needsNode]);
  if (agents.length === 1) return screen(inFull);

  const session = readSession(state.context);
  const briefly = (firstRow?: (agent: PlannedAgent) => PowerRow): string =>
    agents.map((agent) => showBriefly(agent, session, firstRow?.(agent))).join('\n');
  const fits = (text: string): boolean => screen(text).split('\n').length <= rows;
  return screen([inFull, briefly(whenRow), briefly(triggerRow)].find(fits) ?? briefly());
}

/** One agent's own screen. */
export function showAgent(agent: PlannedAgent, { context }: CreateState): string {
  const file = { label: 'file', text: displayPath(agent.change.agent.path, context.cwd) };
  const rows = [whenRow(agent), ...previewRows(agent, readSession(context)), file];
  return showRows(color.bold(agent.name), rows);
}

function showBriefly(
  agent: PlannedAgent,
  session: Session,
  firstRow: PowerRow | undefined,
): string {
  const powers = recordedPowers(agent.record, { session });
  const { tools, runs, edits, limits, settings } = describePowers(powers);
  const facts = `model ${powers.model} · tools ${tools}`;
  const may: PowerRow = {
    label: 'may',
    text: `run ${runs.text}; edit ${edits.text}`,
    isUnrestricted: runs.isUnrestricted || edits.isUnrestricted,
  };
  const heading = `${color.bold(agent.name)} ${color.dim(escapeControls(`· ${facts}`))}`;
  return showRows(heading, [...(firstRow ? [firstRow] : []), may, ...limits, ...settings]);
}

function whenRow({ record }: PlannedAgent): PowerRow {
  const { description } = fieldsOf(record.text);
  return { label: 'when', text: onOneLine(String(description)) };
}

/** The description on one line, from its sentence about when to use the agent. */
function triggerRow(agent: PlannedAgent): PowerRow {
  const { label, text } = whenRow(agent);
  const trigger = /\bUse .*/.exec(text)?.[0] ?? text;
  const line = clipped(trigger, (process.stdout.columns || 80) - ROW_INDENT);
  return { label, text: line.replace(/ \S*…$/, '…') };
}

/** Without excerpts and notes, which would push the agents off the screen. `check` has those. */
function showWarnings({ planned: { warnings: notices, findings } }: CreateState): string {
  const warnings = findings.filter(({ severity }) => severity === 'warning');
  const texts = warnings.map(({ file, message, hint }) => `${basename(file)}: ${message} ${hint}`);
  return [...notices, ...texts].map(warning).join('\n');
}

/** The plan in a line or two, in which a folder stands for its files if it has several. */
function showFiles({ planned: { plan }, target, context }: CreateState): string {
  const changes = effective(plan);
  if (changes.length === 0) return 'Every file is already as it would be written.';
  const folder = displayPath(target.folder, context.cwd);
  const sentences = Object.entries(VERBS).flatMap(([action, verb]) => {
    const paths = changes
      .filter((change) => actionOf(change) === action)
      .map(({ path }) => displayPath(path, target.folder));
    if (paths.length === 0) return [];
    const names = listed(groupedByFolder(paths));
    return `${verb} ${count(paths.length, 'file')} in ${folder}/: ${names}.`;
  });
  return sentences.map((sentence) => wrap(escapeControls(sentence))).join('\n');
}

function groupedByFolder(paths: string[]): string[] {
  const groups = new Map<string, string>();
  for (const path of paths.toSorted()) {
    const folder = /^[^./][^/]*\//.exec(path)?.[0] ?? path;
    groups.set(folder, groups.has(folder) ? folder : path);
  }
  return [...groups.values()];
}
