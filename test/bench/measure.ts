import { spawnSync } from 'node:child_process';
import { CLI } from '../support/project.ts';

/**
 * A whole process as something to time. `expect` must be in its output, so that one that
 * gave up early is not taken for a fast one.
 */
export function processJob(
  label,
  [program, ...args],
  { expect = '', status, prepare = () => ({}), ...options },
) {
  return {
    label,
    async time() {
      const settings = { encoding: 'utf8', maxBuffer: 2 ** 28, ...options, ...prepare() };
      const start = performance.now();
      const run = spawnSync(program, args, settings);
      const elapsed = performance.now() - start;
      const output = run.stdout + run.stderr;
      if (!output.includes(expect) || (status !== undefined && run.status !== status)) {
        throw new Error(
          `${label} did not do its work (exit ${run.status}):\n${output.slice(0, 2000)}`,
        );
      }
      return elapsed;
    },
  };
}

/**
 * Median milliseconds by label. The jobs take turns, so that a busy moment slows them all. The
 * first round warms up. ROUNDS sets the number of rounds, for a quick look.
 */
export async function medians(jobs, rounds) {
  const times = jobs.map(() => []);
  for (let round = 0; round <= Number(process.env.ROUNDS ?? rounds); round++) {
    for (const [index, job] of jobs.entries()) times[index].push(await job.time());
  }
  const median = ([, ...values]) => values.sort((a, b) => a - b)[values.length >> 1];
  return Object.fromEntries(jobs.map(({ label }, index) => [label, median(times[index])]));
}

/** The most memory, in MB, that our command holds in one run. */
export function peakMemory(repo, args) {
  repo.write({
    'peak.cjs': "process.on('exit', () => console.error(process.resourceUsage().maxRSS));",
  });
  const { stderr } = repo.run(args, { env: { NODE_OPTIONS: '--require ./peak.cjs' } });
  return Math.round((Number(stderr) * 1024) / 1e6);
}

/** Our command in a test's project, as something to time. */
export function commandJob(label, { root, env }, args, options = { status: 0 }) {
  return processJob(label, [process.execPath, CLI, ...args], { cwd: root, env, ...options });
}
