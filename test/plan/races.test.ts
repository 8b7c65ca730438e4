import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { create, edit, fails, succeeds } from '../support/expect.ts';
import { CLI, preloading, project, snapshot } from '../support/project.ts';
import { KEY, terminal } from '../support/terminal.ts';

const RIVAL = preloading(packagePath('test/plan/rival.cjs'));

const statuses = (repo, ...dirs) =>
  repo
    .run(['status', '--json', ...dirs])
    .json.agents.map(({ name, status }) => `${name} ${status}`);

test('update does not bring back an agent that was removed after it read the lock', () => {
  const repo = project();
  create(repo, 'reviewer', 'researcher');
  const env = { ...RIVAL, RIVAL_AT: '1', RIVAL: 'remove reviewer' };
  succeeds(repo.run(['update', '--no-probe'], { env }));
  assert.equal(statuses(repo), ['researcher current']);
  assert.not.ok(repo.has('.claude/agents/reviewer.md'));
});

for (const [what, meanwhile] of [
  [
    'another run guards one of its agents',
    (repo) => succeeds(repo.run(['update', 'researcher', '--hook', 'read-only', '--no-probe'])),
  ],
  [
    'an agent that it would leave alone is edited',
    (repo) => edit(repo, '.claude/agents/researcher.md', /$/, 'Mine.\n'),
  ],
  ['the guard is edited', (repo) => edit(repo, '.claude/hooks/subagent-guard/guard.cjs', /$/, ';')],
]) {
  test(`a yes at update's prompt writes nothing if meanwhile ${what}`, async () => {
    const repo = project();
    create(repo, 'reviewer', 'researcher');
    fs.removeSync(repo.path('.claude/agents/reviewer.md'));
    const session = terminal(repo, ['update', '--no-probe']);
    await session.answer('Apply the update?');
    meanwhile(repo);
    const before = snapshot(repo.root);
    await session.answer('', KEY.enter);
    const { status, screen } = await session.end();
    fails({ status, output: screen.replace(/\s+/g, ' ') }, 1, 'changed while this command ran');
    assert.equal(snapshot(repo.root), before);
  });
}

test('creates in several worktrees at once all succeed, and lose nothing in the local settings', async () => {
  const repo = project({ '.claude/settings.local.json': '{ "model": "opus" }\n' });
  repo.git('commit', '-qm', 'Start', '--allow-empty');
  const roots = ['a', 'b', 'c', 'd'].map((name) => join(repo.root, '..', name));
  for (const root of roots) repo.git('worktree', 'add', '-q', root);
  const start = (index) =>
    promisify(execFile)(process.execPath, [CLI, 'reviewer', '--name', `r${index}`, '--no-probe'], {
      cwd: roots[index % roots.length],
      env: repo.env,
    });
  await Promise.all(Array.from({ length: 16 }, (_, index) => start(index)));
  const { agents } = succeeds(repo.run(['status', '--json', ...roots])).json;
  assert.equal(
    agents.map(({ status, reasons }) => [status, reasons]),
    Array(16).fill(['current', []]),
  );
  assert.is(JSON.parse(repo.read('.claude/settings.local.json')).model, 'opus');
});

test('a sparse checkout never has a tracked file replaced that it leaves off the disk', () => {
  const repo = project({ 'src/a.js': '' });
  create(repo, 'reviewer');
  repo.commit();
  for (const [patterns, args, hidden] of [
    [['src'], ['researcher'], 'subagents.lock'],
    [['--no-cone', '/*', '!reviewer.md'], ['update'], 'agents/reviewer.md'],
  ]) {
    repo.git('sparse-checkout', 'set', ...patterns);
    const before = snapshot(repo.root);
    fails(repo.run([...args, '--no-probe', '--force']), 1, hidden, /sparse-checkout\s+add/);
    assert.equal(snapshot(repo.root), before);
  }
  repo.git('sparse-checkout', 'set', '--cone', 'src', '.claude');
  create(repo, 'researcher');
  assert.equal(statuses(repo), ['researcher current', 'reviewer current']);
});

test.run();
