import assert from 'node:assert/strict';
import fs from 'fs-extra';
import { test } from 'uvu';
import { create, fails, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { project, snapshot } from '../support/project.ts';
import { releasedRepo } from '../wiring/support.ts';
import { A, agent, hooked, settings } from './support.ts';

const file = (name) => `.claude/agents/${name}.md`;

function changes(repo, args = ['--base', 'main']) {
  const { json } = repo.run(['check', '--json', ...args]);
  return json.changes.map(({ agent, text, wider }) => `${wider ? '!' : ' '} ${agent} ${text}`);
}

function branched(repo) {
  repo.commit();
  repo.git('switch', '-qc', 'work');
  return repo;
}

test('new, gone, woken and changed agents are listed, committed or not, and moved ones are not', () => {
  const repo = branched(
    project({
      [A]: agent('tools: Read, WebFetch'),
      [file('gone')]: agent('tools: Read', 'gone'),
      [file('moved')]: agent('tools: Read', 'moved'),
      [file('parked')]: `\n${agent('tools: Bash', 'parked')}`,
    }),
  );
  repo.git('rm', '-q', file('gone'));
  repo.git('mv', file('moved'), file('é moved'));
  repo.write({ [A]: agent('tools: Read, Write, mcp__db\npermissionMode: acceptEdits') });
  repo.commit();
  repo.write({
    [file('new')]: agent('model: opus', 'new'),
    [file('parked')]: agent('tools: Bash', 'parked'),
  });
  const before = snapshot(repo.root);
  assert.deepEqual(changes(repo), [
    '! a gains Write',
    '! a gains mcp__db',
    '  a loses WebFetch',
    '! a permission mode: default → acceptEdits',
    '! new is new, with tools: all; guard: none',
    '! parked is new, with tools: Bash; guard: none',
    '  gone no longer loads',
  ]);
  assert.deepEqual(changes(repo, [file('new'), '--base', 'main']), [
    '! new is new, with tools: all; guard: none',
  ]);
  assert.deepEqual(snapshot(repo.root), before);
});

test('a dropped guard is more power, and so is one that settings turn off', () => {
  const repo = project();
  create(repo, 'reviewer');
  branched(repo).write({ '.claude/settings.json': '{"disableAllHooks":true}' });
  assert.deepEqual(changes(repo), ['! reviewer hook: read-only → broken']);
  repo.git('restore', '.');
  succeeds(repo.run(['update', 'reviewer', '--hook', 'none', '--yes', '--no-probe']));
  assert.match(
    repo.run(['check', '--base', 'main']).stdout,
    /^ {2}! reviewer: hook: read-only → none$/m,
  );
});

test('an altered hook of its own is more power', () => {
  const repo = branched(project({ [A]: hooked({ command: 'exit 2' }) }));
  repo.write({ [A]: hooked({ command: 'exit 0' }) });
  assert.deepEqual(changes(repo), [
    '! a gains a PreToolUse hook: exit 0',
    '! a a PreToolUse hook is removed or altered',
  ]);
});

test('a new hook of any event is more power', () => {
  const repo = branched(project({ [A]: agent('tools: Read') }));
  repo.write({
    [A]: agent('tools: Read\nhooks: {Stop: [{hooks: [{type: command, command: date}]}]}'),
  });
  assert.deepEqual(changes(repo), ['! a gains a Stop hook: date']);
});

test('a change to the settings shows, for the agents that it bears on', () => {
  const before = { permissions: { deny: ['WebFetch', 'Bash(curl *)', 'Agent(parked)'] } };
  const repo = project({
    [A]: agent('tools: Read, Bash, WebFetch\nobserver: parked'),
    [file('parked')]: agent('tools: Read', 'parked'),
    [file('lead')]: agent('tools: Agent(a), Read', 'lead'),
    [file('open')]: agent('disallowedTools: Bash, WebFetch', 'open'),
    ...settings({ ...before, agent: 'lead' }),
  });
  create(repo, 'reviewer');
  const { hooks } = JSON.parse(repo.read('.claude/settings.json'));
  branched(repo).write({
    '.mcp.json': '{"mcpServers":{"db":{"command":"db"}}}',
    ...settings({
      hooks,
      permissions: { allow: ['Bash(make *)'] },
      env: { CLAUDE_CODE_EXPERIMENTAL_OBSERVER_AGENTS: '1' },
    }),
  });
  assert.deepEqual(changes(repo), [
    '! a gains WebFetch',
    '! a starts the observer parked, which has tools of its own',
    '! a the settings now approve Bash(make *)',
    '! a the settings no longer deny Bash(curl *)',
    '! lead no longer runs as the main thread, which is free of its limits',
    '! lead the settings no longer deny Agent(parked)',
    '! open inherits the tools of mcp__db',
    '! open the settings no longer deny Agent(parked)',
    '! parked the settings no longer keep it from starting',
  ]);
});

test('a tool that the settings take away here is a gain all the same', () => {
  const repo = branched(
    project({ [A]: agent(), ...settings({ permissions: { deny: ['Bash'] } }) }),
  );
  repo.write({ [A]: agent('tools: Read, Bash') });
  assert.deepEqual(changes(repo), ['! a gains Bash wherever the settings do not take it away']);
});

test('what the base gained since the branch left it is no change here', () => {
  const repo = branched(project({ [A]: agent('tools: Read, Bash') }));
  repo.git('switch', '-q', 'main');
  repo.write({ [A]: agent() });
  repo.commit();
  repo.git('switch', '-q', 'work');
  assert.match(
    succeeds(repo.run(['check', '--base', 'main'])).stdout,
    /No agent's powers have changed/,
  );
});

posixTest('a change behind a link is seen', () => {
  const repo = project({ 'one.md': agent(), 'agents/b.md': agent('tools: Read', 'b') });
  fs.ensureDirSync(repo.path('.claude'));
  fs.symlinkSync('../agents', repo.path('.claude/agents'));
  fs.symlinkSync('../one.md', repo.path(A));
  branched(repo).write({
    'one.md': agent('tools: Read, Edit'),
    'agents/b.md': agent('tools: Read, Write', 'b'),
  });
  assert.deepEqual(changes(repo), ['! a gains Edit', '! b gains Write']);
});

const STRICT = ['check', '--strict', '--base', 'main'];

test('a gain in a package, a plugin or an ignored file fails --strict, unless it is trusted', () => {
  const repo = project({
    [A]: agent(),
    'old/.claude/agents/old.md': agent('tools: Read', 'old'),
    '.gitignore': 'build\n',
    'build/.claude/agents/copy.md': 'Does not load.',
  });
  branched(repo).git('rm', '-rq', 'old');
  succeeds(repo.run(STRICT));
  repo.write({
    'vendor/é/.claude/agents/open.md': agent('tools: Bash', 'open'),
    'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
    'kit/agents/b.md': agent('tools: Write', 'b'),
    [file('draft')]: agent('tools: Edit', 'draft'),
    '.claude/subagents.config.yaml': `ignore: [${file('draft')}]`,
  });
  assert.deepEqual(
    changes(repo).map((line) => line.replace(/, with.*/, '')),
    ['! draft is new', '! kit:b is new', '! open is new', '  old no longer loads'],
  );
  fails(repo.run(STRICT), 1, /^open \(vendor\/é\)/m, /gained power.*--trust/);
  succeeds(repo.run([...STRICT, '--trust']));
  assert.equal(repo.run(['check', 'open', '--json']).json.agents.length, 1);
});

test('settings that get around a guard fail --strict, even where every finding is ignored', () => {
  const repo = project({ '.claude/subagents.config.yaml': 'ignore: ["**"]' });
  create(repo, 'reviewer');
  fs.removeSync(repo.path('.claude/settings.local.json'));
  const settings = JSON.parse(branched(repo).read('.claude/settings.json'));
  for (const [changed, gain] of [
    [{ ...settings, env: { NODE_OPTIONS: '--require ./x.js' } }, /! reviewer: .*broken/],
    [{ agent: 'reviewer' }, /! reviewer: (?:.*broken|now runs without its guard)/],
  ]) {
    repo.write({ '.claude/settings.json': JSON.stringify(changed) });
    fails(repo.run(STRICT), 1, gain);
  }
});

posixTest('a new link to agents that the base already held is a gain', () => {
  const repo = branched(project({ [A]: agent(), 'stash/agents/b.md': agent('tools: Bash', 'b') }));
  fs.ensureDirSync(repo.path('api'));
  fs.symlinkSync('../stash', repo.path('api/.claude'));
  assert.match(changes(repo).join(), /^! b is new/);
});

test('a base that is not there is an error, and is never taken for an option', () => {
  const repo = branched(project({ [A]: agent() }));
  for (const ref of ['absent', '--output=x', ''])
    fails(repo.run(['check', `--base=${ref}`]), 1, /There is no commit/);
  fails(project({}, { git: false }).run(['check', '--base', 'main']), 1, /needs a git repository/);
});

test("in Markdown, users' text stays text", () => {
  const repo = project({ [A]: agent('tools: Read', '"a | <b>[c](d)\\n# e"') });
  const { stdout } = repo.run(['check', '--format', 'markdown']);
  assert.ok(
    stdout.includes('\n| a \\| \\<b\\>\\[c\\](d)\\\\n\\# e | inherit | Read | none |  |\n'),
    stdout,
  );
});

test('moving to the guard of a newer release changes no power', () => {
  const repo = branched(releasedRepo('0.2.0'));
  succeeds(repo.run(['check', '--fix']));
  assert.ok(repo.has('.claude/hooks/subagent-guard/README.md'));
  assert.deepEqual(changes(repo), []);
});

test.run();
