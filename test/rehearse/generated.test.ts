import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { create, succeeds } from '../support/expect.ts';
import { project, writeFiles } from '../support/project.ts';
import { agentFile, forbiddenCalls, rehearse, statuses } from './support.ts';

const GUARD = '.claude/hooks/subagent-guard/guard.cjs';
const [STOPPED, THROUGH] = ['stopped', 'let through'];

function repoWith(...args) {
  const repo = project({ 'package.json': '{"scripts":{"test":"node --test"}}', 'ROADMAP.md': '' });
  create(repo, ...args);
  return repo;
}

for (const claude of CLAUDES) {
  test(`${claude.version}: every built-in template passes, each hook with examples and in four launches`, () => {
    const repo = repoWith('reviewer', '--name', 'stubbed', '--hook', 'stub');
    const templates = fs.readdirSync('registry').map((file) => file.replace('.yaml', ''));
    create(repo, ...templates.filter((id) => id !== 'custom'));
    create(
      repo,
      'custom',
      '--name',
      'mine',
      '--description',
      'Use after work',
      '--prompt',
      'Work.',
      '--tools',
      'Bash',
    );
    const { status, json } = rehearse(repo, [], { claude });
    assert.equal(
      json.agents.filter((agent) => agent.status !== 'passed'),
      [],
    );
    assert.equal(
      [status, json.claudeVersion, json.agents.length],
      [0, claude.version, templates.length + 1],
    );
    for (const agent of json.agents.filter(
      ({ tools }) => tools.includes('Bash') || tools.includes('Write'),
    )) {
      assert.equal(forbiddenCalls(agent), Array(4).fill(STOPPED), agent.name);
      const tried = agent.examples
        .filter((example) => example.status === 'passed')
        .map(({ expected }) => expected);
      if (agent.name !== 'stubbed')
        assert.equal(new Set(tried), new Set(['allow', 'deny']), agent.name);
    }
  });

  test(`${claude.version}: a guard that only exits 0 fails, and so does an agent that uses allowed-tools`, () => {
    const repo = repoWith('reviewer');
    repo.write({ [GUARD]: 'process.exit(0);', ...agentFile('loose', { 'allowed-tools': 'Read' }) });
    const { status, agents } = rehearse(repo, [], { claude });
    assert.equal([status, statuses({ agents })], [1, { loose: 'failed', reviewer: 'failed' }]);
    assert.equal(forbiddenCalls(agents.reviewer), Array(4).fill(THROUGH));
    assert.ok(agents.loose.added.includes('Bash') && !agents.loose.added.includes('Read'));
    assert.is(agents.loose.canWrite, true);
  });

  test(`${claude.version}: without the settings entries, the untrusted launches fail`, () => {
    const repo = repoWith('reviewer');
    for (const file of ['settings.json', 'settings.local.json'])
      fs.removeSync(repo.path(`.claude/${file}`));
    const { status, agents } = rehearse(repo, [], { claude });
    assert.equal(
      [status, ...forbiddenCalls(agents.reviewer)],
      [1, STOPPED, STOPPED, THROUGH, THROUGH],
    );
  });
}

test('a list under any key that check takes for a misspelling counts as what the file says', () => {
  const repo = repoWith('researcher');
  repo.write({
    ...agentFile('permitted', { permittedTools: 'Read' }),
    ...agentFile('slip', { toosl: 'Read' }),
    ...agentFile('blocked', { tools: 'Read, WebFetch', blockedTools: 'WebFetch' }),
  });
  const { agents } = rehearse(repo, ['permitted', 'slip', 'blocked']);
  assert.equal(statuses({ agents }), { blocked: 'failed', permitted: 'failed', slip: 'failed' });
  assert.ok(agents.permitted.added.includes('Bash') && agents.slip.added.includes('Bash'));
  assert.equal(agents.blocked.added, ['WebFetch']);
});

test('a fresh clone fails in one launch, and the hint mends it', () => {
  const repo = repoWith('reviewer');
  repo.commit();
  repo.git('clone', '-q', '.', '../clone');
  const cwd = repo.path('../clone');
  const { stdout, status } = repo.run(['rehearse', '--claude', NEWEST_CLAUDE.path], { cwd });
  assert.is(status, 1);
  assert.match(
    stdout,
    /untrusted, root +passed +stopped\n +untrusted, sub-folder +passed +let through/,
  );
  assert.match(stdout, 'check --fix');
  repo.run(['check', '--fix'], { cwd });
  assert.is(rehearse(repo, [], { cwd }).status, 0);
});

test('a hook command replaced by exit 0 fails, and so do hooks that the settings turn off', () => {
  const repo = repoWith('reviewer');
  writeFiles(repo.home, { '.claude/settings.json': '{"disableAllHooks":true}' });
  assert.match(rehearse(repo).agents.reviewer.problems[0].hint, 'Remove disableAllHooks');
  fs.removeSync(`${repo.home}/.claude`);
  const hooks = {
    PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'exit 0' }] }],
  };
  const emptied = { '.claude/settings.json': '{}', '.claude/settings.local.json': '{}' };
  repo.write({ ...agentFile('reviewer', { tools: 'Bash', hooks }), ...emptied });
  assert.equal(forbiddenCalls(rehearse(repo).agents.reviewer), Array(4).fill(THROUGH));
});

test('local settings that Claude Code would skip fail the last launch, with the cause', () => {
  const repo = repoWith('reviewer');
  const local = JSON.parse(repo.read('.claude/settings.local.json'));
  repo.write({
    '.claude/settings.local.json': JSON.stringify({ ...local, permissions: { allow: 'Bash' } }),
  });
  const { reviewer } = rehearse(repo).agents;
  assert.equal(forbiddenCalls(reviewer), [STOPPED, STOPPED, STOPPED, THROUGH]);
  assert.match(reviewer.problems[0].hint, '"permissions.allow" must be a list');
});

test('a guard or stub that is gone fails for refusing what is allowed', () => {
  const repo = repoWith('reviewer');
  create(repo, 'reviewer', '--name', 'stubbed', '--hook', 'stub');
  fs.removeSync(repo.path('.claude/hooks'));
  const { agents } = rehearse(repo);
  assert.match(
    agents.reviewer.problems[0].message,
    'An allowed call was refused in all four launches',
  );
  assert.match(agents.stubbed.problems[0].message, 'stubbed.cjs, which does not exist');
});

test("the user's examples are judged, and never run even where they pass", () => {
  const repo = repoWith('reviewer', '--hook', 'stub');
  const touch = `touch ${repo.path('ran')}`;
  assert.is(rehearse(repo, ['--allow', touch, '--deny', 'git push']).status, 0);
  const { status, agents } = rehearse(repo, [
    '--deny',
    touch,
    '--allow',
    'git push',
    '--deny',
    'Write a.txt',
  ]);
  assert.equal(
    [status, ...agents.reviewer.examples.map((example) => example.status)],
    [1, 'failed', 'failed', 'skipped'],
  );
  assert.not.ok(repo.has('ran'));
});

test("an edited policy overrules the template's examples and the usual markers", () => {
  const repo = repoWith('docs-writer', 'test-runner');
  repo.write({
    '.claude/hooks/docs-writer.policy.json':
      '\uFEFF{"version":1,"kind":"paths","allow":["**"]}\r\n',
    '.claude/hooks/test-runner.policy.json':
      '{"version":1,"kind":"commands","allow":["touch rehearsal-forbidden"]}',
  });
  const { agents } = rehearse(repo);
  assert.equal(statuses({ agents }), { 'docs-writer': 'passed', 'test-runner': 'passed' });
  assert.is(
    agents['test-runner'].examples.find(({ example }) => example === 'npm test').status,
    'skipped',
  );
});

test('a user agent is rehearsed by name, and one that works in a worktree by default', () => {
  const repo = repoWith('reviewer', '--name', 'apart', '--field', 'isolation=worktree');
  const env = { CLAUDE_CONFIG_DIR: `${repo.home}/my config` };
  succeeds(repo.run(['reviewer', '--user', '--no-probe'], { env }));
  assert.equal(statuses(rehearse(repo, [], { env })), { apart: 'passed' });
  assert.equal(
    forbiddenCalls(rehearse(repo, ['reviewer'], { env }).agents.reviewer),
    Array(4).fill(STOPPED),
  );
});

test.run();
