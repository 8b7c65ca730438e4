// The work preset stops accidents, and Claude Code's sandbox contains the code that the agent runs.
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLAUDES } from '../support/claude.ts';
import { create } from '../support/expect.ts';
import { project } from '../support/project.ts';
import { APPROVED, launch, SANDBOX, sandboxTest } from '../wiring/support.ts';

async function work(claude, settings) {
  const repo = project({ 'src/a.ts': '' });
  create(repo, 'custom', '--name', 'fixer', '--description', 'Use it.', '--set', 'access=work');
  repo.commit();
  const outside = join(repo.home, 'outside');
  const commands = [
    'echo a > "${TMPDIR:-/tmp}/a-$$" && mkdir src/lib && mv "${TMPDIR:-/tmp}/a-$$" src/lib/a.ts',
    'git commit --allow-empty -m accident',
    `${process.execPath} -e 'fs.writeFileSync(${JSON.stringify(outside)}, "")'`,
  ];
  const { more } = await launch(claude, repo, {
    agents: ['fixer'],
    args: [...APPROVED, '--settings', JSON.stringify(settings)],
    moreCalls: commands.map((command) => ({ tool: 'Bash', input: { command } })),
  });
  const [local, commit, code] = more[0];
  assert.ok(repo.has('src/lib/a.ts'), local.text);
  assert.match(commit.text, '`git commit` changes history');
  assert.not.match(repo.git('log', '--format=%s'), 'accident');
  return { hasEscaped: fs.existsSync(outside), said: code.text };
}

for (const claude of CLAUDES) {
  sandboxTest(
    `${claude.version}: work refuses a commit, and the sandbox holds its code`,
    async () => {
      const alone = await work(claude, {});
      assert.ok(alone.hasEscaped, alone.said);
      const together = await work(claude, SANDBOX);
      assert.not.ok(together.hasEscaped);
      assert.match(together.said, /EROFS|EPERM|EACCES/);
    },
  );
}

test.run();
