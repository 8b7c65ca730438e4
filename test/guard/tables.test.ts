import { execFileSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { askGuard, presetPolicy } from '../../generators/guard/index.ts';
import { BASH, testWith } from '../support/platform.ts';
import { project } from '../support/project.ts';
import { assertTable, judge, readTable } from './support.ts';

const { root } = project({
  'a.txt': '',
  'README.md': '',
  'src/a.ts': '',
  'trap/-ox': '',
  'spaced/a -ox': '',
  'plugged/.pnpmfile.cjs': '',
  'plugged/.yarnrc.yml': 'yarnPath: ./yarn.cjs\n',
  'plugged/argparse.py': '',
  'plugged/deep/a.txt': '',
  'scripted/package.json': '{ "scripts": { "list": "touch x" } }',
});

const TABLES = ['git.txt', 'programs.txt', 'shell.txt', 'tools.txt'];

function refusalFor(command, folder = root) {
  return judge(folder, 'read-only', [], 'Bash', { command });
}

for (const [kind, allow] of [
  ['read-only', []],
  ['commands', ['npm test']],
  ['paths', ['ui/**']],
]) {
  for (const table of TABLES) {
    test(`${kind} gives each row of ${table} its verdict`, () =>
      assertTable(readTable(table), root, kind, allow));
  }
}

test('sql gives each row of sql.txt its verdict', () =>
  assertTable(readTable('sql.txt'), root, 'sql'));

test('the command that a refusal shows is itself accepted', () => {
  const rows = TABLES.flatMap((table) => readTable(table).match(/^- .*/gm));
  const refusals = rows.map((row) => refusalFor(row.slice(2).replaceAll('⏎', '\n')) ?? '');
  const example = /such as `(.+)`|\n(?:Use|List|Print)\b[^:]*: (.+)/;
  const shown = new Set(refusals.map((text) => example.exec(text)?.slice(1).join('')));
  const whole = [...shown].filter(
    (line) => line && !/\.{3} |\.{3}$|<\w+>|, with | or |^--/.test(line),
  );
  assert.ok(whole.length > 30, `only ${whole.length} examples`);
  assert.equal(
    whole.filter((line) => refusalFor(line)),
    [],
  );
});

test('a refusal tells a call that is known to write from one that is only unknown', () => {
  const writes = (command) => {
    const policy = presetPolicy('read-only');
    return askGuard({ policy, agent: 'a', folder: root, tool: 'Bash', input: { command } }).writes;
  };
  const known = `rm a.txt, ls > x, sed -i s/a/b/ a.txt, git commit -m x, git stash, git branch -D x,
    find . -delete, npm install, gh pr merge 7, gh api -X PUT user, docker compose down,
    tar xf a.tar`;
  const unknown = 'make lint, npm run lint, git lg, gh pr view 7 --web, git log --foo, ls `ls`';
  assert.equal(
    known.split(/,\s+/).filter((command) => !writes(command)),
    [],
  );
  assert.equal(unknown.split(', ').filter(writes), []);
});

test('the output of git describe is not trusted where a tag is named like an option', () => {
  const repo = project({ 'a.txt': '' });
  const command = 'git log $(git describe --tags)..HEAD';
  repo.commit();
  repo.git('worktree', 'add', '-q', '../linked');
  const verdicts = () => [repo.root, repo.path('../linked')].map((at) => !refusalFor(command, at));
  assert.equal(verdicts(), [true, true]);
  repo.git('update-ref', 'refs/tags/--output=x', 'HEAD');
  assert.equal(verdicts(), [false, false]);
  repo.git('pack-refs', '--all');
  assert.equal(verdicts(), [false, false]);
});

test('a variable that is exported is not free to assign', () => {
  assert.not.ok(refusalFor('EXPORTED_HERE=x'));
  process.env.EXPORTED_HERE = '1';
  assert.ok(refusalFor('EXPORTED_HERE=x'));
});

test('no variable that bash sets is free to assign', () => {
  assertReserved(BASH, 'compgen -v');
});

testWith('zsh')('no variable that zsh sets is free to assign', () => {
  assertReserved('zsh', 'zmodload zsh/parameter; typeset +m "*"');
});

/** `script` lists variables, each name at the end of a line. */
function assertReserved(shell, script) {
  const options = {
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  };
  const names = execFileSync(shell, ['-c', script], options).match(/(?<=^| )\w+$/gm);
  assert.ok(names.includes('IFS'));
  assert.equal(
    names.filter((name) => !refusalFor(`${name}=x`)),
    [],
  );
}

test.run();
