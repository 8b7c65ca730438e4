import { UsageError } from '../../shared/errors.ts';
import { count, escapeControls } from '../../shared/terminal/text.ts';

const HOUR_MS = 60 * 60 * 1000;
const UNITS: Record<string, { name: string; ms: number }> = {
  h: { name: 'hour', ms: HOUR_MS },
  d: { name: 'day', ms: 24 * HOUR_MS },
  w: { name: 'week', ms: 7 * 24 * HOUR_MS },
};

export interface Period {
  since: number;
  until: number;
  /** Such as "in the last 30 days". */
  text: string;
}

/** Reads the value of `--since`. A date starts at local midnight. */
export function parsePeriod(value: string, now: number): Period {
  const typed = value.trim();
  const [, amount, letter = ''] = /^([1-9]\d{0,4}) ?([hdw])$/i.exec(typed) ?? [];
  const unit = UNITS[letter.toLowerCase()];
  if (unit) {
    const since = Math.max(0, now - Number(amount) * unit.ms);
    return { since, until: now, text: `in the last ${count(Number(amount), unit.name)}` };
  }
  const since = Date.parse(`${typed}T00:00`);
  // JavaScript would read 30 February as 2 March.
  if (/^\d{4}-\d\d-\d\d$/.test(typed) && localDate(since) === typed && since <= now) {
    return { since, until: now, text: `since ${typed}` };
  }
  throw new UsageError(
    `--since "${escapeControls(value)}" is not a length of time or a date in the past.`,
    'Write it as 12h, 30d, 4w or 2026-01-31.',
  );
}

export function localDate(time: number): string {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, '0')).join('-');
}
