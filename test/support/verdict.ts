import { stripVTControlCharacters } from 'node:util';

/** Starts the line that a test prints in place of running, where the machine lacks something. */
export const NOT_RUN = 'not run here: ';

/**
 * Counts a test file's results without trusting uvu's exit code, which is 0 when a hook throws,
 * a test throws a string, `run()` is missing or an `only` is left in.
 */
export function verdict(source, output, exitCode) {
  const text = stripVTControlCharacters(output);
  const figure = (label) =>
    Number([...text.matchAll(new RegExp(`^  ${label}: +(\\d+)$`, 'gm'))].at(-1)?.[1] ?? 0);
  const [total, passed, skipped] = ['Total', 'Passed', 'Skipped'].map(figure);
  const notRun = text
    .split('\n')
    .filter((line) => line.startsWith(NOT_RUN))
    .map((line) => line.slice(NOT_RUN.length));
  const problems = [
    !/^import \{ test \} from 'uvu';$/m.test(source) &&
      "it must use uvu's `test` alone, so that no suite is left unrun",
    !source.trimEnd().endsWith('\ntest.run();') && 'it must end with test.run()',
    total + notRun.length === 0 && 'no test ran',
    passed < total && `${total - passed} of ${total} did not pass`,
    skipped > 0 && 'it has an `only` or a `skip`',
    exitCode !== 0 && `it exited with ${exitCode}`,
  ].filter(Boolean);
  const failed = Math.max(total - passed, problems.length > 0 ? 1 : 0);
  return { passed, failed, problems, notRun };
}
