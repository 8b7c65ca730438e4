// The one screen of `usage`: two lines for each agent.
import { clipped, color, count, escapeControls, wrap } from '../../shared/terminal/text.ts';
import type { AgentUsage } from './agents.ts';
import { chart, modelName, perRun, short } from './figures.ts';
import type { Period } from './period.ts';
import type { Denial } from './refusals.ts';
import type { Report } from './report.ts';

const WIDTH = 80;
const NAME_WIDTH = 21;
const CHART_WIDTH = 10;
const MAX_ROWS = 8;
const MAX_OTHER_ROWS = 3;
const MAX_NAMES = 8;

export function overview({ agents, others, period }: Report): string[] {
  const ran = agents.filter(({ runs }) => runs.length > 0);
  const idle = agents.filter(({ runs, stoppedStarts }) => runs.length + stoppedStarts === 0);
  const stopped = [...agents, ...others].filter(({ stoppedStarts }) => stoppedStarts > 0);
  const othersRan = others.filter(({ runs }) => runs.length > 0);
  const own = showRows(ran, MAX_ROWS, period);
  if (ran.length + othersRan.length > 0) own.unshift(...header());
  if (stopped.length > 0) {
    const stops = stopped.map(
      ({ name, stoppedStarts }) => `${escapeControls(name)} ×${stoppedStarts}`,
    );
    own.push(wrap(color.yellow(`Stopped by the start check: ${firstFew(stops, MAX_NAMES)}`), 2));
  }
  if (idle.length > 0) own.push(namesLine('Never ran:', idle));
  if (othersRan.length === 0) return [own.join('\n')];

  const titles = {
    'built-in': 'built in',
    plugin: 'from plugins',
    elsewhere: 'not in this project now',
  };
  const kinds = Object.entries(titles)
    .filter(([origin]) => othersRan.some((agent) => agent.origin === origin))
    .map(([, title]) => title);
  const title = color.dim(kinds.join(', ').toUpperCase());
  return [own.join('\n'), [title, ...showRows(othersRan, MAX_OTHER_ROWS, period)].join('\n')];
}

function header(): string[] {
  const top = columns('', '', '', ['TOKENS', 'TOKENS', 'CACHE', 'CACHE'], 'PER RUN');
  const bottom = columns(
    'AGENT',
    'RUNS',
    'OVER TIME',
    ['IN', 'OUT', 'READ', 'WRITE'],
    'READ → BACK',
  );
  return [color.dim(top), color.dim(bottom)];
}

function columns(
  name: string,
  runs: string,
  bars: string,
  tokens: string[],
  ratio: string,
): string {
  const left = `${name.padEnd(NAME_WIDTH)}${runs.padStart(5)}  ${bars.padEnd(CHART_WIDTH)}`;
  return left + tokens.map((cell) => cell.padStart(7)).join('') + ratio.padStart(14);
}

function showRows(agents: AgentUsage[], limit: number, period: Period): string[] {
  const rows = agents
    .slice(0, limit)
    .flatMap((agent) => [showFigures(agent, period), ...showNotes(agent)]);
  if (agents.length > limit) rows.push(namesLine('Ran less:', agents.slice(limit)));
  return rows;
}

function showFigures({ name, summary }: AgentUsage, period: Period): string {
  const { input, output, cacheRead, cacheWrite } = summary.tokens;
  const bound = summary.isOutputExact ? '' : '≥';
  const { read, handedBack } = perRun(summary);
  const shownName = clipped(name, NAME_WIDTH);
  const bars = chart(summary.times, period, CHART_WIDTH);
  const line = columns(
    shownName,
    short(summary.delegations),
    bars,
    [short(input), bound + short(output), short(cacheRead), short(cacheWrite)],
    `${short(read)} → ${`~${short(handedBack)}`.padStart(5)}`,
  );
  return color.bold(shownName) + line.slice(shownName.length).replace(bars, color.cyan(bars));
}

function showNotes({ summary, refusals, denials }: AgentUsage): string[] {
  const facts = [
    firstFew([...summary.models.keys()].map(modelName), 2),
    firstFew(
      [...summary.tools].map(([tool, calls]) => `${tool} ${short(calls)}`),
      3,
    ) || 'no tools used',
  ];
  if (summary.unusedTools.length > 0) facts.push(`never ${firstFew(summary.unusedTools, 3)}`);
  const lines = [color.dim(clipped(`  ${facts.filter(Boolean).join(' · ')}`, WIDTH))];

  const troubles: string[] = [];
  if (summary.cutShort > 0) troubles.push(`${count(summary.cutShort, 'run')} cut short`);
  if (refusals.length > 0) troubles.push(describeCalls('refused', refusals));
  if (troubles.length > 0) lines.push(color.yellow(clipped(`  ${troubles.join(' · ')}`, WIDTH)));
  if (denials.length > 0) {
    lines.push(
      color.yellow(clipped(`  ${describeCalls('denied by permissions', denials)}`, WIDTH)),
    );
  }
  return lines;
}

function describeCalls(outcome: string, calls: Denial[]): string {
  const total = calls.reduce((sum, call) => sum + call.count, 0);
  const commands = calls.map((call) => `${clipped(call.command, 30)} ×${call.count}`);
  return `${total} ${outcome}: ${firstFew(commands, 2)}`;
}

function namesLine(label: string, agents: AgentUsage[]): string {
  const names = agents.map(({ name }) => escapeControls(name));
  return wrap(`${color.dim(label)} ${firstFew(names, MAX_NAMES)}`, 2);
}

function firstFew(items: string[], limit: number): string {
  const shown = items.slice(0, limit).join(', ');
  return items.length > limit ? `${shown} +${items.length - limit}` : shown;
}
