import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { policyText, presetPolicy } from '../../generators/guard/index.ts';
import { fixture, project } from '../support/project.ts';
import { sampleOf } from '../support/thorough.ts';
import { installGuard, judge, runGuard } from './support.ts';

for (const kind of ['read-only', 'commands', 'sql']) {
  const allow = kind === 'commands' ? ['npm test'] : [];
  const cases = fixture('guard.json').filter(({ hook }) => hook === kind);
  const repo = project({ 'src/a.ts': '', 'pkg/a.txt': '' });

  test(`every model-labelled ${kind} command gets its verdict`, () => {
    const wrong = cases.filter(({ command, verdict }) => {
      const refusal = judge(repo.root, kind, allow, 'Bash', { command });
      return verdict === 'allow' ? refusal : !/^Refused: .+\n.+\n$/.test(refusal);
    });
    assert.equal(wrong, []);
  });

  test(`the built guard gives model-labelled ${kind} commands the same verdicts`, () => {
    installGuard(repo.path('.claude'), policyText(presetPolicy(kind, allow)));
    const wrong = sampleOf(cases, 20).flatMap(({ command, verdict }) => {
      const call = { tool_name: 'Bash', tool_input: { command }, cwd: repo.root };
      const { status, stdout, stderr } = runGuard(repo.path('.claude'), call, repo.env);
      const right =
        verdict === 'allow'
          ? status === 0 && !stderr
          : status === 2 && /^Refused: .+\n.+\n$/.test(stderr);
      return right && (status === 2 || !stdout) && !stderr.includes('could not judge')
        ? []
        : [`${command} → ${status} ${stderr}`];
    });
    assert.ok(cases.length > 10);
    assert.equal(wrong, []);
  });
}

test.run();
