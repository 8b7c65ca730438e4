import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { digest } from '../../generators/shared/values.ts';
import { create, edit, fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';

const AGENT = '.claude/agents/test-runner.md';
const POLICY = '.claude/hooks/test-runner.policy.json';
const GUARD = '.claude/hooks/subagent-guard/guard.cjs';
const original = project(NODE_PROJECT);
create(original, 'test-runner');
const copy = () => project(snapshot(original.root));
const remove = (file) => (repo) => fs.removeSync(repo.path(file));
const change = (file, from, to) => (repo) => edit(repo, file, from, to);

function olderGuard(repo) {
  edit(repo, '.claude/subagents.lock.yaml', /(?<=guard.cjs: ).*/, `"${digest('// older\n')}"`);
  repo.write({ [GUARD]: '// older\n' });
}

for (const [name, alter, status] of [
  ['nothing changed', () => {}, 'current'],
  ['no local settings, as in a fresh clone', remove('.claude/settings.local.json'), 'current'],
  ['a new line in the prompt', change(AGENT, '## Steps', 'Mine.\n\n## Steps'), 'edited'],
  ['fewer tools', change(AGENT, 'Read, Grep, Glob, Bash', 'Bash'), 'edited'],
  ['a narrower policy', change(POLICY, '"npm test"', ''), 'edited'],
  ['a guard that only the lock vouches for', olderGuard, 'weakened'],
  ['no file', remove(AGENT), 'missing'],
  ['a file that does not load', change(AGENT, '---\n', '<<<<<<< x\n---\n'), 'missing'],
  ['one more tool', change(AGENT, 'Glob, Bash', 'Glob, Bash, Write'), 'weakened'],
  ['a misspelt tools key', change(AGENT, 'tools:', 'allowed-tools:'), 'weakened'],
  ['memory', change(AGENT, 'model:', 'memory: project\nmodel:'), 'weakened'],
  [
    'a raised mode',
    change(AGENT, 'model:', 'permissionMode: bypassPermissions\nmodel:'),
    'weakened',
  ],
  ['an altered hook', change(AGENT, 'matcher: "Bash|', 'matcher: "'), 'weakened'],
  ['a wider policy', change(POLICY, '"npm test"', '"npm test", "npm publish"'), 'weakened'],
  ['no policy', remove(POLICY), 'weakened'],
  ['an altered guard', (repo) => repo.write({ [GUARD]: 'process.exit(0)' }), 'weakened'],
  ['no guard', remove(GUARD), 'weakened'],
  ['no settings entry', (repo) => repo.write({ '.claude/settings.json': '{}' }), 'weakened'],
  [
    'an altered local entry',
    change('.claude/settings.local.json', /exit 2/g, 'exit 0'),
    'weakened',
  ],
  [
    'settings that Claude Code skips',
    change('.claude/settings.json', '{', '{ "model": 5,'),
    'weakened',
  ],
  [
    'a namesake',
    (repo) =>
      repo.write({ '.claude/agents/z.md': '---\nname: test-runner\ndescription: x\n---\n' }),
    'weakened',
  ],
  [
    'hooks turned off',
    change('.claude/settings.json', '{', '{ "disableAllHooks": true,'),
    'weakened',
  ],
]) {
  test(`with ${name}, an agent is ${status}`, () => {
    const repo = copy();
    alter(repo);
    const { json, status: exitCode } = repo.run(['status', '--json']);
    assert.is(json.agents[0].status, status);
    assert.is(exitCode, ['missing', 'weakened'].includes(status) ? 1 : 0);
  });
}

test("an earlier release's guard is refreshed without --force", () => {
  const repo = copy();
  olderGuard(repo);
  create(repo, 'reviewer');
  assert.is(repo.read(GUARD), original.read(GUARD));
});

test('wider powers that are recorded with update are no longer drift', () => {
  const repo = copy();
  edit(repo, AGENT, 'Glob, Bash', 'Glob, Bash, WebFetch');
  edit(repo, POLICY, '"npm test"', '"npm test", "make lint"');
  fails(repo.run(['status']), 1, 'gains WebFetch', 'allows make lint');
  succeeds(
    repo.run([
      'update',
      'test-runner',
      '--tools',
      'Read,Grep,Glob,Bash,WebFetch',
      '--allow-command',
      'make lint',
      '--no-probe',
    ]),
  );
  assert.is(succeeds(repo.run(['status', '--json'])).json.agents[0].status, 'current');
});

test("one repo's bad lock does not hide the others", () => {
  const broken = project({ '.claude/subagents.lock.yaml': 'version: 99\n' });
  fails(
    original.run(['status', broken.root, 'nowhere', '.']),
    1,
    'newer',
    'nowhere does not exist',
    /test-runner +current/,
  );
});

test('a deleted lock fails, and a repo that never had agents is named', () => {
  const repo = copy();
  fs.removeSync(repo.path('.claude/subagents.lock.yaml'));
  fails(repo.run(['status']), 1, 'subagents.lock.yaml is gone');
  assert.match(
    succeeds(original.run(['status', '.', project().root])).stdout,
    'No agent was generated in',
  );
});

test('an agent that was moved to a sub-folder is still found, updated and removed', () => {
  const [repo, moved] = [copy(), '.claude/agents/team/tests.md'];
  fs.moveSync(repo.path(AGENT), repo.path(moved));
  assert.is(succeeds(repo.run(['status', '--strict', '--json'])).json.agents[0].file, moved);
  succeeds(repo.run(['update', '--set', 'testCommand=make test', '--no-probe']));
  assert.match(repo.read(moved), 'make test');
  succeeds(repo.run(['remove', 'test-runner']));
  assert.equal(snapshot(repo.root), NODE_PROJECT);
});

for (const flags of [
  ['--hook', 'stub'],
  ['--hook', 'paths', '--allow-path', 'a'],
]) {
  test(`a colleague who pulls a change to the hook ${flags[1]} needs no new local entry`, () => {
    const [repo, local] = [copy(), '.claude/settings.local.json'];
    const before = repo.read(local);
    succeeds(repo.run(['update', ...flags, '--no-probe']));
    assert.is(repo.read(local), before);
    assert.equal(succeeds(repo.run(['check', '--json'])).json.findings, []);
    succeeds(repo.run(['status']));
  });
}

test.run();
