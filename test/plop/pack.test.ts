import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { edit, fails, fields, NODE_PROJECT, policy, succeeds } from '../support/expect.ts';
import { projectWithPackage } from '../support/package.ts';
import { checker, team } from '../support/team.ts';
import { KEY, terminal } from '../support/terminal.ts';

const PLOP = packagePath('test/tools/node_modules/plop/bin/plop.js');
const repo = projectWithPackage(NODE_PROJECT);

function load(config) {
  repo.write({
    'plopfile.mjs': `export default async (plop) => { await plop.load('create-subagent', ${JSON.stringify(config)}); };\n`,
  });
}

function plop(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [PLOP, ...args], {
    cwd: repo.root,
    env: repo.env,
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

test.before.each(() => load({ claude: NEWEST_CLAUDE.path }));

test('bypass arguments create and probe an agent', () => {
  assert.match(
    succeeds(plop('subagent:test-runner', 'unit', 'make test', 'default')).output,
    'loads unit',
  );
  assert.equal(policy(repo, 'unit').run, ['make test']);
  succeeds(repo.run(['status', '--strict']));
});

test('named bypass arguments stay text', () => {
  const job = 'Reads ${{ secrets.X }} and {{name}}';
  succeeds(
    plop(
      'subagent:custom',
      '--',
      '--name',
      'ci',
      '--job',
      job,
      '--trigger',
      'after edits',
      '--access',
      'shell',
      '--hook',
      'stub',
    ),
  );
  assert.is(fields(repo, 'ci').description, `${job}. Use after edits.`);
  assert.ok(repo.has('.claude/hooks/ci.cjs'));
});

test("a terminal is asked the wizard's own questions", async () => {
  const wizard = terminal(repo, ['subagent:reviewer'], { program: PLOP });
  await wizard.answer('Name of', 'linter', KEY.enter);
  await wizard.answer('What should check', KEY.enter);
  await wizard.answer('What else?');
  await wizard.answer('npm test', ' ', KEY.up, ' ', KEY.enter);
  await wizard.answer('Which others?', 'make lint', KEY.enter);
  await wizard.answer('any of these?', KEY.enter);
  await wizard.answer('Which model', KEY.down, KEY.enter);
  const { status, screen } = await wizard.end();
  assert.is(status, 0, screen);
  assert.is(fields(repo, 'linter').model, 'haiku');
  assert.equal(policy(repo, 'linter').run, ['npm test', 'make lint']);
});

test('arguments and prompts mix, and an agent with nothing to guard is not asked about it', async () => {
  const wizard = terminal(repo, ['subagent:researcher', 'scout'], { program: PLOP });
  await wizard.answer('the web', 'y', KEY.enter);
  await wizard.answer('any of these?', KEY.enter);
  await wizard.answer('Which model', KEY.enter);
  const { status, screen } = await wizard.end();
  assert.not.match(screen, /Name of|What should check/);
  assert.is(status, 0, screen);
  assert.match(fields(repo, 'scout').tools, 'WebFetch');
});

test('a hook that needs a list asks for it, and for nothing else', async () => {
  const wizard = terminal(repo, ['subagent:reviewer', 'maker', 'commands'], { program: PLOP });
  await wizard.answer('npm test', ' ', KEY.enter);
  const { status, screen } = await wizard.end();
  assert.is(status, 0, screen);
  assert.equal(policy(repo, 'maker').run, ['npm test']);
});

test('the same validation applies', () => {
  fails(plop('subagent:reviewer', 'Bad Name', 'default'), 1, 'lower-case');
  repo.write({
    '.claude/agents/old/a.md': '---\nname: taken\ndescription: Use when asked.\n---\nHi\n',
  });
  fails(plop('subagent:reviewer', 'taken', 'default'), 1, 'old/a.md');
  assert.not.ok(repo.has('.claude/agents/taken.md'));
});

test("an edited agent is replaced only with plop's --force", () => {
  succeeds(plop('subagent:reviewer', 'critic', 'default'));
  edit(repo, '.claude/agents/critic.md', 'You review', 'Mine');
  fails(plop('subagent:reviewer', 'critic', 'default'), 1, 'differs');
  succeeds(plop('subagent:reviewer', 'critic', 'default', '--force'));
  assert.not.match(repo.read('.claude/agents/critic.md'), 'Mine');
});

test('a required probe that cannot run fails the generator', () => {
  load({ requireProbe: true });
  fails(plop('subagent:reviewer', 'unprobed', 'none'), 1, 'did not run');
});

test("a team's source gives its own generators", () => {
  load({ from: team(checker()).url, probe: false });
  succeeds(plop('subagent:checker', 'checker', 'default'));
  assert.is(fields(repo, 'checker').model, 'haiku');
});

test('a source that cannot be read gives a generator that says so', () => {
  load({ from: './nope' });
  fails(plop('subagent'), 1, 'not a folder');
});

test.run();
