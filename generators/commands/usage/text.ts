import { basename } from 'node:path';
import { commandLine } from '../../shared/terminal/package-manager.ts';
import { color, count, escapeControls, paragraphs, wrap } from '../../shared/terminal/text.ts';
import type { Advice } from './advice.ts';
import { detail } from './detail.ts';
import { short } from './figures.ts';
import { overview } from './overview.ts';
import type { Report } from './report.ts';

const MAX_ADVICE = 5;

export function reportText(report: Report, isDetailed: boolean): string {
  const { history, period, root, agents, others, advice } = report;
  const place = root ? escapeControls(basename(root)) : 'all projects';
  if (history.runs.length + history.sessions.length === 0) {
    return paragraphs([nothingFound(report), caveats(report)]);
  }
  const totals = `${count(history.runs.length, 'delegation')} in ${count(history.sessions.length, 'session')}`;
  const title = wrap(`${color.bold(place)}: ${totals} ${period.text}`);
  if (!isDetailed) {
    const shown = adviceText(advice, MAX_ADVICE);
    return paragraphs([title, ...overview(report), caveats(report), shown]);
  }
  const details = [...agents, ...others].map((agent) => detail(agent, period));
  return paragraphs([title, ...details, caveats(report), adviceText(advice, advice.length)]);
}

function nothingFound({ period, folder, root }: Report): string {
  const lines = [`No transcripts ${period.text}. Looked in:`, `  ${escapeControls(folder)}`];
  if (root) {
    lines.push('for launches from this project and its worktrees:', `  ${escapeControls(root)}`);
  }
  const flags = root ? '--since or --all-projects' : '--since';
  lines.push(
    wrap(
      `Look further with ${flags}, or set CLAUDE_CONFIG_DIR if Claude Code keeps its files elsewhere.`,
    ),
  );
  return lines.join('\n');
}

function caveats({ agents, others, unattributed, history }: Report): string {
  const lines: string[] = [];
  if ([...agents, ...others].some(({ summary }) => !summary.isOutputExact)) {
    lines.push('≥ marks a lower bound: Claude Code did not record every final output count.');
  }
  if (unattributed.delegations > 0) {
    const tokens = Object.values(unattributed.tokens).reduce((sum, amount) => sum + amount);
    const runs = count(unattributed.delegations, 'run');
    lines.push(`${runs} with ${short(tokens)} tokens could not be attributed to an agent.`);
  }
  const { unreadableLines, unreadableFiles } = history;
  if (unreadableLines > 0) lines.push(`${count(unreadableLines, 'line')} could not be read.`);
  if (unreadableFiles.size > 0)
    lines.push(`${count(unreadableFiles.size, 'file')} could not be read.`);
  return lines.map((line) => color.dim(wrap(line))).join('\n');
}

function adviceText(advice: Advice[], limit: number): string {
  if (advice.length === 0) return '';
  const lines = [color.bold('Worth doing')];
  for (const { message, command } of advice.slice(0, limit)) {
    lines.push(wrap(`- ${escapeControls(message)}`, 2));
    // Never wrapped, so that it can be copied.
    if (command) lines.push(`    ${color.cyan(command)}`);
  }
  if (advice.length > limit) {
    lines.push(color.dim(`${advice.length - limit} more: ${commandLine('usage NAME')}`));
  }
  return lines.join('\n');
}
