import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { COMMANDS } from '../../generators/cli/commands.ts';
import { shellLine } from '../../generators/shared/terminal/command-line.ts';
import { create, fails, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { CLI, project } from '../support/project.ts';

const repo = project();

test('every command has help with examples that fits 80 columns', () => {
  for (const words of [
    [],
    ['registry'],
    ...COMMANDS.map(({ signature }) => signature.match(/(?<=^| )[a-z]+/g)),
  ]) {
    const { stdout } = succeeds(repo.run([...words, '--help']));
    assert.match(stdout, 'Examples:');
    assert.equal(
      stdout.split('\n').filter((line) => line.length > 80),
      [],
    );
  }
});

for (const [args, ...patterns] of [
  [['reveiwer'], 'Did you mean "reviewer"?'],
  [['usgae'], 'Did you mean "usage"?'],
  [['chek'], 'Did you mean "check"?'],
  [['reviewer', '--modle', 'opus'], 'Did you mean --model?'],
  [['reviewer', '--hook', 'readonly'], 'read-only'],
  [['test-runner', '--set', 'testComand=x'], 'Did you mean "testCommand"?'],
  [['test-runner', '--set', 'x'], 'key=value'],
  [['reviewer', '--dir', 'nowhere'], 'not a folder'],
  [['--force', 'list'], 'list does not take --force'],
  [['registry'], 'registry --help'],
  [['remove'], 'name'],
  [[], 'no terminal'],
]) {
  test(`"${args.join(' ')}" is refused as wrong usage, with the cause`, () => {
    fails(repo.run(args), 2, ...patterns);
    assert.type(fails(repo.run([...args, '--json']), 2).json.error.hint, 'string');
  });
}

test("a flag before the command's name is heeded", () => {
  const own = project();
  create(own, 'researcher');
  assert.is(
    succeeds(own.run(['--json', '--dry-run', 'remove', 'researcher'])).json.files[0].action,
    'delete',
  );
  assert.ok(own.has('.claude/agents/researcher.md'));
});

test("npm's own settings are not taken for swallowed flags", () => {
  succeeds(repo.run(['list'], { env: { npm_command: 'run', npm_config_json: 'true' } }));
  succeeds(
    project().run(['researcher', '--no-probe'], {
      env: { npm_command: 'exec', npm_config_yes: 'true', npm_config_color: 'true' },
    }),
  );
});

test("another tool's name for a command points to ours, unless a template has it", () => {
  const own = project({ 'team/registry/doctor.yaml': 'extends: builtin:researcher\n' });
  fails(own.run(['doctor']), 2, 'no command "doctor"', '`npx create-subagent check`');
  fails(own.run(['doctor', '--fix']), 2, '`npx create-subagent check`');
  fails(own.run(['uninstall', 'reviewer']), 2, '`npx create-subagent remove');
  succeeds(own.run(['doctor', '--from', 'team', '--no-probe']));
});

test('a closed pipe neither crashes nor stops the work', async () => {
  const own = project();
  const child = spawn(process.execPath, [CLI, 'reviewer', '--no-probe'], {
    cwd: own.root,
    env: own.env,
  });
  child.stdout.destroy();
  const [[status], stderr] = await Promise.all([once(child, 'exit'), child.stderr.toArray()]);
  assert.equal([status, stderr.join('')], [0, '']);
  assert.ok(own.has('.claude/agents/reviewer.md'));
});

posixTest('printed arguments reach a shell as they were', () => {
  const word = fc.string({
    unit: fc.constantFrom(...'a \'"\\$`!*~=#;\n\t\u001bu0é'),
    maxLength: 8,
  });
  const words = [...fc.sample(word, { seed: 5, numRuns: 500 }), '\\u001b\n'];
  const line = shellLine(words);
  assert.not.match(line, /\p{Cc}/u);
  const { stdout } = spawnSync('bash', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' });
  assert.equal(stdout.split('\0').slice(0, -1), words);
});

test.run();
