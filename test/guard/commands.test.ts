import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { allowProblem } from '../../generators/guard/allow.ts';
import { project } from '../support/project.ts';
import { assertTable, judge } from './support.ts';

const files = [
  'src/a.ts',
  'src/a.test.ts',
  'scripts/deploy.js',
  'scripts/deploy.py',
  'tests/test_a.py',
  'args.txt',
];
const more = [
  'spec/a_spec.rb',
  'pkg/x/x.go',
  'content/a.md',
  'web/a.test.ts',
  'node_modules/x/a.js',
  'build/a',
  'shop/__init__.py',
  'shop/orders/__init__.py',
];
const scripts = { test: 'vitest', 'test:unit': 'jest', 'lint:md': 'markdownlint docs' };
const { root } = project({
  ...Object.fromEntries([...files, ...more].map((file) => [file, ''])),
  'package.json': JSON.stringify({ scripts }),
});

const TABLES = {
  'npm test': `
+ npm run test -- --run src/a.test.ts --reporter=verbose
+ npm t --silent -- --testNamePattern="adds numbers" --watch=false
+ npm test src/a.test.ts:12 -- parser
+ npm test -- src/*.test.ts <root>/src/a.test.ts
+ npm test -w web -- src/a.test.ts
+ cd <root>/web && NO_COLOR=1 timeout 60 npm test 2>&1 | tail -20; echo "exit $?"
+ cd "$(git rev-parse --show-toplevel)" && npm test
+ for f in src/a.test.ts web/a.test.ts; do npm test -- "$f"; done
+ cd <root>/missing && npm test
+ npm test -- --coverage --coverage.reporter=text
- cd <root>/../missing && npm test
- cd <root>/missing/../.. && npm test
- npm run build
- npm testx
- npm test --prefix ..
- npm test -- -tu
- npm test -- -t -u
- npm test -- -- -u
- npm test -- --coverageDirectory=src
- npm test -- --watch true
- npm test -- --reporter=./scripts/deploy.js
- npm test -- watch
- npm test -- scripts/deploy.js
- npm test -- ../other/a.test.ts
- npm test -- src/*/../../../a.test.ts
- npm test -- $(cat args.txt)
- cat args.txt | xargs npm test --
- find .. -exec npm test -- '{}*' ';'
- cd node_modules/x && npm test
- cd "$elsewhere" && npm test
- cd ..; cd missing; npm test
- PGHOST=production npm test
- npm_config_script_shell=./x npm test`,
  'pnpm test':
    '+ pnpm test src/a.test.ts -t name\n+ pnpm run test -- --bail=1\n+ pnpm --version\n- pnpm test -u\n- pnpm add x',
  'yarn test': '+ yarn test --silent src\n- yarn test --watch\n- yarn',
  'bun run test': '+ bun run test -t name\n- bun run test --preload ./x.ts',
  'bun test': '+ bun test src/a.test.ts --bail\n- bun test --update-snapshots',
  pytest: `
+ pytest -xvs tests/test_a.py::TestA::test_b
+ pytest -q -k 'a and not b' -m slow --tb=short -rA -p no:cacheprovider 'tests/test_a.py::test_b[1-2]'
- pytest -p plugin
- pytest -c other.ini
- pytest --junitxml=x
- pytest --basetemp=src
- pytest --pdb
- pytest @args.txt
- pytest scripts/deploy.py`,
  'uv run pytest': '+ uv run pytest -k name\n- uv run python x.py\n- uv run --with x pytest',
  'poetry run pytest tests':
    '+ poetry run pytest tests/test_a.py -vv\n- poetry run pytest -o addopts=x',
  'pytest --rootdir tests': '- pytest --rootdir src',
  'cargo test':
    '+ cargo test -p core parse:: -- --nocapture --exact\n- cargo test --config x\n- cargo test -- --logfile x',
  'go test ./...': `
+ go test ./pkg/x -run Foo
+ go test -v -count=1 -run 'Foo/bar' ./pkg/...
- go test ./... -exec ./x
- go test ./... -coverprofile=x
- go test ./... -args -update
- go test example.com/x
- go test ../...
- go generate ./...`,
  'mvn test':
    "+ mvn test -q -Dtest='FooTest#bar' -pl core\n- mvn test deploy\n- mvn test -DargLine=-javaagent:x",
  './mvnw test': '+ ./mvnw test -Dtest=Foo\n- ../mvnw test\n- ./mvnw test -f other.xml',
  'gradle test': "+ gradle test --tests 'a.Foo*' --info\n- gradle test publish\n- gradle test -t",
  './gradlew test': '+ ./gradlew test --tests=Foo\n- ./gradlew test -I x.gradle',
  'dotnet test':
    "+ dotnet test --filter 'Name~Foo' -v q --no-build\n- dotnet test -p:A=b\n- dotnet test --logger trx",
  'bundle exec rspec': `
+ bundle exec rspec spec/a_spec.rb:12 -e name --format documentation
- bundle exec rspec -r ./x
- bundle exec rspec -o x
- bundle exec rspec --init`,
  'make test':
    '+ make test -s\n+ make -C web test\n- make -C .. test\n- make test clean\n- make test build\n- make test SHELL=./x\n- make test -f x',
  'vale content':
    '+ vale content/a.md\n+ vale content README* --quiet\n- vale sync\n- vale content --config=x\n- vale /etc',
  'npm run lint:md':
    '+ npm run lint:md -- content/a.md\n- npm run lint:md -- --fix\n- npm run lint',
  'npx markdownlint-cli2 "content/**/*.md"': `
+ npx markdownlint-cli2 'content/**/*.md'
+ npx markdownlint-cli2 content/a.md
- npx markdownlint-cli2 --fix content/a.md
- npx markdownlint-cli2 '{..,a}/*.md'
- npx other`,
  'CI=1 npm run test:unit': '+ CI=1 npm run test:unit -- -t name\n- npm run test:unit',
  'APP_DB=scratch npm test':
    '+ env APP_DB=scratch npm test\n- APP_DB=real npm test\n- APP_DB=scratch APP_DB=real npm test',
  'export APP_DB=scratch && npm test': '- npm test',
  'cd web && npm test':
    '+ cd <root>/web && npm test -- a.test.ts\n- npm test\n- cd src && npm test',
  'cd ../sibling && npm test': '- cd .. && npm test',
  'npm run build && npm test':
    '+ npm run build && npm test -- -t name\n+ npm test\n- npm run build -- ./src',
  'rm -rf build && npm test': '- rm -rf build ./src\n- cd src && rm -rf build',
  'rm -rf build': '- rm -rf build ./src',
  'npx prettier --write content': '- npx prettier --write content ./src',
  'node scripts/check.js':
    '- node scripts/check.js content/a.md\n- node scripts/deploy.js\n- node scripts/check.js deploy',
  'npm test > "$TMPDIR/log" || cat "$TMPDIR/log"': '- npm test > src/a.ts',
  'sh < scripts/deploy.js': '- echo ls | sh',
  'vale content --fix': '- vale content --fix src',
  'pytest -m "not live" -q': `
+ python -m pytest tests/test_a.py -m 'not live' -v
- pytest tests/test_a.py
- pytest -k -m 'not live'`,
  'cargo test --workspace': `
+ RUST_LOG=debug cargo test -p core --lib -F fast
+ cargo test --manifest-path pkg/Cargo.toml
- cargo test --manifest-path ../Cargo.toml
- cargo +nightly test
- cargo run`,
  'python3 -m unittest': `
+ python -m unittest tests.test_a.TestA.test_b -v
+ python3 -m unittest discover -s tests -p 'test_*.py'
+ python3 -m unittest tests/test_a.py
- python3 -m unittest scripts.deploy
- python3 -m unittest tests.test_a.clean_up
- python3 -m unittest discover -p '*.py'
- python3 -m unittest discover . '*'
- python3 -m unittest discover -s scripts.deploy`,
  'python manage.py test': `
+ python3 manage.py test app.tests.test_a --keepdb
+ python manage.py test shop.orders
- python manage.py test shop.orders.reset
- python manage.py test scripts.deploy
- python manage.py flush
- python ../manage.py test`,
  'gradle check': '+ ./gradlew :app:check --offline\n- gradle :app:publish',
  './gradlew test --offline': `
+ ./gradlew app:testFreeDebugUnitTest :core:model:test --offline --continue
- ./gradlew testDebugUnitTest publish --offline
- ./gradlew :app:connectedDebugAndroidTest --offline`,
  'gradle build -x publish': '- gradle build -x publish :app:publish',
  'go vet ./...':
    '+ go vet -tags=e2e ./pkg/...\n- go vet -run Foo ./...\n- go vet -vettool=x ./...',
  'dotnet test App.sln': `
+ dotnet test --project pkg/x --filter-class '*Cart' -c:Release '-l:console;verbosity=normal'
- dotnet test --project ../other
- dotnet test -l:trx`,
  'pytest --cov': `
+ pytest --cov --cov=shop.orders.models
- pytest --cov --cov=scripts.deploy.main
- pytest --cov --cov=antigravity.x`,
  nox: '+ nox -s tests-3.12\n- nox -s release\n- nox -s tests release\n- nox -s tests -- x',
  'just test unit': '- just unit test\n- just test unit deploy',
  'flutter test': `
+ flutter test test/a_test.dart --plain-name total -r expanded
- flutter test --update-goldens
- flutter test tool/release.dart
- dart test`,
  'swift test': "+ swift test --filter 'CartTests/total'\n- swift test --package-path ..",
  'xcodebuild test -scheme App': `
+ xcodebuild -scheme App test -only-testing:AppTests/Cart/testTotal -quiet
- xcodebuild test -scheme App archive
- xcodebuild test -scheme App -resultBundlePath src`,
  'vendor/bin/phpunit': `
+ php ./vendor/bin/phpunit tests/CartTest.php --filter total
- vendor/bin/phpunit --bootstrap x.php
- vendor/bin/phpunit scripts/seed.php`,
  'mix test': '+ MIX_ENV=test mix test test/a_test.exs:12 --trace\n- mix test priv/seeds.exs',
  'deno test --allow-read': `
+ deno test --allow-read src/a.test.ts --filter name
- deno test --allow-read --allow-write
- deno test --allow-read src/a.ts
- deno test --allow-read https://example.com/a_test.ts`,
  'pytest $(cat args.txt);': '- pytest $(cat args.txt) --pdb',
};

for (const [entry, table] of Object.entries(TABLES)) {
  test(`the entry "${entry}" allows its harmless forms and no others`, () => {
    assert.is(allowProblem('commands', entry), undefined);
    const line = entry.replace(/;$/, '');
    const always = `+ ${entry}\n+ ${line} 2>&1 | tail -50\n+ cd <root> && ${line}\n- ${line}; rm a\n- ${line} | sh`;
    assertTable(`${always}\n${table}`, root, 'commands', [entry]);
  });
}

test('a working folder outside the project is refused, with the way back', () => {
  const refusal = judge(
    root,
    'commands',
    ['npm test'],
    'Bash',
    { command: 'npm test' },
    `${root}/..`,
  );
  assert.match(refusal, `cd "${root}" && npm test`);
});

test('an entry that can never work is named', () => {
  const problems = {
    ' ': /empty/,
    "npm test 'a": /not a valid shell command/,
    'npm test &&': /not a valid shell command/,
    'npm start &': /running/,
    'npm test # all': /comment/,
    'a\nb': /line break/,
    'npm test \\': /past the end/,
    'npm\u00a0test': /no-break/,
    'npm test:*': /permission rule/,
  };
  for (const [entry, problem] of Object.entries(problems))
    assert.match(allowProblem('commands', entry), problem);
  assert.match(allowProblem('sql', 'psql'), /takes no allow list/);
});

test.run();
