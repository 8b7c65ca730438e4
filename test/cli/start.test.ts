import { transformSync } from 'esbuild';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { succeeds } from '../support/expect.ts';
import { CLI, project } from '../support/project.ts';

function runAfter(preload, args) {
  const repo = project({ 'preload.cjs': preload });
  return repo.run(args, { env: { NODE_OPTIONS: '--require ./preload.cjs' } });
}

const asNode = (version) =>
  `Object.defineProperty(process.versions, 'node', { value: '${version}' });`;

test('a Node that is too old is told so in one line', () => {
  for (const version of ['8.17.0', '18.20.4', '20.9.0']) {
    const { status, stdout, stderr } = runAfter(asNode(version), ['--help']);
    assert.equal([status, stdout], [1, '']);
    assert.match(stderr, new RegExp(`^.* needs Node 20\\.\\d+ or newer, .* ${version}\\.\n$`));
  }
  succeeds(runAfter(asNode('100.0.0'), ['--help']));
});

test('the bin holds no syntax that is newer than Node 6', () => {
  const source = fs.readFileSync(CLI, 'utf8');
  const builtFor = (target) => transformSync(source, { target }).code;
  assert.is(builtFor('es2015'), builtFor('esnext'));
});

test('the trace of a bug names the function and the file', () => {
  const bug = "require('fs').statSync = () => { throw new TypeError('planted'); };";
  assert.match(runAfter(bug, ['list']).stderr, /isFolder \(.*dist.start\.cjs:\d+:\d+\)/);
});

test.run();
