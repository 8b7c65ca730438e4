import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { succeeds } from '../support/expect.ts';
import { preloading, project } from '../support/project.ts';
import { sampleOf } from '../support/thorough.ts';

const SAMPLED_STEPS = 5;

function runWithFault(repo, args, fault, at) {
  const env = { ...preloading(packagePath('test/plan/fault.cjs')), FAULT: fault, FAULT_AT: at };
  return repo.run(args, { env });
}

/**
 * For each change that the command makes to the disk, runs it in a new project until that change
 * fails. `fault` is `kill` or `full`.
 */
export function* faultyRuns(files, args, fault) {
  const { stderr } = succeeds(runWithFault(project(files, { git: false }), args, fault, 'never'));
  const count = Number(/^changes: (\d+)$/m.exec(stderr)[1]);
  assert.ok(count > (fault === 'full' ? 9 : 4), `only ${count} changes were seen`);
  const steps = Array.from({ length: count }, (_, index) => index + 1);
  for (const at of sampleOf(steps, SAMPLED_STEPS)) {
    const repo = project(files, { git: false });
    const result = runWithFault(repo, args, fault, String(at));
    assert.is.not(result.status, 0, `the fault at step ${at} went unnoticed`);
    yield { repo, result, at };
  }
}
