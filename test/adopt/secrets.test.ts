import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { edit } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { AGENTS, agentText, run } from './support.ts';

const DB = `${AGENTS}/mydb.md`;
const SERVER = `mcpServers:
  - pg:
      command: pg-mcp
      args: [--password, hunter2]
      env:
        PGPASSWORD: hunter2`;
const HOOK = `hooks:
  Stop:
    - hooks:
        - type: command
          command: notify --token hunter2`;
const SECRETS = `# login hunter2\nnote: hunter2\ninitialPrompt: Log in with hunter2.\n${SERVER}\n${HOOK}`;

/** The files that a commit of everything would hold, and that have this text in name or content. */
function committedWith(repo, text) {
  repo.git('add', '-A');
  const files = repo.git('ls-files').split('\n');
  return files.filter((file) => (file + repo.read(file)).includes(text));
}

test('the lock holds no value of a tracked agent that giving it back does not need', () => {
  const repo = project({ [DB]: agentText('mydb', `tools: Bash(ls:*)\n${SECRETS}`) });
  const before = snapshot(repo.root);
  run(repo, ['adopt', 'mydb']);
  assert.equal(committedWith(repo, 'hunter2'), [DB]);
  run(repo, ['status', '--strict']);
  run(repo, ['remove', 'mydb']);
  assert.equal(snapshot(repo.root), before);
});

test('status still sees a new or changed server, but not a changed password', () => {
  const repo = project({ [DB]: agentText('mydb', `tools: Bash\n${SERVER}`) });
  run(repo, ['adopt', 'mydb']);
  edit(repo, DB, 'PGPASSWORD: hunter2', 'PGPASSWORD: other');
  run(repo, ['status']);
  edit(repo, DB, 'pg-mcp', 'other-mcp');
  assert.match(run(repo, ['status'], 1).stdout, 'weakened');
});

test('hooks that adoption had to lay out anew leave the lock once they are edited', () => {
  const hooks = "hooks: {Stop: [{hooks: [{type: command, command: 'notify hunter2'}]}]}";
  const repo = project({ [DB]: agentText('mydb', `tools: Bash\n${hooks}`) });
  const before = snapshot(repo.root);
  run(repo, ['adopt', 'mydb']);
  run(repo, ['remove', 'mydb']);
  assert.equal(snapshot(repo.root), before);

  run(repo, ['adopt', 'mydb']);
  edit(repo, DB, 'hunter2', 'me');
  run(repo, ['update']);
  assert.equal(committedWith(repo, 'hunter2'), []);
});

test.run();
