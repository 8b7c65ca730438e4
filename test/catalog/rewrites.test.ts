// Test commands that change the project's own files.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { detect } from '../../generators/catalog/detect/index.ts';
import { findRewritesFromRoot } from '../../generators/repo/rewrites.ts';
import { project, scratchFolder } from '../support/project.ts';

const manifest = (scripts, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const member = (name, test) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: { test } }),
});
const repo = (files) => scratchFolder({ ...files, '.git/HEAD': '' });
const WORKSPACE = { workspaces: ['packages/*'] };

const FORMS_WITHOUT_REWRITES = [
  [manifest({ test: 'eslint --fix . && jest -u' }), ['npx jest']],
  [manifest({ test: 'jest -u', 'test:ci': 'jest --ci' }), ['npm run test:ci']],
  [manifest({ pretest: 'prettier -w .', test: 'node --test' }), ['node --test']],
  [
    {
      ...manifest({ test: 'biome check --write; TZ=UTC vitest run --update' }),
      'pnpm-lock.yaml': '',
    },
    ['TZ=UTC pnpm exec vitest run'],
  ],
  [
    manifest({ test: 'run-s fix build spec', fix: 'xo --fix', build: 'tsc', spec: 'mocha -u tdd' }),
    ['npm run build && npm run spec'],
  ],
  [
    manifest({
      test: 'npm run format && npm run test:unit && npm run test:api',
      format: 'prettier --write .',
      'test:unit': 'jest',
      'test:api': 'jest api --updateSnapshot',
    }),
    ['npm run test:unit && npx jest api'],
  ],
  [manifest({ test: 'react-scripts test -u' }), ['CI=true npx react-scripts test']],
  [
    { ...manifest({ test: 'npm test -ws' }, WORKSPACE), ...member('a', 'jest -u') },
    ['cd packages/a && npx jest'],
  ],
  [
    {
      Makefile: 'test: fmt\n\tgo test ./...\nfmt:\n\tgofmt -s -w .\n',
      'go.mod': '',
      'a_test.go': '',
    },
    ['go test ./...'],
  ],
  [{ Makefile: 'test: unit\n\tblack .\nunit:\n\t./run\n' }, ['make unit']],
  [
    { 'composer.json': '{"scripts":{"test":["pint","phpunit"]}}', 'phpunit.xml': '' },
    ['vendor/bin/phpunit'],
  ],
  [
    {
      'tox.ini':
        '[tox]\nenvlist = py,fmt\n[testenv]\ncommands = pytest\n[testenv:fmt]\ncommands = black .\n',
    },
    ['tox -e py'],
  ],
];

for (const [files, commands] of FORMS_WITHOUT_REWRITES) {
  test(`${commands} stands in for a test command that rewrites files`, () => {
    const selected = detect('testCommand', repo(files)).filter((candidate) => candidate.selected);
    assert.equal(
      selected.map(({ value }) => value),
      commands,
    );
  });
}

test('the steps that rewrite files are told from those that only check', () => {
  const root = repo({});
  const rewrites = (command) => findRewritesFromRoot(command, root).length > 0;
  const rewriting = `npm test -- -u, ava --update-snapshots, node --test --test-update-snapshots,
    go test ./... -update, flutter test --update-goldens, UPDATE_SNAPSHOTS=1 cargo test,
    cargo insta test --accept, pytest --snapshot-update, rubocop -A, dotnet format, cargo fmt,
    ./gradlew spotlessApply test, ruff check --fix .`;
  const checking = `mocha -u tdd, python -u test.py, mysql test -u root, eslint --fix-dry-run .,
    jest --updateSnapshot=false, black --check ., cargo fmt -- --check, prettier -c .,
    dotnet format --verify-no-changes, isort --profile black --diff ., pip install black`;
  assert.equal(
    rewriting.split(/,\s+/).filter((command) => !rewrites(command)),
    [],
  );
  assert.equal(checking.split(/,\s+/).filter(rewrites), []);
});

test('rewrites are followed into the packages and shell scripts that a command reaches', () => {
  const root = repo({
    ...manifest({ test: 'turbo run test', one: 'npm test -w b', sh: 'scripts/ci.sh' }, WORKSPACE),
    ...member('a', 'jest -u'),
    ...member('b', 'jest'),
    'scripts/ci.sh': '#!/bin/sh\neslint --fix .\n',
  });
  const steps = (command) => findRewritesFromRoot(command, root).map(({ step }) => step);
  assert.equal(steps('npm test'), ['jest -u']);
  assert.equal(steps('cd packages/a && npm t'), ['jest -u']);
  assert.equal(steps('npm run one'), []);
  assert.equal(steps('npm run sh'), ['eslint --fix .']);
});

test('a command that rewrites files says so wherever it is about to be allowed', () => {
  const repo = project(manifest({ test: 'eslint --fix . && jest -u || true' }));
  const said =
    /`npm test` rewrites source files and snapshots with `eslint --fix \.` and `jest -u`/;
  const output = (...args) => repo.run(args).output.replace(/\s+/g, ' ');
  for (const args of [['--dry-run'], ['--yes']]) {
    const created = output('test-runner', ...args);
    assert.match(created, said);
    assert.not.match(created, /edits? nothing/);
  }
  assert.match(output('test-writer', '--dry-run'), said);
  assert.match(output('check', '--format', 'markdown'), /rewrites source files and snapshots/);
});

test('update says what a command that it is about to allow rewrites', () => {
  const repo = project(manifest({ test: 'jest', fix: 'eslint --fix .' }));
  repo.run(['test-runner', '--yes']);
  const { output } = repo.run([
    'update',
    'test-runner',
    '--allow-command',
    'npm run fix',
    '--dry-run',
  ]);
  assert.match(output.replace(/\s+/g, ' '), 'which rewrites source files with `eslint --fix .`');
});

test.run();
