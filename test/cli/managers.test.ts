import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  adaptHint,
  adaptJson,
  adaptOutput,
} from '../../generators/shared/terminal/package-manager.ts';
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
    for (const [hint, expected] of [
      ['As in `npm create subagent -- reviewer --yes`.', `As in \`${create} reviewer --yes\`.`],
      ['`create-subagent list` shows them.', `\`${run} list\` shows them.`],
      ['Run "create-subagent check --fix".', `Run "${run} check --fix".`],
      ['Try:\n  npx create-subagent rehearse', `Try:\n  ${run} rehearse`],
      ['This is a bug in create-subagent.', 'This is a bug in create-subagent.'],
      ['create-subagent never overwrites it', 'create-subagent never overwrites it'],
    ]) {
      assert.is(adaptHint(hint, under(userAgent)), expected);
    }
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
  const continued = "  npm create subagent -- custom \\\n    --allow-path 'db/**'";
  assert.is(adaptOutput(continued, env), continued);
});

test('quoted files and diffs are shown as they are', () => {
  const quoted = '│ Run `npx create-subagent check`\n\n@@ -1,2 +1,2 @@\n  npx create-subagent list';
  const hint = '\n\nSee `create-subagent check`.';
  assert.is(
    adaptOutput(quoted + hint, PNPM),
    `${quoted}\n\nSee \`pnpm dlx create-subagent check\`.`,
  );
});

test('in JSON only hints change, and only the command that they start with', () => {
  const command = 'npx create-subagent check';
  const refusal = {
    command,
    allowWith: `npx create-subagent update a --allow-command '${command}'`,
  };
  assert.equal(JSON.parse(JSON.stringify(refusal, adaptJson(PNPM))), {
    command,
    allowWith: `pnpm dlx create-subagent update a --allow-command '${command}'`,
  });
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

test('errors and help name the manager in use', () => {
  const repo = project();
  const { error } = fails(repo.run(['--', '--json'], { env: PNPM }), 2).json;
  assert.match(error.hint, '`pnpm create subagent reviewer --yes`');
  assert.match(repo.run(['--', '--help'], { env: PNPM }).stdout, '  pnpm create subagent\n');
});

test.run();
