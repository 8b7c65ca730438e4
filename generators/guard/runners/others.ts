import { NO_FILTERS, type Runner } from './runner.ts';

const CARGO_OPTIONS = `-q -v -p= -F= -j= --quiet --verbose --package= --workspace --all --exclude=
  --lib --bins --tests --examples --benches --all-targets --example=
  --test= --bin= --features= --all-features
  --no-default-features --release --locked --frozen --offline --jobs= --color= --manifest-path=
  --message-format=short|human --profile=dev|test|release`;

/** The test program that cargo builds. */
const RUST_TESTS: Runner = {
  start: /^cargo test( |$)/,
  options: `-q --quiet --nocapture --no-capture --show-output --exact --ignored --include-ignored
    --list --skip= --test-threads= --color= --format=pretty|terse`,
  operands: 'names',
  example: 'name -- --nocapture',
};

const RSPEC_FORMATS = 'd|p|doc|documentation|progress|json';
const DART_REPORTERS = 'compact|expanded|failures-only|json';

export const OTHER_RUNNERS: Runner[] = [
  {
    ...RUST_TESTS,
    options: `${CARGO_OPTIONS} --doc --no-run --no-fail-fast`,
    pathOptions: ['--manifest-path'],
    passesTo: () => RUST_TESTS,
  },
  {
    start: /^cargo nextest run( |$)/,
    options: `${CARGO_OPTIONS} -E= --filterset= --no-capture --nocapture --no-fail-fast --retries=
      --test-threads= --status-level= --failure-output=`,
    pathOptions: ['--manifest-path'],
    passesTo: () => RUST_TESTS,
    operands: 'names',
    example: 'name --no-capture',
  },
  {
    start: /^cargo (check|clippy)( |$)/,
    options: CARGO_OPTIONS,
    pathOptions: ['--manifest-path'],
    writingOptions: /^--fix$/,
    operands: 'none',
    example: '-p name',
  },
  {
    start: /^go vet( |$)/,
    options: '-v -json -tags= --tags=',
    noClusters: true,
    operands: 'packages',
    selector: /\.\.\.$/,
    example: './pkg/...',
  },
  {
    start: /^go test( |$)/,
    options: `-v -short -race -failfast -cover -json -benchmem -fullpath -run= -skip= -list= -bench=
      -benchtime= -count= -cpu= -timeout= -parallel= -p= -tags= -shuffle= -vet=off -covermode=
      -coverpkg= --run= --count= --timeout= --tags= --race --short`,
    noClusters: true,
    operands: 'packages',
    selector: /\.\.\.$/,
    example: '-run TestName -v ./pkg/...',
  },
  {
    start: /^rspec( |$)/,
    family: 'ruby',
    options: `-b -fd -fp -e= -t= --example= --tag= --seed= --order= --fail-fast? --only-failures
      --next-failure --backtrace --no-color --no-profile --dry-run -f=${RSPEC_FORMATS}
      --format=${RSPEC_FORMATS}`,
    noClusters: true,
    operands: 'files',
    selector: /(:\d+)+$|\[[\d:,]+\]$/,
    example: "spec/a_spec.rb:12 -e 'name'",
  },
  {
    start: /^rails test( |$)/,
    family: 'ruby',
    options: '-n= -v -b -f --name= --verbose --backtrace --fail-fast --seed=',
    operands: 'files',
    selector: /(:\d+(-\d+)?)+$/,
    example: "test/a_test.rb:12 -n '/name/'",
  },
  {
    start: /^(phpunit|pest|artisan test)( |$)/,
    family: 'php',
    options: `--filter= --testsuite= --group= --exclude-group= --testdox --compact --no-coverage
      --no-progress --colors? --stop-on-failure --stop-on-error --stop-on-defect --bail --list-tests
      --display-warnings --display-deprecations --display-skipped`,
    noClusters: true,
    operands: 'files',
    example: "tests/ATest.php --filter 'name'",
  },
  {
    start: /^mix test( |$)/,
    options: `--only= --exclude= --include= --failed --stale --trace --seed= --max-failures=
      --max-cases= --timeout= --slowest= --no-color --warnings-as-errors`,
    noClusters: true,
    operands: 'files',
    selector: /(:\d+)+$/,
    example: 'test/a_test.exs:12 --trace',
  },
  {
    start: /^(dart|flutter) test( |$)/,
    options: `-j= -n= -N= -t= -x= --name= --plain-name= --tags= --exclude-tags= --concurrency=
      --timeout= --fail-fast --no-color --no-pub -r=${DART_REPORTERS} --reporter=${DART_REPORTERS}`,
    noClusters: true,
    operands: 'files',
    // Dart reads an operand as a URI, whose query picks tests by name or line.
    selector: /\?.*/s,
    example: "test/a_test.dart --plain-name 'name'",
  },
  {
    start: /^swift test( |$)/,
    options: '-v -q --filter= --skip= --parallel --no-parallel --skip-build --verbose --quiet',
    noClusters: true,
    operands: 'none',
    example: "--filter 'Name'",
  },
  {
    start: /^xcodebuild( |$)/,
    options: '-quiet -only-testing= -skip-testing= -destination= -parallel-testing-enabled=YES|NO',
    words: /^-(only|skip)-testing:\w[\w/() .-]*$/,
    values: { '-only-testing': /^\w/, '-skip-testing': /^\w/ },
    noClusters: true,
    operands: 'none',
    example: (command) =>
      /\stest(\s|-without|$)/.test(command)
        ? `${command} -only-testing:Target/Class/testName`
        : undefined,
  },
  {
    start: /^make( |$)/,
    options: '-s -k -C= --silent --quiet --keep-going --no-print-directory',
    values: { '-C': /^(\.\/)?\w[\w/-]*$/ },
    pathOptions: ['-C'],
    words: /^-j\d+$/,
    operands: 'none',
    example: '',
  },
  { ...NO_FILTERS, start: /^rake( |$)/, family: 'ruby' },
  { ...NO_FILTERS, start: /^(cargo fmt|just|task|sbt|ant)( |$)/ },
];
