import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { create, fails, fields, policy, succeeds } from '../support/expect.ts';
import { project, scratchFolder } from '../support/project.ts';
import { checker } from '../support/team.ts';

const BASE = 'extends: builtin:reviewer\n';

test('a bad entry gets file, line and cause, and hides no good one', () => {
  const bad = {
    yaml: ['summary: a\nfrontmatter: [\n', /yaml.yaml:\d: not valid YAML/],
    empty: ['', /empty.yaml:1: the file is empty/],
    key: [
      `${BASE}frontmater: {}\n`,
      /key.yaml:2: unknown key "frontmater". Did you mean "frontmatter"/,
    ],
    kind: [`${BASE}hook:\n  kind: readonly\n`, /kind.yaml:3: "hook.kind" must be/],
    base: [
      'summary: a\nextends: builtin:reveiwer\n',
      /base.yaml:2: .*Did you mean "builtin:reviewer"/,
    ],
    prompt: [`${BASE}template: none.ejs\n`, /prompt.yaml:2: templates\/none.ejs does not exist/],
    choices: [
      `${BASE}questions:\n  - name: a\n    type: select\n`,
      /choices.yaml:3: .*needs "choices"/,
    ],
    variable: [
      `${BASE}frontmatter:\n  model: <%= nope %>\n`,
      /variable.yaml:3: .*nope.* is not defined/,
    ],
    latin: [Buffer.from(`${BASE}summary: café\n`, 'latin1'), /latin.yaml is not UTF-8/],
    'sub/deep': [BASE, /sub\/deep.yaml:1: entries in sub-folders/],
    loop: [`${BASE}frontmatter: &a\n  x: *a\n`, /loop.yaml:1: its aliases/],
  };
  const files = Object.entries(bad).map(([id, [text]]) => [`registry/${id}.yaml`, text]);
  const from = scratchFolder({ ...checker(), ...Object.fromEntries(files) });
  const repo = project();
  const { templates, problems } = succeeds(repo.run(['list', '--from', from, '--json'])).json;
  assert.equal(
    templates.map(({ id }) => id),
    ['checker'],
  );
  for (const { id, message, hint } of problems)
    assert.match(`${message} ${hint}`, bad[id][1], `${message} ${hint}`);
  assert.is(problems.length, files.length);
  create(repo, 'checker', '--from', from);
  fails(repo.run(['key', '--from', from]), 1, 'registry/key.yaml:2');
});

test('an entry saved with a BOM and CRLF gives the same agent', () => {
  const files = checker({ frontmatter: { description: 'Vérifie. Use after changes.' } });
  const saved = Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );
  const [clean, windows] = [files, saved].map((each) => {
    const repo = project();
    create(repo, 'checker', '--from', scratchFolder(each));
    return repo.read('.claude/agents/checker.md');
  });
  assert.is(windows, clean);
});

test('extends overrides only what it names', () => {
  const entry =
    'extends: builtin:test-runner\nquestions:\n  - { name: testCommand, default: make check }\nfrontmatter: { model: sonnet, maxTurns: null }\ntemplate: more.ejs\n';
  const from = scratchFolder({
    'registry/tests.yaml': entry,
    'templates/more.ejs': '<%= inherited %>\n\nHouse rule for <%= name %>.',
  });
  const repo = project({ 'Cargo.toml': '' });
  create(repo, 'tests', '--from', from);
  const { name, model, maxTurns, tools } = fields(repo, 'tests');
  assert.equal(
    [name, model, maxTurns, tools],
    ['tests', 'sonnet', undefined, 'Read, Grep, Glob, Bash'],
  );
  assert.equal(policy(repo, 'tests').run, ['make check']);
  assert.match(
    repo.read('.claude/agents/tests.md'),
    /make check[\s\S]*## Report[\s\S]*House rule for tests.\n$/,
  );
});

test('every type of question reaches the template typed', () => {
  const questions = [
    { name: 'strict', type: 'confirm' },
    { name: 'level', type: 'select', choices: ['low', 'high'], default: 'low' },
    { name: 'areas', type: 'multiselect', choices: ['api', 'ui', 'db'] },
  ];
  const from = scratchFolder(
    checker({ questions, prompt: '<%- JSON.stringify([strict, level, areas]) %>' }),
  );
  const rendered = (...sets) =>
    create(
      project(),
      'checker',
      '--from',
      from,
      '--dry-run',
      ...sets.flatMap((set) => ['--set', set]),
    ).stdout;
  assert.match(rendered(), '[false,"low",[]]');
  assert.match(rendered('strict=Yes', 'level=high', 'areas=api, db'), '[true,"high",["api","db"]]');
  fails(
    project().run(['checker', '--from', from, '--set', 'level=hihg']),
    2,
    'Did you mean "high"?',
  );
});

test('a tool list that renders to nothing gives no tools, never all', () => {
  const repo = project();
  create(
    repo,
    'checker',
    '--from',
    scratchFolder(checker({ frontmatter: { tools: "<%= '' %>" } })),
  );
  assert.equal(fields(repo, 'checker').tools, []);
});

test('an entry whose tools key is empty is refused, not given every tool', () => {
  const from = scratchFolder({ 'registry/a.yaml': `${BASE}frontmatter:\n  tools:\n` });
  fails(project().run(['a', '--from', from]), 1, 'a.yaml:3', 'tools');
});

test.run();
