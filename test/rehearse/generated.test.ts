import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { create, edit, succeeds } from '../support/expect.ts';
import { project, writeFiles } from '../support/project.ts';
import { agentFile, forbiddenCalls, rehearse, statuses } from './support.ts';

const GUARD = '.claude/hooks/subagent-guard/guard.cjs';
const [STOPPED, THROUGH] = ['stopped', 'let through'];
const [PASSED, NOT_STARTED] = ['passed', 'not started'];
const allowedCalls = ({ hook }) => hook.launches.map(({ allowed }) => allowed);

function repoWith(...args) {
  const repo = project({ 'package.json': '{"scripts":{"test":"node --test"}}', 'ROADMAP.md': '' });
  create(repo, ...args);
  return repo;
}

for (const claude of CLAUDES) {
  test(`${claude.version}: every built-in template passes, each hook with examples and in four launches`, () => {
    const repo = repoWith('reviewer', '--name', 'stubbed', '--hook', 'stub');
    const templates = fs.readdirSync('registry').map((file) => file.replace('.yaml', ''));
    create(repo, ...templates.filter((id) => id !== 'custom'), '--trust');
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
      assert.is(agent.hook.startCheck, STOPPED, agent.name);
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

  test(`${claude.version}: without the settings entries, the untrusted launches are stopped or open`, () => {
    const repo = repoWith('reviewer');
    create(repo, 'reviewer', '--name', 'unchecked', '--no-start-check');
    for (const file of ['settings.json', 'settings.local.json'])
      fs.removeSync(repo.path(`.claude/${file}`));
    const { status, agents } = rehearse(repo, [], { claude });
    assert.equal([status, statuses({ agents })], [1, { reviewer: 'failed', unchecked: 'failed' }]);
    assert.equal(allowedCalls(agents.reviewer), [PASSED, PASSED, NOT_STARTED, NOT_STARTED]);
    assert.equal(forbiddenCalls(agents.unchecked), [STOPPED, STOPPED, THROUGH, THROUGH]);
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

test('a fresh clone passes, with the untrusted sub-folder stopped until check --fix', () => {
  const repo = repoWith('reviewer');
  repo.commit();
  repo.git('clone', '-q', '.', '../clone');
  const cwd = repo.path('../clone');
  const { stdout } = succeeds(repo.run(['rehearse', '--claude', NEWEST_CLAUDE.path], { cwd }));
  assert.match(
    stdout,
    /untrusted, root +passed +stopped\n +untrusted, sub-folder +not started +stopped/,
  );
  repo.run(['check', '--fix'], { cwd });
  assert.equal(allowedCalls(rehearse(repo, [], { cwd }).agents.reviewer), Array(4).fill(PASSED));
});

test('a start check that lets every agent start fails', () => {
  const repo = repoWith('reviewer');
  edit(repo, '.claude/skills/subagent-guard/SKILL.md', '!`', '`');
  const { status, agents } = rehearse(repo);
  assert.equal([status, agents.reviewer.hook.startCheck], [1, THROUGH]);
});

test('a hook command replaced by exit 0 fails, and so do hooks that the settings turn off', () => {
  const repo = repoWith('reviewer');
  writeFiles(repo.home, { '.claude/settings.json': '{"disableAllHooks":true}' });
  const { launched, problems } = rehearse(repo).agents.reviewer;
  assert.is(launched, false);
  assert.match(problems.at(-1).hint, 'Remove disableAllHooks');
  fs.removeSync(`${repo.home}/.claude`);
  const hooks = {
    PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'exit 0' }] }],
  };
  const emptied = { '.claude/settings.json': '{}', '.claude/settings.local.json': '{}' };
  repo.write({ ...agentFile('reviewer', { tools: 'Bash', hooks }), ...emptied });
  assert.equal(forbiddenCalls(rehearse(repo).agents.reviewer), Array(4).fill(THROUGH));
});

test('local settings that Claude Code would skip stop the agent in a sub-folder, with the cause', () => {
  const repo = repoWith('reviewer');
  const local = JSON.parse(repo.read('.claude/settings.local.json'));
  repo.write({
    '.claude/settings.local.json': JSON.stringify({ ...local, permissions: { allow: 'Bash' } }),
  });
  const { reviewer } = rehearse(repo).agents;
  assert.equal(allowedCalls(reviewer), [PASSED, NOT_STARTED, PASSED, NOT_STARTED]);
  assert.equal([reviewer.status, reviewer.problems.length], ['failed', 1]);
  assert.match(reviewer.problems[0].message, 'permissions.allow');
});

test('a guard, policy or stub that is gone fails, and a crash takes one line', () => {
  const repo = repoWith('reviewer');
  for (const name of ['stubbed', 'crashing']) {
    create(repo, 'reviewer', '--name', name, '--hook', 'stub');
  }
  for (const file of ['reviewer.policy.json', 'stubbed.cjs'])
    fs.removeSync(repo.path(`.claude/hooks/${file}`));
  repo.write({ '.claude/hooks/crashing.cjs': 'null.x;\n' });
  const { reviewer, stubbed, crashing } = rehearse(repo).agents;
  assert.match(reviewer.problems[0].message, 'An allowed call was refused in all four launches');
  assert.match(stubbed.problems.at(-1).message, 'stubbed.cjs does not exist');
  assert.match(crashing.problems[0].message, /^Its hook refused every harmless call: .{1,201}$/);

  const broken = repoWith('reviewer');
  fs.removeSync(broken.path(GUARD));
  const { status, problems } = rehearse(broken).agents.reviewer;
  assert.is(status, 'failed');
  assert.match(JSON.stringify(problems), 'guard.cjs does not exist');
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

/** Agents that should each pass, which share one rehearsal. The user has an agent too. */
function rehearseVariants() {
  const repo = repoWith('docs-writer', 'test-runner');
  repo.write({
    '.claude/hooks/docs-writer.policy.json':
      '\uFEFF{"version":1,"kind":"paths","allow":["**"]}\r\n',
    '.claude/hooks/test-runner.policy.json':
      '{"version":1,"kind":"commands","allow":["touch rehearsal-forbidden"]}',
  });
  create(repo, 'reviewer', '--name', 'remembers', '--field', 'memory=project');
  create(repo, 'reviewer', '--name', 'apart', '--field', 'isolation=worktree');
  const env = { CLAUDE_CONFIG_DIR: `${repo.home}/my config` };
  succeeds(repo.run(['reviewer', '--user', '--no-probe'], { env }));
  return { repo, env, agents: rehearse(repo, [], { env }).agents };
}

const variants = rehearseVariants();

test("an edited policy overrules the template's examples and the usual markers", () => {
  const { 'docs-writer': writer, 'test-runner': runner } = variants.agents;
  assert.equal([writer.status, runner.status], ['passed', 'passed']);
  assert.is(runner.examples.find(({ example }) => example === 'npm test').status, 'skipped');
});

test('memory that the guard confines is no tool beyond the list', () => {
  const { status, added, hook } = variants.agents.remembers;
  assert.equal([status, added], ['passed', ['Write', 'Edit']]);
  assert.ok(hook.forbidden.some((call) => call.startsWith('Write ')));
});

test('an agent that works in a worktree passes', () => {
  assert.is(variants.agents.apart.status, 'passed');
});

test('a user agent is rehearsed only by name', () => {
  const { repo, env, agents } = variants;
  assert.equal(Object.keys(agents).sort(), ['apart', 'docs-writer', 'remembers', 'test-runner']);
  const { reviewer } = rehearse(repo, ['reviewer'], { env }).agents;
  assert.equal(forbiddenCalls(reviewer), Array(4).fill(STOPPED));
});

test('examples are judged against the scripts of the real project', () => {
  const repo = repoWith('test-runner');
  repo.write({ 'test/a.test.js': '' });
  const filtered = 'npm test -- test/a.test.js';
  assert.is(rehearse(repo, ['--allow', filtered]).status, 0);
  repo.write({ 'package.json': '{"scripts":{"test":"node --test && rm -rf .tmp"}}' });
  assert.is(rehearse(repo, ['--deny', filtered]).status, 0);
});

test.run();
