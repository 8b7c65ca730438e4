import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { project } from '../support/project.ts';
import { assertTable, judge, readTable } from './support.ts';

const { root } = project({ 'a.txt': '', 'README.md': '', 'src/a.ts': '', 'trap/-ox': '' });

for (const [kind, allow] of [
  ['read-only', []],
  ['commands', ['npm test']],
  ['paths', ['**']],
]) {
  for (const table of ['git.txt', 'programs.txt', 'shell.txt']) {
    test(`${kind}: ${table}`, () => assertTable(readTable(table), root, kind, allow));
  }
}

test('sql: sql.txt', () => assertTable(readTable('sql.txt'), root, 'sql'));

test('the command that a refusal shows is itself accepted', () => {
  const refused = [
    'sort -ox',
    'file -C',
    'tree -ox',
    'date -s x',
    'grep -Q',
    'rg -z',
    'fd -x',
    'set -a',
    'printf %n',
  ];
  for (const command of [
    ...refused,
    'git symbolic-ref a b',
    'git branch x',
    'test -v a',
    'awk -f x',
  ]) {
    const [, way] = judge(root, 'read-only', [], 'Bash', { command }).split('\n');
    assert.is(
      judge(root, 'read-only', [], 'Bash', { command: way.replace(/^.*?: /, '') }),
      undefined,
      way,
    );
  }
});

test.run();
