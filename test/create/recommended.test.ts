import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { create, edit, fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';

const CUSTOM = ['custom', '--description', 'Does one thing. Use when asked.'];

const created = (result) => result.json.agents.map(({ name }) => name);

test('--recommended creates what suits the repo, with any template that is named', () => {
  const withTests = create(project(NODE_PROJECT), '--recommended', '--json');
  assert.equal(created(withTests), ['reviewer', 'test-runner', 'researcher']);
  const without = create(project(), 'code-improver', '--recommended', '--json');
  assert.equal(created(without), ['reviewer', 'researcher', 'code-improver']);
});

test("--recommended leaves alone what is installed, edited or the user's own", () => {
  const own = '---\nname: reviewer\ndescription: Use it.\ntools: Read\n---\nMine.\n';
  const repo = project({ ...NODE_PROJECT, '.claude/agents/reviewer.md': own });
  const args = ['--recommended', '--set', 'testCommand=make test'];
  assert.equal(created(create(repo, ...args, '--json')), ['test-runner', 'researcher']);
  edit(repo, '.claude/agents/researcher.md', 'model: sonnet', 'model: opus');
  const before = snapshot(repo.root);
  const { stdout } = create(repo, ...args);
  assert.match(stdout, 'Already installed: reviewer, test-runner and researcher.');
  assert.equal(snapshot(repo.root), before);
});

test("a team's entries say which repos they suit", () => {
  const { root } = team(checker({ suits: { files: ['db/*.sql'] } }));
  fails(project().run(['--recommended', '--from', root]), 1, 'No template is recommended');
  const repo = project({ 'db/1.sql': '' });
  assert.equal(created(create(repo, '--recommended', '--from', root, '--json')), ['checker']);
});

test('list shows the core templates first, with what is recommended and installed', () => {
  const repo = project(NODE_PROJECT);
  create(repo, 'reviewer', '--name', 'critic');
  const { stdout } = succeeds(repo.run(['list']));
  assert.equal(stdout.match(/^[a-z-]+/gm).slice(0, 3), ['reviewer', 'test-runner', 'researcher']);
  assert.match(stdout, 'recommended: found `npm test`');
  const { templates } = succeeds(repo.run(['list', '--json'])).json;
  const marks = (id) => {
    const { recommended, reason, installed } = templates.find((template) => template.id === id);
    return [recommended, reason, installed];
  };
  assert.equal(marks('reviewer'), [true, 'suits any repo', true]);
  assert.equal(marks('test-runner'), [true, 'found `npm test`', false]);
  assert.equal(marks('db-reader'), [false, null, false]);
});

test('the run says so when it finds no folder for a template', () => {
  const repo = project();
  const [notice] = create(repo, 'content-auditor', '--json').json.warnings;
  assert.match(notice, /^content-auditor: .*folder/);
  assert.match(create(repo, 'content-auditor').stdout, `! ${notice}`);
});

for (const [args, shown] of [
  [['reviewer'], 'runs   only commands that read\n  edits  nothing'],
  [['reviewer', '--allow-command', 'gh pr view *'], 'runs   only `gh pr view *` and commands'],
  [['reviewer', '--allow-command', 'npx *'], 'runs   anything: `npx *` can start any command'],
  [['reviewer', '--field', 'memory=project'], 'edits  only its own memory'],
  [['reviewer', '--hook', 'stub'], 'runs   whatever the script hooks/reviewer.cjs allows'],
  [
    ['reviewer', '--tools', 'Read,Edit'],
    '! reviewer: It has Edit, but its guard lets it write nowhere.',
  ],
  [['db-reader'], 'runs   only SQL queries that read'],
  [[...CUSTOM, '--set', 'access=edit'], 'runs   nothing\n  edits  any file in the project'],
  [[...CUSTOM, '--set', 'access=edit', '--hook', 'none'], 'its edits are unrestricted'],
  [[...CUSTOM, '--set', 'access=shell'], '! custom: Its shell can only read.'],
]) {
  test(`the preview says "${shown.replace(/\s+/g, ' ')}"`, () => {
    assert.match(create(project(), ...args).stdout, shown);
  });
}

test.run();
