import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readLock } from '../../generators/lock/lock.ts';
import { ownCommandsIn } from '../../generators/wiring/settings-edit.ts';
import { CLAUDES } from '../support/claude.ts';
import { create, fails, fields, succeeds, update } from '../support/expect.ts';
import { snapshot } from '../support/project.ts';
import { expectLaunch, LOCAL, releasedRepo, SHARED } from './support.ts';

const OLD = { reviewer: 'guarded', 'docs-writer': 'guarded', stubbed: 'guarded' };
const writers = ['docs-writer', 'fixer'];
const formsIn = (text) => ownCommandsIn(text).map(({ form }) => form);

for (const claude of CLAUDES) {
  test(`${claude.version}: agents of the first release work as before, also beside a new one`, async () => {
    const repo = releasedRepo();
    const agents = snapshot(repo.path('.claude/agents'));
    await expectLaunch(claude, repo, { ...OLD, fixer: 'open' }, { writers });
    create(repo, 'reviewer', '--name', 'newer');
    for (const [file, text] of Object.entries(agents))
      assert.is(repo.read(`.claude/agents/${file}`), text);
    const expected = { ...OLD, fixer: 'open', newer: 'guarded' };
    await expectLaunch(claude, repo, expected, { writers, cwd: 'docs' });
  });

  test(`${claude.version}: update moves them to the new wiring, and keeps local edits`, async () => {
    const repo = releasedRepo();
    const stub = repo.read('.claude/hooks/stubbed.cjs');
    succeeds(update(repo));
    for (const file of [SHARED, LOCAL])
      assert.equal(formsIn(repo.read(file)), ['current', 'current']);
    const settings = JSON.parse(repo.read(SHARED));
    assert.is(settings.hooks.PreToolUse[0].hooks[0].command, 'true');
    assert.equal(settings.permissions, { allow: ['Bash(npm test)'] });
    const { model, skills, hooks } = fields(repo, 'reviewer');
    assert.equal([model, skills], ['opus', ['house-style', 'subagent-guard']]);
    assert.is(hooks.PreToolUse.length, 1);
    assert.match(repo.read('.claude/agents/reviewer.md'), '# ours');
    assert.match(repo.read('.claude/agents/stubbed.md'), 'Also check the changelog');
    assert.match(repo.read('.claude/hooks/docs-writer.policy.json'), 'notes/**');
    assert.is(repo.read('.claude/hooks/stubbed.cjs'), stub);
    await expectLaunch(claude, repo, OLD, { cwd: 'docs' });

    const updated = snapshot(repo.root);
    succeeds(update(repo));
    assert.equal(snapshot(repo.root), updated);
  });
}

test('status sends an agent of the first release to a plain update', () => {
  const { output } = releasedRepo().run(['status']);
  assert.match(output, /no start check.*Run `npx create-subagent update`/);
});

test('a stub that nobody edited is not called edited after an update, or after creating again', () => {
  const stub = '.claude/hooks/stubbed.cjs';
  const again = ['reviewer', '--name', 'stubbed', '--hook', 'stub', '--force'];
  for (const args of [['update', 'stubbed'], again]) {
    const repo = releasedRepo();
    repo.write({
      [stub]: readLock(repo.path('.claude')).agents.stubbed.files['hooks/stubbed.cjs'],
    });
    succeeds(repo.run([...args, '--no-probe']));
    assert.not.match(repo.run(['status']).stdout, 'stubbed.cjs is edited');
  }
});

test("updating one agent leaves the others' entries, and removing them takes those too", () => {
  const repo = releasedRepo();
  succeeds(update(repo, 'reviewer'));
  const old = () => formsIn(repo.read(LOCAL)).filter((form) => form === 'format-1').length;
  assert.is(old(), 3);
  succeeds(repo.run(['remove', 'docs-writer', 'stubbed', 'fixer', '--force']));
  assert.is(old(), 0);
});

test("update clears the old entries from a colleague's local settings", () => {
  const repo = releasedRepo();
  const local = repo.read(LOCAL);
  succeeds(update(repo));
  repo.write({ [LOCAL]: local });
  succeeds(update(repo));
  assert.equal(formsIn(repo.read(LOCAL)), ['current', 'current']);
});

test("check --fix gives a fresh clone its local entries, the first release's and the new one", () => {
  const repo = releasedRepo();
  create(repo, 'reviewer', '--name', 'newer');
  const entries = () =>
    JSON.parse(repo.read(LOCAL))
      .hooks.PreToolUse.map((entry) => JSON.stringify(entry))
      .sort();
  const before = entries();
  fs.removeSync(repo.path(LOCAL));
  repo.run(['check', '--fix', '--yes']);
  assert.equal(entries(), before);
});

test('update stops if git would ignore the new skill', () => {
  const repo = releasedRepo();
  repo.write({ '.gitignore': '.claude/skills/\n' });
  fails(update(repo, 'reviewer'), 1, '!/.claude/skills');
});

test.run();
