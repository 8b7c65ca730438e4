// The screen of `usage NAME`.
import { clipped, color, count, escapeControls, wrap } from '../../shared/terminal/text.ts';
import type { AgentUsage, Origin } from './agents.ts';
import { chart, exact, perRun } from './figures.ts';
import { localDate, type Period } from './period.ts';
import type { Denial, Refusal } from './refusals.ts';

const LABEL_WIDTH = 14;
const CHART_WIDTH = 30;
const MAX_CALLS = 15;

const ORIGINS: Record<Origin, string> = {
  project: "this project's",
  user: 'yours, in every project',
  'built-in': 'built in',
  plugin: "a plugin's",
  elsewhere: 'not in this project now',
};

const TODAY: Record<Refusal['today'], string> = {
  accepted: 'accepted now',
  writes: 'it writes',
  refused: '',
  unknown: '',
};

export function detail(agent: AgentUsage, period: Period): string {
  const { name, origin, summary, refusals, denials, stoppedStarts } = agent;
  const lines = [`${color.bold(escapeControls(name))} ${color.dim(`(${ORIGINS[origin]})`)}`];
  const add = (label: string, text: string): void => {
    lines.push(wrap(color.dim(`  ${label}`.padEnd(LABEL_WIDTH)) + text, LABEL_WIDTH));
  };
  if (stoppedStarts > 0) add('Not started', `${count(stoppedStarts, 'time')}, by the start check`);
  const last = summary.times.at(-1);
  if (last === undefined) {
    add('Runs', `none ${period.text}`);
    return lines.join('\n');
  }

  const { input, output, cacheRead, cacheWrite } = summary.tokens;
  const { read, handedBack } = perRun(summary);
  const bars = color.cyan(chart(summary.times, period, CHART_WIDTH));
  const longest = count(summary.mostTurns, 'turn');
  add(
    'Runs',
    `${exact(summary.delegations)}, last on ${localDate(last)}; the longest took ${longest}`,
  );
  add('', `${color.dim(localDate(period.since))} ${bars} ${color.dim('now')}`);
  add('Models', counted(summary.models));
  add('Tokens', `${exact(input)} in, ${summary.isOutputExact ? '' : '≥'}${exact(output)} out`);
  add('Cache', `${exact(cacheRead)} read, ${exact(cacheWrite)} written`);
  add('Per run', `reads ${exact(read)} tokens, and hands back about ${exact(handedBack)}`);
  add('Tools', counted(summary.tools));
  if (summary.unusedTools.length > 0) {
    add('Never used', escapeControls(summary.unusedTools.join(', ')));
  }
  if (summary.cutShort > 0) add('Cut short', `${count(summary.cutShort, 'run')}, by maxTurns`);
  if (summary.unfinished > 0) {
    add('Unfinished', `${count(summary.unfinished, 'run')}: interrupted, failed or still at work`);
  }
  const addCalls = (label: string, calls: (Denial & Partial<Refusal>)[]): void => {
    for (const [index, call] of calls.slice(0, MAX_CALLS).entries()) {
      const today = TODAY[call.today ?? 'unknown'];
      const remark = today && color.dim(` (${today})`);
      add(index === 0 ? label : '', `${call.count} × ${clipped(call.command, 120)}${remark}`);
    }
    if (calls.length > MAX_CALLS) add('', `and ${calls.length - MAX_CALLS} more, in --json`);
  };
  addCalls('Refused', refusals);
  addCalls('Denied', denials);
  return lines.join('\n');
}

function counted(counts: Map<string, number>): string {
  const items = [...counts].map(([name, amount]) => `${escapeControls(name)} ×${exact(amount)}`);
  return items.join(', ') || 'none';
}
