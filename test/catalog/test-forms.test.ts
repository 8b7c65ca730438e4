// The forms of a project's test command that the prompts of test-runner and test-writer give.
import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { detect } from '../../generators/catalog/detect/index.ts';
import { posixShell } from '../../generators/claude/shell.ts';
import { posixTest } from '../support/platform.ts';
import { project, scratchFolder } from '../support/project.ts';

const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
const workspace = (lockfile, scripts) => ({
  [lockfile]: '',
  'package.json': manifest(scripts, { workspaces: ['packages/*'] }),
  'packages/a/package.json': manifest({ test: 'node --test' }, { name: 'a' }),
  'packages/b/package.json': manifest({ test: 'node --test' }, { name: 'b' }),
  'packages/docs/package.json': '{}',
});
const pnpm = (scripts) => workspace('pnpm-lock.yaml', scripts);
const npm = (scripts) => workspace('package-lock.json', scripts);
const YARN_PACKAGES = ['yarn --cwd packages/a run test', 'yarn --cwd packages/b run test'];

/** The files, the allowed command, and the commands that go on after a failure. */
const COMPLETE_RUNS = [
  [pnpm({ test: 'pnpm -r test' }), 'pnpm test', ['pnpm --no-bail -r test']],
  [pnpm({}), 'pnpm -r test', ['pnpm --no-bail -r test']],
  [
    pnpm({
      pretest: 'pnpm build',
      build: 'pnpm -r build',
      test: 'pnpm --filter "./packages/*" test',
    }),
    'pnpm test',
    ['pnpm run build', 'pnpm --no-bail --filter "./packages/*" test'],
  ],
  [
    pnpm({ test: 'rm -rf .tmp && pnpm test:unit', 'test:unit': 'pnpm -r test' }),
    'pnpm test',
    ['pnpm test', 'pnpm --no-bail -r test'],
  ],
  [npm({ test: 'turbo run test --force' }), 'npm test', ['npx turbo run test --continue --force']],
  [npm({ test: 'lerna run test' }), 'npm test', ['npx lerna run test --no-bail']],
  [npm({ test: 'npm test -w a && npm test -w b' }), 'npm test', ['npm test -w a', 'npm test -w b']],
  [npm({ test: 'npm test --workspaces --if-present' }), 'npm test', []],
  [workspace('bun.lock', { test: "bun run --filter '*' test" }), 'bun run test', []],
  [workspace('yarn.lock', { test: 'yarn workspaces run test' }), 'yarn test', YARN_PACKAGES],
  [
    workspace('yarn.lock', { test: 'yarn workspaces foreach -At run test' }),
    'yarn test',
    YARN_PACKAGES,
  ],
  [{}, 'cargo test --workspace', ['cargo test --no-fail-fast --workspace']],
  [{}, 'go test ./...', []],
  [{}, './gradlew test', ['./gradlew test --continue']],
  [{ 'pom.xml': '<module>a</module>' }, 'mvn test', ['mvn test -Dmaven.test.failure.ignore=true']],
  [{ 'pom.xml': '' }, 'mvn test', []],
  [{ 'api/a.py': '' }, 'cd api && pytest', ['cd api && pytest --continue-on-collection-errors']],
  [{ Makefile: 'test: test-api test-web\n' }, 'make test', ['make -k test']],
];

for (const [files, testCommand, runs] of COMPLETE_RUNS) {
  test(`"${testCommand}" goes on after a failure as: ${runs.join('; ') || 'it is'}`, () => {
    const root = scratchFolder({ ...files, '.git/HEAD': '' });
    const found = detect('testRuns', root, { testCommand }).map(({ value }) => value);
    assert.equal(found, runs);
  });
}

posixTest("the prompt's commands reach the package after a failing one, and one file of it", () => {
  const testFile = (body) => `require('node:test')('name', () => { ${body} });`;
  const repo = project({
    ...npm({ test: 'npm test -w a && npm test -w b' }),
    'packages/a/test/a.test.js': testFile("throw new Error('broken')"),
    'packages/b/test/a.test.js': testFile("console.log('ran the second package')"),
  });
  assert.is(repo.run(['test-runner', '--yes']).status, 0);
  const commands = repo.read('.claude/agents/test-runner.md').match(/(?<=^ +- `)npm [^`]+/gm);
  const run = (command) =>
    spawnSync(posixShell(repo.env), ['-c', command], {
      cwd: repo.root,
      env: repo.env,
      encoding: 'utf8',
    }).stdout;
  assert.not.match(run('npm test'), 'ran the second');
  assert.match(run(commands.slice(0, -1).join('; ')), /broken.*ran the second/s);
  assert.match(run(commands.at(-1).replace('packages/a', 'packages/b')), 'ran the second');
});

test('the forms are worked out again when the test command is changed', () => {
  const repo = project({ 'Cargo.toml': '' });
  const prompt = () => repo.read('.claude/agents/test-runner.md');
  repo.run(['test-runner', '--yes']);
  assert.match(prompt(), 'cargo test --no-fail-fast');
  repo.run(['update', 'test-runner', '--set', 'testCommand=go test ./...', '--yes']);
  assert.match(prompt(), 'go test -run TestName');
  assert.not.match(prompt(), 'cargo');
});

test.run();
