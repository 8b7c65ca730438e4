import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create, edit, fields, NODE_PROJECT, policy } from '../support/expect.ts';
import { CLI, project, snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';
import { KEY, terminal } from '../support/terminal.ts';

const { enter, down, up, clear } = KEY;

/** Runs the command that the wizard printed in a twin of the project, through a real shell. */
function replay(screen, files) {
  const twin = project(files);
  const line = /^ {2}(npm create subagent -- .*)$/m.exec(screen)[1];
  const command = line.replaceAll('npm create subagent --', '"$NODE" "$CLI" --no-probe');
  const { status, stderr } = spawnSync('bash', ['-c', command], {
    cwd: twin.root,
    env: { ...twin.env, NODE: process.execPath, CLI },
  });
  assert.is(status, 0, String(stderr));
  return snapshot(twin.root);
}

test('asks, previews, writes, probes, and prints a command that does the same', async () => {
  const repo = project(NODE_PROJECT);
  const wizard = terminal(repo, ['--claude', NEWEST_CLAUDE.path]);
  await wizard.answer('Which agents', enter);
  await wizard.answer('Pick at least one', up, ' ', up, up, ' ', enter);
  await wizard.answer('Where should it', enter);
  await wizard.answer('Name of the reviewer', 'Bad Name', enter);
  await wizard.answer('lower-case', clear, 'critic', enter);
  await wizard.answer('Which hook', enter);
  await wizard.answer('Name of the test-runner', 'critic', enter);
  await wizard.answer('Another agent in this run', clear, 'tests', enter);
  await wizard.answer('(npm test)', enter);
  await wizard.answer('Which hook', enter);
  await wizard.answer('name: critic');
  await wizard.answer('tools  Read, Bash');
  await wizard.answer('Write these files?');
  assert.not.ok(repo.has('.claude'));
  await wizard.answer('Y/n', enter);
  const { status, screen } = await wizard.end();
  assert.is(status, 0, screen);
  for (const text of ['loads critic, tests', '@agent-critic', 'rehearse', 'restart'])
    assert.match(screen, text);
  assert.equal(policy(repo, 'tests').allow, ['npm test']);
  assert.equal(replay(screen, NODE_PROJECT), snapshot(repo.root));
});

test('custom asks for the job, the trigger and a tool preset', async () => {
  const repo = project();
  const wizard = terminal(repo, ['custom', '--no-probe'], { env: { NO_COLOR: '1' } });
  await wizard.answer('Where should it', enter);
  await wizard.answer('Name of', 'sql-checker', enter);
  await wizard.answer('What does it do', enter);
  await wizard.answer('cannot be empty', "Checks SQL: it's $HOME's `job`", enter);
  await wizard.answer('When should Claude', 'After a migration changes', enter);
  await wizard.answer('Which tools', down, down, enter);
  await wizard.answer('Which hook', down, enter);
  await wizard.answer('Which commands', 'make lint; sqlfluff lint', enter);
  await wizard.answer('Write these files?', enter);
  const { status, screen, raw } = await wizard.end();
  assert.is(status, 0, screen);
  assert.not.ok(raw.includes('\u001b[32m'));
  assert.is(
    fields(repo, 'sql-checker').description,
    "Checks SQL: it's $HOME's `job`. Use after a migration changes.",
  );
  assert.equal(policy(repo, 'sql-checker').allow, ['make lint', 'sqlfluff lint']);
  assert.equal(replay(screen, {}), snapshot(repo.root));
});

test('user scope', async () => {
  const repo = project();
  const wizard = terminal(repo, ['reviewer', '--name', 'mine', '--hook', 'none', '--no-probe']);
  await wizard.answer('Where should it', down, enter);
  await wizard.answer('shell is unrestricted');
  await wizard.answer('Write these files?', enter);
  assert.match((await wizard.end()).screen, '--user');
  assert.ok(fs.existsSync(join(repo.home, '.claude/agents/mine.md')));
});

for (const [name, key] of [
  ['Ctrl-C', KEY.ctrlC],
  ['end of input', KEY.ctrlD],
]) {
  for (const [args, question] of [
    [[], 'Which agents'],
    [['reviewer', '--user'], 'Name of'],
    [['reviewer', '--user', '--name', 'a', '--hook', 'stub'], 'Write these files?'],
  ]) {
    test(`${name} at "${question}" writes nothing and exits 130`, async () => {
      const repo = project();
      const wizard = terminal(repo, args);
      await wizard.answer(question, key);
      const { status, screen } = await wizard.end();
      assert.is(status, 130, screen);
      assert.equal([snapshot(repo.root), snapshot(repo.home)], [{}, {}]);
    });
  }
}

test('a differing file shows its diff, and stays unless the answer is yes', async () => {
  const repo = project();
  create(repo, 'researcher');
  edit(repo, '.claude/agents/researcher.md', 'You answer', 'My own words');
  for (const [keys, status, kept] of [
    [[enter], 130, true],
    [['y', enter], 0, false],
  ]) {
    const wizard = terminal(repo, [
      'researcher',
      '--name',
      'researcher',
      '--set',
      'web=no',
      '--hook',
      'none',
      '--no-probe',
    ]);
    await wizard.answer('Where should it', enter);
    await wizard.answer('-My own words');
    await wizard.answer('Replace what is there?', ...keys);
    assert.is((await wizard.end()).status, status);
    assert.is(repo.read('.claude/agents/researcher.md').includes('My own words'), kept);
  }
});

test('--yes never asks, even on a terminal', async () => {
  assert.is((await terminal(project(), ['reviewer', '--yes', '--no-probe']).end()).status, 0);
});

test("a source's script is shown and needs a yes", async () => {
  const source = team({
    ...checker({ hook: { script: 'gate.cjs' } }),
    'templates/gate.cjs': 'process.exitCode = 2;\n',
  });
  const repo = project();
  const wizard = terminal(repo, [
    'checker',
    '--from',
    source.url,
    '--name',
    'checker',
    '--no-probe',
  ]);
  await wizard.answer('Where should it', enter);
  await wizard.answer('Which hook', enter);
  await wizard.answer('process.exitCode = 2');
  await wizard.answer('Do you trust', 'y', enter);
  await wizard.answer('Write these files?', enter);
  assert.match((await wizard.end()).screen, '--trust');
  assert.ok(repo.has('.claude/hooks/checker.scripts/gate.cjs'));
});

test("the printed command still means the built-in template where a team's has the same name", async () => {
  const source = team({
    'registry/researcher.yaml': 'extends: builtin:researcher\nfrontmatter:\n  model: opus\n',
  });
  const repo = project();
  create(repo, 'researcher', '--from', source.url);
  const before = snapshot(repo.root);
  const wizard = terminal(repo, [
    'builtin:researcher',
    '--name',
    'stock',
    '--hook',
    'none',
    '--no-probe',
  ]);
  await wizard.answer('Where should it', enter);
  await wizard.answer('read the web?', enter);
  await wizard.answer('Write these files?', enter);
  const { screen } = await wizard.end();
  assert.equal(replay(screen, before), snapshot(repo.root));
});

test('the picker of a collection is searchable', async () => {
  const files = ['alpha', 'beta', 'gamma'].map((name) => [
    `${name}.md`,
    `---\nname: ${name}\ndescription: Use for ${name}.\ntools: Read\n---\nHi.\n`,
  ]);
  const repo = project();
  const wizard = terminal(repo, [
    '--from',
    team(Object.fromEntries(files)).root,
    '--hook',
    'none',
    '--no-probe',
  ]);
  await wizard.answer('Type to search');
  await wizard.answer('gamma', 'gam');
  await wizard.answer('❯ gamma', enter);
  await wizard.answer('Add another?', enter);
  await wizard.answer('Where should it', enter);
  await wizard.answer('Name of the gamma', enter);
  await wizard.answer('Write these files?', enter);
  assert.is((await wizard.end()).status, 0);
  assert.equal(fs.readdirSync(repo.path('.claude/agents')), ['gamma.md']);
});

test('an agent that edits is asked where', async () => {
  const repo = project();
  const wizard = terminal(repo, [
    'custom',
    '--name',
    'a',
    '--description',
    'Use it.',
    '--tools',
    'Edit',
    '--no-probe',
  ]);
  await wizard.answer('Where should it', enter);
  await wizard.answer('Which hook', enter);
  await wizard.answer('Where may it edit', 'src/**, *.{md,txt}', enter);
  await wizard.answer('Write these files?', enter);
  assert.is((await wizard.end()).status, 0);
  assert.equal(policy(repo, 'a').allow, ['src/**', '*.{md,txt}']);
});

test.run();
