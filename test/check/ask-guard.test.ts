import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'uvu';
import { create, edit, fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { BASH, posixTest } from '../support/platform.ts';
import { project } from '../support/project.ts';
import { A, agent, hooked, inspected, repoWith } from './support.ts';

const repo = project({ ...NODE_PROJECT, 'reviewer/notes.txt': '' });
create(repo, 'reviewer');

/** The arguments that a shell makes of a hinted command. */
function argumentsOf(command) {
  const script = command.replace(/^.*npx create-subagent /, "printf '%s\\0' ");
  return execFileSync(BASH, ['-c', script], { encoding: 'utf8' }).split('\0').slice(0, -1);
}

test('a guard is asked by name or by file, and nothing is run', () => {
  for (const operand of ['reviewer', '.claude/agents/reviewer.md']) {
    const { stdout } = succeeds(
      repo.run(['check', operand, '--allow', 'git diff', '--deny', 'touch ran']),
    );
    assert.match(stdout, /^✓ allowed {2}git diff\n✓ refused {2}touch ran\n/);
  }
  assert.equal(repo.has('ran'), false);
  fails(repo.run(['check', 'reviewer', '--deny', 'git diff']), 1, /✗ allowed/);
});

posixTest('the command shown for a refused call allows it, and no more', () => {
  const call = `make lint NAME="it's \\$x"`;
  const { status, json } = repo.run(['check', 'reviewer', '--allow', call, '--json']);
  assert.equal(status, 1);
  succeeds(repo.run([...argumentsOf(json.calls[0].allowWith), '--yes', '--no-probe']));
  succeeds(
    repo.run([
      'check',
      'reviewer',
      '--allow',
      call,
      '--deny',
      'make lint',
      '--deny',
      `${call} clean`,
    ]),
  );
});

test('a pattern that opens everything shows in the table and as a finding', () => {
  succeeds(repo.run(['update', 'reviewer', '--allow-command', 'bash *', '--yes', '--no-probe']));
  const { stdout } = repo.run(['check']);
  assert.match(stdout, /^reviewer .* commands \(any program\) /m);
  assert.match(stdout, /warning guard-allows-anything\n.*"bash \*"/);
  assert.match(stdout, /note unguarded-shell/);
});

test('a settings file that Claude Code skips is named, since its deny rules do not count', () => {
  const own = repoWith({
    [A]: agent('tools: Bash'),
    '.claude/settings.local.json': '{ "permissions": { "deny": ["Bash(ls *)",] } }',
  });
  const { stdout } = succeeds(own.run(['check', 'a', '--allow', 'ls src']));
  assert.match(stdout, /skips \.claude\/settings\.local\.json, with its permission rules/);
});

test('a broken guard is not asked', () => {
  edit(repo, '.claude/hooks/reviewer.policy.json', '{', '');
  fails(repo.run(['check', 'reviewer', '--deny', 'rm a']), 1, /is broken/);
});

test('an agent without a shell runs nothing, one without a guard anything, and an own hook is not run', () => {
  const own = repoWith({
    [A]: hooked({ command: 'touch ran' }),
    '.claude/agents/reader.md': agent('tools: Read', 'reader'),
    '.claude/agents/open.md': agent('tools: Bash', 'open'),
  });
  fails(own.run(['check', 'reader', '--allow', 'ls']), 1, /does not hold Bash/);
  fails(own.run(['check', 'open', '--deny', 'rm a']), 1, /no guard on Bash/);
  fails(own.run(['check', 'a', '--deny', 'rm a']), 1, /rehearse a/);
  fails(own.run(['check', 'reder', '--deny', 'rm a']), 1, /Did you mean "reader"/);
  fails(own.run(['check', '--deny', 'rm a']), 2, /one agent/);
  assert.equal(own.has('ran'), false);
});

posixTest(
  'team rules hold the line against an update that drops the guard, and the hint restores it',
  () => {
    const held = project({
      '.claude/subagents.config.yaml': 'rules: { unguarded-shell: error, unguarded-edit: error }',
    });
    create(held, 'reviewer');
    succeeds(held.run(['check', '--strict']));
    const update = (...args) => succeeds(held.run([...args, '--yes', '--no-probe']));
    update('update', 'reviewer', '--hook', 'none', '--tools', 'Read,Bash,Write,Edit');
    const { status, json } = held.run(['check', '--json']);
    assert.deepEqual(
      [status, ...json.findings.map(({ rule }) => rule).sort()],
      [1, 'unguarded-edit', 'unguarded-shell'],
    );
    update(...argumentsOf(json.findings.find(({ rule }) => rule === 'unguarded-edit').hint));
    succeeds(held.run(['check', '--strict']));
  },
);

test("hints name the exact command for a hand-written agent, in the project or the user's", () => {
  const own = repoWith({
    [A]: agent('tools: Bash', 'my agent'),
    '../home/.claude/agents/b.md': agent('tools: Write', 'b'),
  });
  const open = inspected(own, { audit: true }).findings.filter(({ rule }) =>
    rule.startsWith('unguarded'),
  );
  assert.deepEqual(
    open.map(({ hint }) => hint.replaceAll('"', "'")),
    [
      "Guard it with: npx create-subagent adopt 'my agent'",
      'Guard it with: npx create-subagent adopt b --allow-path GLOB --user',
    ],
  );
});

test('a misspelt key with limits in it is sent to adopt, since a rename would not limit it', () => {
  const { findings } = inspected(repoWith({ [A]: agent('allowed-tools: Bash(git:*)') }));
  assert.deepEqual(
    findings.map(({ hint }) => hint),
    ['Guard it with: npx create-subagent adopt a'],
  );
});

test.run();
