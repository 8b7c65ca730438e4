import assert from 'node:assert/strict';
import fs from 'fs-extra';
import { Validator } from 'jsonschema';
import { test } from 'uvu';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { posixTest } from '../support/platform.ts';
import { fixture, project, snapshot } from '../support/project.ts';
import { A, agent, hooked, repoWith, rulesIn, settings } from './support.ts';

const BROKEN = '---\nmodel: haiku\n---\n';
const names = ({ json }) => json.agents.map(({ file, name }) => `${file} ${name}`);

test('people get a table, each finding with its line, and a count', () => {
  const { status, stdout } = repoWith({
    [A]: agent('tools: Read, grep, Glob, Bash\nmodel: haiku'),
  }).run(['check']);
  assert.equal(status, 0);
  assert.equal(
    stdout,
    `Agent  Model  Guard  Tools
a      haiku  none   Read, Bash

.claude/agents/a.md:4:1 note unguarded-shell
  No guard limits what the agent runs through Bash.
  4 | tools: Read, grep, Glob, Bash
  Hint: Guard it with: npx create-subagent adopt a

.claude/agents/a.md:4:14 warning unknown-tool (fixable)
  There is no tool "grep", so it is dropped.
  4 | tools: Read, grep, Glob, Bash
                   ^
  Hint: Did you mean "Grep"?

1 of 1 file loads: 1 warning, 1 note.
--fix repairs 1 finding. Add --dry-run to see the changes first.
`,
  );
});

test('errors fail, warnings fail only with --strict, and notes never', () => {
  const statuses = (text) =>
    [[], ['--strict']].map((flags) => repoWith({ [A]: text }).run(['check', ...flags]).status);
  assert.deepEqual([BROKEN, agent('tools: Read, LS'), agent('model: opus')].map(statuses), [
    [1, 1],
    [0, 1],
    [0, 0],
  ]);
});

test('wrong usage exits 2, and a path that does not exist 1', () => {
  const repo = repoWith({});
  for (const flags of [
    ['--claude-version', 'new'],
    ['--dry-run'],
    ['--format', 'sarif', '--json'],
  ]) {
    assert.equal(repo.run(['check', ...flags]).status, 2);
  }
  const { status, stderr } = repo.run(['check', 'absent.md']);
  assert.equal(status, 1);
  assert.match(stderr, /absent\.md does not exist/);
  assert.match(repo.run(['check']).stdout, /No agent files were found/);
});

test("the user's own files are shown, but fail and are repaired only when named", () => {
  const own = '../home/.claude/agents/own.md';
  const repo = repoWith({ [A]: agent(), [own]: `\n${agent('tools: Read', 'own')}` });
  const result = repo.run(['check', '--strict', '--fix', '--json']);
  assert.deepEqual([result.status, ...names(result)], [0, `${A} a`, `${own} null`]);
  assert.equal(repo.run(['check', own]).status, 1);
  assert.equal(repo.run(['check', own, '--fix']).status, 0);
});

test('a named file is judged within its tree, and only it is reported', () => {
  const repo = repoWith({
    [A]: agent(),
    '.claude/agents/twin.md': agent(),
    '.claude/agents/bad.md': BROKEN,
  });
  const result = repo.run(['check', A, '--json']);
  assert.deepEqual(
    [...names(result), ...result.json.findings.map(({ rule }) => rule)],
    [`${A} a`, 'duplicate-name'],
  );
});

test('an agent may be named, also one that does not load, and a path of that name wins', () => {
  const repo = repoWith({
    '.claude/agents/team/one.md': agent('tools: Read'),
    '.claude/agents/two.md': '---\nname: b\n---\n',
  });
  assert.deepEqual(names(repo.run(['check', 'a', '--json'])), ['.claude/agents/team/one.md a']);
  assert.deepEqual(names(repo.run(['check', 'b', '--json'])), ['.claude/agents/two.md null']);
  repo.write({ 'a/loose.md': agent('tools: Read') });
  assert.deepEqual(names(repo.run(['check', 'a', '--json'])), ['a/loose.md a']);
});

test('a folder may be a project, its .claude, a collection or a marketplace', () => {
  const repo = repoWith({
    [A]: agent(),
    'docs/guide.md': '# Guide\n',
    'market/loose.md': agent('tools: Read', 'loose'),
    'market/kit/.claude-plugin/plugin.json': '{"name":"kit"}',
    'market/kit/commands/go.md': '---\ndescription: A command.\n---\n',
    'market/kit/agents/deep/b.md': agent('tools: Read', 'b'),
  });
  assert.deepEqual(names(repo.run(['check', '.', '--json'])), [
    `${A} a`,
    'market/kit/agents/deep/b.md kit:deep:b',
  ]);
  for (const path of ['.claude', '.claude/agents'])
    assert.deepEqual(names(repo.run(['check', path, '--json'])), [`${A} a`]);
  assert.deepEqual(names(repo.run(['check', 'market', '--json'])), [
    'market/kit/agents/deep/b.md kit:deep:b',
    'market/loose.md loose',
  ]);
});

test('annotations keep file names and messages as data', () => {
  const repo = repoWith({
    '.claude/agents/a,100%.md': agent('tools: Read\ncolor: "x\\n::error::%0A"'),
  });
  const [annotation, count, end] = repo.run(['check', '--format', 'github']).stdout.split('\n');
  assert.match(
    annotation,
    /^::warning file=\.claude\/agents\/a%2C100%25\.md,line=5,col=1,title=bad-value::"x\\n::error::%250A"/,
  );
  assert.deepEqual([count, end], ['1 of 1 file loads: 1 warning.', '']);
});

test('the SARIF log follows the schema', () => {
  const repo = repoWith({
    '.claude/agents/my é.md': BROKEN,
    [A]: agent('tools: Read\ncolor: mauve', 'A'),
  });
  const { status, stdout } = repo.run(['check', '--format', 'sarif']);
  const log = JSON.parse(stdout);
  const errorsIn = (value) => new Validator().validate(value, fixture('sarif-schema.json')).errors;
  assert.deepEqual([status, errorsIn(log)], [1, []]);
  assert.notDeepEqual(errorsIn(JSON.parse(stdout.replaceAll('"note"', '"notice"'))), []);
  const [{ results, tool }] = log.runs;
  assert.deepEqual(
    results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id),
    ['name-style', 'bad-value', 'missing-name'],
  );
  assert.equal(
    results[2].locations[0].physicalLocation.artifactLocation.uri,
    '.claude/agents/my%20%C3%A9.md',
  );
});

test('from a sub-folder, annotations and SARIF give paths from the repo root', () => {
  const repo = repoWith({ [A]: BROKEN, 'src/index.js': '' });
  const output = (format) =>
    repo.run(['check', '--format', format], { cwd: repo.path('src') }).stdout;
  assert.match(output('github'), /^::error file=\.claude\/agents\/a\.md,/);
  const [{ results, tool }] = JSON.parse(output('sarif')).runs;
  assert.equal(results[0].locations[0].physicalLocation.artifactLocation.uri, A);
  for (const { id, shortDescription, fullDescription, help } of tool.driver.rules) {
    assert.notEqual(fullDescription.text, `${shortDescription.text}.`, id);
    assert.ok(fullDescription.text.length <= 1024 && help.text.length > 0, id);
  }
});

test('control characters never reach the terminal', () => {
  const nasty = '\u001b[2J\u009b\u202e';
  const file = process.platform === 'win32' ? A : `.claude/agents/${nasty}.md`;
  const repo = repoWith({
    [file]: agent(`tools: read, ${nasty}\nmodel: m${nasty}\nk${nasty}: 1`, `n${nasty}`),
  });
  for (const flags of [[], ['--fix', '--dry-run'], ['--format', 'github'], ['--format', 'sarif']]) {
    const { output } = repo.run(['check', ...flags]);
    assert.match(output, /\\u001b/);
    for (const character of '\u001b\u009b\u202e') assert.ok(!output.includes(character));
  }
});

posixTest('bombs, deep nesting and link loops get a finding', () => {
  const levels = (item) =>
    Array.from(
      { length: 40 },
      (_, n) => `a${n + 1}: &a${n + 1} ${item(`*a${n}, *a${n}, *a${n}`)}`,
    ).join('\n');
  const bombs = [
    `a0: &a0 [x]\n${levels((aliases) => `[${aliases}]`)}`,
    `a0: &a0 {x: 1}\n${levels((aliases) => `{<<: [${aliases}]}`)}`,
    'a: &a [*a]',
    `a: [${'] '.repeat(400_000)}`,
    `a: ${'['.repeat(9000)}${']'.repeat(9000)}`,
    `a:\n${'- '.repeat(400_000)}x`,
  ];
  for (const bomb of bombs)
    assert.deepEqual(rulesIn(repoWith({ [A]: agent(bomb) })), ['error too-complex']);
  const repo = repoWith({ [A]: agent() });
  fs.symlinkSync(repo.path('.claude/agents'), repo.path('.claude/agents/up'), 'junction');
  fs.symlinkSync('self.md', repo.path('.claude/agents/self.md'));
  assert.deepEqual(rulesIn(repo), ['error unreadable', 'warning unreadable']);
});

test('an agents folder that is a dead link is reported', () => {
  const repo = repoWith({
    '.claude/notes.local.md': '---\nname: n\ndescription: No agent.\n---\n',
  });
  fs.symlinkSync(repo.path('gone'), repo.path('.claude/agents'), 'junction');
  assert.deepEqual(rulesIn(repo), ['warning unreadable']);
});

test('broken settings are named without quoting what they hold', () => {
  const repo = repoWith({ [A]: agent(), '.claude/settings.local.json': '{"env":{"KEY":hunter2}}' });
  const { stdout } = repo.run(['check', '--format', 'github']);
  assert.match(stdout, /invalid-settings/);
  assert.doesNotMatch(stdout, /hunter2/);
});

test('check runs nothing from the project and writes nothing, even with --probe', () => {
  const touch = { type: 'command', command: 'echo x > ran' };
  const settings = { apiKeyHelper: touch.command, hooks: { SessionStart: [{ hooks: [touch] }] } };
  const repo = repoWith({ [A]: hooked(touch), '.claude/settings.json': JSON.stringify(settings) });
  const before = snapshot(repo.path('..'));
  assert.match(
    repo.run(['check', '--probe', '--claude', NEWEST_CLAUDE.path]).stdout,
    /agrees on 1 file/,
  );
  assert.deepEqual(snapshot(repo.path('..')), before);
});

for (const { version, path } of CLAUDES) {
  test(`--probe judges as the installed ${version}, and agrees with it`, () => {
    const files = {
      [A]: `\uFEFF${agent()}`,
      '.claude/agents/b.md': agent('tools: Read', 'b, c'),
      '.claude/agents/d.md': BROKEN,
    };
    const { json } = repoWith(files).run(['check', '--probe', '--claude', path, '--json']);
    assert.deepEqual(json.probe, { status: 'listed', claudeVersion: version });
  });
}

test('--probe reports a file that Claude Code loads against our verdict', () => {
  const repo = repoWith({ [A]: agent(`metadata: [${'x, '.repeat(30_000)}]`) });
  const { json } = repo.run(['check', '--probe', '--claude', NEWEST_CLAUDE.path, '--json']);
  assert.deepEqual(
    [json.probe.status, ...json.findings.map(({ rule }) => rule)],
    ['missing', 'too-complex', 'probe-differs'],
  );
});

test('--probe reports such a file beside a package that has agents too', () => {
  const repo = project({
    [A]: agent(`metadata: [${'x, '.repeat(30_000)}]`),
    'api/.claude/agents/b.md': agent('tools: Read', 'b'),
  });
  const { json } = repo.run(['check', '--probe', '--claude', NEWEST_CLAUDE.path, '--json']);
  assert.deepEqual(
    [json.probe.status, ...json.findings.map(({ rule }) => rule)],
    ['missing', 'too-complex', 'probe-differs'],
  );
});

test('the hint for an unknown agent names each agent here once', () => {
  const repo = repoWith({
    [A]: agent('tools: Read', 'first'),
    '.claude/agents/b.md': agent('tools: Read', 'second'),
    ...settings({ agent: 'long-gone-name' }),
  });
  const [{ hint }] = repo.run(['check', '--json']).json.findings;
  assert.match(hint, /The agents here are "first" and "second"\.$/);
});

test('an agent of a plugin that does not load is shown with no powers', () => {
  const repo = repoWith({
    '.claude-plugin/plugin.json': '{"name":"kit","agents":"./agents/"}',
    'agents/a.md': agent('tools: Read, mcp__db__drop'),
  });
  const { stdout } = repo.run(['check']);
  assert.match(stdout, /error plugin-manifest/);
  assert.doesNotMatch(stdout, /no guard checks/);
});

test('--probe reports a settings file that only Claude Code knows to be invalid', () => {
  const values = { extraKnownMarketplaces: { a: { source: { source: 'nope' } } } };
  const repo = repoWith({ [A]: agent(), ...settings(values) });
  assert.deepEqual(rulesIn(repo), []);
  const { status, json } = repo.run(['check', '--probe', '--claude', NEWEST_CLAUDE.path, '--json']);
  assert.deepEqual([status, ...json.findings.map(({ rule }) => rule)], [1, 'invalid-settings']);
});

test('without Claude Code, --probe says so and only --require-probe fails', () => {
  const repo = repoWith({ [A]: agent() });
  const { status, stdout } = repo.run(['check', '--probe']);
  assert.match(stdout, /The probe did not run/);
  assert.deepEqual([status, repo.run(['check', '--require-probe']).status], [0, 1]);
});

test.run();
