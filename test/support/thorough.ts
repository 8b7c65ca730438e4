/** With CI set, the tests take no shortcut. */
export const IS_THOROUGH = Boolean(process.env.CI);

/** All cases of a sweep in CI. Otherwise this many, evenly spread from the first to the last. */
export function sampleOf(cases, size) {
  if (IS_THOROUGH || cases.length <= size) return cases;
  const stride = (cases.length - 1) / (size - 1);
  return Array.from({ length: size }, (_, index) => cases[Math.round(index * stride)]);
}
