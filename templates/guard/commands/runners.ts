import type { Grammar } from '../programs/options.ts';

/** What may be added to an allowed command: options that pick tests or change how much is printed. */
export interface Runner extends Grammar {
  /** `tests`: names, and paths of tests. `paths`: files of the project. `none`: another word would be another task. */
  operands: 'tests' | 'paths' | 'none';
  /** The options after `--`, which go to another program. */
  passedOn?: string;
  /** The folders and globs that end the allowed command may be swapped for others. */
  narrows?: boolean;
  example: string;
}

const JS_TEST_OPTIONS = `
  -t= -g= -i --testNamePattern= --testPathPattern= --testPathPatterns= --test-name-pattern= --grep= --fgrep= --project=
  --selectProjects= --run --runInBand --runTestsByPath --listTests --bail? --ci --verbose --silent --quiet --no-color
  --no-coverage --coverage?false --no-watch --watch?false --watchAll?false --passWithNoTests --detectOpenHandles
  --forceExit --onlyFailures --maxWorkers= --workers= --timeout= --testTimeout=
  --reporter=default|verbose|basic|dot|spec|tap|min|list|line --test-reporter=spec|dot|tap`;

const QUIET_OPTIONS = '--quiet --verbose --no-color';
const NPM_OPTIONS = '-s -w= --silent --workspace= --workspaces';

const JS_TESTS: Runner = {
  options: JS_TEST_OPTIONS,
  passedOn: JS_TEST_OPTIONS,
  noClusters: true,
  operands: 'tests',
  example: "src/a.test.ts -t 'name'",
};

const NO_FILTERS: Runner = { options: '', operands: 'none', example: '2>&1 | tail -50' };
const CHECKER: Runner = {
  options: QUIET_OPTIONS,
  noClusters: true,
  operands: 'paths',
  example: 'path/to/file',
};

/** By how the command starts, after any launcher. The first match counts. */
const RUNNERS: [RegExp, Runner][] = [
  [
    /^npm .*(test|spec|e2e)/,
    { ...JS_TESTS, options: NPM_OPTIONS, example: "-- src/a.test.ts -t 'name'" },
  ],
  [
    /^npm run /,
    { ...CHECKER, options: NPM_OPTIONS, passedOn: QUIET_OPTIONS, example: '-- path/to/file' },
  ],
  [
    /^(jest|vitest|mocha|ava|playwright test|(node|tsx) --test|(bun|deno) test)( |$)/,
    { ...JS_TESTS, narrows: true },
  ],
  [/^(pnpm|yarn|bun) .*(test|spec|e2e)/, JS_TESTS],
  [/^(pnpm|yarn|bun) run /, { ...CHECKER, passedOn: QUIET_OPTIONS }],
  [
    /^(pytest|unittest)( |$)/,
    {
      options: `-q -v -x -s -l -k= -m= -r= -n= --quiet --verbose --exitfirst --maxfail= --tb= --lf --ff --last-failed
        --failed-first --co --collect-only --no-header --no-summary --disable-warnings --showlocals --durations=
        --deselect= --ignore= --color= --capture= --no-cov --timeout= --log-cli-level= -p=no:cacheprovider|no:warnings`,
      operands: 'tests',
      narrows: true,
      example: "tests/test_a.py -k 'name' -q",
    },
  ],
  [
    /^cargo (test|nextest run)( |$)/,
    {
      options: `-q -v -p= --quiet --verbose --package= --workspace --all --lib --bins --tests --doc --all-targets --test=
        --bin= --features= --all-features --no-default-features --no-fail-fast --release --locked --offline --color=`,
      passedOn:
        '-q --quiet --nocapture --no-capture --show-output --exact --ignored --include-ignored --list --skip= --test-threads=',
      operands: 'tests',
      example: 'name -- --nocapture',
    },
  ],
  [
    /^go (test|vet)( |$)/,
    {
      options:
        '-v -short -race -failfast -cover -json -run= -skip= -list= -count= -timeout= -parallel= -p= -tags= -shuffle=',
      noClusters: true,
      operands: 'paths',
      narrows: true,
      example: '-run TestName -v',
    },
  ],
  [
    /^mvnw?( |$)/,
    {
      options: `-q -B -e -o -am -ntp -fae -pl= --quiet --batch-mode --offline --no-transfer-progress -Dtest? -Dgroups?
        -DfailIfNoTests?false -Dsurefire.failIfNoSpecifiedTests?false -DtrimStackTrace?false`,
      noClusters: true,
      operands: 'none',
      example: '-Dtest=ClassName -q',
    },
  ],
  [
    /^gradlew?( |$)/,
    {
      options:
        '-q -i --tests= --quiet --info --stacktrace --fail-fast --continue --offline --no-daemon --rerun --console=plain',
      noClusters: true,
      operands: 'none',
      example: "--tests 'ClassName'",
    },
  ],
  [
    /^dotnet test( |$)/,
    {
      options: `-v= --filter= --verbosity= --no-build --no-restore --nologo --list-tests
        --logger=console;verbosity=minimal|console;verbosity=normal|console;verbosity=detailed`,
      noClusters: true,
      operands: 'paths',
      example: "--filter 'Name'",
    },
  ],
  [
    /^(rspec|rails test)( |$)/,
    {
      options: `-b -fd -fp -e= -t= --example= --tag= --seed= --fail-fast? --only-failures --backtrace --no-color --dry-run
        -f=d|p|documentation|progress --format=d|p|documentation|progress`,
      noClusters: true,
      operands: 'tests',
      narrows: true,
      example: "spec/a_spec.rb:12 -e 'name'",
    },
  ],
  [
    /^(phpunit|pest)( |$)/,
    {
      ...CHECKER,
      options: '--filter= --testsuite= --testdox --stop-on-failure',
      operands: 'tests',
    },
  ],
  [
    /^make( |$)/,
    {
      options: '-s -k --silent --quiet --keep-going --no-print-directory',
      operands: 'none',
      example: '-s',
    },
  ],
  [/^(just|task|rake|tox|nox|sbt|ant|turbo|nx)( |$)/, NO_FILTERS],
  [
    /^(vale|markdownlint(-cli2?)?|cspell|codespell|alex|textlint|write-good|proselint|lychee|eslint|ruff check|mypy)( |$)/,
    { ...CHECKER, narrows: true },
  ],
];

const CHANGES_FILES =
  /^(rm|rmdir|mv|cp|ln|mkdir|touch|chmod|tee|truncate|sed|git|tar|rsync|curl|wget) |( --|[ :])(fix|write)\b| (format|clean)( |$)/;

const LAUNCHER =
  /^(timeout \S+|(uv|poetry|pdm|pipenv|hatch) run|(bundle|pnpm|yarn) exec|npx|bunx|uvx|python3? -m)( -[\w-]+)* /;

/** The runner of an allowed command, or undefined for a program that the guard knows nothing about. */
export function runnerOf(words: string[]): Runner | undefined {
  const [program = '', ...args] = words;
  let line = [program.replace(/^.*\/|\.(cmd|bat|exe)$/g, ''), ...args].join(' ');
  while (LAUNCHER.test(line)) line = line.replace(LAUNCHER, '');
  return RUNNERS.find(([start]) => start.test(line))?.[1];
}

/** Any other program gets files of the project, unless it plainly changes files or is one step of several. */
export function runnerForStep(words: string[], alone: boolean): Runner {
  const runner = runnerOf(words) ?? CHECKER;
  if (runner.operands !== 'paths') return runner;
  return (alone || runner.narrows) && !CHANGES_FILES.test(words.join(' ')) ? runner : NO_FILTERS;
}
