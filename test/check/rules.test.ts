import assert from 'node:assert/strict';
import fs from 'fs-extra';
import { test } from 'uvu';
import { RULES } from '../../generators/lint/rules/index.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { fixture, project } from '../support/project.ts';
import { A, agent, hooked, inspected, repoWith, rulesIn } from './support.ts';

const FROM_TOP = 'cd "$(git rev-parse --show-toplevel)" || exit 2;';
const SCRIPT = { 'gate.sh': '#!/bin/sh\nexit 2\n' };
const UNTRUSTED = 'warning hook-needs-trust';
const PLUGIN = { '.claude-plugin/plugin.json': '{"name":"kit"}' };
const settings = (values) => ({ '.claude/settings.json': JSON.stringify(values) });
const described = (text, more = 'tools: Read') =>
  `---\nname: a\ndescription: ${text}\n${more}\n---\nBody.\n`;

/** The text of one agent, or several files; then every finding that is expected, and any options. */
const CASES = [
  ['# Notes\n', ['warning no-frontmatter']],
  ['', ['warning no-frontmatter']],
  [`\n${agent()}`, ['error misplaced-frontmatter']],
  [`# Title\n${agent()}`, ['error misplaced-frontmatter']],
  ['---\nname: a\ndescription: b\n', ['error misplaced-frontmatter']],
  [described('Use for these:'), ['error invalid-yaml']],
  [described('"Use a --- b"'), ['error invalid-yaml']],
  ['---\ndescription: Use it.\n---\nBody.\n', ['error missing-name']],
  [agent('tools: Read', 'team:a'), ['error invalid-name']],
  [described('[TODO]'), ['error missing-description']],
  [hooked({ command: 'exit 2', timeout: '5' }), ['error malformed-hooks']],
  [
    hooked({ command: 'exit 2', timeout: '5' }),
    ['error malformed-hooks'],
    { claudeVersion: '2.1.224' },
  ],
  [hooked({}, { event: 'Stop' }), ['warning malformed-hooks']],
  [Buffer.from(`\uFEFF${agent()}`, 'utf16le'), ['error encoding']],
  [agent().replaceAll('\n', '\r'), ['error encoding']],
  [Buffer.from(described('Use in a café.'), 'latin1'), ['warning encoding']],
  [`\uFEFF${agent()}`, ['warning byte-order-mark']],
  [`\uFEFF${agent()}`, ['error byte-order-mark'], { claudeVersion: '2.1.224' }],
  [described('Use when: it fails.'), ['warning needs-quotes']],
  [agent('tools: [\n  Read,\n]'), ['warning version-dependent']],
  [
    agent('tools: Read\nomitClaudeMd: true'),
    ['warning version-dependent'],
    { claudeVersion: '2.1.266' },
  ],
  [described('Use for issue #12.'), ['warning description-cut']],
  [described('Use a --- b'), ['note no-allowlist', 'error description-cut']],
  [agent('tools: Read\ninitialPrompt: a --- b'), ['warning frontmatter-cut']],
  [agent('tools: Read\ntools: Grep'), ['warning duplicate-key']],
  [agent() + 'x'.repeat(1024 * 1024), ['error too-large']],
  [agent(`x: ${'['.repeat(30_000)}`), ['error too-complex']],
  [{ '.claude/agents/a.MD': agent() }, ['error not-read']],
  [{ '.claude/agent/a.md': agent() }, ['error not-read']],
  [{ '.claude/agents/node_modules/a.md': agent() }, ['error not-read']],
  [
    { [A]: agent(), '.claude/agents/b/a.md': agent() },
    ['error duplicate-name', 'error duplicate-name'],
  ],
  [{ [A]: agent(), '../home/.claude/agents/a.md': agent() }, ['note shadows', 'warning shadowed']],
  [agent('tools: Read', 'Explore'), ['note replaces-built-in']],

  [agent('allowed-tools: Read'), ['error misspelt-tools-key']],
  [agent('tools: Read\ndisallowed-tools: Bash'), ['error misspelt-tools-key']],
  [agent('tools: Read, Bash(git diff:*)'), ['error tool-specifier']],
  [agent('tools: Read, Bash\ndisallowedTools: Bash(rm *)'), ['warning tool-specifier']],
  [agent('tools: Read, Bash\ndisallowedTools: bash'), ['error ineffective-disallow']],
  [agent('tools: Read\nmemory: project'), ['warning memory-grants-write']],
  [described('Read-only. Use it.', 'tools: Read\nmemory: user'), ['error memory-grants-write']],
  [agent('tools: Read, Task'), ['warning agent-tool-escape']],
  [agent('tools: Read\nmcpServers:\n  - db:\n      command: db'), ['warning inline-server-tools']],
  [agent('tools: Read\npermissionMode: bypassPermissions'), ['warning bypass-permissions']],
  [described('Use for a read-only audit.', 'tools: Read, Bash'), ['warning read-only-can-write']],
  [agent('tools: Read, Bash\npermissionMode: plan'), ['warning read-only-can-write']],

  [agent('tools: Read, Grepp'), ['warning unknown-tool']],
  [agent('tools: Read, mcp__*'), ['warning unknown-tool']],
  [agent('tools: Read, LS'), ['warning retired-tool']],
  [agent('tools: Read, AskUserQuestion'), ['warning never-given-tool']],
  [agent('tools: Read, TaskCreate'), ['warning background-dropped-tool']],
  [agent('tools: read'), ['error no-usable-tools', 'warning unknown-tool']],
  [agent('tools:'), ['warning empty-tools']],
  [agent('tools: []'), ['note empty-tools']],
  [agent('tools: Read\nmaxTurns: -3\ncolor: mauve'), ['warning bad-value', 'warning bad-value']],
  [agent('tools: Read\nmodel: sonet'), ['warning unknown-model']],
  [agent('tools: Read\nmax_turns: 3'), ['warning unknown-field']],
  [agent('tools: Read\nskills: [absent]'), ['warning missing-skill']],
  [
    { ...PLUGIN, 'agents/a.md': agent('tools: Read\npermissionMode: auto') },
    ['warning plugin-ignores-field'],
    { paths: ['.'] },
  ],
  [
    { ...PLUGIN, 'agents/a.md': described('Use for:') },
    ['note no-allowlist', 'error invalid-yaml'],
    { paths: ['.'] },
  ],
  [{ [A]: agent(), ...settings({ permissions: { deny: ['Agent(a)'] } }) }, ['error agent-denied']],
  [{ [A]: agent(), ...settings({ model: 5 }) }, ['warning invalid-settings']],
  [{ [A]: agent(), '.claude/settings.json': '{"a":1,}' }, ['warning invalid-settings']],

  [hooked({ command: 'exit 2' }, { event: 'preToolUse' }), ['error hook-event']],
  [hooked({ command: 'exit 2' }, { matcher: 'bash' }), [UNTRUSTED, 'error hook-matcher']],
  [hooked({ command: 'exit 2' }, { matcher: 'Bash(git *)' }), [UNTRUSTED, 'error hook-matcher']],
  [hooked({ command: 'exit 2' }, { matcher: 'Edit|bash' }), [UNTRUSTED, 'error hook-matcher']],
  [
    hooked({ command: 'exit 2' }, { matcher: 'Edit', tools: 'Edit, Write' }),
    [UNTRUSTED, 'warning hook-gap'],
  ],
  [hooked({ command: 'exit 2', async: true }), [UNTRUSTED, 'error hook-async']],
  [
    hooked({ command: `${FROM_TOP} sh gate.sh || exit 2` }),
    [UNTRUSTED, 'error hook-script-missing'],
  ],
  [
    { ...SCRIPT, [A]: hooked({ command: 'sh gate.sh || exit 2' }) },
    [UNTRUSTED, 'warning hook-relative-path'],
  ],
  [
    { ...SCRIPT, [A]: hooked({ command: 'sh $CLAUDE_PROJECT_DIR/gate.sh || exit 2' }) },
    [UNTRUSTED, 'warning hook-relative-path', 'warning hook-unquoted-path'],
  ],
  [
    { ...SCRIPT, [A]: hooked({ command: `${FROM_TOP} sh gate.sh` }) },
    [UNTRUSTED, 'note hook-fails-open'],
  ],
  [
    { [A]: hooked({ command: 'exit 2' }), ...settings({ disableAllHooks: true }) },
    ['error hooks-disabled', UNTRUSTED],
  ],

  [described('Checks things.'), ['note no-trigger']],
  [agent('model: haiku'), ['note no-allowlist']],
  [agent('tools: Read', 'My Agent'), ['note name-style']],
  [agent().replace('Report what you find.', ''), ['note empty-prompt']],
  [described(`Use it. ${'word '.repeat(13_000)}`), ['note description-budget']],

  [
    {
      '.claude/agents/README.md': '# Our agents\n',
      '.claude/agents/a.md.bak': agent(),
      '.claude/agents/x.txt': 'x',
    },
    [],
  ],
  [
    agent(
      'tools: Read, Grep, Glob, Bash, LSP, KillShell, mcp__db, mcp__git__*, mcp__x__get\ndisallowedTools: mcp__*',
    ),
    [],
  ],
  [agent('tools: Read\nmemory: local\ndisallowedTools: Write, Edit'), []],
  [
    agent(
      'tools: Read\nmodel: us.anthropic.claude-sonnet-4-5-20250929-v1:0\nmetadata:\n  owner: us',
    ),
    [],
  ],
  [
    hooked(
      { command: "jq -e '.a/.b' >/dev/null 2>&1; node -e 'a/b.js'" },
      { matcher: 'mcp__.*', event: 'PostToolUse' },
    ),
    [],
  ],
  [
    {
      '.claude/skills/style/SKILL.md': 'x',
      [A]: agent(`tools: [Read, Write, Edit]\nmodel: Sonnet\npermissionMode: acceptEdits\nmaxTurns: 9\neffort: high
skills: [style, kit:other]\nmcpServers: [github]\nmemory: user\nbackground: true\nisolation: worktree\ncolor: red
omitClaudeMd: true\ninitialPrompt: Go\nautoCompactWindow: 100000\nexperimental:\n  cacheTtl: 1h`),
    },
    [],
  ],
];

for (const [index, [files, expected, options]] of CASES.entries()) {
  test(`case ${index}: ${expected.join(', ') || 'nothing to report'}`, () => {
    const repo = repoWith(
      typeof files === 'string' || Buffer.isBuffer(files) ? { [A]: files } : files,
    );
    assert.deepEqual(rulesIn(repo, options), expected);
  });
}

test('a worktree needs git', () => {
  const repo = project({ [A]: agent('tools: Read\nisolation: worktree') }, { git: false });
  assert.deepEqual(rulesIn(repo), ['warning worktree-needs-git']);
});

test('a finding points at the word, also with CRLF, and suggests the likely one', () => {
  const text = agent('tools:\n  - Read\n  - Grepp').replaceAll('\n', '\r\n');
  const [{ line, column, source, hint }] = inspected(repoWith({ [A]: text })).findings;
  assert.deepEqual([line, column, source, hint], [6, 5, '  - Grepp', 'Did you mean "Grep"?']);
});

const RANK = { note: 1, warning: 2, error: 3 };

for (const report of fixture('reports.json')) {
  // Windows has no executable bit.
  if (process.platform === 'win32' && report.id === 'hook-not-executable') continue;
  test(`public report: ${report.id}`, () => {
    const repo = repoWith(report.files);
    for (const file of report.executable) fs.chmodSync(repo.path(file), 0o755);
    const { findings } = repo.run(['check', ...(report.paths ?? []), '--json']).json;
    for (const { file, atLeast, atMost = 'error', mentions } of report.expect) {
      const own = findings.filter((finding) => finding.file === file);
      const fits = ({ severity, message, hint }) =>
        RANK[severity] >= RANK[atLeast] && new RegExp(mentions, 'i').test(message + hint);
      assert.ok(
        own.every(({ severity }) => RANK[severity] <= RANK[atMost]),
        file,
      );
      assert.ok(!atLeast || own.some(fits), file);
    }
  });
}

test('every rule has a case here or a test of its own', () => {
  const elsewhere = [
    'unreadable',
    'probe-differs',
    'worktree-needs-git',
    'hook-not-executable',
    'local-entry-missing',
    'guard-policy',
  ];
  const covered = new Set([
    ...CASES.flatMap(([, expected]) => expected.map((each) => each.split(' ')[1])),
    ...elsewhere,
  ]);
  assert.deepEqual([...covered].sort(), RULES.map(({ id }) => id).sort());
});

test('the manual has a heading for every rule, with its severity, and for no other', () => {
  const manual = fs.readFileSync(packagePath('docs/rules.md'), 'utf8');
  const headings = [...manual.matchAll(/^### `(.+)`\s+(\w+)/gm)].map(([, id, severity]) => [
    id,
    severity.toLowerCase(),
  ]);
  assert.deepEqual(headings.sort(), RULES.map(({ id, severity }) => [id, severity]).sort());
});

test.run();
