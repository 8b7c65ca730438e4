import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { actionOf } from '../../generators/plan/plan.ts';
import { applyPlan } from '../../generators/plan/writer.ts';
import { guardWiring } from '../../generators/wiring/entries.ts';
import { localSettingsChanges, settingsChanges } from '../../generators/wiring/settings-plan.ts';
import { project, snapshot } from '../support/project.ts';

const LOCAL = '.claude/settings.local.json';
const scopeAt = (root) => ({ kind: 'project', folder: join(root, '.claude') });
const wiring = (agent) => guardWiring(agent, 'project', 'read-only');
const hooking = (root, ...agents) =>
  settingsChanges(scopeAt(root), new Map(agents.map((name) => [name, wiring(name)])));
const unhooking = (root, agent) => settingsChanges(scopeAt(root), new Map([[agent, undefined]]));

test('both files get the same entries, once, and the local one stays out of git on every branch', () => {
  const repo = project();
  repo.commit();
  repo.git('checkout', '-qb', 'agents');
  applyPlan(hooking(repo.root, 'a', 'b'));
  assert.is(JSON.parse(repo.read(LOCAL)).hooks.PreToolUse.length, 2);
  assert.is(repo.read('.claude/settings.json'), repo.read(LOCAL));
  assert.equal(hooking(repo.root, 'b').map(actionOf), ['unchanged', 'unchanged', 'unchanged']);
  repo.commit();
  assert.is(repo.git('ls-files'), '.claude/settings.json');
  repo.git('checkout', '-q', 'main');
  assert.is(repo.git('status', '--porcelain'), '');
});

test('removing the last agent leaves what was there before', () => {
  const own = {
    '.claude/.gitignore': 'notes\r\n',
    '.claude/settings.json': '{\n\t"model": "opus"\n}',
  };
  for (const files of [{}, own]) {
    const repo = project(files);
    applyPlan(hooking(repo.root, 'a', 'b'));
    applyPlan(unhooking(repo.root, 'a'));
    assert.is(repo.git('check-ignore', LOCAL), LOCAL);
    applyPlan(unhooking(repo.root, 'b'));
    assert.equal(snapshot(repo.root), files);
  }
});

test('settings that are a link stay one, and lose the entry', () => {
  const repo = project({ 'dotfiles/settings.json': '{}\n' });
  fs.ensureSymlinkSync(repo.path('dotfiles/settings.json'), repo.path('.claude/settings.json'));
  applyPlan(hooking(repo.root, 'a'));
  assert.match(repo.read('dotfiles/settings.json'), 'a.policy.json');
  applyPlan(unhooking(repo.root, 'a'));
  assert.equal(
    [repo.read('dotfiles/settings.json'), repo.read('.claude/settings.json')],
    ['{}\n', '{}\n'],
  );
});

test('an agent without a hook touches nothing, even where the settings are broken', () => {
  const repo = project({ '.claude/settings.json': '{ broken', [LOCAL]: '{}' });
  assert.equal(unhooking(repo.root, 'a'), []);
  assert.throws(() => hooking(repo.root, 'a'), /settings\.json, line 1/);
});

test('user scope gets no entry', () => {
  const scope = { kind: 'user', folder: project().home };
  assert.equal(settingsChanges(scope, new Map([['a', guardWiring('a', 'user', 'sql')]])), []);
});

test('a fresh clone gets its local file back, ignored', () => {
  const repo = project();
  applyPlan(localSettingsChanges(scopeAt(repo.root), [wiring('a')]));
  assert.match(repo.read(LOCAL), 'a.policy.json');
  assert.is(repo.git('status', '--porcelain'), '');
});

test("a worktree's local entry goes to the main checkout, and stays while any checkout has the agent", () => {
  const repo = project();
  const linked = repo.path('../linked');
  repo.commit();
  repo.git('worktree', 'add', '-q', linked);
  applyPlan(hooking(linked, 'a'));
  assert.is(repo.git('status', '--porcelain'), '');
  applyPlan(hooking(repo.root, 'a'));
  applyPlan(unhooking(repo.root, 'a'));
  assert.match(repo.read(LOCAL), 'a.policy.json');
  applyPlan(unhooking(linked, 'a'));
  assert.equal(snapshot(repo.root), {});
});

test.run();
