import { NO_FILTERS, type Runner } from './runner.ts';
import { denoSearch, jasmineSearch, mochaSearch, nodeSearch } from './searches.ts';

const JEST: Runner = {
  start: /^(jest|(react-scripts|react-app-rewired|craco) test|vue-cli-service test:unit)( |$)/,
  family: 'node',
  options: `-t= -b -i -o -f -e -w= --testNamePattern= --testPathPattern= --testPathPatterns=
    --test-name-pattern= --selectProjects= --ignoreProjects= --runTestsByPath --findRelatedTests
    --onlyChanged --onlyFailures --lastCommit --changedSince= --shard= --listTests --runInBand
    --maxWorkers= --testTimeout= --bail? --ci --verbose? --silent? --expand --json --noStackTrace
    --color?false --colors?false --no-color --no-colors --no-coverage --coverage?false
    --collectCoverage?false --no-cache --no-watch --no-watchman --watch?false --watchAll?false
    --passWithNoTests --detectOpenHandles --forceExit --logHeapUsage --randomize --seed= --config=
    --testPathIgnorePatterns= --collectCoverageFrom= --coverageReporters=text|text-summary`,
  values: { '--changedSince': /^\w/, '--config': /(^|\/)jest\.config\.\w+$/ },
  pathOptions: ['--config'],
  reportsCoverage: true,
  listOptions: /^--(reporters|setupFiles\w*|projects|roots|test(Match|Regex)|\w+Serializers)\b/,
  noClusters: true,
  operands: 'names',
  example: "src/a.test.ts -t 'name'",
};

const VITEST: Runner = {
  start: /^vitest( run)?( |$)/,
  family: 'node',
  options: `-t= --testNamePattern= --test-name-pattern= --project= --exclude= --changed? --shard=
    --run --no-watch --watch?false --bail= --retry= --testTimeout= --test-timeout= --hookTimeout=
    --maxWorkers= --minWorkers= --no-file-parallelism --no-isolate --no-cache --passWithNoTests
    --pool=threads|forks|vmThreads|vmForks --silent? --hideSkippedTests --logHeapUsage --no-color
    --disableConsoleIntercept --disable-console-intercept --no-coverage --coverage?false
    --config= --poolOptions.forks.singleFork? --poolOptions.threads.singleThread?
    --no-threads --coverage.reporter=text|text-summary --coverage.include=
    --coverage.enabled?false --reporter=default|verbose|basic|dot|tap|tap-flat|tree|json|agent`,
  values: { '--changed': /^\w/, '--config': /(^|\/)vite(st)?\.config\.\w+$/ },
  pathOptions: ['--config'],
  reportsCoverage: true,
  listOptions: /^--json$/,
  noClusters: true,
  operands: 'names',
  example: "src/a.test.ts -t 'name'",
};

const MOCHA_REPORTERS = 'spec|dot|min|list|tap|json|progress';
const MOCHA: Runner = {
  start: /^(_?mocha|ts-mocha)( |$)/,
  family: 'node',
  options: `-g= -f= -i -b -t= -C --grep= --fgrep= --invert --bail --timeout= --retries= --exit
    --recursive --dry-run --full-trace --check-leaks --forbid-only --no-color --no-colors
    -R=${MOCHA_REPORTERS} --reporter=${MOCHA_REPORTERS}`,
  // To mocha, -t is a timeout and not a test's name.
  values: { '-t': /^\d+m?s?$/ },
  noClusters: true,
  operands: 'scripts',
  search: mochaSearch,
  example: "test/a.test.js --grep 'name'",
};

const NODE_TEST: Runner = {
  start:
    /^(node|tsx)(?=( (-r|--(import|require|(experimental-)?loader|env-file|conditions)) [^- ]\S*| -\S+)* --test( |$))/,
  family: 'node',
  options: `--test --test-name-pattern= --test-skip-pattern= --test-only --test-concurrency=
    --test-timeout= --test-force-exit --test-reporter=spec|dot|tap --no-warnings --trace-warnings
    --enable-source-maps --experimental-strip-types --import=tsx|tsx/esm`,
  noClusters: true,
  // After a file, Node takes every word for another file.
  inOrder: true,
  optionsWithValue:
    /^(-r|--(import|require|(experimental-)?loader|env-file|conditions|test-(name-pattern|skip-pattern|concurrency|timeout|shard|reporter(-destination)?)))$/,
  operands: 'scripts',
  search: nodeSearch,
  example: "--test-name-pattern='name' test/a.test.js",
};

const PLAYWRIGHT: Runner = {
  start: /^playwright test( |$)/,
  family: 'node',
  options: `-g= -j= -x --grep= --grep-invert= --project= --workers= --retries= --repeat-each=
    --timeout= --max-failures= --last-failed --list --quiet --reporter=list|line|dot`,
  noClusters: true,
  operands: 'names',
  example: "tests/a.spec.ts --grep 'name'",
};

/**
 * Takes the filters of any common runner. It is used for a test script that does not exist, since
 * the package manager's own error is clearer than a refusal.
 */
export const MISSING_TEST_SCRIPT: Runner = {
  ...JEST,
  options: [PLAYWRIGHT, MOCHA, NODE_TEST, VITEST, JEST]
    .map((runner) => runner.options)
    .concat('--reporter=default|verbose|basic|dot|spec|tap|min|list|line|json')
    .join(' '),
};

export const JAVASCRIPT_RUNNERS: Runner[] = [
  JEST,
  VITEST,
  MOCHA,
  NODE_TEST,
  {
    start: /^bun test( |$)/,
    options: `-t= --test-name-pattern= --bail? --timeout= --rerun-each= --only --only-failures --dots
      --reporter=dots`,
    noClusters: true,
    operands: 'files',
    selector: /(:\d+)+$/,
    example: "src/a.test.ts -t 'name'",
  },
  {
    start: /^deno test( |$)/,
    options: `-q --filter= --quiet --fail-fast? --no-check --no-run --parallel --trace-leaks
      --reporter=pretty|dot|tap`,
    noClusters: true,
    operands: 'files',
    search: denoSearch,
    example: "a_test.ts --filter 'name'",
  },
  PLAYWRIGHT,
  {
    start: /^ava( |$)/,
    family: 'node',
    options: '-m= -s -v -T= --match= --serial --verbose --fail-fast --timeout= --tap --no-color',
    noClusters: true,
    operands: 'files',
    selector: /:\d[\d,-]*$/,
    example: "test/a.test.js --match 'name'",
  },
  {
    start: /^jasmine( |$)/,
    family: 'node',
    options: '--filter? --fail-fast --random? --seed? --no-color',
    noClusters: true,
    operands: 'scripts',
    search: jasmineSearch,
    example: "spec/a.spec.js --filter='name'",
  },
  {
    start: /^ng test( |$)/,
    family: 'node',
    options: `--include= --no-watch --watch?false --no-progress --progress?false
      --browsers=ChromeHeadless`,
    values: { '--include': /\.(spec|test)\.[jt]sx?$/ },
    pathOptions: ['--include'],
    noClusters: true,
    operands: 'none',
    example: '--include src/a.spec.ts --no-watch',
  },
  {
    start: /^turbo( run)?( |$)/,
    family: 'node',
    options: '-F= --filter= --force --continue --concurrency= --output-logs=',
    values: { '-F': /^[\w@./*!^-]+$/, '--filter': /^[\w@./*!^-]+$/ },
    noClusters: true,
    operands: 'none',
    example: '--filter=package-name',
  },
  { ...NO_FILTERS, start: /^nx( |$)/, family: 'node', options: '--nxBail?false --skip-nx-cache' },
  { ...NO_FILTERS, start: /^lerna run( |$)/, family: 'node', options: '--no-bail --stream' },
];
