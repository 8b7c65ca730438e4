import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fails, fields, succeeds } from '../support/expect.ts';
import { project } from '../support/project.ts';

const under = (userAgent) => ({ npm_config_user_agent: userAgent });
const PNPM = under('pnpm/10.20.0 npm/? node/v20.20.0 linux x64');

for (const [userAgent, create, run] of [
  ['npm/10.8.2 node/v20.20.0 linux x64', 'npm create subagent --', 'npx create-subagent'],
  [PNPM.npm_config_user_agent, 'pnpm create subagent', 'pnpm dlx create-subagent'],
  ['yarn/1.22.22 npm/? node/v20.20.0 linux x64', 'yarn create subagent', 'yarn create subagent'],
  ['yarn/4.10.3 npm/? node/v20.20.0 linux x64', 'yarn create subagent', 'yarn dlx create-subagent'],
  ['bun/1.3.1 npm/? node/v24.3.0 linux x64', 'bun create subagent', 'bunx create-subagent'],
]) {
  test(`hints take the form of ${userAgent.split(' ')[0]}`, () => {
    const { error } = fails(project().run(['--json'], { env: under(userAgent) }), 2).json;
    assert.match(error.hint, `\`${create} reviewer --yes\``);
    assert.match(error.hint, `\`${run} list\``);
  });
}

test('a command with quoted arguments is not given to Yarn 1, which would drop the quotes', () => {
  const env = under('yarn/1.22.22 npm/? node/v20.20.0 linux x64');
  const repo = project();
  succeeds(repo.run(['reviewer', '--no-probe'], { env }));
  const asked = ['check', 'reviewer', '--allow', 'make lint'];
  const hint = "npx create-subagent update reviewer --allow-command 'make lint'";
  assert.match(repo.run(asked, { env }).stdout, hint);
  assert.match(repo.run([...asked, '--json'], { env }).stdout, hint);
});

test("the user's own command is shown as the guard allows it", () => {
  const repo = project();
  const own = 'npx create-subagent check';
  const created = repo.run(['reviewer', '--allow-command', own, '--no-probe'], { env: PNPM });
  assert.match(succeeds(created).stdout, own);
  assert.not.match(created.stdout, 'pnpm dlx create-subagent check');
  const asked = repo.run(['check', 'reviewer', '--allow', 'npx create-subagent list'], {
    env: PNPM,
  });
  assert.match(
    asked.stdout,
    "pnpm dlx create-subagent update reviewer --allow-command 'npx create-subagent list'",
  );
});

test("npm's -- is accepted before the templates and before the flags", () => {
  const flags = ['--model', 'opus', '--no-probe'];
  for (const args of [
    ['--', 'reviewer', ...flags],
    ['reviewer', '--', ...flags],
  ]) {
    const repo = project();
    const { stdout } = succeeds(repo.run(args, { env: PNPM }));
    assert.is(fields(repo, 'reviewer').model, 'opus');
    assert.match(stdout, '  pnpm dlx create-subagent rehearse reviewer');
    assert.not.match(stdout, 'npx');
  }
});

test('the help names the manager in use', () => {
  const repo = project();
  assert.match(repo.run(['--', '--help'], { env: PNPM }).stdout, '  pnpm create subagent\n');
});

test.run();
