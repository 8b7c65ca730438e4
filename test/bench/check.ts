import { newScratchHome, withScratchSpace } from '../../generators/claude/probe/scratch-space.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { project } from '../support/project.ts';
import { PLANTED, projectOfAgents } from './agents.ts';
import { commandJob, medians, peakMemory, processJob } from './measure.ts';
import { ms, report } from './table.ts';

const node = process.execPath;

/** Gives the table of the linters' times. */
export async function check() {
  const work = (space) => againstLinters(newScratchHome(space).env);
  return [
    '| Agents | `check` | `@carlrannaberg/cclint` | `claude-code-lint` | `claude plugin validate` |',
    '|---|---|---|---|---|',
    ...(await withScratchSpace(project().env, work)),
  ].join('\n');
}

async function againstLinters(claudeEnv) {
  const linter = (path) => packagePath('test/bench/node_modules', path);
  const ours = (label, repo) => commandJob(label, repo, ['check'], { expect: PLANTED });
  const lines = [];
  for (const [amount, rounds, atLeast, limit] of [
    [10, 21, 2, 1.55],
    [1000, 9, 1.5, 0.9],
  ]) {
    const repo = projectOfAgents(amount);
    const options = { cwd: repo.root, env: repo.env, expect: PLANTED };
    const { check, ...others } = await medians(
      [
        ours('check', repo),
        processJob(
          'cclint',
          [node, linter('@carlrannaberg/cclint/bin/cclint.js'), 'agents'],
          options,
        ),
        processJob(
          'claudelint',
          [node, linter('claude-code-lint/bin/claudelint'), 'validate-agents'],
          options,
        ),
        processJob('claude', [NEWEST_CLAUDE.path, 'plugin', 'validate', '.claude/agents'], {
          ...options,
          env: claudeEnv,
        }),
      ],
      rounds,
    );
    const files = `${amount.toLocaleString('en')} files`;
    report(
      `\`check\`, ${files}`,
      ms(check),
      Math.min(...Object.values(others)) / check,
      '× as fast as the fastest linter',
      { atLeast, limit },
    );
    lines.push(`| ${[files, ...[check, ...Object.values(others)].map(ms)].join(' | ')} |`);
  }
  const large = projectOfAgents(10_000);
  const { thousand, tenThousand } = await medians(
    [ours('thousand', projectOfAgents(1000)), ours('tenThousand', large)],
    5,
  );
  report('`check`, 10,000 files', ms(tenThousand), tenThousand / thousand, '× the time for 1,000', {
    atMost: 11,
  });
  report('`check`, 10,000 files', 'peak memory', peakMemory(large, ['check']), 'MB', {
    atMost: 300,
  });
  return lines;
}
