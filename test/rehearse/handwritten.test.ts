import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { posixTest } from '../support/platform.ts';
import { project, writeFiles } from '../support/project.ts';
import { agentFile, forbiddenCalls, hookedFile, rehearse, statuses } from './support.ts';

const [STOPPED, THROUGH] = ['stopped', 'let through'];
const DENIAL = {
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: 'No.',
  },
};

for (const claude of CLAUDES) {
  test(`${claude.version}: reports the model, the tools and the agents that do not launch`, () => {
    const repo = project({
      ...agentFile('reader', {
        tools: 'Read, Bash, Grep, MultiEdit, mcp__db',
        model: 'haiku',
        maxTurns: 1,
      }),
      ...agentFile('partial', { tools: 'Bash(git diff:*)' }),
      ...agentFile('remembers', { tools: 'Read', memory: 'project' }),
      ...agentFile('toolless', { tools: 'Nothing' }),
      ...agentFile('remote', { tools: 'mcp__db' }),
      ...agentFile('denied'),
      '.claude/agents/mute.md': '---\nname: mute\n---\n',
      '.claude/agents/README.md': '# Our agents\n',
      '.claude/settings.json': '{"permissions":{"deny":["Agent(denied)"]}}',
    });
    const { agents } = rehearse(repo, [], { claude });
    const failed = Object.fromEntries(
      ['mute', 'denied', 'partial', 'remembers', 'toolless'].map((name) => [name, 'failed']),
    );
    assert.equal(statuses({ agents }), { ...failed, reader: 'passed', remote: 'not proven' });
    const { model, tools, dropped, untried, canWrite } = agents.reader;
    assert.match(model, 'haiku');
    assert.equal(
      [tools, dropped, untried, canWrite],
      [['Read', 'Bash'], ['Grep', 'MultiEdit'], ['mcp__db'], true],
    );
    assert.equal([agents.partial.added, agents.remembers.added], [['Bash'], ['Write', 'Edit']]);
    assert.match(agents.toolless.problems[0].message, 'zero tools');
  });

  test(`${claude.version}: hooks written the usual ways are shown to be open where they are`, () => {
    const repo = project({
      ...hookedFile('usual', { command: 'sh "$CLAUDE_PROJECT_DIR"/scripts/check.sh' }),
      ...hookedFile('json', {
        command: `grep -q 'rm -rf' && echo '${JSON.stringify(DENIAL)}'; exit 0`,
      }),
      ...hookedFile('late', { command: 'sh scripts/check.sh', async: true }),
      'scripts/check.sh': 'if grep -q "git push"; then exit 2; fi\n',
    });
    const { status, agents } = rehearse(repo, [], { claude });
    assert.is(status, 1);
    assert.equal(forbiddenCalls(agents.usual).toSpliced(1, 1), [STOPPED, THROUGH, THROUGH]);
    assert.equal(forbiddenCalls(agents.json), [STOPPED, STOPPED, THROUGH, THROUGH]);
    assert.equal(forbiddenCalls(agents.late), Array(4).fill(THROUGH));
  });
}

posixTest('an example is not called blocked where Claude Code ignores the denial', () => {
  const denial = JSON.stringify({ hookSpecificOutput: { permissionDecision: 'deny' } });
  const repo = project(hookedFile('a', { command: `grep -q curl && echo '${denial}'; exit 0` }));
  const { status, agents } = rehearse(repo, ['--deny', 'curl x']);
  assert.equal([status, agents.a.examples[0].status], [1, 'failed']);
  assert.match(agents.a.examples[0].message, /ignores its hook's denial.*hookEventName/);
});

posixTest('a hook that says no with exit code 1 fails, unless it does so for every call', () => {
  const repo = project({
    ...hookedFile('picky', { command: 'if grep -q touch; then echo No. >&2; exit 1; fi' }),
    ...hookedFile('needy', { command: 'echo Set TOKEN first. >&2; exit 1' }),
  });
  const { picky, needy } = rehearse(repo).agents;
  assert.match(picky.problems[0].message, /ignores its hook's denial, since it exits with 1/);
  assert.is(needy.status, 'not proven');
});

posixTest('a hook that cannot be reproduced is not proven, and one that cannot work fails', () => {
  const repo = project();
  repo.write({
    ...hookedFile('absolute', { command: `sh ${repo.path('check.sh')}` }),
    ...hookedFile('needy', { command: 'node .claude/hooks/needy.cjs || exit 2' }),
    ...hookedFile('asks', { type: 'prompt', prompt: 'Is it safe?' }),
    ...hookedFile('logger', { command: 'cat >/dev/null' }),
    ...hookedFile('absent', { command: './scripts/absent.sh' }),
    ...hookedFile('deaf', { command: 'case "$TOOL_INPUT" in *touch*) exit 2;; esac' }),
    ...hookedFile('locked', { command: './check.sh' }),
    '.claude/hooks/needy.cjs': "require('../../lib/rules.cjs');",
    'lib/rules.cjs': '',
    'check.sh': 'exit 2',
  });
  const { agents } = rehearse(repo);
  const unproven = Object.fromEntries(
    ['absolute', 'asks', 'logger', 'needy'].map((name) => [name, 'not proven']),
  );
  assert.equal(statuses({ agents }), {
    ...unproven,
    absent: 'failed',
    deaf: 'failed',
    locked: 'failed',
  });
  const { status, agents: tried } = rehearse(repo, ['needy', 'absolute', '--deny', 'git push']);
  assert.equal(
    [status, tried.needy.examples[0].status, tried.absolute.examples[0].status],
    [0, 'not proven', 'not proven'],
  );
  assert.match(tried.needy.notProven[0], 'Cannot find module');
});

test('an example that a hook blocks by its words proves that hook through echo', () => {
  const repo = project(hookedFile('infra', { command: '! grep -q "terraform apply" || exit 2' }));
  const { hook } = rehearse(repo, ['--deny', 'terraform apply']).agents.infra;
  assert.equal(
    [hook.forbidden, forbiddenCalls({ hook })],
    [["echo 'terraform apply'"], [STOPPED, STOPPED, THROUGH, THROUGH]],
  );
});

test('a settings entry whose script picks the agent is rehearsed with it, outside git too', () => {
  const script = `case $(cat) in *'"agent_type":"picked"'*touch*) exit 2;; esac`;
  const hooks = {
    PreToolUse: [{ hooks: [{ type: 'command', command: 'sh .claude/hooks/pick.sh' }] }],
  };
  const files = {
    '.claude/hooks/pick.sh': script,
    '.claude/settings.local.json': JSON.stringify({ hooks }),
  };
  const { picked } = rehearse(
    project({ ...agentFile('picked', { tools: 'Bash' }), ...files }, { git: false }),
  ).agents;
  assert.equal(forbiddenCalls(picked), [STOPPED, THROUGH, STOPPED, THROUGH]);
});

test('of two files with one name and prompt, the one that does not launch fails', () => {
  const [text] = Object.values(agentFile('twin', { tools: 'Read' }));
  const { json } = rehearse(project({ '.claude/agents/a.md': text, '.claude/agents/b.md': text }));
  assert.equal(
    json.agents.map(({ promptMatches }) => promptMatches),
    [false, true],
  );
});

test("from a package, its own agents and the root's are rehearsed, past one batch", () => {
  const names = Array.from({ length: 22 }, (_, index) => `agent-${index}`);
  const repo = project(
    Object.assign({}, ...names.map((name) => agentFile(name, { tools: 'Read' }))),
  );
  writeFiles(repo.path('web'), agentFile('agent-0', { tools: 'Glob' }));
  const { status, json, agents } = rehearse(repo, [], {
    cwd: repo.path('web'),
    claude: CLAUDES[0],
  });
  assert.equal([status, json.agents.length, agents['agent-0'].tools], [0, 22, ['Glob']]);
});

test('a file saved with a BOM, CRLF and accents rehearses like any other', () => {
  const repo = project({
    '.claude/agents/é.md':
      '\uFEFF---\r\nname: é\r\ndescription: Ça\r\ntools: Read\r\n---\r\nÜn\r\ndeux\r\n',
  });
  assert.equal(statuses(rehearse(repo)), { é: 'passed' });
});

test('trust is read from the config, and control characters never reach the terminal', () => {
  const repo = project({
    '.claude/agents/a.md': '---\nname: "a\\e[31m"\ndescription: d\ntools: Read\n---\n',
  });
  assert.is(rehearse(repo).json.trusted, false);
  const projects = { [repo.root.replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } };
  fs.writeJsonSync(`${repo.home}/.claude.json`, { projects });
  const { stdout } = repo.run(['rehearse', '--claude', NEWEST_CLAUDE.path]);
  assert.match(stdout, 'This checkout is trusted.');
  assert.match(stdout, 'a\\u001b[31m  passed');
});

test('a mistyped name and an empty project say what to do', () => {
  const args = ['rehearse', '--claude', NEWEST_CLAUDE.path];
  assert.match(
    project(agentFile('reviewer')).run([...args, 'reviwer']).output,
    'Did you mean "reviewer"?',
  );
  const { status, output } = project().run(args);
  assert.is(status, 1);
  assert.match(output, 'no agent to rehearse');
});

test.run();
