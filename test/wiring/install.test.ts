// What create, update and remove do to the files that all agents share.
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { create, edit, fails, fields, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { project, snapshot } from '../support/project.ts';
import { copyReviewer, wiredRepo } from './repos.ts';
import { LOCAL, SHARED } from './support.ts';

const HOOK = '.claude/hooks/subagent-guard/guard.cjs';
const SKILL = '.claude/skills/subagent-guard/SKILL.md';
const run = (repo, ...args) => succeeds(repo.run([...args, '--yes']));
const update = (repo, ...args) => run(repo, 'update', ...args, '--no-probe');

test('the settings name no agent, and outlast more agents, fewer agents and other branches', () => {
  const repo = project();
  repo.commit();
  repo.git('checkout', '-qb', 'agents');
  create(repo, 'reviewer');
  const settings = repo.read(LOCAL);
  assert.is(repo.read(SHARED), settings);
  assert.not.match(settings, 'reviewer');
  create(repo, 'reviewer', '--name', 'second', '--hook', 'stub');
  run(repo, 'remove', 'reviewer');
  assert.ok(repo.has(HOOK), 'the guard runs the stub');
  repo.commit();
  repo.git('checkout', '-qb', 'none');
  run(repo, 'remove', 'second');
  assert.not.ok(repo.has(SHARED));
  repo.commit();
  repo.git('checkout', '-q', 'main');
  assert.is(repo.read(LOCAL), settings);
  assert.is(repo.git('status', '--porcelain'), '');
});

test('removing the last agent leaves what was there before', () => {
  const own = {
    '.claude/.gitignore': 'notes\r\n',
    '.claude/.gitattributes': '*.md diff=markdown\n',
    [SHARED]: '{\n\t"model": "opus"\n}',
  };
  for (const files of [{}, own]) {
    const repo = project(files);
    create(repo, 'reviewer');
    assert.is(repo.git('check-ignore', LOCAL), LOCAL);
    run(repo, 'remove', 'reviewer');
    assert.equal(snapshot(repo.root), files);
  }
});

test('the shared files stay while a copy that was made by hand names them', () => {
  const repo = wiredRepo();
  copyReviewer(repo, 'copy');
  run(repo, 'remove', 'reviewer', 'docs-writer', 'stubbed', 'risky', '--force');
  for (const file of [HOOK, SKILL, SHARED, LOCAL]) assert.ok(repo.has(file), file);
});

posixTest("the user's settings get the entry too, and stay a link if they are one", () => {
  const repo = project({ 'dotfiles/settings.json': '{}\n' });
  const link = `${repo.home}/${SHARED}`;
  fs.ensureSymlinkSync(repo.path('dotfiles/settings.json'), link);
  create(repo, 'reviewer', '--user');
  assert.match(repo.read('dotfiles/settings.json'), 'SubagentStart');
  run(repo, 'remove', 'reviewer', '--user');
  assert.equal(
    [repo.read('dotfiles/settings.json'), fs.readFileSync(link, 'utf8')],
    ['{}\n', '{}\n'],
  );
});

test("a worktree's local entry goes to the main checkout, and stays while any checkout needs it", () => {
  const repo = project();
  const cwd = repo.path('../linked');
  repo.commit();
  repo.git('worktree', 'add', '-q', cwd);
  succeeds(repo.run(['reviewer', '--yes', '--no-probe'], { cwd }));
  assert.is(repo.git('status', '--porcelain'), '');
  create(repo, 'reviewer');
  run(repo, 'remove', 'reviewer');
  assert.ok(repo.has(LOCAL));
  succeeds(repo.run(['remove', 'reviewer', '--yes'], { cwd }));
  assert.equal(snapshot(repo.root), {});
});

test('--no-start-check outlasts an update, and --start-check is the way back', () => {
  const repo = project();
  create(repo, 'reviewer', '--no-start-check', '--field', 'skills=[style]');
  update(repo);
  assert.equal(fields(repo, 'reviewer').skills, ['style']);
  assert.not.ok(repo.has(SKILL));
  edit(repo, '.claude/agents/reviewer.md', 'style', 'house');
  update(repo, 'reviewer', '--start-check');
  assert.equal(fields(repo, 'reviewer').skills, ['house', 'subagent-guard']);
  assert.ok(repo.has(SKILL));
  assert.not.match(repo.read('.claude/subagents.lock.yaml'), 'startCheck');
  assert.match(update(repo, 'reviewer', '--no-start-check').output, 'starts even where');
  assert.equal(fields(repo, 'reviewer').skills, ['house']);
  assert.not.ok(repo.has(SKILL));
});

test("a skill of the user's own that has the start check's name is never replaced", () => {
  const files = { [SKILL]: '---\ndescription: Mine\n---\nMine.\n' };
  const repo = project(files);
  fails(repo.run(['reviewer', '--yes', '--force', '--no-probe']), 1, 'a skill of your own');
  assert.equal(snapshot(repo.root), files);
});

test('three agents make 11 tracked files, and each has a hook of one line', () => {
  const repo = project({ 'docs/a.md': '' });
  for (const name of ['reviewer', 'docs-writer', 'db-reader']) create(repo, name);
  repo.commit();
  const tracked = repo.git('ls-files', '.claude').split('\n');
  assert.is(tracked.length, 11);
  const readme = repo.read('.claude/hooks/subagent-guard/README.md');
  for (const file of tracked.filter((each) => !each.endsWith('README.md'))) {
    const named = file.slice('.claude/'.length).replace(/reviewer|docs-writer|db-reader/, 'NAME');
    assert.match(readme, `\`${named}\``);
  }
  assert.not.match(fields(repo, 'reviewer').hooks.PreToolUse[0].hooks[0].command, '\n');
});

test('creating stops if git would ignore part of a guard, and the lines it gives cure that', () => {
  const cases = [
    ['.gitignore', '.claude/*\n!.claude/agents/\n', '.gitignore'],
    ['.git/info/exclude', 'skills/\n*.cjs\n', '.gitignore'],
    ['.claude/.gitignore', 'settings*.json\n', '.claude/.gitignore'],
  ];
  for (const [source, rules, cured] of cases) {
    const repo = project();
    repo.write({ [source]: rules });
    const before = snapshot(repo.root);
    const { output } = fails(repo.run(['reviewer', '--yes', '--no-probe']), 1, `${source}:`);
    assert.equal(snapshot(repo.root), before);
    assert.match(output.replace(/\s+/g, ' '), `at the end of ${cured},`);
    fs.appendFileSync(repo.path(cured), `${output.match(/!\/\S+/g).join('\n')}\n`);
    create(repo, 'reviewer');
    repo.commit();
    for (const file of [HOOK, SKILL, SHARED]) assert.is(repo.git('ls-files', file), file);
  }
});

test('a repo that ignores the agent too may ignore its guard', () => {
  create(project({ '.gitignore': '.claude/\n' }), 'reviewer');
});

test.run();
