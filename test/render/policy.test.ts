import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { resolveHook } from '../../generators/catalog/render/hook.ts';
import { editNotice } from '../../generators/catalog/render/policy.ts';
import { mergePolicy } from '../../generators/install/merge/policy.ts';
import { create, fails, NODE_PROJECT, policy, succeeds } from '../support/expect.ts';
import { project } from '../support/project.ts';
import { checker } from '../support/team.ts';

const request = (tools, spec, overrides = {}) => ({
  name: 'a',
  fields: { tools, ...overrides.fields },
  spec,
  overrides,
  hookFiles: [],
  place: 'a.yaml:1',
});
const TESTS = { kind: 'commands', allow: ['npm test'] };
const MEMORY = { fields: { memory: 'local' } };

for (const [name, asked, expected] of [
  [
    'a path beside the commands of a template',
    request('Bash, Edit', TESTS, { allowPaths: ['test/**'] }),
    { run: ['npm test'], edit: ['test/**'] },
  ],
  [
    'both flags on top of --hook read-only',
    request('Bash, Edit', TESTS, { hook: 'read-only', allowCommands: ['make'], allowPaths: ['a'] }),
    { run: ['make'], edit: ['a'] },
  ],
  [
    'a command beside sql',
    request('Bash', { kind: 'sql' }, { allowCommands: ['make'] }),
    { shell: 'sql', run: ['make'] },
  ],
  [
    "an entry's run and edit, with no kind",
    request('Bash, Edit', { kind: 'auto', run: ['gh pr view *\nmake'], edit: ['a/**'] }),
    { run: ['gh pr view *', 'make'], edit: ['a/**'] },
  ],
  [
    'a glob in allow, and a pattern in a flag',
    request('Bash', { kind: 'commands', allow: ['ruff *'] }, { allowCommands: ['vale *'] }),
    { run: [{ exact: 'ruff *' }, 'vale *'] },
  ],
  [
    'three spellings of one pattern',
    request(
      'Bash',
      { kind: 'auto' },
      { allowCommands: ['make a *', 'make a:*', 'Bash(make a:*)'] },
    ),
    { run: ['make a *'] },
  ],
  [
    'a command for an editor whose template names no paths',
    request('Bash, Edit', { kind: 'auto' }, { allowCommands: ['make'] }),
    { run: ['make'], edit: ['**'] },
  ],
  [
    '--hook paths on a template that also runs commands',
    request('Bash, Edit', { ...TESTS, edit: ['a'] }, { hook: 'paths' }),
    { edit: ['a'] },
  ],
  ['an editing tool under read-only, with no shell', request('Write', { kind: 'read-only' }), {}],
  ['memory for a reader', request('Read', { kind: 'auto' }, MEMORY), { memory: 'local' }],
  ['memory for a reader with no hook', request('Read', {}, MEMORY), { memory: 'local' }],
]) {
  test(`the policy grants just what is asked for by ${name}`, () => {
    const nothing = {
      version: 3,
      shell: 'read-only',
      run: [],
      deny: [],
      edit: [],
      denyPaths: [],
      memory: undefined,
    };
    assert.equal(resolveHook(asked).policy, { ...nothing, ...expected });
  });
}

test('a list beside a hook that takes none, and a pattern in allow, are refused', () => {
  for (const hook of ['stub', 'none']) {
    const asked = request('Edit', { kind: 'auto' }, { hook, allowPaths: ['a'] });
    assert.throws(() => resolveHook(asked), /--allow-path does not go with/);
  }
  const rule = request('Bash', { kind: 'commands', allow: ['npm test:*'] });
  assert.throws(() => resolveHook(rule), /permission rule/);
});

test('an editing tool that may write nowhere is named, but not one that memory brings', () => {
  const noticeFor = (asked) => editNotice('a', asked.fields, resolveHook(asked).policy);
  assert.match(noticeFor(request('Bash, Write', TESTS)), /Write.*nowhere.*--allow-path/);
  assert.is(noticeFor(request('Bash, Write', TESTS, { allowPaths: ['a'] })), undefined);
  assert.is(noticeFor(request('Bash', TESTS, MEMORY)), undefined);
});

test("a template that gives up a list conflicts with the user's additions to it", () => {
  const text = (run) => JSON.stringify({ version: 2, run });
  const versions = { base: text(['a']), local: text(['a', 'b']), template: text([]) };
  assert.equal(mergePolicy(versions).conflicts, ['the policy']);
  assert.equal(JSON.parse(mergePolicy(versions, 'template').text).run, []);
});

test('update adds running and editing one at a time, with no consent for what was typed', () => {
  const repo = project(NODE_PROJECT);
  create(repo, 'reviewer', '--hook', 'read-only');
  const update = (...args) => succeeds(repo.run(['update', 'reviewer', '--no-probe', ...args]));
  update('--allow-command', 'Bash(make lint:*)');
  assert.match(update('--tools', 'Read,Bash,Edit').stdout, /write\s+nowhere/);
  assert.match(update('--allow-path', 'test/**').stdout, 'commands → commands+paths');
  const { run, edit } = policy(repo, 'reviewer');
  assert.equal([run, edit], [['Bash(make lint:*)'], ['test/**']]);
  succeeds(repo.run(['status', '--strict']));
});

test('widening by pattern needs consent, but respelling or narrowing one does not', () => {
  const entry = (run) => checker({ frontmatter: { tools: ['Bash'] }, hook: { run } });
  const repo = project(entry(['make a *', 'make b *', 'git fetch']));
  create(repo, 'checker', '--from', '.');
  const update = (run) => {
    repo.write(entry(run));
    return repo.run(['update', '--no-probe']);
  };
  succeeds(update(['Bash(make a:*)', 'make b', 'git fetch']));
  fails(update(['make b *', 'git *']), 1, '+ its guard allows make b *', 'any program', '--trust');
});

test.run();
