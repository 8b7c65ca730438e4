import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { verdict } from './verdict.ts';

function judge(body, options = []) {
  const source = `import { test } from 'uvu';\n${body}`;
  const run = spawnSync(process.execPath, [...options, '--input-type=module'], {
    input: source,
    cwd: packagePath(),
    encoding: 'utf8',
  });
  return verdict(source, run.stdout, run.status);
}

test('a passing file passes', () => {
  assert.equal(judge("test('a', () => {});\ntest.run();"), {
    passed: 1,
    failed: 0,
    problems: [],
    notRun: [],
  });
});

test('a test that the machine cannot run is listed, and neither passes nor fails', () => {
  const body = `import { testWith } from './test/support/platform.ts';
testWith('no-such-program')('a', () => { throw new Error('ran'); });
test.run();`;
  assert.equal(judge(body, ['--import', 'tsx']), {
    passed: 0,
    failed: 0,
    problems: [],
    notRun: ['a (needs no-such-program)'],
  });
});

for (const [name, body] of Object.entries({
  'a throwing before hook':
    "test.before(() => { throw new Error('x'); });\ntest('a', () => {});\ntest.run();",
  'a thrown string': "test('a', () => { throw 'x'; });\ntest.run();",
  'a missing run()': "test('a', () => {});",
  'a leftover only': "test.only('a', () => {});\ntest('b', () => {});\ntest.run();",
  'a file with no tests': '\ntest.run();',
  'an early exit': "test('a', () => process.exit(0));\ntest.run();",
})) {
  test(`${name} fails`, () => assert.is(judge(body).failed, 1));
}

test('a filter that matches no file fails', () => {
  const args = ['--import', 'tsx', 'test/run.ts', 'no-such-file'];
  const { status, stdout } = spawnSync(process.execPath, args, {
    cwd: packagePath(),
    encoding: 'utf8',
  });
  assert.is(status, 1);
  assert.match(stdout, /^0 passed, 1 failed$/m);
});

test.run();
