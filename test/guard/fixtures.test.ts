import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fixture, project } from '../support/project.ts';
import { installGuard, runGuard } from './support.ts';

for (const kind of ['read-only', 'commands', 'sql']) {
  test(`the built guard gives every model-labelled ${kind} command its verdict`, () => {
    const repo = project({ 'src/a.ts': '', 'pkg/a.txt': '' });
    installGuard(repo.path('.claude'), { kind, allow: kind === 'commands' ? ['npm test'] : [] });
    const cases = fixture('guard.json').filter(({ hook }) => hook === kind);
    const wrong = cases.flatMap(({ command, verdict }) => {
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
