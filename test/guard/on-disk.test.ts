// Verdicts that depend on the files of the project.
import { spawnSync } from 'node:child_process';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { trackedFiles } from '../../generators/guard/git-files.ts';
import { BASH, testWith } from '../support/platform.ts';
import { project } from '../support/project.ts';
import { assertTable, judge } from './support.ts';

function committed(files) {
  const repo = project({ 'a.txt': 'a\n', 'src/a-index.ts': 'a\n', ...files });
  repo.commit();
  return repo;
}

function isAccepted(repo, command) {
  return judge(repo.root, 'read-only', [], 'Bash', { command }) === undefined;
}

test('the names that a listing prints may go to a reader', () => {
  const { root } = committed({ 'src/[id]/a (1).ts': '', 'src/-parts/a - b.ts': '', 'é.md': '' });
  assertTable(
    `
+ grep -n a $(find . -name '*.ts' -not -path '*/node_modules/*' 2>/dev/null)
+ sed -n 1,40p "$(find src -name a.ts | grep -v test | sort | head -1)"
+ f=$(grep -rl a src | head -n 1); sed -n 1,20p "$f"
+ for f in $(git diff --name-only -- src); do git diff $f | head; done
+ git ls-files '*.ts' | xargs sed -n 1p
+ git diff --name-only | xargs -I{} git log -1 {}
+ find src -type f -print0 | xargs -0 rg a
+ rg -l -g '*.ts' a src | xargs sed -n 1p
+ for c in $(git log --format=%h -5 -- a.txt); do git show --stat $c; done
+ git rev-list main..HEAD | xargs git show -s
- git show $(git log --format=%s)
- git show $(git log --format=%h -p)
- git show $(git log -1)
- git branch --format=$(git log --format=%h)
- rg -l -r=-i a src | xargs sed -n 1p
- find src | xargs sed -i s/a/b/
- find src | xargs uniq
- git branch $(git ls-files)
- git branch --format=$(git ls-files)
- sed -n 1p a.txt $(find src -name none)-i
- sed -n 1p a.txt $(find src -printf '-i')
- sed -n 1p a.txt $(find src -exec cat {} +)
- sed -n 1p a.txt $(find -L src)
- sed -n 1p a.txt $(find src; echo -i)
- sed -n 1p a.txt $(find src | cut -c6-)
- sed -n 1p a.txt $(find src | tail -c 10)
- sed -n 1p a.txt $(find src | grep -o .index)
- sed -n 1p a.txt $(find src | sort a.txt)
- sed -n 1p a.txt $(find src | sort < a.txt)
- sed -n 1p a.txt $(find 'a -i' 2>&1)
- sed -n 1p a.txt $(grep -r a src)
- sed -n 1p a.txt $(git ls-files --format=-i)
- sed -n 1p a.txt $(git diff)
- sed -n 1p a.txt $(git diff --name-only main...topic)
- sed -n 1p a.txt $(git diff --name-only --cached)
- cd src && sed -n 1p a.txt $(git ls-files)
- f=$(find src); sed -n 1p a.txt ${'$'}{f#src/a}
- find src |& xargs sed -n 1p
- find src | xargs sed -n 1p < a.txt
- find src | xargs -d a sed -n 1p
- find src | xargs sed -n 1p ./"$(head -c 5)"
- find src | { head -c 5; xargs sed -n 1p; }
- find src | while read f; do head -c 5; sed -n 1p a.txt "$f"; done
- xargs sed -n 1p | cat`,
    root,
    'read-only',
  );
});

const SORTS_NAMES = [
  'sort $(find . -type f -name "*out*")',
  'sort $(git ls-files)',
  'git ls-files | xargs sort',
  'grep -rl a . | xargs sort',
  'for f in $(git ls-files); do sort $f; done',
];

test('a listing is not trusted where a name could become an option', () => {
  const names = ['-oout', 'src/a -oout', 'src/a\n-oout', "src/a ''-oout", 'src/a \\-oout', 'a *'];
  for (const name of process.platform === 'win32' ? names.slice(0, 2) : names) {
    const repo = committed({ [name]: 'a\n' });
    assert.equal(
      SORTS_NAMES.filter((command) => isAccepted(repo, command)),
      [],
      name,
    );
    assert.ok(isAccepted(repo, 'sort -- $(git ls-files)'));
  }
});

testWith('sort')('such a name does make sort write, and git lists it after it is deleted', () => {
  const repo = committed({ '-oout': '' });
  fs.removeSync(repo.path('-oout'));
  assert.ok(isAccepted(repo, 'sort $(find .)'));
  assert.not.ok(isAccepted(repo, 'sort $(git diff --name-only)'));
  spawnSync(BASH, ['-c', 'sort $(git ls-files)'], { cwd: repo.root, env: repo.env });
  assert.ok(fs.existsSync(repo.path('out')));
});

test('the index is read as git reads it, or not at all', () => {
  const byLength = Array.from({ length: 17 }, (_, length) => [`d/é${'x'.repeat(length)}`, '']);
  const repo = committed(Object.fromEntries(byLength));
  repo.write({ 'b.txt': '' });
  repo.git('add', '--intent-to-add', 'b.txt');
  const listed = repo.git('ls-files', '-z').split('\0').filter(Boolean);
  assert.equal(trackedFiles(repo.root), listed);
  repo.git('worktree', 'add', '-q', '../linked');
  assert.is(trackedFiles(repo.path('../linked')).length, listed.length - 1);
  repo.git('update-index', '--index-version', '4');
  assert.is(trackedFiles(repo.root), undefined);
  repo.git('update-index', '--index-version', '3');
  repo.git('update-index', '--split-index');
  assert.not.ok(isAccepted(repo, 'sort $(git ls-files)'));
});

test('an installed tool may be asked for its version, unless the project could stand in', () => {
  const repo = committed({ '.npmrc': '# note\nsave-exact=true\n' });
  repo.write({ 'node_modules/.bin/tsc': '' });
  assertTable(
    `
+ npx tsc --version
+ cd src && npx --no-install tsc -v
+ ./node_modules/.bin/tsc --version
- npx eslint --version
- npx tsc
- npx tsc --version --init
- NODE_OPTIONS=--require=./a.js npx tsc --version`,
    repo.root,
    'read-only',
  );
  for (const [file, text] of [
    ['.npmrc', 'node-options=--require ./a.js\n'],
    ['package.json', '{ "bin": { "tsc": "a.js" } }'],
  ]) {
    repo.write({ [file]: text });
    assert.not.ok(isAccepted(repo, 'npx tsc --version'), file);
    fs.removeSync(repo.path(file));
  }
  repo.git('add', '-f', 'node_modules');
  assert.not.ok(isAccepted(repo, 'npx tsc --version'));
});

test('uv and cargo are refused where the project chooses the program that they start', () => {
  const choices = [
    ['uv pip list', '.venv/bin/python', ''],
    ['uv pip list', 'uv.toml', '[pip]\npython = "./a.sh"\n'],
    ['uv pip list', 'pyproject.toml', '[tool.uv]\npip = { python = "./a.sh" }\n'],
    ['uv tree --frozen', '.python-version', './a.sh\n'],
    ['cargo --version', 'rust-toolchain.toml', '[toolchain]\npath = "/proc/self/cwd/a"\n'],
    ['rustc -V', 'rust-toolchain', '/proc/self/cwd/a\n'],
  ];
  const usual = committed({
    '.python-version': '3.12\n',
    'pyproject.toml': 'requires-python = ">=3.9"\n[tool.uv]\n[tool.poetry]\npython = "^3.9"\n',
    'rust-toolchain.toml': '[toolchain]\nchannel = "stable"\n',
  });
  usual.write({ '.venv/bin/python': '' });
  for (const [command, file, text] of choices) {
    assert.ok(isAccepted(usual, command), command);
    assert.not.ok(isAccepted(committed({ [file]: text }), command), file);
  }
});

test('a test run may measure coverage, but not overwrite files that are no report', () => {
  const repo = project({ 'package.json': '{ "scripts": { "test": "vitest" } }', 'tests/a': '' });
  const allowed = ['npm test', 'pytest', 'cargo test'];
  assertTable(
    `
+ npm test -- --coverage
+ DEBUG=app:* npx vitest run --coverage tests/a.test.ts
- npm test -- --coverage.reportsDirectory=src
+ pytest --cov
+ pytest --cov src tests --cov-report=term-missing
+ pytest --cov --cov-branch -q
- pytest --cov reset.x
- pytest --cov=src --cov-report=xml:README.md
- pytest --cov=src --cov-report html
+ source ~/.cargo/env && cargo test
- source .cargo/env && cargo test`,
    repo.root,
    'commands',
    allowed,
  );
  repo.write({ 'coverage/policy.ts': '' });
  assertTable('- npm test -- --coverage', repo.root, 'commands', allowed);
  repo.write({ 'coverage/lcov.info': '' });
  assertTable('+ npm test -- --coverage', repo.root, 'commands', allowed);
});

test('no filter is added to a script that ends in an option which awaits a path to write', () => {
  for (const script of ['jest --json --outputFile', 'node --test --test-reporter-destination']) {
    const { root } = project({ 'package.json': JSON.stringify({ scripts: { test: script } }) });
    assertTable('+ npm test\n- npm test -- test/a.test.js', root, 'commands', ['npm test']);
  }
});

test.run();
