// The screen of `usage NAME`.
import { clipped, color, count, escapeControls, wrap } from '../../shared/terminal/text.ts';
import type { AgentUsage, Origin } from './agents.ts';
import { chart, exact, perRun } from './figures.ts';
import { localDate, type Period } from './period.ts';
import type { Refusal } from './refusals.ts';

const LABEL_WIDTH = 14;
const CHART_WIDTH = 30;
const MAX_REFUSALS = 15;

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
  const { name, origin, summary, refusals } = agent;
  const lines = [`${color.bold(escapeControls(name))} ${color.dim(`(${ORIGINS[origin]})`)}`];
  const add = (label: string, text: string): void => {
    lines.push(wrap(color.dim(`  ${label}`.padEnd(LABEL_WIDTH)) + text, LABEL_WIDTH));
  };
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
  for (const [index, refusal] of refusals.slice(0, MAX_REFUSALS).entries()) {
    const remark = TODAY[refusal.today] && color.dim(` (${TODAY[refusal.today]})`);
    add(
      index === 0 ? 'Refused' : '',
      `${refusal.count} × ${clipped(refusal.command, 120)}${remark}`,
    );
  }
  if (refusals.length > MAX_REFUSALS) {
    add('', `and ${refusals.length - MAX_REFUSALS} more, in --json`);
  }
  return lines.join('\n');
}

function counted(counts: Map<string, number>): string {
  const items = [...counts].map(([name, amount]) => `${escapeControls(name)} ×${exact(amount)}`);
  return items.join(', ') || 'none';
}
