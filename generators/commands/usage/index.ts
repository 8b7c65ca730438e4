import { basename, join } from 'node:path';
import { inspectAgents } from '../../check/inspect.ts';
import { userFolder } from '../../claude/folders.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { commandLine, inlineCommand } from '../../shared/terminal/command-line.ts';
import { didYouMean } from '../../shared/terminal/suggest.ts';
import { color, count, escapeControls, paragraphs, wrap } from '../../shared/terminal/text.ts';
import { type Advice, adviceFor } from './advice.ts';
import { type AgentUsage, usageByAgent } from './agents.ts';
import { detail } from './detail.ts';
import { short } from './figures.ts';
import { overview } from './overview.ts';
import { parsePeriod } from './period.ts';
import { projectAt } from './project.ts';
import { type Report, reportJson } from './report.ts';
import { readHistory } from './transcripts/history.ts';
import { summarize } from './transcripts/summary.ts';

interface UsageFlags {
  since?: string;
  allProjects?: boolean;
}

const MAX_ADVICE = 5;

export function run(names: string[], flags: UsageFlags, { cwd, env }: Context): Outcome {
  const { since = '30d', allProjects = false } = flags;
  const period = parsePeriod(since, Date.now());
  const project = projectAt(cwd, env);
  const { root, checkouts } = project;
  const folder = join(userFolder(env), 'projects');
  const history = readHistory({ folder, checkouts, allProjects, since: period.since });
  const agents = inspectAgents({ cwd, env });
  const chosen = named(usageByAgent(agents, history, project), names);

  const isOwn = ({ file, origin }: AgentUsage): boolean =>
    file !== undefined || (allProjects && origin === 'elsewhere');
  const nameless = history.runs.filter(({ agent }) => agent === undefined);
  const report: Report = {
    period,
    folder,
    root: allProjects ? undefined : root,
    history,
    agents: chosen.filter(isOwn),
    others: chosen.filter((agent) => !isOwn(agent)),
    unattributed: summarize(nameless, undefined),
    advice: adviceFor(chosen, { ...project, cwd, history, allProjects }),
  };
  return { exitCode: 0, json: reportJson(report), text: reportText(report, names.length > 0) };
}

function named(agents: AgentUsage[], names: string[]): AgentUsage[] {
  if (names.length === 0) return agents;
  const known = agents.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return agents.filter(({ name }) => names.includes(name));
  const otherwise = `See ${inlineCommand('usage')} for the names, or look further back with --since.`;
  throw new UsageError(
    `No agent "${escapeControls(unknown)}" is in this project or ran in that time.`,
    escapeControls(didYouMean(unknown, known, otherwise)),
  );
}

function reportText(report: Report, isDetailed: boolean): string {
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
