// The filters that refusals and prompts suggest must be ones that the tool takes in that project.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { suggestFilters } from '../../generators/guard/index.ts';
import { scratchFolder } from '../support/project.ts';

const manifest = (test, more = {}) => JSON.stringify({ scripts: { test }, ...more });
const workspace = (test) => ({
  'package.json': manifest(test, { workspaces: ['packages/*'] }),
  'packages/a/package.json': manifest('vitest run'),
  'packages/b/package.json': manifest('vitest run'),
  'packages/c/package.json': manifest('node --import tsx --test test/*.ts'),
});
const gradle = (build) => ({
  'settings.gradle.kts': 'include(":bom", ":app")\n',
  'app/build.gradle.kts': build,
  'app/src/test/ATest.kt': '',
});
const testingPlatform = (framework) => ({
  'global.json': '{"test":{"runner":"Microsoft.Testing.Platform"}}',
  'tests/T/T.csproj': `<PackageReference Include="${framework}" />`,
});
const VITEST = "src/a.test.ts -t 'name'";
const NODE = "cd packages/c && node --import tsx --test --test-name-pattern='name' test/a.test.js";

const EXAMPLES = [
  ['npm test', { 'package.json': manifest('jest') }, [`npm test -- ${VITEST}`]],
  [
    'pnpm test',
    { 'package.json': manifest('eslint . && TZ=UTC vitest run --typecheck') },
    [`pnpm test ${VITEST}`, `TZ=UTC npx vitest run --typecheck ${VITEST}`],
  ],
  [
    'npm test',
    { 'package.json': manifest('mocha -r ./setup.js "test/**/*.js"') },
    ["npx mocha -r ./setup.js test/a.test.js --grep 'name'"],
  ],
  ['pnpm test', workspace('pnpm -r test'), [`pnpm -C packages/a test ${VITEST}`, NODE]],
  ['npm test', workspace('npm test -ws'), [`npm --prefix packages/a test -- ${VITEST}`, NODE]],
  ['yarn test', workspace('turbo run test'), [`yarn --cwd packages/a test ${VITEST}`, NODE]],
  [
    'bun run test',
    workspace("bun run --filter '*' test"),
    [`bun run --cwd packages/a test ${VITEST}`, NODE],
  ],
  [
    'cd api && uv run pytest tests -q',
    { 'api/tests/test_a.py': '' },
    ["cd api && uv run pytest -q tests/test_a.py -k 'name'"],
  ],
  ['python -m unittest discover', {}, ["python -m unittest discover -k 'name'"]],
  ['tox -e lint', { 'tox.ini': '[testenv:lint]\ncommands = ruff check\n' }, []],
  ['go test ./...', {}, ['go test -run TestName -v ./pkg/...']],
  ['go vet ./...', {}, ['go vet ./pkg/...']],
  ['./gradlew test', {}, ["./gradlew test --tests 'ClassName'"]],
  ['./gradlew check', {}, []],
  [
    './gradlew test',
    gradle('plugins { alias(libs.plugins.nowinandroid.jvm.library) }'),
    ["./gradlew :app:test --tests 'ClassName'"],
  ],
  [
    './gradlew test',
    gradle('plugins { alias(libs.plugins.android.application) }'),
    ["./gradlew :app:testDebugUnitTest --tests 'ClassName'"],
  ],
  [
    './gradlew test',
    gradle('android {\n productFlavors {\n create("demo") {} } }'),
    ["./gradlew :app:testDemoDebugUnitTest --tests 'ClassName'"],
  ],
  [
    'mvn test',
    { 'pom.xml': '<modules><module>a</module></modules>' },
    ['mvn test -Dtest=ClassName -Dsurefire.failIfNoSpecifiedTests=false'],
  ],
  ['dotnet test', {}, ["dotnet test --filter 'Name'"]],
  ['dotnet test', testingPlatform('xunit.v3'), ["dotnet test --filter-class '*ClassName'"]],
  ['dotnet test', testingPlatform('TUnit'), ["dotnet test --treenode-filter '/*/*/ClassName/*'"]],
  ['xcodebuild build -scheme App', {}, []],
  ['npm test', { 'package.json': manifest('eslint . && borp') }, []],
  [
    'pnpm test',
    {
      ...workspace('nx run-many --targets=test:lib,build --exclude=e2e'),
      'packages/a/package.json': JSON.stringify({ scripts: { 'test:lib': 'jest', e2e: 'mocha' } }),
      'packages/b/package.json': '{}',
      'packages/c/package.json': '{}',
    },
    [`pnpm -C packages/a run test:lib ${VITEST}`],
  ],
  ['make test', {}, []],
];

for (const [entry, files, examples] of EXAMPLES) {
  test(`the filter for "${entry}" is ${examples[0] ?? 'none'}`, () => {
    assert.equal(suggestFilters(entry, scratchFolder(files)), examples);
  });
}

test.run();
