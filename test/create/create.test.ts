import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { create, edit, fails, fields, NODE_PROJECT, policy, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';

const CORE = ['reviewer', 'test-runner', 'researcher', 'content-auditor'];
const CUSTOM = ['custom', '--name', 'mine', '--description', 'Does one thing. Use when asked.'];
const agent = (name) =>
  `---\nname: ${name}\ndescription: Other. Use when asked.\ntools: Read\n---\nOther.\n`;

for (const { version, path } of CLAUDES) {
  test(`Claude Code ${version} lists the four core agents`, () => {
    const repo = project(NODE_PROJECT);
    const { json } = succeeds(repo.run([...CORE, '--yes', '--json', '--claude', path]));
    assert.equal(json.probe, { status: 'listed', claudeVersion: version });
    assert.equal(json.findings, []);
    assert.equal(
      json.files.slice(-4),
      CORE.map((name) => ({ path: `.claude/agents/${name}.md`, action: 'create' })),
    );
    assert.equal(snapshot(repo.home), {});
  });
}

test('the same command twice changes nothing, also in a CRLF checkout', () => {
  const repo = project(NODE_PROJECT);
  assert.match(create(repo, ...CORE).stdout, 'restart');
  for (const convert of [(text) => text, (text) => text.replaceAll('\n', '\r\n')]) {
    repo.write(
      Object.fromEntries(
        Object.entries(snapshot(repo.root)).map(([name, text]) => [name, convert(text)]),
      ),
    );
    const before = snapshot(repo.root);
    const { json } = create(repo, ...CORE, '--json');
    assert.equal([...new Set(json.files.map(({ action }) => action))], ['unchanged']);
    assert.equal(snapshot(repo.root), before);
  }
});

test('the output depends on neither the folder nor the order of runs', () => {
  const [one, other] = [project(NODE_PROJECT), project(NODE_PROJECT, { name: 'with space é' })];
  create(one, 'researcher', 'reviewer');
  create(other, 'reviewer');
  create(other, 'researcher');
  assert.equal(snapshot(one.root), snapshot(other.root));
});

test('a differing agent or policy is replaced only with --force', () => {
  for (const [file, from] of [
    ['.claude/agents/reviewer.md', 'You review'],
    ['.claude/hooks/reviewer.policy.json', 'read-only'],
    ['.claude/hooks/subagent-guard/guard.cjs', 'use strict'],
  ]) {
    const repo = project();
    create(repo, 'reviewer');
    const generated = snapshot(repo.root);
    edit(repo, file, from, 'mine');
    const edited = snapshot(repo.root);
    fails(repo.run(['reviewer', '--yes']), 1, file, '--force');
    assert.match(create(repo, 'reviewer', '--dry-run').stdout, /^-.*mine/m);
    assert.equal(snapshot(repo.root), edited);
    create(repo, 'reviewer', '--force');
    assert.equal(snapshot(repo.root), generated);
  }
});

test('--dry-run shows the file and writes nothing', () => {
  const repo = project();
  assert.match(create(repo, 'reviewer', '--dry-run').stdout, 'name: reviewer');
  assert.equal(fs.readdirSync(repo.root), ['.git']);
});

test('flags override the frontmatter', () => {
  const repo = project();
  const more = [
    'effort=high',
    'background=true',
    'experimental.cacheTtl=1h',
    'initialPrompt=[a] b: c',
  ].flatMap((pair) => ['--field', pair]);
  create(
    repo,
    'researcher',
    '--name',
    '123',
    '--tools',
    'Read, Grep',
    '--model',
    'opus',
    '--max-turns',
    '7',
    '--color',
    'red',
    ...more,
  );
  const { description, ...rest } = fields(repo, '123');
  assert.equal(rest, {
    name: '123',
    tools: 'Read, Grep',
    model: 'opus',
    effort: 'high',
    background: true,
    experimental: { cacheTtl: '1h' },
    initialPrompt: '[a] b: c',
    color: 'red',
    maxTurns: 7,
  });
});

for (const [args, status, ...patterns] of [
  [['reviewer', '--name', 'My Agent'], 1, 'lower-case'],
  [['reviewer', '--name', '../x'], 1, 'lower-case'],
  [['custom', '--name', 'Explore', '--description', 'Use when asked.'], 1, 'lower-case'],
  [['reviewer', '--tools', 'Read,Grepp'], 1, /Did you mean "?Grep/],
  [['reviewer', '--tools', 'Read,AskUserQuestion'], 1, 'AskUserQuestion'],
  [['reviewer', '--tools', 'Read,MultiEdit'], 1, 'MultiEdit'],
  [['reviewer', '--tools', 'Read,Bash(git diff:*)'], 1, 'Bash'],
  [['reviewer', '--tools', 'Bash,Bash(git diff:*)'], 1, 'git diff'],
  [['reviewer', '--tools', ''], 2, 'empty'],
  [['reviewer', '--field', 'tools='], 2, 'empty'],
  [['reviewer', '--model', 'sonet'], 1, 'sonnet'],
  [['reviewer', '--max-turns', '0'], 1, 'maxTurns'],
  [['reviewer', '--color', 'mauve'], 1, 'mauve'],
  [['reviewer', '--field', 'permissionMode=yolo'], 1, 'yolo'],
  [['reviewer', '--field', 'efort=high'], 2, 'Did you mean "effort"'],
  [['reviewer', '--field', 'hooks=always'], 1, 'hooks'],
  [['reviewer', '--description', ' '], 1, 'empty'],
  [['reviewer', '--description', 'Use on C:\\new'], 1, 'line break'],
  [['reviewer', 'researcher', '--name', 'x'], 2, 'one at a time'],
  [['reviewer', '--prompt', 'Hi'], 2, 'custom'],
  [['reviewer', '--hook', 'paths'], 2, '--allow-path'],
  [['reviewer', '--hook', 'stub', '--allow-command', 'ls'], 2, '--allow-command'],
  [['db-reader', '--set', 'database=postgres://me:secret@db/app'], 2, 'password'],
  [['test-runner', '--set', `testCommand=API_TOKEN=${'x'.repeat(30)} npm test`], 2, 'token'],
  [['researcher', '--set', 'web=perhaps'], 2, 'true or false'],
  [['researcher', 'test-runner'], 2, '--set testCommand='],
  [['custom'], 2, '--set job=', '--description'],
]) {
  test(`"${args.join(' ')}" is refused, and nothing is written`, () => {
    const repo = project();
    fails(repo.run([...args, '--no-probe']), status, ...patterns);
    assert.equal(fs.readdirSync(repo.root), ['.git']);
  });
}

test('a name used in a sub-folder is refused, with findings in the JSON', () => {
  const repo = project({ '.claude/agents/old/review.md': agent('reviewer') });
  const { json } = fails(repo.run(['reviewer', '--json', '--force']), 1, 'old/review.md');
  assert.equal(
    json.findings.map(({ rule, file }) => [rule, file]),
    [['duplicate-name', '.claude/agents/reviewer.md']],
  );
  assert.not.ok(repo.has('.claude/hooks'));
});

test("the user's own settings can stop a guard from firing, and then it is not written", () => {
  const repo = project();
  fs.outputJsonSync(join(repo.home, '.claude/settings.json'), { disableAllHooks: true });
  fails(repo.run(['reviewer']), 1, 'disableAllHooks');
  create(repo, 'reviewer', '--hook', 'none');
});

test("another file's errors do not stop a new agent", () => {
  const repo = project({ '.claude/agents/broken.md': '---\nname: [\n---\n' });
  assert.equal(create(repo, 'researcher', '--json').json.findings, []);
});

test('warns of shadowing both ways, a built-in and a missing trigger', () => {
  const repo = project();
  const warnings = (...args) =>
    create(repo, ...args, '--json')
      .json.findings.filter(({ severity }) => severity === 'warning')
      .map(({ rule }) => rule);
  fs.outputFileSync(join(repo.home, '.claude/agents/a.md'), agent('researcher'));
  assert.equal(warnings('researcher'), ['shadows']);
  assert.equal(warnings('reviewer'), []);
  assert.equal(warnings('reviewer', '--user'), ['shadowed']);
  assert.equal(warnings('researcher', '--name', 'general-purpose'), ['replaces-built-in']);
  assert.equal(warnings('researcher', '--name', 'plain', '--description', 'Reads code.'), [
    'no-trigger',
  ]);
});

test('writes to the repo root from a sub-folder, to --dir, and to CLAUDE_CONFIG_DIR', () => {
  const repo = project({ 'packages/a/x': '' });
  const { json } = create(repo, 'researcher', '--dir', 'packages/a', '--json');
  assert.is(json.files.at(-1).path, '../../.claude/agents/researcher.md');
  const env = { CLAUDE_CONFIG_DIR: join(repo.home, 'my config') };
  const user = succeeds(
    repo.run(['reviewer', '--user', '--json', '--claude', NEWEST_CLAUDE.path], { env }),
  );
  assert.is(user.json.probe.status, 'listed');
  assert.ok(fs.existsSync(join(repo.home, 'my config/agents/reviewer.md')));
});

test('a missing claude skips the probe, and fails only with --require-probe', () => {
  const repo = project();
  assert.match(succeeds(repo.run(['researcher'])).stdout, 'The probe did not run');
  fails(repo.run(['researcher', '--require-probe']), 1, 'did not run');
  fails(repo.run(['researcher', '--require-probe', '--no-probe']), 2, 'cannot be used with');
});

test('--hook none installs no hook, and says so', () => {
  const repo = project({ '.claude/settings.json': '{ broken' });
  assert.match(create(repo, 'reviewer', '--hook', 'none').stdout, 'shell is unrestricted');
  assert.equal(Object.keys(snapshot(repo.root)), [
    '.claude/agents/reviewer.md',
    '.claude/settings.json',
    '.claude/subagents.lock.yaml',
  ]);
});

test('settings that do not parse stop the run with nothing written', () => {
  const repo = project({ '.claude/settings.local.json': '{ "a": 1, }' });
  fails(repo.run(['reviewer']), 1, 'settings.local.json', 'JSON');
  assert.equal(Object.keys(snapshot(repo.root)), ['.claude/settings.local.json']);
});

test('the stub is never overwritten, even with --force', () => {
  const repo = project();
  create(repo, 'reviewer', '--hook', 'stub');
  edit(repo, '.claude/hooks/reviewer.cjs', 'const BLOCKED', '// mine\nconst BLOCKED');
  create(repo, 'reviewer', '--hook', 'stub', '--force', '--model', 'opus');
  create(repo, 'reviewer', '--force');
  assert.match(repo.read('.claude/hooks/reviewer.cjs'), '// mine');
});

for (const [args, hook, lists] of [
  [['--tools', 'Read,Bash'], 'read-only', {}],
  [['--tools', 'Read,Edit,Bash'], 'paths', { edit: ['**'] }],
  [
    ['--tools', 'Read,Edit', '--allow-path', 'src/**', '--allow-path', '*.md'],
    'paths',
    { edit: ['src/**', '*.md'] },
  ],
  [['--tools', 'Bash', '--allow-command', 'make lint'], 'commands', { run: ['make lint'] }],
  [
    ['--tools', 'Edit,Bash', '--allow-command', 'npm test', '--allow-path', 'test/**'],
    'commands+paths',
    { run: ['npm test'], edit: ['test/**'] },
  ],
]) {
  test(`custom ${args.join(' ')} is guarded by default`, () => {
    const repo = project();
    assert.is(create(repo, ...CUSTOM, ...args, '--json').json.agents[0].hook, hook);
    assert.equal(policy(repo, 'mine'), { version: 3, shell: 'read-only', ...lists });
  });
}

test('a prompt stays text, and a file with a BOM and CRLF gives the same agent', () => {
  const prompt = 'Use <%= process.pid %>, {{name}} and ${{ x }} & "é".\n\n---\nEnd.';
  const [typed, filed] = [
    project(),
    project({ 'p.md': `\uFEFF${prompt.replaceAll('\n', '\r\n')}\r\n` }),
  ];
  create(typed, ...CUSTOM, '--prompt', prompt);
  create(filed, ...CUSTOM, '--prompt-file', 'p.md');
  assert.ok(typed.read('.claude/agents/mine.md').endsWith(`---\n\n${prompt}\n`));
  assert.is(filed.read('.claude/agents/mine.md'), typed.read('.claude/agents/mine.md'));
});

test('answers files as people save them', () => {
  const yaml = 'contentDir: pagés\nchecks:\n  - vale pagés\n  - npm run lint\n';
  const forms = [
    yaml,
    yaml.replaceAll('\n', '\r'),
    `\uFEFF${yaml.replaceAll('\n', '\r\n')}`,
    '{\n\t"contentDir": "pagés",\n\t"checks": "vale pagés, npm run lint"\n}',
  ];
  for (const text of forms) {
    const repo = project({ answers: text });
    create(repo, 'content-auditor', '--answers', 'answers');
    assert.equal(policy(repo, 'content-auditor').run, ['vale pagés', 'npm run lint']);
  }
  const repo = project({
    empty: '',
    number: 'contentDir: 1.10',
    latin: Buffer.from(yaml, 'latin1'),
    list: '- a',
    bad: 'a: 1\nb: [',
  });
  assert.match(
    create(repo, 'content-auditor', '--answers', 'empty', '--dry-run').stdout,
    'from each task',
  );
  assert.match(
    create(repo, 'content-auditor', '--answers', 'number', '--dry-run').stdout,
    '`1.10`',
  );
  fails(repo.run(['content-auditor', '--answers', 'latin']), 1, 'not UTF-8');
  fails(repo.run(['content-auditor', '--answers', 'list']), 2, 'not a map');
  fails(repo.run(['content-auditor', '--answers', 'bad']), 1, 'bad:2');
});

test.run();
