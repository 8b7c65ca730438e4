import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { shellWord } from '../../generators/shared/terminal/command-line.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { gitUrlOfCheckout, npmIn, projectWith, projectWithPackage } from '../support/package.ts';
import { ciTest } from '../support/platform.ts';
import { snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';

const repo = projectWithPackage(NODE_PROJECT);
const npmCreate = (...args) => npmIn(repo.root, ['create', 'subagent', ...args]);

test('the tarball is one package with only what users need, and its licences', () => {
  assert.equal(
    fs.readdirSync(repo.path('node_modules')).filter((name) => !name.startsWith('.')),
    ['create-subagent'],
  );
  const files = snapshot(repo.path('node_modules/create-subagent'));
  const tops = new Set(Object.keys(files).map((name) => name.split('/')[0]));
  assert.equal(
    [...tops],
    [
      'CHANGELOG.md',
      'LICENSE',
      'README.md',
      'dist',
      'docs',
      'package.json',
      'registry',
      'templates',
    ],
  );
  assert.equal(
    Object.keys(files).filter((name) => /\.(ts|map)$/.test(name)),
    [],
  );
  const sizes = Object.keys(files).map(
    (name) => fs.statSync(repo.path(`node_modules/create-subagent/${name}`)).size,
  );
  assert.ok(sizes.reduce((sum, size) => sum + size) < 3_000_000);
  assert.equal(
    Object.keys(files).filter((name) => files[name].includes(packagePath())),
    [],
    'no path of the build',
  );
  for (const name of [
    'node-plop',
    'inquirer',
    'ejs',
    'yaml',
    'fs-extra',
    'unbash',
    'quickjs-emscripten-core',
  ]) {
    assert.match(files['dist/THIRD-PARTY-LICENSES.md'], `## ${name} `);
  }
});

test('a swallowed --dry-run is honoured', () => {
  assert.match(succeeds(npmCreate('reviewer', '--dry-run')).stdout, 'dry run');
  assert.not.ok(repo.has('.claude'));
});

for (const [args, corrected] of [
  [['reviewer', '--model', 'opus'], 'reviewer --model opus'],
  [
    ['reviewer', '--tools', 'Read,Grep', '--hook', 'none', '--name', 'x', '--no-probe'],
    'reviewer --name x --tools Read,Grep --hook none --no-probe',
  ],
  [
    ['reviewer', '--description', 'Use it now'],
    `reviewer --description ${shellWord('Use it now')}`,
  ],
  [['reviewer', '--color', 'red', '--dry-run'], 'reviewer --color red --dry-run'],
  [
    ['test-runner', '--set', 'testCommand=make test', '--user'],
    `test-runner --set ${shellWord('testCommand=make test')} --user`,
  ],
  [['check', '--fix', '--format', 'sarif'], 'check --fix --format sarif'],
  [['reviewer', '--force', '--', '--model', 'opus'], 'reviewer --force --model opus'],
]) {
  test(`swallowed flags stop the run: ${args.join(' ')}`, () => {
    fails(npmCreate(...args), 2, `  npm create subagent -- ${corrected}\n`);
    assert.not.ok(repo.has('.claude'));
  });
}

test('npm create subagent runs the main job from the tarball', () => {
  const { stdout } = succeeds(
    npmCreate(
      '--',
      'reviewer',
      'test-runner',
      'researcher',
      'content-auditor',
      '--yes',
      '--claude',
      NEWEST_CLAUDE.path,
    ),
  );
  assert.match(stdout, 'loads reviewer, test-runner, researcher, content-auditor');
});

test('the sandbox and the scaffold are in the tarball', () => {
  succeeds(
    npmCreate(
      '--',
      'checker',
      '--from',
      team(checker({ prompt: '<%= 6 * 7 %>' })).root,
      '--no-probe',
    ),
  );
  assert.match(repo.read('.claude/agents/checker.md'), /^42$/m);
  succeeds(npmCreate('--', 'registry', 'init', 'team'));
  assert.ok(repo.has('team/.github/workflows/registry.yml'));
});

ciTest('it installs from a git URL and runs', () => {
  const fromGit = projectWith(gitUrlOfCheckout(), NODE_PROJECT);
  succeeds(npmIn(fromGit.root, ['create', 'subagent', '--', 'test-runner', '--yes', '--no-probe']));
  assert.ok(fromGit.has('.claude/agents/test-runner.md'));
});

test.run();
