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

const page = (frontmatter, body = '# Welcome\n') => `---\n${frontmatter}\n---\n\n${body}`;
const idsIn = (files) => {
  const args = ['list', '--from', scratchFolder(files), '--json'];
  const { templates, problems } = succeeds(project().run(args)).json;
  return [...templates, ...problems].map(({ id }) => id).sort();
};

test('pages, notes and the files of other tools are not offered', () => {
  const files = {
    '.claude/agents/real.md': page('name: real\ndescription: Helps.'),
    'docs/index.md': page('title: Home\ndescription: The manual.'),
    'docs/start.md': page('description: First steps.', 'You are now ready.\n'),
    'docs/api.md': page('name: API\ndescription: The reference.'),
    'docs/agents/overview.md': page('name: Overview\ndescription: What our agents do.'),
    'docs/agents/how-to.md': '# How to write one\n',
    'docs/agents/real.md': page('title: Real\nname: real\ndescription: Helps.\nmodel: haiku'),
    'posts/stack.md': page('title: My stack\ndescription: A post.\ntools: [Figma]'),
    'notes/idea.md': page('name: Idea\ndescription: For later.'),
    'guide.md': page('description: A guide.', '```yaml\nname: x\ntools: Read\n```\n'),
    'agents/index.md': page('description: All our agents.'),
    'agents/CLAUDE.md': '# Rules\n',
    'prompts/ship.md': page('description: Ships.\nargument-hint: <tag>\nmodel: haiku'),
    '.claude/output-styles/terse.md': page('name: Terse\ndescription: Short.', 'You are terse.\n'),
    '.claude/rules/style.md': page('description: Style.\npaths: src/**'),
    '.claude/agent-memory/real/note.md': page('name: note\ndescription: A memory.'),
    '.cursor/agents/theirs.md': page('name: theirs\ndescription: Reads.\nreadonly: true'),
  };
  assert.equal(idsIn(files), ['real']);
});

test('an agent is offered wherever a collection keeps it', () => {
  const flat = {
    'plain.md': page('name: plain\ndescription: Helps.', 'Review the diff.\n'),
    'docs/index.md': page('name: Home\ndescription: The manual.'),
    'documentation/writer.md': page('name: writer\ndescription: Writes.', 'You are a writer.\n'),
    'content/editor.md': page('name: editor\ndescription: Edits.\nmodel: haiku'),
  };
  assert.equal(idsIn(flat), ['editor', 'plain', 'writer']);
  const nested = {
    'agents/docs/nameless.md': page('description: Helps.'),
    'agents/rules/lawyer.md': page('name: lawyer\ndescription: Helps.'),
    'agents/titled.md': page('name: titled\ntitle: Titled\ndescription: Helps.'),
    'plugins/docs/agents/linker.md': page('name: linker\ndescription: Links.'),
    'drafts/next.md': page('name: next\ndescription: Use this agent when it rains.'),
  };
  assert.equal(idsIn(nested), ['lawyer', 'linker', 'nameless', 'next', 'titled']);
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
