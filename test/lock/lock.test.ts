import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { planLock, readLock } from '../../generators/lock/lock.ts';
import { create, edit, fails, succeeds } from '../support/expect.ts';
import { project, scratchFolder, snapshot } from '../support/project.ts';

const LOCK = '.claude/subagents.lock.yaml';

test('any text comes back from the lock exactly', () => {
  const folder = scratchFolder();
  const text = fc
    .array(
      fc.constantFrom(
        'a',
        ' ',
        '\n',
        '\r',
        '\t',
        '#',
        ': ',
        '---',
        '=======',
        '<<<<<<< ',
        '"',
        '\\',
        'é',
        '\u001b',
        '\u2028',
      ),
      { maxLength: 12 },
    )
    .map((parts) => parts.join(''));
  const property = fc.property(text, (value) => {
    const record = { template: 't', source: 'builtin', answers: { a: value }, text: value };
    const lock = { guard: {}, agents: { a: record }, privateNames: [] };
    const [{ path, after }] = planLock(folder, lock);
    fs.writeFileSync(path, after);
    assert.equal(readLock(folder).agents.a, record);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

for (const [name, from, to, cause] of [
  [
    'merge markers',
    'agents:',
    '<<<<<<< HEAD\nagents:',
    /lock.yaml:\d+: the lock has merge conflict markers/,
  ],
  ['nothing in it', /[\s\S]*/, '', 'is empty'],
  ['a newer format', 'version: 3', 'version: 4', 'newer'],
  [
    'a broken record',
    'answers: {}',
    'answers: 5',
    /lock.yaml:\d+: "agents.reviewer.answers" must be/,
  ],
  ['a name that is a path', '  reviewer:', '  ../../reviewer:', 'not an agent name'],
  [
    'a file outside hooks/',
    '  hooks/reviewer.policy.json:',
    '  hooks/../../package.json:',
    'under hooks/',
  ],
]) {
  test(`a lock with ${name} stops every command, and nothing is lost`, () => {
    const repo = project({ 'package.json': '{}' });
    create(repo, 'reviewer');
    edit(repo, LOCK, from, to);
    const before = snapshot(repo.root);
    for (const args of [['researcher'], ['update'], ['status'], ['remove', 'reviewer', '--force']])
      fails(repo.run(args), 1, cause);
    assert.equal(snapshot(repo.root), before);
  });
}

test('agents named like object properties are kept', () => {
  const repo = project();
  for (const name of ['constructor', 'prototype', '2']) create(repo, 'researcher', '--name', name);
  assert.is(succeeds(repo.run(['status', '--json'])).json.agents.length, 3);
});

test.run();
