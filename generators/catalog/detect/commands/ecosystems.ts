import type { Folder } from '../../../repo/folder.ts';
import { pathIn } from '../../../repo/repo.ts';
import { preferNoRewrites } from '../../../repo/rewrites.ts';
import { findTask } from '../../../repo/tasks.ts';
import { shellWord } from '../../../shared/terminal/command-line.ts';
import { valueAt } from '../../../shared/values.ts';
import { nodeCovers, nodeTests, workspaceTests } from './node.ts';
import { lacksPythonTests, pythonChecks, pythonTests } from './python.ts';
import { swiftTests } from './swift.ts';

/** How projects of one kind run their tests. Commands are for the project's own folder. */
export interface Ecosystem {
  name: string;
  /** The main test command, if the folder holds such a project. */
  tests(folder: Folder): string | undefined;
  /** Whether a project's command also tests one further down. Never, if this is missing. */
  covers?(outer: Folder, command: string, inner: Folder): boolean;
  /** Whether a sub-project has no test files, so that its command would run nothing. */
  lacksTests?(folder: Folder): boolean;
  /** Its tests live in separate projects, so one in a `tests` folder is selected too. */
  hasTestProjects?: true;
  /** Its tasks start the tools of other ecosystems, which can also be run directly. */
  wrapsOthers?: true;
  /** One command for all members of a workspace that has no test command of its own. */
  workspaceTests?(folder: Folder): string | undefined;
  /** Linters, type checkers and further tests that need no script. */
  checks?(folder: Folder): string[];
}

const MAX_FILES_SEARCHED = 50;

const always = (): boolean => true;

/** Where several match one folder, their commands are offered in this order. */
export const ECOSYSTEMS: Ecosystem[] = [
  { name: 'JavaScript', tests: nodeTests, covers: nodeCovers, workspaceTests },
  { name: 'Python', tests: pythonTests, lacksTests: lacksPythonTests, checks: pythonChecks },
  {
    name: 'Rust',
    tests: cargoTests,
    lacksTests: lacksRustTests,
    covers: (outer, _, inner) => isCargoWorkspace(outer) && !isCargoWorkspace(inner),
    checks: () => ['cargo clippy'],
  },
  {
    name: 'Go',
    tests: ifHas('go.mod', 'go test ./...'),
    lacksTests: (folder) => folder.files(/_test\.go$/).length === 0,
    checks: () => ['go vet ./...'],
  },
  { name: 'Maven', tests: mavenTests, covers: always },
  { name: 'Gradle', tests: gradleTests, covers: (_, __, inner) => !inner.has('gradlew') },
  { name: '.NET', tests: dotnetTests, hasTestProjects: true, covers: always },
  { name: 'Ruby', tests: rubyTests, checks: rubyChecks },
  { name: 'PHP', tests: phpTests, covers: always },
  {
    name: 'Elixir',
    tests: ifHas('mix.exs', 'mix test'),
    lacksTests: (folder) => folder.files(/_test\.exs$/).length === 0,
    covers: (outer) => outer.mentions(/apps_path/, 'mix.exs'),
  },
  { name: 'Deno', tests: denoTests, covers: always },
  { name: 'Swift', tests: swiftTests },
  { name: 'Dart', tests: dartTests },
  { name: 'Scala', tests: ifHas('build.sbt', 'sbt test'), covers: always },
  taskRunner('make'),
  taskRunner('just'),
  taskRunner('task'),
];

function ifHas(file: string, command: string): Ecosystem['tests'] {
  return (folder) => (folder.has(file) ? command : undefined);
}

function taskRunner(name: string): Ecosystem {
  return { name, tests: (folder) => testTask(folder, name), covers: always, wrapsOthers: true };
}

/** The task `test`. A narrower one stands in only where that rewrites files. */
function testTask(folder: Folder, runner: string): string | undefined {
  const find = (name: string): string | undefined => findTask(folder, runner, name)?.command;
  const main = find('test') ?? find('tests');
  const narrower = ['test-unit', 'test:unit', 'unit-test', 'unit', 'test-only'].map(find);
  return main && preferNoRewrites([main, ...narrower], folder);
}

function isCargoWorkspace(folder: Folder): boolean {
  return valueAt(folder.toml('Cargo.toml'), 'workspace') !== undefined;
}

function cargoTests(folder: Folder): string | undefined {
  if (!folder.has('Cargo.toml')) return undefined;
  const manifest = folder.toml('Cargo.toml');
  // Beside a root package, or with default members, plain `cargo test` leaves members out.
  const testsOnlySome = manifest.package ?? valueAt(manifest, 'workspace', 'default-members');
  return testsOnlySome && valueAt(manifest, 'workspace', 'members')
    ? 'cargo test --workspace'
    : 'cargo test';
}

/** Rust's tests lie inside its source files. A crate too large to read is taken to have some. */
function lacksRustTests(folder: Folder): boolean {
  const files = folder.files(/\.rs$/);
  if (files.length === 0 || files.length > MAX_FILES_SEARCHED) return false;
  return !files.some((file) => /#\[[\w:(]*test\b/.test(folder.repo.text(file)));
}

function mavenTests(folder: Folder): string | undefined {
  if (!folder.has('pom.xml')) return undefined;
  return folder.has('mvnw') ? './mvnw test' : 'mvn test';
}

function gradleTests(folder: Folder): string | undefined {
  if (folder.has('gradlew')) return './gradlew test';
  return folder.find(/^(build|settings)\.gradle(\.kts)?$/).length > 0 ? 'gradle test' : undefined;
}

function dotnetTests(folder: Folder): string | undefined {
  const solutions = folder.find(/\.slnx?$/).sort((a, b) => a.length - b.length);
  const projects = folder.find(/\.(cs|fs|vb)proj$/);
  const isTestProject = (name: string): boolean =>
    folder.path === '' || folder.mentions(/Test\.Sdk|xunit|nunit|mstest/i, name);
  const file = solutions[0] ?? projects.find(isTestProject);
  if (!file) return undefined;
  // With several files to choose from, dotnet refuses to guess.
  return solutions.length + projects.length > 1 ? `dotnet test ${shellWord(file)}` : 'dotnet test';
}

function rubyTests(folder: Folder): string | undefined {
  const prefix = folder.has('Gemfile') ? 'bundle exec ' : '';
  if (folder.path !== '' && !prefix) return undefined;
  if (folder.has('.rspec', 'spec/spec_helper.rb') || folder.mentions(/rspec/, 'Gemfile')) {
    return `${prefix}rspec`;
  }
  if (folder.has('bin/rails') && folder.has('test')) return 'bin/rails test';
  return folder.mentions(/TestTask|task\W+test\b/, 'Rakefile') ? `${prefix}rake test` : undefined;
}

function rubyChecks(folder: Folder): string[] {
  const checks: string[] = [];
  const hasSystemTests = folder.repo.isFolder(pathIn(folder.path, 'test/system'));
  if (folder.has('bin/rails') && hasSystemTests) checks.push('bin/rails test:system');
  if (folder.has('Gemfile') && folder.has('.rubocop.yml')) checks.push('bundle exec rubocop');
  return checks;
}

function phpTests(folder: Folder): string | undefined {
  if (!folder.has('composer.json')) return undefined;
  return preferNoRewrites([testTask(folder, 'composer'), phpRunner(folder)], folder);
}

function phpRunner(folder: Folder): string | undefined {
  // `artisan test` came with Laravel 7.
  const isOldLaravel = folder.mentions(/laravel\\?\/framework": *"\D*[56]\./, 'composer.json');
  if (folder.has('artisan') && !isOldLaravel) return 'php artisan test';
  if (folder.mentions(/"pestphp\\?\/pest"/, 'composer.json')) return 'vendor/bin/pest';
  const isConfigured = folder.find(/^phpunit(\.dist)?\.xml/).length > 0;
  return isConfigured || folder.mentions(/"phpunit\\?\/phpunit"/, 'composer.json')
    ? 'vendor/bin/phpunit'
    : undefined;
}

function denoTests(folder: Folder): string | undefined {
  if (!folder.has('deno.json', 'deno.jsonc')) return undefined;
  const task = testTask(folder, 'deno');
  if (task) return task;
  // A Node package may have a deno.json only to be published on JSR.
  const isNodePackage = folder.upward().some((above) => findTask(above, 'package', 'test'));
  return isNodePackage ? undefined : 'deno test';
}

function dartTests(folder: Folder): string | undefined {
  if (!folder.has('pubspec.yaml') || !folder.has('test')) return undefined;
  return folder.mentions(/sdk: *flutter/, 'pubspec.yaml') ? 'flutter test' : 'dart test';
}
