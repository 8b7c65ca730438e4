// The shipped guard, asked as each tool asks it.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { codex } from '../../generators/guard/tools/codex.ts';
import { patchCalls } from '../../generators/guard/tools/dialect.ts';
import { create, succeeds } from '../support/expect.ts';
import { findProgram, POWERSHELL, posixTest, testWith } from '../support/platform.ts';
import { scratchFolder } from '../support/project.ts';
import { AGENTS, exportTo, ownAgent, patch, repoWithAgents } from './support.ts';

const GUARD = '.claude/hooks/subagent-guard/guard.cjs';

const repo = repoWithAgents();
repo.write({
  ...ownAgent('db', 'tools: Read, mcp__my-db, mcp__web__get\ndisallowedTools: mcp__my-db__wipe'),
  ...ownAgent('open', 'disallowedTools: WebFetch, mcp__my-db'),
});
create(
  repo,
  'custom',
  '--name',
  'lead',
  '--description',
  'Use to lead.',
  '--prompt',
  'Lead.',
  '--tools',
  'Bash,Agent',
  '--hook',
  'read-only',
);
create(
  repo,
  'custom',
  '--name',
  'scripted',
  '--description',
  'Use to test.',
  '--prompt',
  'Go.',
  '--tools',
  'Bash,Write',
  '--hook',
  'stub',
);
repo.write({
  '.claude/hooks/scripted.cjs': `const { tool_input } = JSON.parse(require('fs').readFileSync(0));
if (tool_input.file_path === 'no') console.log('{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"not that"}}');`,
});
succeeds(exportTo(repo, ['codex', 'opencode'], ...AGENTS, 'db', 'open', 'lead', 'scripted'));

function ask(args, event) {
  const input = JSON.stringify({ cwd: repo.root, ...event });
  return spawnSync(process.execPath, [GUARD, ...args], {
    cwd: repo.root,
    env: repo.env,
    input,
    encoding: 'utf8',
  });
}

const files = (text) => patchCalls(text).map(({ input }) => input.file_path);

test('a patch gives every file that it adds, changes, moves to or deletes', () => {
  const path = fc.stringMatching(/^[\w./][\w ./*:-]{0,12}$/);
  const kind = fc.constantFrom('Add File', 'Update File', 'Delete File', 'Move to');
  const indent = fc.constantFrom('', ' ', '\t', '\u0085');
  const parts = fc.array(fc.tuple(indent, kind, path), { minLength: 1 });
  const property = fc.property(parts, fc.constantFrom('\n', '\r\n'), (headers, newline) => {
    const lines = headers.flatMap(([margin, what, file]) => [
      `${margin}*** ${what}: ${file}`,
      '+*** Add File: text',
    ]);
    assert.equal(
      files(patch(...lines).replaceAll('\n', newline)),
      headers.map(([, , file]) => file),
    );
  });
  fc.assert(property, { seed: 25 });
  assert.throws(() => files(patch('+x')), /names no file/);
});

posixTest('a shell command counts as a patch only if it can do nothing else', () => {
  const text = patch('*** Add File: a', '+a');
  const toolOf = (command) => codex.translate('Bash', { command }, '/repo')[0].tool;
  assert.is(toolOf(`apply_patch <<'E'\n${text}\nE\n`), 'Write');
  assert.is(
    codex.translate('Bash', { command: `cd docs && apply_patch <<"E"\n${text}\nE` }, '/repo')[0]
      .cwd,
    '/repo/docs',
  );
  for (const command of [
    `apply_patch <<E\n${text}\nE`,
    `apply_patch <<'E'\n${text}\nE\ntouch x`,
    `apply_patch <<'E'\n${text}\nE\ntouch x\nE`,
    `apply_patch <<'E'\nE\ntouch x\n${text}\nE`,
    `apply_patch <<'E' > x\n${text}\nE`,
    `cd $(touch x) && apply_patch <<'E'\n${text}\nE`,
  ]) {
    assert.is(toolOf(command), 'Bash', command);
  }
});

const CALLS = {
  codex: [
    [undefined, 'Bash', { command: 'git push' }],
    ['explorer', 'Bash', { command: 'git push' }],
    ['reviewer', 'collaborationwait_agent', {}],
    ['reviewer', 'Bash', { command: 'git log | less' }, /denied/],
    ['reviewer', 'js_repl', {}, /does not have the tool `js_repl`/],
    ['reviewer', 'read_mcp_resource', { server: 'my_db' }, /does not have/],
    ['reviewer', 'multi_agent_v1send_input', {}, /does not start or message/],
    [
      'docs-writer',
      'apply_patch',
      { command: patch('*** Add File:  docs/a.md') },
      /not a plain path/,
    ],
    ['implementer', 'Bash', { command: 'env apply_patch < /tmp/p' }, /denied/],
    ['researcher', 'Bash', { command: 'rg -n a src | head -3 && ls' }],
    ['researcher', 'Bash', { command: 'find . -exec git log ";"' }, /only reads files/],
    ['researcher', 'Bash', { command: 'cat a > b' }, /only reads files/],
    ['lead', 'collaborationspawn_agent', { agent_type: 'reviewer' }],
    ['lead', 'collaborationspawn_agent', { agent_type: 'open' }, /only guarded agents/],
    ['lead', 'spawn_agent', {}, /only guarded agents/],
    ['lead', 'collaborationfollowup_task', { agent_type: 'reviewer' }, /message none/],
    ['db', 'mcp__my_db__query', {}],
    ['db', 'mcp__my_db__wipe', {}, /does not have/],
    ['db', 'mcp__web__post', {}, /does not have/],
    ['open', 'js_repl', {}],
    ['open', 'mcp__my_db__query', {}, /does not have/],
  ],
  opencode: [
    ['db', 'my-db_query', {}],
    ['db', 'my-db_wipe', {}, /does not have/],
    ['reviewer', 'deploy', {}, /does not have the tool `deploy`/],
    ['open', 'webfetch', {}, /does not have/],
    ['lead', 'task', { subagent_type: 'general' }, /only guarded agents/],
    [
      'docs-writer',
      'bash',
      { command: 'mkdir docs/x', workdir: scratchFolder({ '.git/HEAD': '', 'docs/a': '' }) },
      /Refused/,
    ],
    ['scripted', 'write', { filePath: 'yes' }],
    [
      'scripted',
      'apply_patch',
      { patchText: patch('*** Add File: yes', '*** Add File: no') },
      /Refused: not that/,
    ],
  ],
};

for (const [tool, calls] of Object.entries(CALLS)) {
  posixTest(`calls from ${tool} are held to the tool list and the policy`, () => {
    for (const [agent_type, tool_name, tool_input, refusal] of calls) {
      const { status, stderr } = ask(['--tool', tool], { agent_type, tool_name, tool_input });
      const shown = `${agent_type} ${tool_name} ${JSON.stringify(tool_input)}: ${stderr}`;
      assert.is(status, refusal ? 2 : 0, shown);
      if (refusal) assert.match(stderr, refusal, shown);
    }
  });
}

test('Copilot CLI gets its refusal with exit code 0, and Claude Code with 2', () => {
  const call = { agent_type: 'docs-writer', tool_name: 'Write', timestamp: 1 };
  const refused = ask(['--from', 'project'], { ...call, tool_input: { path: 'src/a.js' } });
  assert.is(refused.status, 0);
  assert.match(
    JSON.parse(refused.stdout).hookSpecificOutput.permissionDecisionReason,
    'is outside',
  );
  assert.is(ask(['docs-writer'], { ...call, tool_input: { path: 'docs/new.md' } }).stdout, '');
  assert.is(
    ask(['docs-writer'], { ...call, transcript_path: 'a', tool_input: { file_path: 'src/a.js' } })
      .status,
    2,
  );
  const start = ask(['--from', 'project'], { agent_type: 'docs-writer', timestamp: 1 });
  assert.equal([start.status, start.stdout, start.stderr], [0, '', '']);
});

function runEntry(shell, key, agent_type, env = repo.env) {
  const command = JSON.parse(repo.read('.codex/hooks.json')).hooks.PreToolUse[0].hooks[0][key];
  const input = JSON.stringify({
    agent_type,
    cwd: repo.root,
    tool_name: 'Bash',
    tool_input: { command: 'touch x' },
  });
  const [program, ...args] = shell;
  return spawnSync(program, [...args, command], {
    cwd: repo.path('src'),
    env,
    input,
    encoding: 'utf8',
  });
}

posixTest("without Node, Codex's entry fails only for the exported agents", () => {
  const PATH = scratchFolder();
  for (const name of ['sh', 'cat', 'grep']) fs.symlinkSync(findProgram(name), `${PATH}/${name}`);
  const statuses = [undefined, 'explorer', 'reviewer'].map(
    (agent) => runEntry(['sh', '-c'], 'command', agent, { PATH }).status,
  );
  assert.equal(statuses, [0, 0, 127]);
  assert.match(runEntry(['sh', '-c'], 'command', 'reviewer').stderr, 'Refused: ');
});

testWith('pwsh')("Codex's entry for Windows finds the guard from PowerShell", () => {
  assert.is(runEntry(POWERSHELL, 'commandWindows', undefined).status, 0);
  const refused = runEntry(POWERSHELL, 'commandWindows', 'reviewer');
  assert.is.not(refused.status, 0);
  assert.match(refused.stderr, 'Refused: ');
});

test('without its record, no agent of that tool gets through', () => {
  repo.write({ '.opencode/subagents.lock.json': '<<<<<<<' });
  const { status, stderr } = ask(['--tool', 'opencode'], {
    agent_type: 'reviewer',
    tool_name: 'read',
  });
  assert.equal([status, /missing or damaged/.test(stderr)], [2, true]);
});

test.run();
