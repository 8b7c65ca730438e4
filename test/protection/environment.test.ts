// What lies around an agent can take its guard away: variables in the settings, or the main thread.
import { delimiter, dirname } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inspect } from '../../generators/check/inspect.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create, fails, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { project, snapshot } from '../support/project.ts';
import { addSettings, expectLaunch, LOCAL, SHARED } from '../wiring/support.ts';

const USER = '../home/.claude/settings.json';
const NODE_FOLDER = dirname(process.execPath);

const original = project({ 'exit.cjs': 'process.exit(0);\n' });
create(original, 'reviewer');

function repoWith(file, values) {
  const repo = project(snapshot(original.root));
  addSettings(repo, file, values);
  return repo;
}

function verdictIn({ root, env }) {
  const { label, launches, faults } = inspect({ cwd: root, env }).agents[0].protection;
  return { label, outcomes: launches.map(({ outcome }) => outcome), faults };
}

posixTest('a variable that can replace the guard breaks it, and a harmless value does not', () => {
  for (const [file, env, severity] of [
    [SHARED, { NODE_OPTIONS: '--max-old-space-size=4096 -r ./exit.cjs' }, 'error'],
    [SHARED, { NODE_OPTIONS: '--import=data:text/javascript,0' }, 'error'],
    [SHARED, { PATH: './node_modules/.bin:/usr/bin' }, 'error'],
    [SHARED, { PATH: '/usr/bin:$PATH' }, 'error'],
    [SHARED, { PATH: '/home/runner/work/repo/bin:/usr/bin' }, 'error'],
    [SHARED, { LD_LIBRARY_PATH: '/usr/../proc/self/cwd' }, 'error'],
    [LOCAL, { CLAUDE_CODE_SHELL_PREFIX: 'true' }, 'error'],
    [LOCAL, { BASH_ENV: 'env.sh' }, 'error'],
    [USER, { NODE_OPTIONS: '--require /opt/trace.js' }, 'warning'],
    [USER, { PATH: '/nowhere' }, 'warning'],
    [SHARED, { NODE_OPTIONS: '--max-old-space-size 8192  --no-warnings', NODE_ENV: 'test' }],
    [SHARED, { NODE_OPTIONS: '', PYTHONPATH: 'src', LD_LIBRARY_PATH: '/usr/local/cuda/lib' }],
    [USER, { PATH: ['/home/me/bin', NODE_FOLDER].join(delimiter) }],
  ]) {
    const { label, faults } = verdictIn(repoWith(file, { env }));
    const expected = severity ? ['broken', severity] : ['read-only'];
    assert.equal([label, ...faults.map((fault) => fault.severity)], expected, JSON.stringify(env));
  }
});

test('a stronger file can empty the variable again', () => {
  const repo = repoWith(SHARED, { env: { NODE_OPTIONS: '-r ./exit.cjs' } });
  addSettings(repo, LOCAL, { env: { NODE_OPTIONS: '' } });
  assert.is(verdictIn(repo).label, 'read-only');
});

test('NODE_OPTIONS does turn the guard off, and a pull request that sets it is a gain', async () => {
  const repo = project(snapshot(original.root));
  repo.commit();
  const NODE_OPTIONS = `--require ${JSON.stringify(repo.path('exit.cjs'))}`;
  addSettings(repo, SHARED, { env: { NODE_OPTIONS } });
  assert.is(verdictIn(repo).outcomes[0], 'open');
  await expectLaunch(NEWEST_CLAUDE, repo, { reviewer: 'open' });
  const { stdout } = fails(repo.run(['check', '--base', 'HEAD']), 1, 'NODE_OPTIONS');
  assert.match(stdout, 'read-only → broken');
});

test('with hooks off, check says that the main thread runs the agent unguarded', async () => {
  const repo = repoWith(SHARED, { disableAllHooks: true });
  const asSubagent = verdictIn(repo);
  assert.is(asSubagent.outcomes[0], 'stopped');
  assert.match(asSubagent.faults[0].message, '`claude --agent reviewer` runs it without its guard');

  addSettings(repo, SHARED, { agent: 'reviewer' });
  const asMainThread = verdictIn(repo);
  assert.is(asMainThread.outcomes[0], 'open');
  assert.match(asMainThread.faults[0].message, /so the agent runs without its guard\.$/);
  await expectLaunch(NEWEST_CLAUDE, repo, { reviewer: 'open' }, { asMainThread: true });
});

test('a checkout in CI is not told of its missing local settings, which --fix still writes', () => {
  const repo = project(snapshot(original.root));
  fs.removeSync(repo.path(LOCAL));
  const env = { CI: 'true' };
  assert.match(repo.run(['check']).stdout, 'local-entry-missing');
  for (const run of [repo.run(['check', '--format', 'github']), repo.run(['check'], { env })])
    assert.not.match(succeeds(run).stdout, 'local-entry-missing');
  succeeds(repo.run(['check', '--fix'], { env }));
  assert.ok(repo.has(LOCAL));
});

test.run();
