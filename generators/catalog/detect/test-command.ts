import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../shared/errors.ts';
import { normalized, readText } from '../../shared/read.ts';

interface Manifest {
  scripts?: { test?: unknown };
  packageManager?: unknown;
}

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};
const PYTHON_CONFIGS = [
  'pyproject.toml',
  'setup.cfg',
  'setup.py',
  'tox.ini',
  'requirements.txt',
  'requirements-dev.txt',
];

/** The command that runs the tests of the project in `folder`. A monorepo keeps its lockfile at `root`. */
export function testCommandIn(folder: string, root: string): string | undefined {
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(folder, name)));
  // Only ASCII is looked for, so these files may be in any encoding that extends it.
  const mentions = (pattern: RegExp, ...names: string[]): boolean =>
    names.some(
      (name) =>
        has(name) &&
        statSync(join(folder, name)).isFile() &&
        pattern.test(normalized(readFileSync(join(folder, name), 'utf8'))),
    );

  const manifest = readManifest(join(folder, 'package.json'));
  const manager = packageManager(manifest, [folder, root]);
  const script = manifest?.scripts?.test;
  if (typeof script === 'string' && script.trim() && !/no test specified/i.test(script)) {
    // `bun test` is Bun's own runner and would skip the script.
    return manager === 'bun' ? 'bun run test' : `${manager} test`;
  }
  const isPython =
    has('pyproject.toml', 'setup.py', 'uv.lock', 'poetry.lock') && !has('Cargo.toml', 'go.mod');
  if (
    has('pytest.ini', 'conftest.py', 'tests/conftest.py') ||
    mentions(/pytest/, ...PYTHON_CONFIGS) ||
    (isPython && has('tests', 'test'))
  ) {
    if (has('uv.lock') || mentions(/^\[tool\.uv\b/m, 'pyproject.toml')) return 'uv run pytest';
    return has('poetry.lock') || mentions(/^\[tool\.poetry\b/m, 'pyproject.toml')
      ? 'poetry run pytest'
      : 'pytest';
  }
  if (has('Cargo.toml')) return 'cargo test';
  if (has('go.mod')) return 'go test ./...';
  if (has('pom.xml')) return has('mvnw') ? './mvnw test' : 'mvn test';
  if (has('gradlew')) return './gradlew test';
  if (has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'))
    return 'gradle test';
  if (readdirSync(folder).some((name) => /\.(slnx?|[cf]sproj|vbproj)$/.test(name)))
    return 'dotnet test';
  if (has('.rspec', 'spec/spec_helper.rb') || mentions(/rspec/, 'Gemfile'))
    return has('Gemfile') ? 'bundle exec rspec' : 'rspec';
  if (mentions(/^(?:[\w-]+ +)*test(?: +[\w-]+)* *:(?!:?=)/m, 'Makefile', 'makefile', 'GNUmakefile'))
    return 'make test';
  return manifest && manager === 'bun' ? 'bun test' : undefined;
}

function readManifest(path: string): Manifest | undefined {
  const text = readText(path);
  try {
    return text === undefined ? undefined : JSON.parse(normalized(text));
  } catch (error) {
    const cause = text?.trim() ? `is not valid JSON: ${(error as Error).message}` : 'is empty';
    throw new UserError(
      `${path} ${cause}.`,
      'Mend it, or name the test command yourself with --set testCommand="…".',
    );
  }
}

function packageManager(manifest: Manifest | undefined, folders: string[]): string {
  const declared = /^(npm|pnpm|yarn|bun)(@|$)/.exec(String(manifest?.packageManager))?.[1];
  const locked = folders.flatMap((folder) =>
    Object.entries(LOCKFILES).filter(([name]) => existsSync(join(folder, name))),
  );
  return declared ?? locked[0]?.[1] ?? 'npm';
}
