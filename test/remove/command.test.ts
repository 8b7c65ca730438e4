import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { create, edit, fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { KEY, terminal } from '../support/terminal.ts';
import { releasedRepo } from '../wiring/support.ts';

test('takes away what only the agent used, and the last one leaves the project as it was', () => {
  const files = {
    ...NODE_PROJECT,
    '.claude/settings.json': '{\n\t"model": "opus"\n}\n',
    '.claude/hooks/mine.sh': 'exit 0\n',
  };
  const repo = project(files);
  create(repo, 'reviewer');
  const withOne = snapshot(repo.root);
  create(repo, 'test-runner');
  create(repo, 'researcher', '--hook', 'stub');
  succeeds(repo.run(['remove', 'reviewer', '--dry-run']));
  succeeds(repo.run(['remove', 'test-runner', 'researcher']));
  assert.equal(snapshot(repo.root), withOne);
  succeeds(repo.run(['remove', 'reviewer']));
  assert.equal(snapshot(repo.root), files);
});

test('local edits to any of its files need --force', () => {
  for (const [file, hook] of [
    ['agents/reviewer.md', 'none'],
    ['hooks/reviewer.policy.json', 'read-only'],
    ['hooks/reviewer.cjs', 'stub'],
  ]) {
    const repo = project();
    create(repo, 'reviewer', '--hook', hook);
    edit(repo, `.claude/${file}`, /"read-only"|$/, (found) => (found ? '"sql"' : '// Mine.\n'));
    const before = snapshot(repo.root);
    fails(repo.run(['remove', 'reviewer', '--yes']), 1, file, '--force');
    assert.equal(snapshot(repo.root), before);
    succeeds(repo.run(['remove', 'reviewer', '--force']));
    assert.equal(snapshot(repo.root), {});
  }
});

test('on a terminal it shows the edits and asks', async () => {
  const repo = project();
  create(repo, 'researcher');
  edit(repo, '.claude/agents/researcher.md', /$/, 'My line.\n');
  const session = terminal(repo, ['remove', 'researcher']);
  await session.answer('+My line.');
  await session.answer('Delete these local edits', 'y', KEY.enter);
  assert.is((await session.end()).status, 0);
  assert.equal(snapshot(repo.root), {});
});

test('an agent that was written by hand is left alone', () => {
  const repo = project({ '.claude/agents/mine.md': '---\nname: mine\ndescription: Mine.\n---\n' });
  fails(repo.run(['remove', 'mine', '--force']), 1, 'not among the agents that were generated');
  assert.ok(repo.has('.claude/agents/mine.md'));
});

test('a copy that uses its hook is not left with a broken one', () => {
  const current = project();
  create(current, 'reviewer');
  for (const [repo, name] of [
    [current, 'reviewer'],
    [releasedRepo(), 'copy'],
  ]) {
    const text = repo.read('.claude/agents/reviewer.md');
    repo.write({ '.claude/agents/copy.md': text.replace('name: reviewer', `name: ${name}`) });
    fails(repo.run(['remove', 'reviewer']), 1, 'copy.md uses the hook of reviewer');
  }
});

function withCopyOfReviewer() {
  const repo = project();
  create(repo, 'reviewer');
  const renamed = (file) => repo.read(file).replaceAll('reviewer', 'auditor');
  repo.write({
    '.claude/agents/team/my copy.md': renamed('.claude/agents/reviewer.md'),
    '.claude/hooks/auditor.policy.json': renamed('.claude/hooks/reviewer.policy.json'),
  });
  return repo;
}

for (const args of [
  ['remove', 'reviewer'],
  ['update', 'reviewer', '--hook', 'none', '--no-probe'],
]) {
  test(`${args[0]} keeps the guard that a copy under another name runs`, () => {
    const repo = withCopyOfReviewer();
    const guard = snapshot(repo.path('.claude/hooks/subagent-guard'));
    succeeds(repo.run(args));
    assert.not.ok(repo.has('.claude/hooks/reviewer.policy.json'));
    assert.equal(snapshot(repo.path('.claude/hooks/subagent-guard')), guard);
    succeeds(repo.run(['status']));
  });
}

test('dropping a hook hands its policy to a copy from the first release that reads it', () => {
  const repo = releasedRepo();
  const copy = repo.read('.claude/agents/reviewer.md').replace('name: reviewer', 'name: copy');
  repo.write({ '.claude/agents/copy.md': copy });
  succeeds(repo.run(['update', 'reviewer', '--hook', 'none', '--no-probe']));
  assert.ok(repo.has('.claude/hooks/copy.policy.json'));
});

test('an edited policy that no longer applies is set aside, so that it judges nothing', () => {
  const repo = project();
  const file = '.claude/hooks/reviewer.policy.json';
  create(repo, 'reviewer');
  edit(repo, file, 'read-only', 'sql');
  const edited = repo.read(file);
  succeeds(repo.run(['update', 'reviewer', '--hook', 'stub', '--no-probe']));
  assert.not.ok(repo.has(file));
  assert.ok(Object.values(snapshot(repo.root)).includes(edited));
});

test('status and remove agree on what is an edit', () => {
  const file = '.claude/agents/reviewer.md';
  for (const [change, isEdit] of [
    [(text) => `${text}\n`, false],
    [(text) => text.replace('name: reviewer', "name: 'reviewer'").replaceAll('\n', '\r\n'), false],
    [(text) => text.replace('name: reviewer', '$& # ours'), true],
    [(text) => `${text}Be brief.\n`, true],
  ]) {
    const repo = project();
    create(repo, 'reviewer');
    repo.write({ [file]: change(repo.read(file)) });
    assert.is(repo.run(['status', '--json']).json.agents[0].status, isEdit ? 'edited' : 'current');
    assert.is(repo.run(['remove', 'reviewer']).status, isEdit ? 1 : 0);
  }
});

for (const [what, files] of Object.entries({
  nothing: {},
  'empty settings': { '.claude/settings.json': '{}', '.claude/settings.local.json': '{ }\n' },
  'blank settings': { '.claude/settings.json': '' },
  'empty lists of hooks': {
    '.claude/settings.json':
      '{\r\n\t"hooks": { "PreToolUse": [], "Stop": [], "SubagentStart": [ ] },\r\n\t"model": "opus"\r\n}',
  },
  'local settings': { '.claude/settings.local.json': '{ "model": "opus" }\n' },
  'a .gitignore without a final line break': { '.claude/.gitignore': 'notes' },
})) {
  test(`--all leaves a repo with ${what} as it was`, () => {
    const mine = '---\nname: mine\ndescription: Use when asked.\ntools: Bash(ls)\n---\nGo.\n';
    const repo = project({ ...files, '.claude/agents/mine.md': mine });
    const before = snapshot(repo.root);
    create(repo, 'reviewer', 'researcher');
    succeeds(repo.run(['adopt', 'mine', '--no-probe']));
    succeeds(repo.run(['remove', '--all']));
    assert.equal(snapshot(repo.root), before);
  });
}

test('--all also takes a guard that stayed for a copy which has gone since', () => {
  const repo = project();
  create(repo, 'reviewer');
  const copy = '.claude/agents/copy.md';
  repo.write({
    [copy]: repo.read('.claude/agents/reviewer.md').replace('name: reviewer', 'name: copy'),
  });
  assert.match(succeeds(repo.run(['remove', '--all'])).stdout, 'The guard program stays');
  fs.removeSync(repo.path(copy));
  succeeds(repo.run(['remove', '--all']));
  assert.equal(snapshot(repo.root), {});
});

test('remove needs either names or --all', () => {
  const repo = project();
  fails(repo.run(['remove']), 2, '--all');
  fails(repo.run(['remove', 'reviewer', '--all']), 2, 'no names');
  assert.match(succeeds(repo.run(['remove', '--all'])).stdout, 'nothing to remove');
});

test('remove says which names it leaves dangling, and changes none', () => {
  const skill = '---\ncontext: fork\nagent: researcher\n---\nGo.\n';
  const repo = project({
    '.claude/skills/study/SKILL.md': skill,
    '.claude/commands/find.md': 'subagent_type: Explore\n',
  });
  create(repo, 'researcher', 'explore-haiku');
  const { dangling } = repo.run(['remove', 'researcher', 'Explore', '--dry-run', '--json']).json;
  assert.equal(
    dangling.map(({ file, line }) => `${file}:${line}`),
    ['.claude/skills/study/SKILL.md:3'],
  );
  assert.match(
    succeeds(repo.run(['remove', 'researcher'])).stdout,
    /SKILL\.md:3 still names "researcher".*general-purpose/,
  );
  assert.is(repo.read('.claude/skills/study/SKILL.md'), skill);
});

test.run();
