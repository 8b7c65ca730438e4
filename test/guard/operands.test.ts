// Which files a runner would execute for a folder, a glob or an operand that is no plain path.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { project } from '../support/project.ts';
import { assertRuns, judge } from './support.ts';

const TEST = "it('works', () => {});";
const HELPER = 'if (/x/.test(name)) wipe();';
const JAVASCRIPT = {
  'test/unit/a.test.js': TEST,
  'test/unit/plain.js': TEST,
  'test/unit/.eslintrc.js': HELPER,
  'test/api/b.test.js': TEST,
  'test/api/deep/seed.js': HELPER,
  'test/db/index.js': HELPER,
  'test/reset-db.js': HELPER,
  'wipe.js': HELPER,
};

function withScript(script, files = JAVASCRIPT) {
  const manifest = JSON.stringify({ scripts: { test: script } });
  return project({ ...files, 'package.json': manifest }, { git: false }).root;
}

for (const runner of ['node --test', 'tsx --test', 'mocha', 'jasmine']) {
  test(`${runner} gets no glob or odd path that reaches a helper`, () => {
    assertRuns(
      withScript(`${runner} test/unit/*.test.js`),
      'npm test',
      `
+ npm test -- test/unit test/unit/*.js 'test/{unit,api}/*.js'
+ npm test -- 'test/**/*.test.js' test/unit/missing.js
- npm test -- test/db
- npm test -- test/reset-db.js
- npm test -- test/*.js
- npm test -- test/*
- npm test -- test/d?
- npm test -- 'test/**/*.js'
- npm test -- 'test/RESET*'
- npm test -- 'test/unit/.*.js'
- npm test -- 'test/{reset-db,x}'
- npm test -- 'test/{q..s}eset-db.js'
- npm test -- 'test/[r]eset-db.js'
- npm test -- 'test/@(reset-db).js'
- npm test -- 'test/unit\\..\\reset-db.js'
- npm test -- test/missing/../reset-db.js
- npm test -- test/reset-db.js/
- npm test -- 'test/unit/a.test.js::/../../../wipe.js'
- npm test -- DATABASE=real/test/a.js`,
    );
  });
}

test('a folder is searched as its runner searches it', () => {
  const run = (script, table, files) =>
    assertRuns(withScript(script, { ...JAVASCRIPT, ...files }), 'npm test', table);
  run('node --test test/unit/*.test.js', '- npm test -- test\n+ npm test -- test/api');
  run('node --test test/unit/*.test.js', '- npm test -- test/api', { 'test/api.js': HELPER });
  run('mocha test/unit', '+ npm test -- test/api\n- npm test -- test/api --recursive');
  run('mocha test/unit', '+ npm test -- --recursive\n- npm test -- test');
  run('mocha test/unit', '- npm test -- test/api', { '.mocharc.yml': 'recursive: true' });
  run('mocha test/api', '+ npm test -- -g name\n- npm test -- --recursive');
  run('deno test test/unit', '+ npm test -- test\n- npm test -- src', {
    'src/__tests__/seed.ts': HELPER,
  });
});

test('a folder or glob may hold a helper that the allowed command runs anyway', () => {
  const run = (script, table, files) =>
    assertRuns(withScript(script, { ...JAVASCRIPT, ...files }), 'npm test', table);
  run('node --test', "+ npm test -- test 'test/**/*.js'");
  run("mocha 'test/**/*.js'", '+ npm test -- test/api --recursive');
  run('mocha', '+ npm test -- test\n- npm test -- --recursive\n- npm test -- test/db');
  run('mocha', '- npm test -- test', { '.mocharc.json': '{"spec":"test/unit"}' });
  run('mocha --config unit.json', '+ npm test -- -g name\n- npx mocha', {
    'unit.json': '{"spec":"test/unit"}',
  });
  run('mocha --ignore test/reset-db.js', '- npx mocha\n+ npx mocha --ignore test/reset-db.js');
});

test('the refusal of a folder names the file that is no test', () => {
  const root = withScript('node --test test/unit/*.test.js');
  const refusal = judge(root, 'commands', ['npm test'], 'Bash', {
    command: 'node --test test/*.js',
  });
  assert.match(refusal, '`test/*.js` would also run `test/reset-db.js`, which is not a test file');
});

test('pytest gets no folder of scripts where it imports every module', () => {
  const files = {
    'tests/test_a.py': '',
    'tests/conftest.py': '',
    'src/a.py': '',
    'scripts/wipe.py': '',
  };
  const run = (entry, config, table) =>
    assertRuns(project({ ...files, ...config }, { git: false }).root, entry, table);
  run('pytest', {}, "+ pytest scripts .\n- pytest 'scripts/wipe.py[x'\n- pytest scripts/*.py");
  run(
    'pytest --doctest-modules src',
    {},
    `
+ pytest --doctest-modules src tests
- pytest --doctest-modules scripts
- pytest --doctest-modules`,
  );
  const configs = [
    {
      'pytest.ini':
        '[pytest]\r\naddopts = --doctest-modules\r\ntestpaths =\r\n  src\r\n  tests\r\n',
    },
    { 'pyproject.toml': '[tool.pytest]\npython_files = ["*.py"]\ntestpaths = ["src", "tests"]\n' },
  ];
  for (const config of configs) {
    run('pytest', config, '+ pytest -q\n+ pytest src\n- pytest scripts\n- pytest .');
  }
});

test('what picks tests inside a file is read as each runner reads it', () => {
  const files = [
    'test/a_test.dart',
    'bin/wipe.dart',
    'spec/a_spec.rb',
    'test/a_test.rb',
    'wipe.rb',
  ];
  const { root } = project(Object.fromEntries(files.map((file) => [file, ''])), { git: false });
  for (const runner of ['dart test', 'flutter test']) {
    assertRuns(
      root,
      runner,
      `
+ ${runner} 'test/a_test.dart?name=adds&line=3' test/*_test.dart test
- ${runner} 'bin/wipe.dart?x_test.dart'
- ${runner} bin/wipe.dart?x_test.dart
- ${runner} 'bin/wipe.dart#*_test.dart'
- ${runner} 'test/%2e%2e/bin/wipe.dart'
- ${runner} x:bin/wipe.dart#_test.dart`,
    );
  }
  assertRuns(root, 'rspec', "+ rspec 'spec/a_spec.rb[1:2]' spec/a_spec.rb:3:9\n- rspec wipe.rb:1");
  assertRuns(
    root,
    'bin/rails test',
    "+ bin/rails test test/a_test.rb:3-9\n- bin/rails test 'wipe.r[b]'\n- bin/rails test wipe.rb:1-2",
  );
});

test.run();
