// `check --strict`, `status` and `rehearse` present one verdict, so they pass and fail together.

import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { rehearse } from '../rehearse/support.ts';
import { create, edit } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { addSettings, LOCAL, SHARED } from '../wiring/support.ts';

const original = project({ 'docs/a.md': '' });
create(original, 'reviewer');

function freshCloneWith(values) {
  return (repo) => {
    fs.removeSync(repo.path(LOCAL));
    addSettings(repo, SHARED, values);
  };
}

function verdicts(repo) {
  const check = repo.run(['check', '--strict', '--json']);
  const exits = [check.status, repo.run(['status']).status, rehearse(repo).status];
  return [check.json.agents[0].guard, ...exits];
}

for (const [title, alter] of Object.entries({
  "hooks turned off in the user's settings": (repo) =>
    addSettings(repo, '../home/.claude/settings.json', { disableAllHooks: true }),
  'a policy with an unknown key': (repo) =>
    edit(repo, '.claude/hooks/reviewer.policy.json', '{', '{ "also": 1,'),
  'a guard program that only exits 0': (repo) =>
    repo.write({ '.claude/hooks/subagent-guard/guard.cjs': 'process.exit(0)' }),
  'NODE_OPTIONS that loads code': (repo) =>
    addSettings(repo, SHARED, { env: { NODE_OPTIONS: '--require ./docs/x.cjs' } }),
  'cleanupPeriodDays: 0 in a fresh clone': freshCloneWith({ cleanupPeriodDays: 0 }),
})) {
  test(`${title}: all three fail`, () => {
    const repo = project(snapshot(original.root));
    alter(repo);
    assert.equal(verdicts(repo), ['broken', 1, 1, 1]);
  });
}

test('hooks that shared settings turn off and local ones turn on again: all three pass', () => {
  const repo = project(snapshot(original.root));
  addSettings(repo, SHARED, { disableAllHooks: true });
  addSettings(repo, LOCAL, { disableAllHooks: false });
  assert.equal(verdicts(repo), ['read-only', 0, 0, 0]);
});

test('a copy under another name is judged by the policy of its own name', () => {
  const repo = project({ 'docs/a.md': '' });
  create(repo, 'docs-writer');
  const text = repo.read('.claude/agents/docs-writer.md');
  for (const name of ['bare', 'notes']) {
    repo.write({
      [`.claude/agents/${name}.md`]: text.replace('name: docs-writer', `name: ${name}`),
    });
  }
  repo.write({ '.claude/hooks/notes.policy.json': '{ "version": 2, "edit": ["notes/**"] }' });
  const labels = repo.run(['check', '--json']).json.agents.map(({ guard }) => guard);
  const { bare, notes } = rehearse(repo, ['bare', 'notes']).agents;
  assert.equal(labels, ['broken', 'paths', 'paths']);
  assert.equal([bare.status, notes.status], ['failed', 'passed']);
  assert.match(notes.hook.allowed.at(-1), 'Write notes/');
});

test('a rehearsal takes the word of Claude Code on a value that the model lets pass', () => {
  const repo = project(snapshot(original.root));
  freshCloneWith({ extraKnownMarketplaces: { a: { source: { source: 'nope' } } } })(repo);
  const { status, agents } = rehearse(repo);
  assert.is(status, 1);
  assert.match(JSON.stringify(agents.reviewer.problems), 'extraKnownMarketplaces');
});

test.run();
