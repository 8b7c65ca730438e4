export const rows = [];

export const ms = (time) => `${Math.round(time).toLocaleString('en')} ms`;

/** Adds a row to the table, and fails the run if its target is missed. */
export function report(work, measured, result, unit, { atMost = Infinity, atLeast = 0 }) {
  const isMet = result <= atMost && result >= atLeast;
  let target = atLeast > 0 ? `at least ${atLeast}` : `at most ${atMost}`;
  if (!isMet) {
    target += ': **missed**';
    process.exitCode = 1;
  }
  rows.push(`| ${work} | ${measured} | ${Number(result.toFixed(2))} ${unit} | ${target} |`);
}
