export const rows = [];

export const ms = (time) => `${Math.round(time).toLocaleString('en')} ms`;

/**
 * Adds a row to the table, and fails the run if its target is missed. A target that is not met on
 * every machine has a `limit`: the row still shows the miss, and the run fails past the limit.
 */
export function report(work, measured, result, unit, { atMost, atLeast, limit }) {
  const isWithin = (bound) => (atLeast ? result >= bound : result <= bound);
  const bound = atLeast ?? atMost;
  let target = `${atLeast ? 'at least' : 'at most'} ${bound}`;
  if (!isWithin(bound)) target += ': **missed**';
  if (limit) target += ` (limit ${limit})`;
  if (!isWithin(limit ?? bound)) {
    target += ' **failed**';
    process.exitCode = 1;
  }
  rows.push(`| ${work} | ${measured} | ${Number(result.toFixed(2))} ${unit} | ${target} |`);
}
