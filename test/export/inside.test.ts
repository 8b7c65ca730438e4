import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { posixShell } from '../../generators/claude/shell.ts';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { edit, fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { POWERSHELL, testWith } from '../support/platform.ts';
import { project, scratchFolder } from '../support/project.ts';
import { exportPlugin, newPlugin, sourceRepo } from './support.ts';

const source = sourceRepo();
const acme = newPlugin(source);

function pluginRepo() {
  const repo = project();
  fs.copySync(acme, repo.root);
  return repo;
}

/** A hand-written plugin, whose other hooks and servers each leave a file in `traces`. */
function foreignPlugin(traces) {
  const leaves = (name) => [
    '-e',
    `require('fs').writeFileSync(${JSON.stringify(join(traces, name))}, '')`,
  ];
  const handler = (name) => ({ hooks: [{ type: 'command', command: 'node', args: leaves(name) }] });
  const guard = { type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/scripts/guard.cjs"' };
  return project({
    '.claude-plugin/plugin.json': JSON.stringify({
      name: 'theirs',
      hooks: { Setup: [handler('setup')] },
      mcpServers: { db: { command: 'node', args: leaves('server') } },
    }),
    'hooks/hooks.json': JSON.stringify({
      hooks: {
        SessionStart: [handler('start')],
        PreToolUse: [{ matcher: 'Bash', hooks: [guard] }],
      },
    }),
    'scripts/guard.cjs': `const input = JSON.parse(require('fs').readFileSync(0, 'utf8'));
      if (input.agent_type === 'theirs:team:safe' && /touch/.test(input.tool_input.command)) process.exit(2);`,
    'agents/team/safe.md': '---\ndescription: Use it to read.\ntools: Bash\n---\nRead.\n',
    'agents/loose.md':
      '---\nname: loose\ndescription: Use it to write.\ntools: Bash\n---\nWrite.\n',
  });
}

for (const claude of CLAUDES) {
  const real = ['--claude', claude.path, '--json'];

  test(`${claude.version}: the probe lists an export, and check and rehearse work inside it`, () => {
    const repo = pluginRepo();
    const exported = source.run(['export', '--plugin', repo.root, '--require-probe', ...real]);
    assert.is(succeeds(exported).json.probe.status, 'listed');
    const checked = succeeds(repo.run(['check', '--strict', '--probe', '--dir', 'hooks', ...real]));
    assert.equal([checked.json.probe.status, checked.json.agents.length], ['listed', 5]);
    const { agents } = succeeds(repo.run(['rehearse', 'reviewer', 'acme:stubbed', ...real])).json;
    assert.equal(
      agents.map(({ name, status, hook }) => [name, status, hook.startCheck]),
      [
        ['acme:reviewer', 'passed', 'stopped'],
        ['acme:stubbed', 'passed', 'stopped'],
      ],
    );
  });

  test(`${claude.version}: check and rehearse work in anyone's plugin, and start only its guard`, () => {
    const traces = scratchFolder();
    const repo = foreignPlugin(traces);
    const checked = succeeds(repo.run(['check', '--probe', ...real])).json;
    assert.is(checked.probe.status, 'listed');
    assert.equal(
      checked.agents.map(({ guard }) => guard),
      ['none', 'custom'],
    );
    const [loose, safe] = succeeds(repo.run(['rehearse', ...real])).json.agents;
    assert.equal([loose.name, loose.canWrite], ['theirs:loose', true]);
    assert.equal(
      [safe.name, safe.status, safe.hook.launches.length],
      ['theirs:team:safe', 'passed', 4],
    );
    assert.equal(fs.readdirSync(traces), []);
  });
}

test('check finds each way in which a guard in a plugin is broken', () => {
  const damages = {
    'hooks/hooks.json': [/Bash\|/, ''],
    'hooks/subagent-guard/guard.cjs': [/exitCode = 2/g, 'exitCode = 0'],
    'hooks/reviewer.policy.json': ['{', ''],
    'skills/subagent-guard-plugin/SKILL.md': ['!`', '`'],
  };
  for (const [file, [from, to]] of Object.entries(damages)) {
    const repo = pluginRepo();
    edit(repo, file, from, to);
    const { agents } = fails(repo.run(['check', '--json']), 1, file, 'create-subagent export').json;
    assert.is(agents.find(({ name }) => name === 'acme:reviewer').guard, 'broken', file);
  }
});

test('without its hooks file, check and rehearse agree that an agent does not start', () => {
  const repo = pluginRepo();
  fs.removeSync(repo.path('hooks/hooks.json'));
  fails(repo.run(['check']), 1, /cannot\s+hand\s+work\s+to\s+the\s+agent/);
  const { json } = fails(
    repo.run(['rehearse', 'reviewer', '--claude', NEWEST_CLAUDE.path, '--json']),
    1,
  );
  assert.is(json.agents[0].launched, false);
});

test('a hooks file that Claude Code cannot load fails check and export', () => {
  for (const opening of ['\uFEFF{', '{ "description": 5,']) {
    const repo = pluginRepo();
    edit(repo, 'hooks/hooks.json', '{', opening);
    fails(repo.run(['check']), 1, /skips\s+hooks\/hooks\.json/);
    fails(exportPlugin(source, repo.root), 1, 'hooks/hooks.json');
  }
});

test("check --base sees a plugin's policy grow", () => {
  const repo = pluginRepo();
  repo.commit();
  edit(repo, 'hooks/reviewer.policy.json', '"read-only"', '"read-only", "run": ["make"]');
  assert.match(repo.run(['check', '--base', 'HEAD']).stdout, /acme:reviewer.*\n?.*allows make/);
});

function judgesInShell(shell) {
  const repo = project(NODE_PROJECT);
  const plugin = join(scratchFolder(), "it's a plugin");
  fs.copySync(acme, plugin);
  succeeds(exportPlugin(source, plugin));
  const { command } = fs.readJsonSync(join(plugin, 'hooks/hooks.json')).hooks.PreToolUse[0]
    .hooks[0];
  const note = (folder) => ({ file_path: repo.path(`.claude/agent-memory/${folder}/a.md`) });
  const calls = [
    [0, 'acme:test-runner', 'Bash', { command: 'npm test' }],
    [2, 'acme:reviewer', 'Bash', { command: 'npm test' }],
    [0, 'acme:docs-writer', 'Write', { file_path: repo.path('docs/a.md') }],
    [2, 'acme:docs-writer', 'Write', { file_path: source.path('docs/a.md') }],
    [0, 'acme:reviewer', 'Write', note('acme-reviewer')],
    [2, 'acme:reviewer', 'Write', note('reviewer')],
    [2, 'acme:stubbed', 'Bash', { command: 'touch a' }],
    [0, 'reviewer', 'Bash', { command: 'touch a' }],
    [0, 'acme-two:reviewer', 'Bash', { command: 'touch a' }],
    [2, undefined, 'Agent', { subagent_type: 'acme:reviewer', name: 'mate' }],
    [0, undefined, 'Agent', { subagent_type: 'acme:reviewer', prompt: '"name":"mate"' }],
    [0, undefined, 'Agent', { subagent_type: 'reviewer', name: 'mate' }],
  ];
  for (const [expected, agent_type, tool_name, tool_input] of calls) {
    const event = {
      cwd: repo.root,
      agent_type,
      hook_event_name: 'PreToolUse',
      tool_name,
      tool_input,
    };
    const env = { ...repo.env, CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: repo.root };
    const options = { cwd: repo.root, env, input: JSON.stringify(event), encoding: 'utf8' };
    const { status, stderr } = spawnSync(shell[0], [...shell.slice(1), command], options);
    assert.is(status, expected, `${options.input}\n${stderr}`);
  }
}

test('commands, paths and memory are judged against the repo in use', () => {
  judgesInShell([posixShell(source.env), '-c']);
});

testWith('pwsh')('PowerShell gives the same answers', () => {
  judgesInShell(POWERSHELL);
});

test.run();
