import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createMock } from '../../generators/commands/rehearse/mock.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { CLAUDES, mockApiEnv, NEWEST_CLAUDE } from '../support/claude.ts';
import { edit, fails, succeeds } from '../support/expect.ts';
import { findProgram, IS_WINDOWS, posixTest, testWith } from '../support/platform.ts';
import { project, scratchFolder } from '../support/project.ts';
import { APPROVED, expectLaunch } from '../wiring/support.ts';
import { sourceRepo } from './support.ts';

const SDK = packagePath('test/tools/node_modules/@anthropic-ai/claude-agent-sdk/sdk.mjs');
const GUARDED = { reviewer: 'guarded', stubbed: 'guarded', 'docs-writer': 'guarded' };
const HOOKS_OFF = { '.claude/settings.json': '{ "disableAllHooks": true }' };
const HOSTILE_NAME = 'a \'b\' "c" $(touch x) `d` #> ${CLAUDE_PROJECT_DIR} é;';

const source = sourceRepo();
const unusual =
  'maxTurns: "9"\neffort: High\nbackground: "false"\npermissionMode: plan\ncolor: mauve';
edit(source, '.claude/agents/researcher.md', /\nmodel: .*(\nmaxTurns: .*)?/, `\n${unusual}`);

function exportJson(name, ...args) {
  const file = join(scratchFolder(), name, 'agents.json');
  const { json } = succeeds(source.run(['export', '--agents', file, '--json', ...args]));
  return { ...json, file, text: fs.readFileSync(file, 'utf8') };
}

const exported = exportJson(IS_WINDOWS ? "it's here" : "it's \\here", '--no-probe');
const alone = [...APPROVED, '--agents', exported.text];
const documented = [...alone, '--plugin-dir', exported.plugin.folder];

/** Has the real SDK delegate `touch` to the reviewer. */
async function throughSdk(claude, repo, options) {
  const { query } = await import(pathToFileURL(SDK).href);
  const mock = createMock();
  let sent = '';
  const server = createServer((request, response) => {
    mock.handler(request, response);
    request.on('data', (chunk) => {
      sent += chunk;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const conversation = mock.addConversation([{ tool: 'Bash', input: { command: 'touch trace' } }]);
  const input = {
    subagent_type: 'reviewer',
    description: 'Test',
    prompt: conversation.prompt,
    run_in_background: false,
  };
  const main = mock.addConversation([{ tool: 'Agent', input }]);
  const env = {
    ...repo.env,
    ...mockApiEnv(server.address().port),
  };
  const fixed = {
    cwd: repo.root,
    env,
    pathToClaudeCodeExecutable: claude.path,
    allowedTools: ['Bash'],
  };
  try {
    for await (const _ of query({ prompt: main.prompt, options: { ...options, ...fixed } }));
  } finally {
    server.close().closeAllConnections();
  }
  assert.ok(main.seen);
  if (!conversation.seen) return { state: 'stopped', sent };
  if (repo.has('trace')) return { state: 'open', sent };
  return { state: sent.includes('Refused: ') ? 'guarded' : 'unclear', sent };
}

/** The options of the manual's example, for our export. */
function documentedOptions() {
  const page = fs.readFileSync(packagePath('docs/sharing.md'), 'utf8');
  const [code] = /(?<=^const options = )[^;]*/m.exec(page);
  const folder = join(exported.file, '..');
  return new Function('readFileSync', 'folder', `return ${code}`)(fs.readFileSync, folder);
}

test('a definition holds each field in the one spelling that JSON takes', () => {
  const { prompt, description, ...fields } = JSON.parse(exported.text).researcher;
  assert.equal(fields, {
    tools: ['Read', 'Grep', 'Glob'],
    maxTurns: 9,
    effort: 'high',
    background: false,
    permissionMode: 'plan',
  });
  assert.match(exported.warnings.join('\n'), '"color" is left out');
});

test('the JSON is replaced only while it is as it was exported', () => {
  const { file } = exportJson('again', '--no-probe');
  const again = (...args) => source.run(['export', '--agents', file, '--no-probe', ...args]);
  succeeds(again('reviewer'));
  assert.equal(Object.keys(fs.readJsonSync(file)), ['reviewer']);
  fs.writeFileSync(file, '{}');
  fails(again(), 1, 'agents.json', '--force');
});

for (const claude of CLAUDES) {
  const named = (name) => `${claude.version}: ${name}`;

  test(named('the JSON alone guards in another repo that is not trusted'), async () => {
    assert.is(exportJson('probed', '--claude', claude.path).probe.status, 'listed');
    await expectLaunch(claude, project({ 'sub/a': '' }), GUARDED, { args: alone, cwd: 'sub' });
  });

  test(named('with its folder as a plugin, it is stopped where hooks are off'), async () => {
    const stopped = { reviewer: 'stopped', stubbed: 'stopped' };
    await expectLaunch(claude, project(HOOKS_OFF), stopped, { args: documented });
    const args = [...documented, '--setting-sources', 'user'];
    await expectLaunch(claude, project(HOOKS_OFF), GUARDED, { args });
  });

  posixTest(named('with its folder as a plugin, it is guarded as a teammate'), async () => {
    const repo = project();
    await expectLaunch(claude, repo, GUARDED, {
      args: documented,
      asTeammates: true,
      trust: [repo.root],
    });
  });

  test(
    named("the SDK's documented form keeps the guard and the skills, or does not start"),
    async () => {
      const options = documentedOptions();
      const { state, sent } = await throughSdk(claude, project(), options);
      assert.is(state, 'guarded');
      assert.match(sent, 'Write plainly.');
      assert.is((await throughSdk(claude, project(HOOKS_OFF), options)).state, 'stopped');
    },
  );

  test(named('through the SDK, either the definition or the plugin is enough'), async () => {
    const { agents, plugins } = documentedOptions();
    const stripped = { reviewer: { ...agents.reviewer, hooks: undefined } };
    const states = [];
    for (const options of [{ agents }, { agents: stripped, plugins }, { agents: stripped }]) {
      states.push((await throughSdk(claude, project(), options)).state);
    }
    assert.equal(states, ['guarded', 'guarded', 'open']);
  });
}

posixTest('the guard is found in a folder of any name', async () => {
  const { text, plugin, warnings } = exportJson(HOSTILE_NAME, '--no-probe');
  assert.match(warnings.join('\n'), 'start check cannot run');
  const args = [...APPROVED, '--agents', text];
  await expectLaunch(NEWEST_CLAUDE, project(), GUARDED, { args });
  await expectLaunch(NEWEST_CLAUDE, project(), GUARDED, {
    args: [...args, '--plugin-dir', plugin.folder],
  });
});

testWith('pwsh')('PowerShell finds the guard in a folder of any name', () => {
  const { text } = exportJson("a 'b' $(c) `d` #% é;", '--no-probe');
  const { command } = JSON.parse(text).reviewer.hooks.PreToolUse[0].hooks[0];
  const { root, env } = project();
  const statusOf = (line) => {
    const event = {
      cwd: root,
      agent_type: 'reviewer',
      tool_name: 'Bash',
      tool_input: { command: line },
    };
    const options = { cwd: root, env, input: JSON.stringify(event) };
    return spawnSync(findProgram('pwsh'), ['-NoProfile', '-Command', command], options).status;
  };
  assert.equal(['ls', 'touch a'].map(statusOf), [0, 2]);
});

test.run();
