import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { project } from '../support/project.ts';
import { assertRuns, judge } from './support.ts';

const FILES = {
  'test/a.test.js': '',
  'test/plain.js': "it('works', () => {});",
  'test/reset.js': 'wipe();',
  'test/helpers/seed.js': 'assert(wipe());',
  'scripts/tag-latest.js': '',
  'lib/index.js': '',
  'wipe.js': '',
};

function withScripts(scripts, files = {}) {
  const manifest = JSON.stringify({ scripts });
  return project({ ...FILES, 'package.json': manifest, ...files }, { git: false }).root;
}

test('arguments are refused unless they land on a known runner', () => {
  const scripts = [
    'jest && rm -rf .tmp',
    'jest; rm -rf .tmp',
    'jest || rm -rf .tmp',
    'jest | tee log',
    'jest;',
    'jest\n',
    'jest # all',
    'jest &',
    '(jest)',
    'rm -rf "$@" && jest',
    'sh -c jest',
    'node scripts/test.js',
    'node wipe.js --test',
    './scripts/jest',
    'npx -p jest rm',
    'npm run clean --',
    'run-s unit',
    'cd "$DIR" && jest',
    'jest --setupFiles ./setup.js',
    'eslint --fix',
  ];
  for (const script of scripts) {
    const root = withScripts({ test: script, clean: 'rm -rf .tmp' });
    const ask = (command) => judge(root, 'commands', ['npm test'], 'Bash', { command });
    assert.is(ask('npm test'), undefined, script);
    assert.match(ask('npm test -- test/a.test.js') ?? script, /^Refused/);
    assert.match(ask('npm test test/a.test.js') ?? script, /^Refused/);
  }
});

test('arguments are followed through launchers, other scripts and earlier steps', () => {
  const scripts = [
    'rm -rf .tmp && jest --coverage',
    'tsc || true; jest 2>&1',
    'NODE_OPTIONS="$NODE_OPTIONS --no-warnings" jest',
    'cross-env A=1 dotenv -e .env.test -- vitest run',
    'c8 --reporter=lcov mocha --require ts-node/register "test/**/*.ts"',
    'node --experimental-vm-modules node_modules/jest/bin/jest.js',
    'node --import ./register.js --test',
    'react-scripts test',
    'npm run unit --',
    'yarn unit',
    'pnpm exec jest',
    'cd lib && cd .. && jest',
  ];
  for (const script of scripts) {
    const root = withScripts({ test: script, unit: 'jest', posttest: 'rm -rf .tmp' });
    assertRuns(root, 'npm test', '+ npm test -- test/a.test.js\n- npm test -- -u');
  }
});

test('an inner npm without `--` would keep the options for itself', () => {
  assertRuns(
    withScripts({ test: 'npm run unit', unit: 'jest', other: 'jest' }),
    'npm test',
    `
+ npm test -- test/a.test.js
+ npm test -- -- -t name
+ npm run unit -- -t name
- npm run other
- npm test -- -t name
- npm test -- --script-shell=./wipe.js
- npm test -- --prefix ..`,
  );
});

test('a runner that executes what it is given gets only tests', () => {
  for (const script of ['node --test', 'mocha']) {
    assertRuns(
      withScripts({ test: script }),
      ['npm test', 'pnpm test'],
      `
+ npm test -- test/a.test.js test/plain.js
+ npm test -- test/*.test.js 'lib/**/*.spec.js'
+ npm test -- test
- npm test -- test/reset.js
- npm test -- test/reset
- npm test -- test/helpers
- npm test -- test/helpers/seed.js
- npm test -- 'test/**/helpers/*.js'
- npm test -- scripts/tag-latest.js
- npm test -- lib
- npm test -- wipe
- npm test -- *.js
- npm test -- '{wipe.js,a.test.js}'
- npm test -- -t name
- pnpm test -- --grep wipe.js`,
    );
  }
});

test('node takes no option after a file', () => {
  assertRuns(
    withScripts({ test: 'node --test --experimental-test-coverage test/' }),
    'npm test',
    `
+ node --test --test-name-pattern name test/a.test.js
- npm test -- --test-name-pattern wipe.js
- node --test test/a.test.js --test-name-pattern wipe.js
- node --test
- node wipe.js --test
- node --test --import ./wipe.js test/a.test.js`,
  );
});

test('the runner of a script may be started directly', () => {
  assertRuns(
    withScripts({ test: 'NODE_ENV=test jest --config unit.js' }, { 'node_modules/.bin/jest': '' }),
    'pnpm test',
    `
+ npx jest test/a.test.js --no-coverage 2>&1 | tail -30
+ npx --no-install jest --config unit.js -t 'a b' --runInBand
+ pnpm exec jest --findRelatedTests lib/index.js
+ pnpm jest cart
+ npm test -- --verbose
+ NODE_OPTIONS=--experimental-vm-modules ./node_modules/.bin/jest
+ node --experimental-vm-modules node_modules/jest/bin/jest.js
+ npx jest --config jest.config.js
- npx jest --config ../jest.config.js
- npx jest --config wipe.js
- npx jest@30
- npx -y jest
- npx --package=other jest
- pnpm dlx jest
- pnpm exec --shell-mode jest
- npx vitest
- yarn test
- ../node_modules/.bin/jest
- node --require=./wipe.js node_modules/.bin/jest
- lib/bin/jest
- NODE_OPTIONS='--require ./wipe.js' npx jest`,
  );
});

test('a runner is not started directly without what its script gives it', () => {
  const direct = (scripts, table, files) =>
    assertRuns(withScripts(scripts, files), 'npm test', table);
  direct({ test: 'cross-env DB=scratch jest' }, '+ DB=scratch npx jest\n- npx jest');
  direct({ test: 'DB=scratch npm run unit', unit: 'jest' }, '- npx jest\n- npm run unit');
  direct({ test: '. ./test.env && jest' }, '- npx jest');
  direct({ test: 'dotenv -e .env.test -- jest' }, '- npx jest');
  direct({ test: 'node --env-file=.env.test --test' }, '- node --test');
  direct({ test: 'jest', jest: 'jest -u' }, '- yarn jest');
  direct({ test: 'jest' }, '- npx jest', { 'node_modules/.bin/other': '' });
});

test('another test script may run if all that it runs is accepted anyway', () => {
  const accepted = {
    'test:run': 'vitest run',
    'test:unit': 'NODE_ENV=test vitest run test --reporter=dot',
    'test:twice': 'npm test && cd lib && vitest run',
  };
  const refused = {
    'test:a': 'vitest run -u',
    'test:b': 'playwright test',
    'test:c': 'vitest run > README.md',
    'test:d': 'vitest run && rm -rf lib',
    'test:e': 'vitest run || rm -rf lib',
    'test:f': 'vitest run $(rm -rf lib)',
    'test:g': 'DB=real vitest run',
    'test:h': 'cd .. && vitest run',
    'test:i': 'npm run test:i',
    'test:j': 'vitest run &',
    'test:hooked': 'vitest run',
    'pretest:hooked': 'rm -rf lib',
    release: 'vitest run',
  };
  const rows = (mark, scripts) => Object.keys(scripts).map((name) => `${mark} npm run ${name}`);
  const root = withScripts({ test: 'vitest', ...accepted, ...refused });
  assertRuns(root, 'npm test', [...rows('+', accepted), ...rows('-', refused)].join('\n'));
  assertRuns(
    root,
    'pnpm test',
    `
+ pnpm test:run test/a.test.js -t name
- pnpm test:run -u
- yarn test:run
- npm run test:run --script-shell=./wipe.js
- NODE_OPTIONS=--require=./wipe.js npm run test:run`,
  );
  assertRuns(root, 'DB=scratch npm test', '+ DB=scratch npm run test:run\n- npm run test:run');
  assertRuns(root, 'npm run release', '- npm run test:run');
});

test('a test script that no package has is left to npm to report', () => {
  const member = JSON.stringify({ scripts: { 'test:db': 'rm -rf data' } });
  assertRuns(
    withScripts({}, { 'db/package.json': member }),
    ['npm test', 'yarn test'],
    `
+ npm run test:unit -- test/a.test.js
+ npm test -- --reporter=list --workers=1 --quiet
- npm run test:db
- npm run test:update
- npm run test:publish
- npm run test:unit --script-shell=./wipe.js
- NODE_OPTIONS=--require=./wipe.js npm run test:unit
- yarn test:unit`,
  );
});

test('pytest has its usual spellings', () => {
  const table = `
+ python3.12 -u -m pytest tests/test_a.py::TestA -xvs -W ignore::DeprecationWarning
+ <root>/.venv/bin/python -m pytest -q -p no:randomly
+ source .venv/bin/activate && PYTHONPATH=src pytest tests/ --tb=line
- source wipe.js && pytest
- source ../.venv/bin/activate
+ PYTHONPATH=<root>/lib:. pytest --version
+ PYTHONPATH=lib:$PYTHONPATH pytest; PYTHONPATH="$PWD/lib:$PYTHONPATH" pytest; deactivate
- PYTHONPATH=/tmp:$PYTHONPATH pytest
- PYTHONPATH=lib:$OTHER pytest
- PYTHONPATH=lib:/tmp pytest
- python -c pytest
- npx pytest
- uvx pytest
- lib/bin/python -m pytest
- uv run --with other pytest
- uv run --frozen ../bin/python -m pytest
- uv run --directory .. pytest
- pytest -W error::wipe.Warning
- pytest test_notes.txt`;
  const root = withScripts({}, { 'test_notes.txt': '', 'pyproject.toml': '' });
  assertRuns(root, 'pytest', `${table}\n- uv run pytest`);
  assertRuns(root, 'uv run pytest', `${table}\n+ uv run --extra dev python -m pytest -x\n+ pytest`);
  assertRuns(withScripts({}, { 'uv.lock': '' }), 'pytest', '+ uv run pytest');
  assertRuns(withScripts({}), 'pytest', '+ uv run pytest\n- uv run --project lib pytest');
  assertRuns(root, 'npm test', '- source .venv/bin/activate');
});

function workspace(test, files) {
  const member = (name, script) => JSON.stringify({ name, scripts: { test: script } });
  return withScripts(
    {},
    {
      'package.json': JSON.stringify({ scripts: { test }, workspaces: ['packages/*'] }),
      'packages/cart/package.json': member('@shop/cart', 'vitest run'),
      'packages/old/package.json': member('legacy', 'mocha && rm -rf .tmp'),
      ...files,
    },
  );
}

test('filters are judged in every package that is selected', () => {
  assertRuns(
    workspace('pnpm -r test'),
    ['npm test', 'pnpm test', 'yarn test', 'bun run test'],
    `
+ npm test -w packages/cart -- a.test.ts
+ npm --workspace=@shop/cart run test -- -t name
+ npm --prefix packages/cart test -- -t name
+ npm test --workspaces --if-present
+ pnpm --filter cart test -- --run a.test.ts
+ pnpm --filter '@shop/*' run test a.test.ts
+ pnpm -C packages/cart exec vitest run a.test.ts
+ pnpm --filter ./packages/cart vitest run
+ pnpm --filter legacy test
+ yarn workspace @shop/cart test -t name
+ yarn workspaces foreach -A run test
+ bun run --filter @shop/cart test a.test.ts
- pnpm test a.test.ts
- pnpm -r test a.test.ts
- pnpm --filter legacy test a.test.ts
- pnpm --filter '@shop/cart...' test a.test.ts
- pnpm --filter '[--output=x]' test
- pnpm -C .. test
- npm test -w packages -- a.test.ts
- npm test -w legacy a.test.ts
- yarn workspace legacy test a.test.ts
- yarn workspace @shop/cart add test
- yarn test -t name -- a.test.ts
- cd packages/old && npm test -- a.test.ts`,
  );
});

test("pnpm's list of packages is read in its usual layouts", () => {
  const layouts = [
    '\uFEFFpackages:\r\n  # all\r\n  - "tools/**"\r\ncatalog:\r\n  a: 1\r\n',
    "packages: ['apps/*', '{libs,tools}/*/*']",
  ];
  for (const layout of layouts) {
    const root = withScripts(
      {},
      {
        'pnpm-workspace.yaml': layout,
        'tools/a/b/package.json': '{"name":"b","scripts":{"test":"rm -rf .tmp"}}',
      },
    );
    assertRuns(root, 'pnpm test', '+ pnpm -F b test\n- pnpm -F b test a.test.ts');
  }
});

test('an entry for one package allows no other', () => {
  const table = `
+ pnpm --filter @shop/cart test a.test.ts
+ cd packages/cart && npx vitest run
+ pnpm -C packages/cart test
- pnpm test
- pnpm -r test
- cd packages/cart && pnpm --filter legacy test`;
  for (const entry of ['pnpm --filter @shop/cart test', 'cd packages/cart && pnpm test'])
    assertRuns(workspace('jest'), entry, table);
});

test('a task runner between the script and the tests takes only its own options', () => {
  assertRuns(
    workspace('turbo run test'),
    'pnpm test',
    `
+ pnpm test --filter=@shop/cart
+ cd packages/cart && npx vitest run a.test.ts
- pnpm test release
- pnpm test -- --filter=wipe.js`,
  );
});

test('composer, deno and tox are followed too', () => {
  const root = withScripts(
    {},
    {
      'composer.json': JSON.stringify({
        scripts: {
          test: '@unit',
          unit: '@php vendor/bin/pest',
          'test:all': ['rm -rf .tmp', '@unit'],
        },
      }),
      'deno.json': JSON.stringify({ tasks: { test: 'deno test -A', e2e: { command: 'rm x' } } }),
      'tox.ini':
        '[testenv]\ncommands = pytest {posargs}\n[testenv:fmt]\ncommands = black {posargs}\n',
    },
  );
  assertRuns(
    root,
    ['composer test', 'composer test:all', 'deno task test', 'deno task e2e', 'tox'],
    `
+ composer test -- --filter name
+ vendor/bin/pest tests/CartTest.php
+ deno task test test/a.test.js --filter name
+ tox -e py312 -- tests/test_a.py -k name
- composer test:all -- tests/CartTest.php
- composer test --working-dir ..
- deno task test wipe.js
- deno task e2e test/a.test.js
- tox -e fmt
- tox -- tests/test_a.py`,
  );
});

test('the steps of an allowed test script may run alone', () => {
  const scripts = {
    pretest: 'npm run build',
    test: 'run-s lint:* && tsc --noEmit && vitest run',
    posttest: 'npm run deploy',
    'lint:js': 'eslint .',
    'lint:style': 'prettier . -c',
    'lint:js:fix': 'eslint --fix .',
    build: 'node build.js',
    deploy: 'node deploy.js',
    clean: 'rm -rf lib',
  };
  assertRuns(
    withScripts(scripts),
    'pnpm test',
    `
+ pnpm build; pnpm lint:js; npm run lint:style
+ pnpm exec tsc --noEmit --pretty=false
+ npx prettier --check test/a.test.js; npx eslint test/a.test.js
- pnpm exec tsc
- pnpm exec tsc --noEmit --generateTrace lib
- pnpm build lib
- pnpm lint:js --fix
- pnpm lint:js:fix
- pnpm run deploy
- pnpm clean
- npx prettier --check --write lib
- npx prettier --check --plugin ./wipe.js lib`,
  );
  assertRuns(
    workspace('pnpm -F legacy run reset && jest'),
    'pnpm test',
    '+ pnpm -F legacy run reset\n- pnpm -r run reset\n- pnpm run reset',
  );
  assertRuns(withScripts({ ship: 'npm run build', build: 'x' }), 'npm run ship', '- npm run build');
});

test.run();
