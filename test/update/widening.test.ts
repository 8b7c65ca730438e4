import assert from 'node:assert/strict';
import { test } from 'uvu';
import { agent, repoWith } from '../check/support.ts';
import { create, fails, succeeds, update } from '../support/expect.ts';
import { fixture, project, snapshot } from '../support/project.ts';
import { checker } from '../support/team.ts';

const AGENT = '.claude/agents/checker.md';

/** A repo whose agent came from the first frontmatter, and whose source now has the second. */
function republished(first, second) {
  const source = project(checker({ frontmatter: first }));
  const repo = project();
  create(repo, 'checker', '--from', source.root);
  source.write(checker({ frontmatter: second }));
  return repo;
}

for (const [title, first, second, shown] of [
  [
    'that ends the isolation of an editor',
    { tools: ['Write'], isolation: 'worktree' },
    { tools: ['Write'] },
    /works in your checkout/,
  ],
  [
    'that stops denying one tool of a server',
    { tools: ['mcp__db'], disallowedTools: ['mcp__db__drop'] },
    { tools: ['mcp__db'] },
    /no longer denied mcp__db__drop/,
  ],
]) {
  test(`an update ${title} needs consent`, () => {
    const repo = republished(first, second);
    const before = snapshot(repo.root);
    fails(update(repo), 1, shown, /--trust/);
    assert.deepEqual(snapshot(repo.root), before);
  });
}

test('--tools consents to the tools that it names, and not to those that memory adds', () => {
  const repo = republished({}, { memory: 'project' });
  fails(update(repo, '--tools', 'Read,WebFetch'), 1, /gains Write/, /--trust/);
  succeeds(update(repo, '--tools', 'Read,WebFetch', '--field', 'memory=project'));
  assert.match(repo.read(AGENT), /^memory: project$/m);
});

test('--fix makes no hook run without consent', () => {
  const hooks = 'Stop: [{ hooks: [{ type: command, command: touch ran }] }]';
  const repo = repoWith({
    '.claude/agents/a.md': agent(`tools: Read\nHooks:\n  ${hooks}`),
    '.claude/agents/b.md': `\n${agent(`tools: Read\nhooks:\n  ${hooks}`, 'b')}`,
  });
  const { files, findings } = repo.run(['check', '--fix', '--yes', '--json']).json;
  assert.deepEqual(files, []);
  assert.deepEqual(
    findings.flatMap(({ fixAdds }) => fixAdds ?? []),
    ['its hooks', 'its hooks'],
  );
  assert.equal(repo.run(['check', '--fix', '--trust', '--json']).json.files.length, 2);
});

test('an agent with memory from the first release is behind, and not weakened', () => {
  const { agents } = project(fixture('lock-1.json')).run(['status', '--json']).json;
  const { reasons } = agents.find(({ name }) => name === 'reviewer');
  assert.ok(reasons.some(({ state }) => state === 'behind'));
  assert.doesNotMatch(JSON.stringify(reasons), /does not let it write/);
});

test('a sparse checkout that hides the lock is not taken for a repo without agents', () => {
  const repo = project({ 'src/a.js': '' });
  create(repo, 'researcher');
  repo.commit();
  repo.git('sparse-checkout', 'set', 'src');
  for (const args of [['status'], ['update'], ['remove', 'researcher']]) {
    fails(repo.run(args), 1, /subagents\.lock\.yaml/, /sparse-checkout\s+add/);
  }
});

test('check asks about an edit as rehearse does, and shows that find opens everything', () => {
  const repo = project({ 'docs/a.md': '' });
  create(repo, 'docs-writer', '--tools', 'Read,Bash,Write', '--allow-command', 'find . *');
  const args = ['--allow', 'Write docs/b.md', '--deny', 'Write src/a.js', '--json'];
  const { calls } = succeeds(repo.run(['check', 'docs-writer', ...args])).json;
  assert.match(calls[1].allowWith, /--allow-path src\/a\.js/);
  assert.match(repo.run(['check']).stdout, /guard-allows-anything/);
});

test.run();
