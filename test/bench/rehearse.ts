import { timeBareDelegation } from '../rehearse/bare.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create, NODE_PROJECT } from '../support/expect.ts';
import { project } from '../support/project.ts';
import { commandJob, medians } from './measure.ts';
import { ms, report } from './table.ts';

export async function rehearse() {
  const repo = project(NODE_PROJECT);
  create(repo, 'reviewer', 'test-runner', 'researcher', 'content-auditor');
  const { bare, all } = await medians(
    [
      { label: 'bare', time: () => timeBareDelegation(NEWEST_CLAUDE.path) },
      commandJob('all', repo, ['rehearse', '--claude', NEWEST_CLAUDE.path]),
    ],
    5,
  );
  report('`rehearse`, the four core agents', ms(all), all / bare, '× one bare delegation', {
    atMost: 10,
    limit: 15,
  });
}
