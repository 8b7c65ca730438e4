// fixtures/lock-1.json is a project as release 0.1.0 wrote it, less the guard program.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { askGuard, parsePolicy } from '../../generators/guard/index.ts';
import { create, edit, fails, policy, succeeds } from '../support/expect.ts';
import { fixture, project, snapshot } from '../support/project.ts';

const POLICY = '.claude/hooks/checker.policy.json';
const update = (repo, ...args) => repo.run(['update', '--no-probe', ...args]);

function accepted(repo, commands) {
  const question = { ...parsePolicy(repo.read(POLICY)), agent: 'checker', folder: repo.root };
  return commands.filter((command) => !askGuard({ ...question, tool: 'Bash', input: { command } }));
}

const AS_SAVED = ['prettier --check *', 'stylelint *', 'shellcheck *'];
const WIDER = ['prettier --check --write a', 'stylelint --fix a', 'shellcheck --rcfile a'];

test('a final * that was saved as a glob stays one, from a flag, an answer or an entry', () => {
  const repo = project(fixture('lock-1.json'));
  // Creating another agent rewrites the lock before the old one is updated.
  create(repo, 'researcher');
  assert.match(repo.read('.claude/subagents.lock.yaml'), /^version: 3$/m);
  edit(
    repo,
    'team/registry/checker.yaml',
    /allow: .*/,
    'run: ["<%= command %>"]\n  allow: ["stylelint *"]',
  );
  succeeds(update(repo));
  assert.is(policy(repo, 'checker').version, 3);
  assert.equal(accepted(repo, [...AS_SAVED, ...WIDER]), AS_SAVED);
  assert.is(policy(repo, 'reviewer').memory, 'project');

  const once = snapshot(repo.root);
  succeeds(update(repo));
  assert.equal(snapshot(repo.root), once);
  succeeds(repo.run(['status', '--strict']));

  succeeds(update(repo, 'checker', '--allow-command', 'shellcheck *'));
  assert.equal(policy(repo, 'checker').run.at(-1), 'shellcheck *');
});

test('an edited format 1 policy is merged into the present format with every edit', () => {
  const repo = project(fixture('lock-1.json'));
  edit(repo, POLICY, '"stylelint *"', '"make lint", "eslint *"');
  succeeds(update(repo, 'checker', '--allow-path', 'docs/**', '--trust'));
  assert.equal(policy(repo, 'checker'), {
    version: 3,
    shell: 'read-only',
    run: [
      { exact: 'prettier --check *' },
      'make lint',
      { exact: 'eslint *' },
      { exact: 'shellcheck *' },
    ],
    edit: ['docs/**'],
  });
});

test('an entry that turns its glob into a pattern needs consent', () => {
  const repo = project(fixture('lock-1.json'));
  edit(repo, 'team/registry/checker.yaml', 'allow:', 'run:');
  fails(update(repo, 'checker'), 1, '+ its guard allows stylelint *,', '--trust');
});

test.run();
