import { delimiter, join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { git } from '../../generators/shared/git.ts';
import { isRunning } from '../probe/fakes.ts';
import { posixTest } from '../support/platform.ts';
import { project, scratchFolder } from '../support/project.ts';
import { KEY, terminal } from '../support/terminal.ts';

function pathWithGit(repo, script) {
  const bin = scratchFolder();
  fs.writeFileSync(join(bin, 'git'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return bin + delimiter + repo.env.PATH;
}

test('a time limit that is no positive number, or a huge one, does not stop git', async () => {
  const repo = project();
  for (const limit of ['-1', 'soon', '1e12']) {
    const env = { ...repo.env, CREATE_SUBAGENT_GIT_TIMEOUT: limit };
    assert.is(await git(['branch', '--show-current'], repo.root, { env }), 'main');
  }
});

posixTest('git can prompt on the terminal, as ssh does for a passphrase', async () => {
  const repo = project();
  const asks = 'echo Passphrase: >/dev/tty; read word </dev/tty; echo "heard $word" >&2; exit 1';
  const env = { PATH: pathWithGit(repo, asks) };
  const session = terminal(repo, ['list', '--from', 'file:///nowhere.git'], { env });
  await session.answer('Passphrase:', `sesame${KEY.enter}`);
  assert.match((await session.end()).screen, 'heard sesame');
});

posixTest('a git that hangs is ended with the helper that it started', async () => {
  const repo = project();
  const PATH = pathWithGit(repo, 'sleep 100 & echo $! >helper; wait');
  const env = { PATH, CREATE_SUBAGENT_GIT_TIMEOUT: '0.5' };
  const error = await git([], repo.root, { env }).catch((thrown) => thrown);
  assert.is(error.message, 'git did not finish within 0.5 s.');
  assert.not.ok(isRunning(Number(repo.read('helper'))));
});

test.run();
