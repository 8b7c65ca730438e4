import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { splitCommands } from '../../generators/catalog/answers.ts';
import { detect as candidates } from '../../generators/catalog/detect/index.ts';
import { allowProblem } from '../../templates/guard/allow.ts';
import { create, fails, NODE_PROJECT } from '../support/expect.ts';
import { project, scratchFolder } from '../support/project.ts';

const detect = (name, cwd) => candidates(name, cwd).find(({ selected }) => selected)?.value;

const PLACEHOLDER = {
  'package.json': JSON.stringify({
    scripts: { test: 'echo "Error: no test specified" && exit 1' },
  }),
};
const PYTEST = { 'pyproject.toml': '[tool.pytest.ini_options]\n' };

for (const [files, expected] of [
  [NODE_PROJECT, 'npm test'],
  [{ 'package.json': '\uFEFF{\r\n"author": "é", "scripts": {"test": "jest"}}\r\n' }, 'npm test'],
  [{ ...NODE_PROJECT, 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [{ ...NODE_PROJECT, 'yarn.lock': '' }, 'yarn test'],
  [{ ...NODE_PROJECT, 'bun.lock': '' }, 'bun run test'],
  [{ 'package.json': '{}', 'bun.lockb': '' }, 'bun test'],
  [
    {
      'package.json': '{"packageManager":"pnpm@9.0.0","scripts":{"test":"x"}}',
      'package-lock.json': '',
    },
    'pnpm test',
  ],
  [PLACEHOLDER, undefined],
  [{ 'package.json': 'null' }, undefined],
  [{ ...PLACEHOLDER, 'go.mod': '' }, 'go test ./...'],
  [PYTEST, 'pytest'],
  [{ ...PYTEST, 'uv.lock': '' }, 'uv run pytest'],
  [{ ...PYTEST, 'poetry.lock': '' }, 'poetry run pytest'],
  [{ 'Cargo.toml': '' }, 'cargo test'],
  [{ 'pom.xml': '' }, 'mvn test'],
  [{ 'pom.xml': '', mvnw: '' }, './mvnw test'],
  [{ 'build.gradle.kts': '' }, 'gradle test'],
  [{ 'build.gradle': '', gradlew: '' }, './gradlew test'],
  [{ 'App.sln': '' }, 'dotnet test'],
  [{ Gemfile: "gem 'rspec'" }, 'bundle exec rspec'],
  [{ Makefile: '\uFEFFtest: build\r\n\t./t\r\n' }, 'make test'],
  [{ Makefile: 'test := 1\nlatest:\n' }, undefined],
  [{}, undefined],
]) {
  test(`${Object.keys(files).join(' + ')} gives ${expected}`, () => {
    assert.is(detect('testCommand', scratchFolder({ ...files, '.git/HEAD': '' })), expected);
    if (expected) assert.is(allowProblem('commands', expected), undefined);
  });
}

test("in a monorepo with no test command at the root, the package's is offered", () => {
  const repo = project({
    'pnpm-lock.yaml': '',
    'my app/package.json': NODE_PROJECT['package.json'],
  });
  assert.is(
    detect('testCommand', repo.path('my app')).replaceAll('"', "'"),
    "cd 'my app' && pnpm test",
  );
});

test('a broken package.json is named, and --set gets past it', () => {
  for (const [text, cause] of [
    ['', 'is empty'],
    ['{ "a": 1, }', 'not valid JSON'],
  ]) {
    const repo = project({ 'package.json': text });
    fails(repo.run(['test-runner']), 1, 'package.json', cause, '--set testCommand');
    create(repo, 'test-runner', '--set', 'testCommand=make test');
  }
});

test('folders and files are detected', () => {
  const root = scratchFolder({
    '.git/HEAD': '',
    'src/content/a.md': '',
    'doc/a.md': '',
    docs: '',
    'Plan.md': '',
    'db/dev.sqlite3': '',
  });
  assert.equal(
    ['contentDir', 'docsDir', 'planFile', 'sqliteFile'].map((name) => detect(name, root)),
    ['src/content', 'doc', 'Plan.md', 'db/dev.sqlite3'],
  );
});

test('a list of commands is split as people type it', () => {
  for (const text of [
    'vale docs, npm run a',
    'vale docs;npm run a;',
    'vale docs,npm run a',
    'vale docs\r\nnpm run a',
  ]) {
    assert.equal(splitCommands(text), ['vale docs', 'npm run a']);
  }
  for (const whole of ['lint --ext .md,.mdx', 'lint *.{md, mdx}', 'grep "a, b; c"'])
    assert.equal(splitCommands(whole), [whole]);
});

test.run();
