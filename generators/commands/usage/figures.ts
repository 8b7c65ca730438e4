// Numbers and charts, as the screens show them.

import type { Period } from './period.ts';
import type { RunTotals } from './transcripts/summary.ts';

const BARS = '▁▂▃▄▅▆▇█';
const CHARACTERS_PER_TOKEN = 4;

/** At most four characters. It rounds down, so that a lower bound stays one. */
export function short(amount: number): string {
  let value = amount;
  for (const unit of ['', 'k', 'M', 'G']) {
    if (unit && value < 10) return `${(Math.floor(value * 10) / 10).toFixed(1)}${unit}`;
    if (value < 1000) return `${Math.floor(value)}${unit}`;
    value /= 1000;
  }
  return `${Math.floor(value)}T`;
}

export function exact(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** One bar for each equal part of the period, scaled to the busiest. A dot means no run. */
export function chart(times: number[], { since, until }: Period, width: number): string {
  const counts = new Array<number>(width).fill(0);
  for (const time of times) {
    const part = Math.min(width - 1, Math.floor(((time - since) / (until - since)) * width));
    counts[part] = (counts[part] ?? 0) + 1;
  }
  const most = Math.max(...counts);
  const barOf = (runs: number): string => BARS.charAt(Math.ceil((runs / most) * BARS.length) - 1);
  return counts.map((runs) => (runs === 0 ? '·' : barOf(runs))).join('');
}

/** The mean of a run, in tokens. Those of the report are estimated from its length. */
export function perRun(summary: RunTotals): { read: number; handedBack: number } {
  const { readTokens, reportCharacters, delegations } = summary;
  return {
    read: Math.round(readTokens / delegations),
    handedBack: Math.round(reportCharacters / CHARACTERS_PER_TOKEN / delegations),
  };
}

export function modelName(id: string): string {
  return id.replace(/^.*claude-/, '').replace(/-\d{8}.*$/, '');
}
