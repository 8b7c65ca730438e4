import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { agentText } from '../adopt/support.ts';
import { create, edit, fails, NODE_PROJECT, policy, succeeds, update } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';

const POLICY = '.claude/hooks/test-runner.policy.json';
const AGENT = '.claude/agents/test-runner.md';
const status = (repo) => repo.run(['status', '--json']).json.agents[0].status;

test('an entry added to the policy is accepted with consent, and the prompt tells of it', () => {
  const repo = project(NODE_PROJECT);
  create(repo, 'test-runner');
  edit(repo, POLICY, '"run": [', '"run": ["make lint",');
  assert.is(status(repo), 'weakened');
  const before = snapshot(repo.root);
  fails(update(repo), 1, '+ its guard allows make lint', '--trust');
  assert.equal(snapshot(repo.root), before);

  succeeds(update(repo, '--trust'));
  assert.match(repo.read(AGENT), /`make\s+lint`/);
  assert.is(status(repo), 'current');
  assert.match(succeeds(update(repo)).stdout, 'Already current');

  succeeds(update(repo, '--set', 'testCommand=make test'));
  assert.equal(policy(repo, 'test-runner').run.slice(0, 2), ['make lint', 'make test']);
  assert.is(status(repo), 'current');
});

test('an entry that was taken out needs no consent, leaves the prompt, and a flag brings it back', () => {
  const repo = project();
  create(repo, 'reviewer', '--name', 'test-runner', '--allow-command', 'make lint');
  const created = snapshot(repo.root);
  edit(repo, POLICY, '"make lint"', '');
  succeeds(update(repo));
  assert.not.match(repo.read(AGENT), /make\s+lint/);
  assert.is(status(repo), 'current');
  succeeds(update(repo, '--allow-command', 'make lint'));
  assert.equal(snapshot(repo.root), created);
});

test("an adopted agent's edited policy is accepted in the same way", () => {
  const repo = project({ [AGENT]: agentText('test-runner', 'tools: Bash(tsc)') });
  succeeds(repo.run(['adopt', 'test-runner', '--no-probe']));
  edit(repo, POLICY, '"tsc"', '"tsc", "make lint"');
  fails(update(repo), 1, 'make lint', '--trust');
  succeeds(update(repo, '--trust'));
  succeeds(update(repo));
  assert.equal([status(repo), policy(repo, 'test-runner').run], ['current', ['tsc', 'make lint']]);
});

test('update takes several repos, and one that fails holds no other back', () => {
  const source = team(checker());
  const [first, second, broken] = [project(), project(), project()];
  for (const repo of [first, second]) create(repo, 'checker', '--from', source.url);
  broken.write({ '.claude/subagents.lock.yaml': '' });
  source.publish(checker({ prompt: 'New.\n' }));

  const dirs = [broken.root, first.root, './nope', second.root];
  const { json } = fails(update(source, ...dirs, '--json'), 1);
  assert.equal(
    json.problems.map(({ dir }) => dir),
    [broken.root, './nope'],
  );
  assert.equal(
    json.agents.map(({ dir, status }) => [dir, status]),
    [
      [first.root, 'updated'],
      [second.root, 'updated'],
    ],
  );
  assert.match(second.read('.claude/agents/checker.md'), 'New.');

  succeeds(update(first, 'checker', '.', second.root, '--model', 'opus'));
  for (const repo of [first, second]) assert.match(repo.read('.claude/agents/checker.md'), 'opus');
});

test('an agent is rendered again when its template, a skill or its record has changed', () => {
  const skill = (text) => ({ 'skills/style/SKILL.md': `---\ndescription: Style.\n---\n${text}\n` });
  const entry = (more) => checker({ frontmatter: { skills: ['style'] }, ...more });
  for (const change of [
    (source) => source.write(entry({ prompt: 'New.\n' })),
    (source) => source.write(entry({ frontmatter: { skills: ['style'], model: 'opus' } })),
    (source) => source.write(skill('New.')),
    (_, repo) => edit(repo, '.claude/subagents.lock.yaml', 'Step one.', 'Merged badly.'),
  ]) {
    const source = project({ ...entry(), ...skill('Old.') }, { git: false });
    const repo = project();
    create(repo, 'checker', '--from', source.root);
    change(source, repo);
    assert.is(status(repo), 'behind');
  }
});

test('a flag changes its own line alone, even beside a description that is no valid YAML', () => {
  const repo = project();
  const file = '.claude/agents/reviewer.md';
  create(repo, 'reviewer');
  edit(repo, file, /description: .*\ntools: .*/, 'description: Use when: asked\ntools:  Read,Bash');
  const before = repo.read(file);
  succeeds(update(repo, 'reviewer', '--model', 'opus'));
  assert.is(repo.read(file), before.replace('model: inherit', 'model: opus'));
});

test.run();
