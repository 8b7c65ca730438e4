import assert from 'node:assert/strict';
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import { applyPlan } from '../../generators/plan/writer.ts';
import { GUARD_SCRIPT, policyFile } from '../../generators/wiring/files.ts';
import { project, snapshot } from '../support/project.ts';
import { agent, guardedPlan, inspected, repoWith, rulesIn } from './support.ts';

function guarded(repo = repoWith({})) {
  applyPlan(guardedPlan({ kind: 'project', folder: repo.path('.claude') }));
  return repo;
}

for (const kind of ['project', 'user']) {
  test(`a planned guarded agent at ${kind} scope is judged as if written, and is clean`, () => {
    const repo = repoWith({});
    const folder = join(kind === 'user' ? repo.home : repo.root, '.claude');
    const { agents, findings } = inspected(repo, { planned: guardedPlan({ kind, folder }) });
    assert.deepEqual(findings, []);
    assert.deepEqual(
      agents.map(({ name, scope, guard }) => [name, scope, guard]),
      [['a', kind, 'read-only']],
    );
    assert.equal(fs.existsSync(folder), false);
  });
}

test('a planned deletion counts too', () => {
  const repo = guarded();
  const planned = [{ path: repo.path(`.claude/${GUARD_SCRIPT}`), before: 'x', after: undefined }];
  assert.deepEqual(rulesIn(repo, { planned }), ['error hook-script-missing']);
  assert.equal(inspected(repo, { planned }).agents[0].guard, 'broken');
});

test('a missing or invalid policy is an error', () => {
  const repo = guarded();
  const policy = repo.path(`.claude/${policyFile('a')}`);
  for (const text of ['', '{', '{"version":1,"kind":"readonly"}']) {
    fs.writeFileSync(policy, text);
    assert.deepEqual(rulesIn(repo), ['error guard-policy']);
  }
  fs.removeSync(policy);
  assert.deepEqual(rulesIn(repo), ['error guard-policy']);
});

test("one agent's settings entry does not pass for the guard of an agent named like a word in it", () => {
  const repo = guarded();
  repo.write({ '.claude/agents/guard.md': agent('tools: Bash', 'guard') });
  assert.deepEqual(
    inspected(repo).agents.map(({ guard }) => guard),
    ['read-only', 'none'],
  );
});

test('in a fresh clone the missing local entry is a note, and --fix restores it outside git', () => {
  const repo = guarded(project());
  repo.commit();
  const before = snapshot(repo.root);
  repo.git('clean', '-fdxq');
  const fresh = repo.run(['check', '--strict', '--json']);
  assert.equal(fresh.status, 0);
  assert.deepEqual(
    fresh.json.findings.map(({ rule, fixable }) => [rule, fixable]),
    [['local-entry-missing', true]],
  );
  assert.deepEqual(repo.run(['check', '--fix', '--json']).json.findings, []);
  assert.deepEqual(snapshot(repo.root), before);
  assert.equal(repo.git('status', '--porcelain'), '');
});

test("a linked worktree is guarded by the main checkout's local settings", () => {
  const repo = guarded(project());
  repo.commit();
  repo.git('worktree', 'add', '-q', '../tree');
  const options = { cwd: repo.path('../tree') };
  assert.deepEqual(rulesIn(repo, options), []);
  repo.git('clean', '-fdxq');
  assert.deepEqual(rulesIn(repo, options), ['note local-entry-missing']);
  assert.deepEqual(repo.run(['check', '--fix', '--json'], options).json.findings, []);
});

test('--fix restores both settings entries', () => {
  const repo = guarded();
  const before = snapshot(repo.root);
  for (const file of ['settings.json', 'settings.local.json'])
    fs.removeSync(repo.path(`.claude/${file}`));
  assert.deepEqual(rulesIn(repo), ['warning hook-needs-trust']);
  assert.equal(repo.run(['check', '--fix', '--strict']).status, 0);
  assert.deepEqual(snapshot(repo.root), before);
});

test("hooks that the user's own settings turn off are reported there, and do not fail the project", () => {
  const repo = guarded();
  repo.write({ '../home/.claude/settings.json': '{"disableAllHooks":true}' });
  const { status, json } = repo.run(['check', '--strict', '--json']);
  assert.deepEqual(
    [status, ...json.findings.map(({ rule, file }) => `${rule} ${file}`)],
    [0, 'hooks-disabled ../home/.claude/settings.json'],
  );
});

test.run();
