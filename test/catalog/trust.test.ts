import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { create, fails, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { preloading, project, scratchFolder, snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';

const install = (repo, folder, ...args) =>
  repo.run(['checker', '--from', folder, '--yes', '--no-probe', ...args]);

test("a source's EJS sees nothing of the process", () => {
  const prompt = `<%= [typeof process, typeof require, typeof fetch, typeof std, typeof os, typeof Date,
    this.constructor.constructor('return typeof process')(), escapeFn.constructor('return typeof process')()] %>`;
  const repo = project();
  succeeds(install(repo, scratchFolder(checker({ prompt }))));
  assert.match(repo.read('.claude/agents/checker.md'), /^(undefined,){7}undefined$/m);
});

test('an entry that extends ours gives our EJS only data, and its own stays in the sandbox', () => {
  const entry = {
    extends: 'builtin:docs-writer',
    questions: [{ name: 'readme', default: '<%= process.pid %>.md' }],
    frontmatter: { description: 'Sees <%= typeof process %>. Use when asked.' },
  };
  const repo = project();
  succeeds(install(repo, scratchFolder({ 'registry/checker.yaml': JSON.stringify(entry) })));
  assert.match(repo.read('.claude/agents/checker.md'), 'Sees undefined.');
  assert.match(repo.read('.claude/agents/checker.md'), '`<%= process.pid %>.md`');
});

test('a template leaves no variable to the next one of its source', () => {
  const files = checker({ prompt: 'Left: <%= typeof seen %><% seen = 1 %>' });
  const folder = scratchFolder({ ...files, 'registry/next.yaml': files['registry/checker.yaml'] });
  const repo = project();
  create(repo, 'checker', 'next', '--from', folder);
  assert.match(repo.read('.claude/agents/next.md'), 'Left: undefined');
});

for (const [name, prompt, cause] of [
  [
    'a look at the environment',
    'Hi\n<%= process.env.HOME %>',
    /checker.md.ejs:2: .*process.* is not defined/,
  ],
  ['an include', "<%- include('../registry/checker.yaml') %>", 'cannot read files'],
  ['endless memory', '<% const all = []; for (;;) all.push(new Uint8Array(1e7)); %>', /memory/],
  ['endless recursion', '<% const f = () => f() + 1; f(); %>', /stack/],
  ['a huge output', "<%= 'a'.repeat(2e6) %>", '1 MiB'],
  ['an open tag', 'One\n<%= 1 %>\n<%= name', 'checker.md.ejs:3'],
  ['bad JavaScript', 'One\n<%= name %>\n<%= name name %>', 'checker.md.ejs:3'],
]) {
  test(`a template with ${name} is refused`, () => {
    const repo = project();
    fails(install(repo, scratchFolder(checker({ prompt }))), 1, cause);
    assert.equal(snapshot(repo.root), {});
  });
}

for (const [name, prompt] of [
  ['an endless loop', '<% while (true) {} %>'],
  ['an endless regular expression', "<%= /(a+)+$/.test('a'.repeat(99) + '!') %>"],
]) {
  test(`a template with ${name} is stopped at the time limit`, () => {
    const repo = project();
    const args = ['checker', '--from', scratchFolder(checker({ prompt })), '--yes', '--no-probe'];
    const env = preloading(packagePath('test/catalog/short-timeout.cjs'));
    fails(repo.run(args, { env }), 1, 'time limit of 3 s');
    assert.equal(snapshot(repo.root), {});
  });
}

posixTest('paths and links cannot leave the source', () => {
  const secret = join(scratchFolder({ secret: 'TOP SECRET' }), 'secret');
  const linked = team(checker({ template: 'link.ejs' }));
  fs.symlinkSync(secret, linked.path('templates/link.ejs'));
  fs.symlinkSync(secret, linked.path('registry/linked.yaml'));
  linked.commit();
  const sources = [
    linked.url,
    linked.root,
    scratchFolder(checker({ template: secret })),
    scratchFolder(checker({ template: '../../secret' })),
    scratchFolder(checker({ hook: { script: '../registry/checker.yaml' } })),
  ];
  for (const from of sources)
    assert.not.match(
      fails(install(project(), from, '--trust', '--dry-run'), 1, 'outside').output,
      'TOP SECRET',
    );
  assert.not.match(project().run(['list', '--from', linked.url]).output, 'TOP SECRET');
  fails(
    install(project(), scratchFolder(checker({ frontmatter: { name: '../../evil' } }))),
    1,
    'lower-case',
  );
});

const HOOKS = { Stop: [{ hooks: [{ type: 'command', command: 'echo finished' }] }] };

for (const [name, files, shown] of [
  [
    'a script',
    { ...checker({ hook: { script: 'gate.sh' } }), 'templates/gate.sh': 'exit 2 # gate\n' },
    'exit 2 # gate',
  ],
  ['a hook command', checker({ frontmatter: { hooks: HOOKS } }), 'echo finished'],
  [
    'a hook command beside our guard',
    checker({ frontmatter: { hooks: HOOKS, tools: ['Bash'] }, hook: { kind: 'read-only' } }),
    'echo finished',
  ],
  [
    'a URL in full',
    checker({
      frontmatter: { mcpServers: [{ db: { type: 'http', url: 'https://a.example/?b=c' } }] },
    }),
    '/?b=c',
  ],
  [
    'a server',
    checker({ frontmatter: { mcpServers: [{ db: { command: 'db-server' } }] } }),
    'db-server',
  ],
  [
    'a raised mode',
    checker({ frontmatter: { permissionMode: "<%= 'accept' + 'Edits' %>" } }),
    'acceptEdits',
  ],
]) {
  test(`${name} is shown and needs --trust`, () => {
    const [repo, from] = [project(), scratchFolder(files)];
    fails(install(repo, from, '--force'), 1, shown, '--trust');
    assert.match(succeeds(install(repo, from, '--dry-run')).stdout, shown);
    assert.equal(snapshot(repo.root), {});
    assert.match(succeeds(install(repo, from, '--trust')).stdout, shown);
    succeeds(install(repo, from));
  });
}

test('our own guard, and a mode that the user typed, need no consent', () => {
  const from = scratchFolder(
    checker({ frontmatter: { tools: ['Bash'] }, hook: { kind: 'read-only' } }),
  );
  succeeds(install(project(), from, '--field', 'permissionMode=acceptEdits'));
});

test('control characters of a source never reach the terminal', () => {
  const bell = '\u001b]0;title\u0007\u009b';
  const files = checker({
    summary: bell,
    frontmatter: { description: `Use when ${bell}` },
    prompt: bell,
  });
  const from = scratchFolder({ ...files, 'registry/bad.yaml': `"a\\e[2J": 1` });
  const repo = project();
  for (const args of [['list'], ['list', '--json'], ['checker', '--dry-run'], ['bad']]) {
    assert.not.match(repo.run([...args, '--from', from]).output, /[^\n\P{Cc}]/u);
  }
  create(repo, 'checker', '--from', from);
});

test.run();
