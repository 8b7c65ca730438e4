// fixtures/lock-2.json is a project in which release 0.2.0 adopted two agents that hold passwords.
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parseDocument } from 'yaml';
import { create, edit } from '../support/expect.ts';
import { fixture, project, snapshot } from '../support/project.ts';
import { AGENTS, agentText, run } from './support.ts';

const DB = `${AGENTS}/mydb.md`;
const LOCK = '.claude/subagents.lock.yaml';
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

function cloneOf(repo) {
  repo.commit();
  const clone = project({}, { git: false });
  clone.git('clone', '-q', repo.root, '.');
  return clone;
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

for (const [title, files] of Object.entries({
  '.gitignore': { '.gitignore': 'my*.md\n' },
  'the local list of git': { '.git/info/exclude': 'my*.md' },
})) {
  test(`nothing of an agent that is ignored by ${title} reaches a tracked file`, () => {
    const repo = project();
    const tools = 'tools: Read, Bash(psql --password=hunter2:*)';
    repo.write({ ...files, [DB]: agentText('mydb', `${tools}\n${SECRETS}`) });
    create(repo, 'reviewer');
    const before = { ...snapshot(repo.root), exclude: repo.read('.git/info/exclude') };
    run(repo, ['adopt', 'mydb']);
    assert.equal([...committedWith(repo, 'hunter2'), ...committedWith(repo, 'mydb')], []);
    assert.is(run(repo, ['status', '--json']).json.agents.length, 2);
    assert.is(run(cloneOf(repo), ['status', '--json']).json.agents.length, 1);
    run(repo, ['remove', 'mydb']);
    assert.equal({ ...snapshot(repo.root), exclude: repo.read('.git/info/exclude') }, before);
  });
}

test('nor does anything of a generated agent that is ignored, until it is shared', () => {
  const repo = project({ '.gitignore': 'my*.md\n' });
  create(repo, 'reviewer', '--name', 'mydb', '--allow-command', 'psql --password=hunter2');
  assert.equal([...committedWith(repo, 'hunter2'), ...committedWith(repo, 'mydb')], []);
  fs.removeSync(repo.path('.gitignore'));
  run(repo, ['update']);
  assert.is(run(cloneOf(repo), ['status', '--json']).json.agents.length, 1);
});

test('a rule that would take a private file back in stops the run', () => {
  const repo = project({ '.gitignore': 'my*.md\n!*.json\n', [DB]: agentText('mydb') });
  const before = snapshot(repo.root);
  assert.match(run(repo, ['adopt', 'mydb'], 1).output, '/.claude/hooks/mydb.policy.json');
  assert.equal(snapshot(repo.root), before);
});

test('update cleans a lock of format 2, whose agents still come back as they were', () => {
  const { files, originals } = fixture('lock-2.json');
  const repo = project(files);
  const clone = cloneOf(repo);
  const { agents } = clone.run(['status', '--json']).json;
  assert.equal(
    agents.map(({ name }) => name),
    ['shared'],
  );
  run(clone, ['update']);
  assert.equal(committedWith(clone, 'hunter2'), [`${AGENTS}/shared.md`]);

  const { output } = run(repo, ['update']);
  assert.match(output, 'git rm --cached .claude/hooks/mydb.policy.json');
  assert.match(output, 'earlier commits');
  assert.equal(committedWith(repo, 'hunter2'), [`${AGENTS}/shared.md`]);
  run(repo, ['status']);
  run(repo, ['remove', 'mydb', 'shared']);
  assert.equal(snapshot(repo.root), originals);
});

test("update cleans a lock of format 2 that lists only a teammate's private agent", () => {
  const { files } = fixture('lock-2.json');
  const lock = parseDocument(files[LOCK]);
  lock.deleteIn(['agents', 'shared']);
  const repo = project({ ...files, [LOCK]: lock.toString() });
  fs.removeSync(repo.path(`${AGENTS}/shared.md`));
  const clone = cloneOf(repo);
  assert.equal(committedWith(clone, 'hunter2'), [LOCK]);

  assert.match(run(clone, ['update']).output, 'earlier commits');
  assert.equal(committedWith(clone, 'hunter2'), []);
  assert.is(clone.git('status', '--short').trim(), `M  ${LOCK}`);

  repo.write({ [LOCK]: clone.read(LOCK) });
  run(repo, ['update']);
  run(repo, ['status', '--strict']);
});

test.run();
