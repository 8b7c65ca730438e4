import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create, fails, fields, policy, succeeds } from '../support/expect.ts';
import { project, scratchFolder } from '../support/project.ts';

const file = (name, more = 'tools: Read, Bash\n') =>
  `---\nname: ${name}\n# why\ndescription: Helps. Use when asked.\n${more}---\n\nSay <%= process.pid %> and {{x}}.\n`;
const GATE =
  'tools: Bash\nhooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: \'"$CLAUDE_PROJECT_DIR/.claude/hooks/gate.sh"\'\n';
const from = scratchFolder({
  'README.md': '# A collection\n',
  'a/helper.md': file('helper'),
  'b/helper.md': file('helper'),
  'b/net.md': file('Dot.NET 4.8'),
  'b/sloppy.md':
    '\uFEFF\r\n---\r\ndescription: Use when: it breaks.\r\nallowed-tools: read, MultiEdit\r\ncategory: x\r\n---\r\nHi.\r\n',
  'b/foreign.md': file('foreign', 'tools: Read, context7\n'),
  'agents/bare.md': '# No frontmatter\n',
  'skills/x/SKILL.md': file('a-skill'),
  '.claude/agents/gated.md': file('gated', GATE),
  '.claude/hooks/gate.sh': '#!/bin/sh\nexit 2\n',
});

test('agent files are offered by name, and one that cannot load is reported', () => {
  const { templates, problems } = succeeds(project().run(['list', '--from', from, '--json'])).json;
  assert.equal(templates.map(({ id }) => id).sort(), [
    'b/helper',
    'dot-net-4-8',
    'foreign',
    'gated',
    'helper',
    'sloppy',
  ]);
  assert.equal(
    problems.map(({ id }) => id),
    ['bare'],
  );
});

test('a clean file is copied byte for byte, and EJS in it stays text', () => {
  const repo = project();
  assert.match(create(repo, 'helper', '--from', from).stdout, 'shell is unrestricted');
  assert.is(repo.read('.claude/agents/helper.md'), file('helper'));
});

test('flags and hooks apply, and comments stay', () => {
  const repo = project();
  create(
    repo,
    'helper',
    '--from',
    from,
    '--name',
    'mine',
    '--model',
    'haiku',
    '--hook',
    'read-only',
  );
  assert.match(
    repo.read('.claude/agents/mine.md'),
    /^---\nname: mine\n# why\n.*\ntools: Read, Bash\nmodel: haiku\n(#.*\n)?hooks:/,
  );
  assert.is(policy(repo, 'mine').shell, 'read-only');
  succeeds(repo.run(['check', '--strict']));
});

test('what can be repaired is, and Claude Code loads it', () => {
  const repo = project();
  const { json } = succeeds(
    repo.run(['sloppy', 'dot-net-4-8', '--from', from, '--json', '--claude', NEWEST_CLAUDE.path]),
  );
  assert.is(json.probe.status, 'listed');
  assert.equal(
    [fields(repo, 'sloppy').description, fields(repo, 'sloppy').tools],
    ['Use when: it breaks.', 'Read, Edit'],
  );
});

test('the same validation applies, and --tools gets past it', () => {
  const repo = project();
  fails(repo.run(['foreign', '--from', from]), 1, 'context7', '--tools');
  create(repo, 'foreign', '--from', from, '--tools', 'Read');
});

test("a hook's script comes along, with consent", () => {
  const repo = project();
  fails(repo.run(['gated', '--from', from]), 1, 'exit 2', '--trust');
  create(repo, 'gated', '--from', from, '--trust');
  succeeds(repo.run(['check']));
  succeeds(repo.run(['remove', 'gated']));
  assert.not.ok(repo.has('.claude/hooks'));
});

test('a remembered collection does not take over a built-in name', () => {
  const [repo, collection] = [
    project(),
    scratchFolder({ 'a.md': file('helper'), 'b.md': file('reviewer', '') }),
  ];
  assert.match(create(repo, 'helper', '--from', collection).stdout, `from   ${collection}`);
  create(repo, 'reviewer');
  assert.is(policy(repo, 'reviewer').shell, 'read-only');
});

test.run();
