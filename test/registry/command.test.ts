import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { create, edit, fails, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { checker } from '../support/team.ts';

const ENTRY = 'registry/migration-checker.yaml';

test('init gives a repo that passes its own check and installs', () => {
  const repo = project();
  succeeds(repo.run(['registry', 'init', 'team']));
  assert.match(
    succeeds(repo.run(['registry', 'check', 'team'])).stdout,
    '2 renderings, 4 hook examples',
  );
  create(repo, 'migration-checker', '--from', 'team');
  succeeds(repo.run(['check', '--strict']));
  const schema = JSON.parse(repo.read('team/registry.schema.json'));
  assert.equal(
    Object.keys(parse(repo.read(`team/${ENTRY}`))).filter(
      (key) => !schema.properties[key].description,
    ),
    [],
  );
  assert.match(
    parse(repo.read('team/.github/workflows/registry.yml')).jobs.check.steps.at(-1).run,
    'registry check',
  );
});

test('init loses nothing that is there', () => {
  const repo = project({ 'README.md': 'Ours.\n' });
  succeeds(repo.run(['registry', 'init']));
  edit(repo, ENTRY, 'inherit', 'haiku');
  const before = snapshot(repo.root);
  fails(repo.run(['registry', 'init']), 1, ENTRY, '--force');
  assert.equal([snapshot(repo.root), repo.read('README.md')], [before, 'Ours.\n']);
});

const GUARDED = { frontmatter: { tools: ['Bash'] } };

for (const [name, entry, cause] of [
  ['an unknown tool', { frontmatter: { tools: ['Reed'] } }, /checker.yaml:\d+: .*Reed/],
  [
    'an allowed example that is stopped',
    { ...GUARDED, hook: { kind: 'read-only', examples: { allow: ['git push'] } } },
    'the hook stops it',
  ],
  [
    'a denied example that passes',
    { ...GUARDED, hook: { kind: 'read-only', examples: { deny: ['git log'] } } },
    'lets it through',
  ],
  [
    'an example that does not render',
    {
      questions: [{ name: 'a', type: 'confirm' }],
      prompt: '<%= a && nope %>',
      examples: [{ a: true }],
    },
    'nope',
  ],
  ['an example for no question', { examples: [{ a: 1 }] }, 'No question is called "a"'],
]) {
  test(`check fails on ${name}`, () => {
    const repo = project({
      ...checker(entry),
      'registry/good.yaml': 'extends: builtin:researcher\n',
    });
    fails(repo.run(['registry', 'check']), 1, cause, '✓ good', '1 of 2');
  });
}

test("an entry's own script runs only with --trust", () => {
  const files = checker({ ...GUARDED, hook: { script: 'gate.cjs', examples: { deny: ['ls'] } } });
  const repo = project({ ...files, 'templates/gate.cjs': 'process.exitCode = 0;\n' });
  assert.match(succeeds(repo.run(['registry', 'check'])).stdout, 'not tried');
  fails(repo.run(['registry', 'check', '--trust']), 1, 'lets it through');
});

test('a folder with no entries fails', () => {
  fails(project().run(['registry', 'check']), 1, 'registry init');
});

test.run();
