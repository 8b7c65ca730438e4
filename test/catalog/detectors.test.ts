import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { splitCommands } from '../../generators/catalog/answers.ts';
import { detect } from '../../generators/catalog/detect/index.ts';
import { projectExtras } from '../../generators/catalog/project-extras.ts';
import { posixTest } from '../support/platform.ts';
import { scratchFolder } from '../support/project.ts';

const scripts = (all, more = {}) => JSON.stringify({ scripts: all, ...more });
const JEST = scripts({ test: 'jest' });
const PYTEST = '[tool.pytest.ini_options]\n';
const POST = '---\ntitle: A\ndate: 2024-01-01\n---\n';
const PAGE = '---\ntitle: A\n---\n';
const workflow = (...steps) => ({
  '.github/workflows/ci.yml': `jobs:\n  a:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`,
});
const times = (count, name, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), text]));

const repo = (files) => scratchFolder({ ...files, '.git/HEAD': '' });
const readValues = (candidates, selected) =>
  candidates
    .filter((it) => it.selected === selected)
    .map(({ value }) => value.replaceAll('"', "'"));
const asSavedOnWindows = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );

/** A row is a title, the files, what is selected and, if it matters, what else is offered. */
function table(detector, rows) {
  for (const [title, files, selected, offered] of rows) {
    test(`${detector} selects ${selected.join(', ') || 'nothing'}: ${title}`, () => {
      const candidates = detect(detector, repo(files));
      assert.equal(readValues(candidates, true), selected);
      if (offered) assert.equal(readValues(candidates, false), offered);
      assert.equal(detect(detector, repo(asSavedOnWindows(files))), candidates);
    });
  }
}

const ONE_PROJECT = {
  'npm test': { 'package.json': JEST },
  'pnpm test': {
    'package.json': scripts({ test: 'x' }, { packageManager: 'pnpm@9' }),
    'package-lock.json': '',
  },
  'yarn test': { 'package.json': JEST, 'yarn.lock': '' },
  'bun run test': { 'package.json': JEST, 'bun.lock': '' },
  'bun test': { 'package.json': '{}', 'bun.lockb': '' },
  'npm run test:unit': { 'package.json': scripts({ 'test:e2e': 'x', 'test:unit': 'x' }) },
  'CI=true npm test': { 'package.json': scripts({ test: 'react-scripts test' }) },
  'npm test -- --watch=false': { 'package.json': scripts({ test: 'ng test' }) },
  pytest: { 'pyproject.toml': PYTEST },
  'uv run pytest': { 'pyproject.toml': PYTEST, 'uv.lock': '' },
  'poetry run pytest': { 'pyproject.toml': `[tool.poetry]\n${PYTEST}` },
  'python manage.py test': { 'manage.py': '', 'shop/tests.py': '' },
  tox: { 'tox.ini': '[testenv]\ncommands = pytest\n' },
  'nox -s tests': { 'noxfile.py': '@nox.session(python="3")\ndef tests(session):\n    pass\n' },
  'cargo test': { 'Cargo.toml': '' },
  'cargo test --workspace': {
    'Cargo.toml': '[package]\n[workspace]\nmembers = ["a"]\n',
    'a/Cargo.toml': '',
  },
  'go test ./...': {
    'go.mod': '',
    'package.json': scripts({ test: 'echo "Error: no test specified" && exit 1' }),
  },
  'mvn test': { 'pom.xml': '', 'core/pom.xml': '' },
  './mvnw test': { 'pom.xml': '', mvnw: '' },
  'gradle test': { 'build.gradle.kts': '' },
  './gradlew test': { gradlew: '', 'app/build.gradle': '' },
  'dotnet test': { 'App.sln': '', 'tests/A/A.csproj': 'xunit' },
  'dotnet test App.sln': { 'App.sln': '', 'App.csproj': '' },
  'bundle exec rspec': { Gemfile: "gem 'rspec'" },
  'bin/rails test': { Gemfile: '', 'bin/rails': '', 'test/a_test.rb': '' },
  'composer test': { 'composer.json': scripts({ test: ['phpunit'] }) },
  'php artisan test': { 'composer.json': '{}', artisan: '' },
  'vendor/bin/phpunit': {
    'composer.json': '{ "laravel/framework": "^6.1" }',
    artisan: '',
    'phpunit.xml': '',
  },
  'mix test': {
    'mix.exs': 'apps_path: "apps"',
    'apps/a/mix.exs': '',
    'apps/a/test/a_test.exs': '',
  },
  'deno test': { 'deno.json': '{}' },
  'deno task test': { 'deno.jsonc': '// why\n{ "tasks": { "test": "deno test -A", } }' },
  'swift test': { 'Package.swift': '.testTarget(name: "A")' },
  'xcodebuild test -project A.xcodeproj -scheme A -destination platform=macOS': {
    'A.xcodeproj/project.pbxproj': 'product-type.bundle.unit-test',
  },
  "xcodebuild test -workspace A.xcworkspace -scheme Checks -destination 'platform=iOS Simulator,name=iPad'":
    {
      'A.xcodeproj/project.pbxproj': 'SDKROOT = iphoneos;',
      'A.xcodeproj/xcshareddata/xcschemes/A.xcscheme': '',
      'A.xcodeproj/xcshareddata/xcschemes/Checks.xcscheme': '<TestableReference',
      'A.xcworkspace/contents': '',
      'README.md': 'Use "platform=iOS Simulator,name=iPad".',
    },
  "xcodebuild test -scheme Kit -destination 'platform=iOS Simulator,name=iPhone 17'": {
    'Package.swift': 'Package(name: "Kit", platforms: [.iOS(.v17)], targets: [.testTarget()])',
  },
  'flutter test': { 'pubspec.yaml': 'sdk: flutter', 'test/a_test.dart': '', 'android/gradlew': '' },
  'make test': { Makefile: 'test: build\n\t./t\n' },
  'just test': { justfile: '@test *args:\n  ./t {{args}}\n' },
  'task test': { 'Taskfile.yml': 'tasks:\n  test:\n    cmds: [./t]\n' },
};

table('testCommand', [
  ...Object.entries(ONE_PROJECT).map(([command, files]) => [
    `a project of ${Object.keys(files).join(' and ')}`,
    files,
    [command],
  ]),
  ['an empty repo has none', {}, [], []],
  ['a manifest that is no object has none', { 'package.json': 'null' }, [], []],
  ['a make variable is no target', { Makefile: 'test := 1\ntest: A = 1\nlatest:\n' }, [], []],
  ['a recipe that needs an argument is left out', { justfile: 'test name:\n  ./t\n' }, [], []],
  [
    'each project gives its main command, and a test target is added',
    {
      'package.json': JEST,
      Makefile: 'test:\n\t./t\n',
      'my api/pytest.ini': '',
      'my api/uv.lock': '',
    },
    ['npm test', 'make test', "cd 'my api' && uv run pytest"],
  ],
  [
    "a workspace's root covers its members",
    {
      'package.json': scripts({ test: 'turbo test' }),
      'pnpm-workspace.yaml': 'packages: [apps/*]',
      'apps/a/package.json': JEST,
    },
    ['pnpm test'],
    ['cd apps/a && pnpm test'],
  ],
  [
    'a root that names one member does not cover another',
    {
      'package.json': scripts({ test: 'npm test -w web' }, { workspaces: ['*'] }),
      'web/package.json': JEST,
      'api/package.json': JEST,
    },
    ['npm test', 'cd api && npm test'],
  ],
  [
    'many members without a root script share one command',
    { 'pnpm-workspace.yaml': 'packages: [p/*]', ...times(13, (n) => `p/${n}/package.json`, JEST) },
    ['pnpm -r test'],
  ],
  [
    'tools and projects without tests are only offered',
    {
      'package.json': JEST,
      'e2e/package.json': JEST,
      'svc/go.mod': '',
      'ui/Cargo.toml': '',
      'ui/main.rs': '',
    },
    ['npm test'],
    ['cd e2e && npm test', 'cd svc && go test ./...', 'cd ui && cargo test'],
  ],
  [
    'ignored, vendored and sample trees and other repos are not searched',
    {
      '.gitignore': 'out/\n/old*\n!old-kept\n',
      'lib/.gitignore': 'made\n',
      'module/.git': '',
      ...Object.fromEntries(
        'out old old-kept lib/made module node_modules/a vendor/a examples/a test/fixtures/a templates/a .cache'
          .split(' ')
          .map((folder) => [`${folder}/package.json`, JEST]),
      ),
    },
    ['cd old-kept && npm test'],
    [],
  ],
  [
    'other checks are offered, unless they watch, rewrite or publish',
    {
      'package.json': scripts({
        test: 'jest --watchAll',
        'test:ci': 'jest --ci',
        'test:integration': 'jest integration',
        'test:tdd': 'npm test',
        'test:snapshots': 'jest -u',
        lint: 'eslint .',
        'lint:all': 'run-s style:*',
        'style:js': 'eslint --fix .',
        typeCheck: 'tsc --noEmit',
        verify: 'jest',
        postverify: 'npm publish',
        build: 'tsc',
      }),
    },
    ['npm run test:ci'],
    ['npm run test:integration', 'npm run lint', 'npm run typeCheck'],
  ],
  [
    'a target that deploys through a prerequisite is not offered',
    {
      Makefile:
        'test: stage\n\t./t\nstage:\n\t$(MAKE) ship\nship:\n\tdocker push a\nlint:\n\t./l # never deploy\n',
    },
    [],
    ['make lint'],
  ],
  [
    "tox's and nox's checks are offered beside pytest",
    {
      'pytest.ini': '',
      'tox.ini':
        '[testenv]\ncommands = pytest\n[testenv:lint]\ncommands = flake8\n[testenv:ci]\ncommands =\n  twine upload a\n',
      'noxfile.py': '@nox.session(name="typing")\ndef a(session):\n    session.run("mypy")\n',
    },
    ['pytest'],
    ['tox', 'tox -e py', 'tox -e lint', 'nox -s typing'],
  ],
  [
    'where tox also runs a formatter, its tests alone are offered',
    {
      'pytest.ini': '',
      'tox.ini':
        '[tox]\nenvlist = py3, style\n[testenv]\ncommands = pytest\n[testenv:style]\ncommands = black .\n',
    },
    ['pytest'],
    ['tox -e py'],
  ],
  [
    'ruff is offered only in a form that its settings cannot make rewrite files',
    {
      'pyproject.toml': `${PYTEST}[tool.ruff]\nfix = true\n`,
      Makefile: 'lint:\n\truff check src\n',
      ...workflow('run: ruff check'),
    },
    ['pytest'],
    ['ruff check --no-fix .'],
  ],
  [
    'script files are offered, and judged with the scripts that they call',
    {
      'pytest.ini': '',
      'scripts/test': '#!/bin/sh\npytest "$@"\n',
      'scripts/tidy': '#!/bin/sh\nblack .\n',
      'scripts/ci': '#!/bin/sh\n./scripts/tidy\n',
      'scripts/test-data.json': '{}',
      'run-tests.sh': '#!/bin/sh\npytest\n',
    },
    ['pytest'],
    ['bash scripts/test', 'bash run-tests.sh'],
  ],
  [
    "Rails' system tests and RuboCop are offered",
    { Gemfile: '', 'bin/rails': '', 'test/system/a_test.rb': '', '.rubocop.yml': '' },
    ['bin/rails test'],
    ['bin/rails test:system', 'bundle exec rubocop'],
  ],
  [
    "CI's formatters are offered only where they just check",
    workflow(
      'run: cargo fmt --all -- --check',
      'run: deno fmt',
      'run: mix format --check-formatted',
    ),
    [],
    ['cargo fmt --all -- --check', 'mix format --check-formatted'],
  ],
  [
    "CI's checks are offered with their folders",
    {
      'package.json': scripts({ test: 'jest', ci: 'jest && vercel --prod', lint: 'eslint .' }),
      'api/app.py': '',
      ...workflow(
        '{ run: pytest -m slow, working-directory: ./api }',
        'run: cd api && mypy .',
        'run: npm ci && npm run ci && npm run lint',
        'run: pytest $FILES',
        'run: pytest tests/ *',
        '{ run: pytest, working-directory: ../elsewhere }',
      ),
    },
    ['npm test'],
    ['cd api && pytest -m slow', 'cd api && mypy .', 'npm run lint'],
  ],
  [
    'files that do not parse hide nothing else',
    {
      'Cargo.toml': '[',
      'a/package.json': '{',
      '.github/workflows/a.yml': 'a: *b',
      'Taskfile.yml': '[',
    },
    ['cargo test'],
  ],
]);

table('contentDir', [
  [
    'posts are found wherever they lie',
    { 'data/blog/a.mdx': POST, 'data/blog/b/index.mdx': POST, 'data/authors/a.mdx': PAGE },
    ['data/blog'],
    ['data/authors'],
  ],
  [
    'sections share their content folder',
    { 'content/a/a.md': POST, 'content/b/b.md': '+++\na = 1\n+++\n' },
    ['content'],
    [],
  ],
  [
    'folders for dates and single pages are passed over',
    { 'notes/2023/a.md': POST, 'notes/b/index.md': POST },
    ['notes'],
    [],
  ],
  [
    'posts come before fuller docs',
    { ...times(4, (n) => `docs/${n}.md`, PAGE), '_posts/a.md': POST },
    ['_posts'],
    ['docs'],
  ],
  [
    'posts may be examples, and their front matter may name its language',
    { 'site/posts/examples/a.md': '---js\nconst title = "A";\n---\n' },
    ['site/posts'],
  ],
  ['plain Markdown in a usual folder will do', { 'docs/a.md': '# A\n' }, ['docs']],
  [
    'prompts, themes and a folder without Markdown are no content',
    {
      'agents/a.md': '---\nname: a\ndescription: b\n---\n',
      'themes/a/posts/a.md': POST,
      'content/a.json': '',
      'examples/blog/a.md': POST,
    },
    [],
    [],
  ],
]);

table('contentChecks', [
  [
    'configured checkers are pointed at the content',
    {
      'blog/a.md': POST,
      '.vale.ini': '',
      'cspell.json': '',
      'package.json': '{ "devDependencies": { "cspell": "1" } }',
    },
    ['vale blog', "npx cspell 'blog/**'"],
  ],
  [
    'a script stands for its checker, unless it rewrites files',
    {
      'blog/a.md': POST,
      '.markdownlint.json': '',
      'package.json': scripts({
        fix: 'markdownlint --fix .',
        all: 'eslint . && markdownlint .',
        md: 'markdownlint .',
      }),
    },
    ['npm run md'],
    [],
  ],
]);

table('testFiles', [
  ['a test folder is covered whole', { 'test/run.js': '', 'src/a.js': '' }, ['test/**']],
  [
    'tests beside the code are covered by name',
    { 'src/a.spec.ts': '', 'pkg/a_test.go': '' },
    ['**/*_test.go', '**/*.spec.ts'],
  ],
  [
    'a shipped package named test is not covered',
    { 'lib/test/client.py': '', 'spec/api.js': '', 'tests/test_a.py': '' },
    ['tests/**'],
  ],
  [
    'a JVM package may be named example',
    { 'src/test/java/com/example/ATest.java': '', 'src/main/java/AbTest.java': '' },
    ['src/test/**'],
  ],
  [
    'packages with one layout share a glob',
    times(5, (n) => `packages/${n}/test/a.test.js`, ''),
    ['packages/*/test/**'],
  ],
]);

table('docsDir', [['a file named docs is no folder', { docs: '', 'doc/a.md': '' }, ['doc']]]);
table('readme', [['the README keeps its own name', { 'Readme.rst': '' }, ['Readme.rst']]]);
table('planFile', [
  ['a roadmap beats a todo list', { 'TODO.md': '', 'docs/Roadmap.md': '' }, ['docs/Roadmap.md']],
]);
table('sqliteFile', [
  ['an ignored database is found', { '.gitignore': 'db', 'db/a.sqlite3': '' }, ['db/a.sqlite3']],
]);

test('the project that the user stands in comes first, even among examples', () => {
  const root = repo({ 'api/package.json': JEST, 'examples/a/package.json': JEST });
  assert.equal(readValues(detect('testCommand', `${root}/examples/a`), true), [
    'cd examples/a && npm test',
    'cd api && npm test',
  ]);
});

posixTest('a script that is executable is started by its path', () => {
  const root = repo({ 'test.sh': '#!/bin/sh\n' });
  fs.chmodSync(`${root}/test.sh`, 0o755);
  assert.equal(readValues(detect('testCommand', root), false), ['./test.sh']);
});

posixTest('links, and names that a prompt could not quote, are not followed', () => {
  const root = repo({
    'a`b/package.json': JEST,
    'a\nb/package.json': JEST,
    '-x/package.json': JEST,
  });
  fs.symlinkSync(repo({ 'package.json': JEST }), `${root}/outside`);
  fs.symlinkSync(root, `${root}/loop`);
  assert.equal(detect('testCommand', root), []);
});

test("a project's skills, servers and commands are offered for a custom agent", async () => {
  const { skills, mcpServers, commands } = await projectExtras(
    repo({
      '.claude/skills/sql/SKILL.md': '---\ndescription: House SQL\n---\n',
      '.claude/skills/ship/SKILL.md': '---\ndisable-model-invocation: true\n---\n',
      '.mcp.json': '{ "mcpServers": { "db": {} } }',
      'package.json': JEST,
    }),
  );
  assert.equal(skills, [{ name: 'sql', description: 'House SQL' }]);
  assert.equal(mcpServers, ['db']);
  assert.equal(readValues(commands, true), ['npm test']);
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

table('changeChecks', [
  [
    'one linter and one type checker join the tests',
    {
      'package.json': scripts({
        test: 'jest',
        'lint:css': 'stylelint .',
        lint: 'eslint .',
        'lint:fix': 'eslint --fix .',
        typecheck: 'tsc --noEmit',
      }),
    },
    ['npm test', 'npm run lint', 'npm run typecheck'],
    ['npm run lint:css'],
  ],
  ['Go', { 'go.mod': 'module a\n', 'a_test.go': '' }, ['go test ./...', 'go vet ./...']],
]);

table('securityChecks', [
  ['no lockfile and no scanner', { 'package.json': JEST }, [], []],
  [
    'lockfiles',
    { 'pnpm-lock.yaml': '', 'api/composer.lock': '' },
    ['pnpm audit', 'cd api && composer audit'],
  ],
  ['Yarn 1', { 'yarn.lock': '# yarn lockfile v1\n' }, ['yarn audit']],
  [
    'a script that only scans beats the plain command',
    {
      'package-lock.json': '',
      'package.json': scripts({
        audit: 'npm audit --omit=dev',
        mend: 'npm audit fix',
        all: 'npm audit && jest',
        watch: 'snyk monitor',
      }),
    },
    ['npm run audit'],
    ['npm audit'],
  ],
  [
    'CI',
    workflow(
      'run: go install golang.org/x/vuln/cmd/govulncheck@latest',
      'run: govulncheck ./...',
      'run: semgrep ci',
    ),
    ['govulncheck ./...'],
    [],
  ],
  [
    'configured scanners',
    { '.gitleaks.toml': '', 'uv.lock': '', 'pyproject.toml': '[tool.bandit]\n' },
    ['uv run bandit -r .', 'gitleaks detect --redact'],
  ],
]);

table('docsChecks', [
  [
    'checks are taken, a build is offered, and what publishes or rewrites is not',
    {
      'docs/a.md': '',
      'package.json': scripts({
        'lint:md': 'markdownlint docs',
        'docs:check': 'node check-docs.js',
        'docs:build': 'vitepress build docs',
        'docs:dev': 'vitepress dev docs',
        'docs:deploy': 'gh-pages -d dist',
        'lint:md:fix': 'markdownlint --fix docs',
        lint: 'eslint .',
      }),
    },
    ['npm run lint:md', 'npm run docs:check'],
    ['npm run docs:build'],
  ],
  [
    'Sphinx',
    { 'docs/index.rst': '', 'docs/Makefile': 'linkcheck:\n\tsphinx-build -b linkcheck . _build\n' },
    ['cd docs && make linkcheck'],
  ],
]);

test.run();
