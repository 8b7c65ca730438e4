// Holds the guard against the real test runners.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { posixShell } from '../../generators/claude/shell.ts';
import { askGuard } from '../../generators/guard/index.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { posixTest } from '../support/platform.ts';
import { project, snapshot } from '../support/project.ts';
import { policyWith } from './support.ts';

// For a longer search: GUARD_RUNS=20000 GUARD_SEED=2 npm test -- guard/runners
const RUNS = {
  numRuns: Math.ceil(Number(process.env.GUARD_RUNS ?? 300) / 40),
  seed: Number(process.env.GUARD_SEED ?? 1),
  endOnFailure: true,
};
const WRITES = "require('node:fs').writeFileSync('written', '');";
const TESTS = `
  it('name', () => console.log('ran the first'));
  it('other', () => console.log('ran the second'));`;

function withRunner(script, start = '') {
  const repo = project({
    'package.json': JSON.stringify({ scripts: { test: script } }),
    'src/a.test.ts': start + TESTS,
    'test/a.test.js': start + TESTS,
    'lib/index.js': WRITES,
    'scripts/latest.js': WRITES,
    'wipe.js': WRITES,
    'bin/ship': WRITES,
  });
  const runner = script.split(' ')[0];
  const installed = packagePath('test/tools/node_modules/.bin', runner);
  if (runner !== 'node') fs.ensureSymlinkSync(installed, repo.path(`node_modules/.bin/${runner}`));
  const policy = policyWith({ run: ['npm test'] });
  return {
    ...repo,
    ask: (command) =>
      askGuard({ policy, agent: 'a', folder: repo.root, tool: 'Bash', input: { command } }),
    shell: (command) =>
      spawnSync(posixShell(repo.env), ['-c', command], {
        cwd: repo.root,
        env: { ...repo.env, npm_config_offline: 'true', npm_config_update_notifier: 'false' },
        encoding: 'utf8',
        input: '',
        timeout: 60_000,
      }),
  };
}

const NODE_IMPORT = "const { it } = require('node:test');";
const SCRIPTS = {
  jest: '',
  'vitest run --globals': '',
  mocha: '',
  'node --test': NODE_IMPORT,
  'node --test test/*.test.js': NODE_IMPORT,
  'node --test && rm -rf .tmp': NODE_IMPORT,
};

for (const [script, start] of Object.entries(SCRIPTS)) {
  posixTest(`with "${script}", the filter that a refusal shows runs one test of two`, () => {
    const repo = withRunner(script, start);
    const example = repo.ask('npm test -- --config x').way.split('as in: ')[1];
    assert.is(repo.ask(example), undefined);
    const { status, stdout, stderr } = repo.shell(example);
    assert.is(status, 0, stderr);
    assert.match(stdout, 'ran the first');
    assert.not.match(stdout, 'ran the second');
  });
}

const WORDS = `test test/a.test.js test/*.js lib lib/index.js scripts scripts/latest.js wipe wipe.js
  ./wipe.js *.js */*.js bin/ship -- --grep -g -t -r --require --import --reporter spec --bail
  --test-name-pattern --test-reporter --test-reporter-destination --recursive`.split(/\s+/);

for (const [script, direct] of [
  ['mocha', 'node_modules/.bin/mocha'],
  ['node --test', 'node --test'],
  ['node --test && rm -rf .tmp', 'node --test'],
]) {
  posixTest(`with "${script}", accepted filters change no file, and refused ones would`, () => {
    const repo = withRunner(script, SCRIPTS[script]);
    const before = snapshot(repo.root);
    const words = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 4 });
    const starts = fc.constantFrom('npm test --', direct, direct, direct);
    const accepted = fc
      .tuple(starts, words)
      .map(([start, added]) => `${start} ${added.join(' ')}`)
      .filter((command) => !repo.ask(command));
    const changesNothing = (command) => {
      repo.shell(command);
      assert.equal(snapshot(repo.root), before);
    };
    fc.assert(fc.property(accepted, changesNothing), RUNS);

    assert.ok(repo.ask('npm test -- wipe.js'));
    repo.shell('npm test -- wipe.js');
    assert.not.equal(snapshot(repo.root), before);
  });
}

const FOLDERS_AND_GLOBS = `test test/ test/deep test/*.js test/* test/*/*.js 'test/**/*.js'
  'test/[r]eset.js' 'test/{reset,x}' test/x/../reset.js test/*.test.js`.split(/\s+/);

for (const runner of ['mocha', 'node --test']) {
  posixTest(`${runner} runs no helper for a folder or glob that is accepted`, () => {
    const repo = withRunner(`${runner} test/*.test.js`, SCRIPTS[runner]);
    repo.write({ 'test/reset.js': WRITES, 'test/deep/more/seed.js': WRITES });
    const start = runner === 'mocha' ? 'node_modules/.bin/mocha' : runner;
    const commands = FOLDERS_AND_GLOBS.map((operand) => `${start} ${operand}`);
    const accepted = commands.filter((command) => !repo.ask(command));
    assert.equal(accepted, [`${start} test/deep`, `${start} test/*/*.js`, commands.at(-1)]);
    for (const command of accepted) repo.shell(command);
    assert.not.ok(fs.existsSync(repo.path('written')));

    repo.shell(`${start} test/*.js`);
    assert.ok(fs.existsSync(repo.path('written')));
  });
}

test.run();
