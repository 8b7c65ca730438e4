// Runs the hook commands as Claude Code does, in sh and in PowerShell, which must answer alike.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { posixShell } from '../../generators/claude/shell.ts';
import { digest } from '../../generators/shared/values.ts';
import { pointerFile } from '../../generators/wiring/files.ts';
import { agentEntry, settingsEntries } from '../../generators/wiring/hook-entries.ts';
import { findProgram, POWERSHELL, posixTest, testIf } from '../support/platform.ts';
import { project, scratchFolder, writeFiles } from '../support/project.ts';
import { copyReviewer, wiredRepo } from './repos.ts';
import { releasedRepo } from './support.ts';

const FOLDER = '.claude/hooks/subagent-guard';
const GUARD = `${FOLDER}/guard.cjs`;
const COMMANDS = {
  agent: agentEntry('project', 'reviewer').hooks[0].command,
  settings: settingsEntries('project').PreToolUse.hooks[0].command,
  start: settingsEntries('project').SubagentStart.hooks[0].command,
};
const SH = [posixShell(process.env), '-c'];
// A proof can lie in the machine's temporary folder, so each repo has a session of its own.
const sessionOf = (repo) => ({
  CLAUDE_CODE_SESSION_ID: `${process.pid}${digest(repo.root)}`,
  CLAUDE_PID: '7',
});
const proofOf = (repo) => `${sessionOf(repo).CLAUDE_CODE_SESSION_ID}-7.project`;

function hook([program, ...args], repo, place, agent, { command = 'touch x', env, ...more } = {}) {
  const input = {
    transcript_path: join(repo.home, 'session.jsonl'),
    cwd: repo.root,
    agent_id: agent && 'id',
    agent_type: agent,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command },
    ...more,
  };
  return spawnSync(program, [...args, COMMANDS[place]], {
    cwd: repo.root,
    env: {
      ...repo.env,
      ...sessionOf(repo),
      CLAUDE_PROJECT_DIR: repo.root,
      DOTNET_ROOT: process.env.DOTNET_ROOT,
      ...env,
    },
    input: JSON.stringify(input),
    encoding: 'utf8',
  });
}

function passes({ status, stdout, stderr }) {
  assert.equal([status, stdout + stderr], [0, '']);
}

function refuses({ status, stderr }, reason) {
  assert.is(status, 2, stderr);
  assert.match(stderr, reason, stderr);
}

/** Given a denial too, Claude Code shows the model its reason without the hook's command line. */
function denies(result, reason) {
  refuses(result, reason);
  const denial = JSON.parse(result.stdout).hookSpecificOutput;
  assert.is(denial.permissionDecision, 'deny');
  assert.match(denial.permissionDecisionReason, /^Refused: (?!Refused)/);
  assert.match(denial.permissionDecisionReason, reason);
}

function start(repo, agent, env) {
  const event = { hook_event_name: 'SubagentStart', tool_name: undefined, tool_input: undefined };
  passes(hook(SH, repo, 'start', agent, { ...event, env }));
}

function startCheck(repo, env) {
  const args = [repo.path(GUARD), '--start-check', 'project', repo.root];
  const options = { env: { ...repo.env, ...sessionOf(repo), ...env }, encoding: 'utf8' };
  return spawnSync(process.execPath, args, options);
}

/** A PATH that has no Node, nor the sed and grep that differ between systems. */
function pathWithoutNode({ PATH }) {
  const folders = PATH.split(delimiter);
  if (process.platform === 'win32')
    return folders.filter((folder) => !fs.existsSync(join(folder, 'node.exe'))).join(delimiter);
  const links = scratchFolder();
  for (const name of ['cat', 'dirname']) fs.symlinkSync(findProgram(name), join(links, name));
  return links;
}

for (const [name, shell] of Object.entries({ sh: SH, PowerShell: POWERSHELL })) {
  const shellTest = testIf(shell[0], name);
  const call = (...args) => hook(shell, ...args);

  shellTest(`${name}: each agent gets its own judge, and the others get none`, () => {
    const repo = wiredRepo();
    for (const place of ['agent', 'settings'])
      denies(call(repo, place, 'reviewer', { command: 'touch é' }), /^Refused: `touch/);
    passes(call(repo, 'settings', 'reviewer', { command: 'git status' }));
    denies(call(repo, 'settings', 'stubbed'), 'may not run that');
    passes(call(repo, 'settings', 'plain'));
    passes(call(repo, 'settings', undefined, { command: 'echo \'"agent_type":"reviewer"\'' }));
  });

  shellTest(`${name}: without Node, only guarded agents are refused`, () => {
    const repo = wiredRepo();
    const env = { PATH: pathWithoutNode(repo.env) };
    for (const agent of ['reviewer', 'stubbed'])
      refuses(call(repo, 'settings', agent, { env }), 'needs Node');
    refuses(call(repo, 'agent', 'reviewer', { env }), 'node');
    // A teammate goes by another name, so it is stopped as it is asked for.
    const delegation = (subagent_type) => ({ tool_name: 'Agent', tool_input: { subagent_type } });
    refuses(call(repo, 'settings', undefined, { env, ...delegation('reviewer') }), 'needs Node');
    passes(call(repo, 'settings', undefined, { env, ...delegation('plain') }));
    passes(call(repo, 'settings', undefined, delegation('reviewer')));
    for (const other of ['plain', undefined]) passes(call(repo, 'settings', other, { env }));
  });

  shellTest(`${name}: a missing, empty or silent judge refuses, and says why`, () => {
    const repo = wiredRepo();
    copyReviewer(repo, 'copy.v2', 'deep/er/file.md');
    repo.write({ '.claude/hooks/stubbed.cjs': 'process.exit(1)' });
    denies(call(repo, 'settings', 'copy.v2'), 'copy.v2.policy.json is missing');
    denies(call(repo, 'settings', 'stubbed'), 'gave no reason');
    repo.write({ '.claude/hooks/stubbed.cjs': '' });
    denies(call(repo, 'settings', 'stubbed'), 'stubbed.cjs is missing or empty');
    repo.write({ '.claude/hooks/stubbed.hook': 'no-such-program reviewer.policy.json' });
    denies(call(repo, 'settings', 'stubbed'), 'needs no-such-program');
  });

  shellTest(
    `${name}: a script's reason stays text, and its output counts only if it passes`,
    () => {
      const repo = wiredRepo();
      const reason = 'No "a\\b" é %s\n","permissionDecision":"allow';
      const output = '{"hookSpecificOutput":{"permissionDecision":"ask"}}';
      const script = `console.log('${output}'); console.error(${JSON.stringify(`${reason}\t\x1b`)});`;
      repo.write({ '.claude/hooks/stubbed.cjs': `${script} process.exitCode = 2;` });
      denies(call(repo, 'agent', 'stubbed'), reason);
      repo.write({ '.claude/hooks/stubbed.cjs': script });
      const { status, stdout } = call(repo, 'agent', 'stubbed');
      assert.equal([status, stdout.trim()], [0, output]);
    },
  );

  shellTest(`${name}: a missing, empty or damaged guard refuses only guarded agents`, () => {
    for (const text of [undefined, '', '<<<<<<< (']) {
      const repo = wiredRepo();
      if (text === undefined) fs.removeSync(repo.path(GUARD));
      else repo.write({ [GUARD]: text });
      refuses(call(repo, 'settings', 'reviewer'), 'an intact');
      refuses(call(repo, 'agent', 'reviewer'), 'Error');
      passes(call(repo, 'settings', undefined));
      assert.is(call(repo, 'settings', 'plain').status, 0);
    }
  });

  shellTest(`${name}: the settings do nothing on a branch with old wiring, or with none`, () => {
    for (const repo of [releasedRepo(), releasedRepo('0.2.0'), project()])
      passes(call(repo, 'settings', 'reviewer'));
  });

  shellTest(
    `${name}: an agent's hook needs no git, no name in its input and no package.json`,
    () => {
      const repo = wiredRepo();
      fs.removeSync(repo.path('.git'));
      repo.write({ 'package.json': '<<<<<<< HEAD' });
      const env = { CLAUDE_PROJECT_DIR: repo.path('src') };
      passes(call(repo, 'agent', undefined, { env, command: 'ls' }));
      denies(call(repo, 'agent', undefined, { env }), '`touch');
      refuses(call(repo, 'agent', 'reviewer', { env: { CLAUDE_PROJECT_DIR: repo.home } }), /\S/);
    },
  );

  shellTest(`${name}: a teammate is judged by its type, whatever it is called`, () => {
    const repo = wiredRepo();
    const meta = { agentType: 'stubbed', customAgentType: 'reviewer' };
    writeFiles(repo.home, { 'session/subagents/agent-id.meta.json': JSON.stringify(meta) });
    denies(call(repo, 'settings', 'stubbed', { command: 'mkdir x' }), 'mkdir');
  });

  shellTest(`${name}: any name finds its pointer, also in files saved with CRLF or a BOM`, () => {
    const repo = wiredRepo();
    const agent = '../a "b" \\ $(c) é*\t\'';
    const crlf = (file) => ({ [file]: repo.read(file).replaceAll('\n', '\r\n') });
    repo.write(crlf(GUARD));
    repo.write({ [`.claude/${pointerFile(agent)}`]: '\uFEFFnode stubbed.cjs\r\n' });
    denies(call(repo, 'settings', agent), 'may not run that');
    passes(call(repo, 'agent', agent, { command: 'ls' }));
  });
}

testIf(SH[0], 'sh')(
  'once the frontmatter hook has judged a tool, the settings leave it that tool',
  () => {
    const repo = wiredRepo();
    const write = { tool_name: 'Write', tool_input: { file_path: 'x' } };
    start(repo, 'reviewer');
    for (const place of ['settings', 'agent', 'agent'])
      refuses(hook(SH, repo, place, 'reviewer'), 'touch');
    passes(hook(SH, repo, 'settings', 'reviewer'));
    for (const other of [write, { agent_id: 'other' }, { env: { CLAUDE_PID: '8' } }])
      refuses(hook(SH, repo, 'settings', 'reviewer', other), 'Refused');
    start(repo, 'reviewer');
    refuses(hook(SH, repo, 'settings', 'reviewer'), 'touch');
  },
);

posixTest('a renamed copy is found through links, however its name is written', () => {
  const repo = wiredRepo();
  const text = repo.read('.claude/agents/risky.md');
  const names = { a: 'name: a # Mine', "b'c": "name: 'b''c'", d: '"name": "d"', e: 'name:\n  e' };
  for (const [index, line] of Object.values(names).entries()) {
    const copy = `\uFEFF${text.replace('name: risky', line)}`.replaceAll('\n', '\r\n');
    repo.write({ [`../shared/${index}.md`]: copy });
  }
  fs.moveSync(repo.path('.claude/agents'), repo.path('../agents'));
  fs.symlinkSync(repo.path('../agents'), repo.path('.claude/agents'));
  fs.symlinkSync(repo.path('../shared'), repo.path('../agents/team'));
  fs.symlinkSync(repo.path('../agents'), repo.path('../shared/loop'));
  for (const agent of Object.keys(names))
    denies(hook(SH, repo, 'settings', agent), 'policy.json is missing');
  passes(hook(SH, repo, 'settings', 'plain'));
});

posixTest('the main thread starts no Node', () => {
  const repo = wiredRepo();
  const bin = scratchFolder({ node: '#!/bin/sh\necho started >&2; exit 2\n' });
  fs.chmodSync(join(bin, 'node'), 0o755);
  const env = { PATH: bin + delimiter + repo.env.PATH };
  passes(hook(SH, repo, 'settings', undefined, { env }));
  refuses(hook(SH, repo, 'settings', 'plain', { env }), 'started');
});

posixTest("a proof is left elsewhere where the user's folder cannot be written", () => {
  const repo = wiredRepo();
  const env = { CLAUDE_CONFIG_DIR: repo.path('src/a.txt') };
  refuses(startCheck(repo, env), 'was not started');
  start(repo, 'reviewer', env);
  assert.is(startCheck(repo, env).status, 0);
});

posixTest('a proof holds for one process, for a short while, and only for a guarded agent', () => {
  const repo = wiredRepo();
  const state = join(repo.home, '.claude/subagent-guard');
  start(repo, 'plain');
  refuses(startCheck(repo), 'was not started');
  start(repo, 'reviewer');
  assert.is(startCheck(repo).status, 0);
  assert.is(fs.statSync(state).mode & 0o777, 0o700);
  refuses(startCheck(repo, { CLAUDE_PID: '8' }), 'was not started');
  const earlier = new Date(Date.now() - 10 * 60 * 1000);
  fs.utimesSync(join(state, proofOf(repo)), earlier, earlier);
  refuses(startCheck(repo), 'was not started');
});

posixTest('a link in place of the folder of proofs is neither written through nor believed', () => {
  const repo = wiredRepo();
  const elsewhere = scratchFolder();
  fs.ensureSymlinkSync(elsewhere, join(repo.home, '.claude/subagent-guard'));
  start(repo, 'reviewer');
  assert.equal(fs.readdirSync(elsewhere), []);
  writeFiles(elsewhere, { [proofOf(repo).replace('-7.', '-8.')]: '' });
  refuses(startCheck(repo, { CLAUDE_PID: '8' }), 'was not started');
});

testIf(process.getuid?.() === 0, 'root')("another user's proof is not believed", () => {
  const repo = wiredRepo();
  start(repo, 'reviewer');
  fs.chownSync(join(repo.home, '.claude/subagent-guard', proofOf(repo)), 65534, 65534);
  refuses(startCheck(repo), 'was not started');
});

test.run();
