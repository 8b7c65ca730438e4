import { spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { create, fails, fields, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { CLI, project, snapshot } from '../support/project.ts';
import { terminal } from '../support/terminal.ts';
import { bash, refused, runOf, session } from './transcripts.ts';

const MINE =
  '---\nname: mine\ndescription: Use it.\ntools: Grep, WebFetch\nmaxTurns: 2\n---\nWork.\n';
const cutAfter = (calls) => runOf(calls).slice(0, -1);
const grep = { name: 'Grep', input: {} };

/** A repo in which each kind of advice is due after ten sessions. */
function repoAfter(sessions) {
  const repo = project({ '.claude/agents/mine.md': MINE });
  create(repo, 'reviewer', '--max-turns', '5');
  create(repo, 'researcher');
  for (let day = 0; day < sessions; day++) {
    const { agent } = session(repo.home, repo.root, { daysAgo: 2 * day + 0.1 });
    const calls = ['make lint', 'make lint 2>&1 | tail', 'git push', 'TOKEN=hunter2 make docs'];
    agent('reviewer', cutAfter([...calls.map(refused), bash('git diff')]));
    agent('mine', cutAfter([grep, grep]));
    agent('Explore', runOf([grep], { model: 'claude-opus-5', isStreamed: true }));
  }
  return repo;
}

const usageOf = (repo, ...args) => succeeds(repo.run(['usage', '--json', ...args])).json;

function follow(repo, command) {
  const script = `npx() { shift; node "$0" "$@" --yes; }; ${command}`;
  const options = { cwd: repo.root, env: repo.env, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync('sh', ['-c', script, CLI], options);
  succeeds({ status, output: stdout + stderr });
}

const busy = repoAfter(10);

test('it fits one screen of 80 columns, shows nothing private and changes nothing', async () => {
  const before = [snapshot(busy.root), snapshot(busy.home)];
  for (const args of [[], ['reviewer']]) {
    const { status, screen } = await terminal(busy, ['usage', ...args]).end();
    const lines = screen.trimEnd().split('\n');
    assert.is(status, 0, screen);
    assert.ok(lines.length <= 32 && lines.every((line) => line.length <= 80), screen);
    assert.not.match(screen, /PRIVATE|hunter2/);
  }
  const { stdout } = busy.run(['usage']);
  assert.match(stdout, /^reviewer +10 +[·▁-█]{10} +150 +250 +5\.0k +1\.0k /m);
  assert.match(stdout, /^Explore .* ≥20 /m);
  assert.match(stdout, 'Never ran: researcher');
  assert.equal([snapshot(busy.root), snapshot(busy.home)], before);
});

test('one session is no ground for advice', () => {
  assert.equal(usageOf(repoAfter(1)).advice, []);
});

test('a command that writes or holds a credential is never suggested', () => {
  const { refusals } = usageOf(busy, 'reviewer').agents[0];
  assert.equal(
    refusals.map(({ command, count, allowWith }) => [command, count, allowWith !== null]),
    [
      ['make lint', 20, true],
      ['TOKEN=*** make docs', 10, false],
      ['git push', 10, false],
    ],
  );
});

test('a command is suggested only if all of it can be shown', () => {
  const repo = project({ 'db/seed.js': '' });
  create(repo, 'reviewer');
  const commands = ['DB_PW=hunter2 npm run migrate', 'redis-cli AUTH hunter2', 'node db/seed.js'];
  const edit = { name: 'Write', input: { file_path: '/hunter2/x' }, error: 'Refused: no.' };
  const { agent } = session(repo.home, repo.root);
  for (let run = 0; run < 3; run++) agent('reviewer', runOf([...commands.map(refused), edit]));
  for (const args of [[], ['reviewer'], ['--json']]) {
    assert.not.match(succeeds(repo.run(['usage', ...args])).stdout, 'hunter2');
  }
  assert.equal(
    usageOf(repo).advice.map(({ command }) => command),
    ["npx create-subagent update reviewer --allow-command 'node db/seed.js'"],
  );
});

test("an advisor's tokens count once, under its own model", () => {
  const repo = project({ '.claude/agents/mine.md': MINE });
  const rows = runOf([]);
  const { usage } = rows[1].message;
  const advice = { type: 'advisor_message', model: 'claude-opus-5', input_tokens: 40_000 };
  usage.iterations = [{ ...usage, type: 'message' }, advice, { ...advice, output_tokens: 900 }];
  session(repo.home, repo.root).agent('mine', [...rows, rows[1]]);
  const [{ tokens, models }] = usageOf(repo).agents;
  assert.equal(tokens, { input: 80_003, output: 905, cacheRead: 100, cacheWrite: 20 });
  assert.equal(models, ['claude-haiku-4-5', 'claude-opus-5']);
});

test('a hand-written agent is told what to edit', () => {
  const { advice } = usageOf(busy, 'mine');
  assert.equal(
    advice.map(({ message, command }) => [message.split('. ')[1], command]),
    [
      ['Set `maxTurns: 4` in .claude/agents/mine.md.', null],
      ['Set `tools: Grep` in .claude/agents/mine.md.', null],
    ],
  );
});

posixTest('each suggested command works, and its advice then goes away', () => {
  const repo = repoAfter(10);
  const due = () => usageOf(repo).advice.filter(({ command }) => command);
  const advice = due();
  assert.equal(
    advice.map(({ kind }) => kind),
    ['allow-command', 'raise-max-turns', 'explore-haiku', 'drop-tools', 'never-picked'],
  );
  for (const { command } of advice) follow(repo, command);
  assert.equal(due(), []);
  assert.is(fields(repo, 'reviewer').maxTurns, 10);
  assert.match(repo.run(['usage', 'reviewer']).stdout, 'make lint (accepted now)');
});

posixTest('an adopted agent is advised only what `update` and `remove` do for it', () => {
  const idle = MINE.replace('mine', 'idle');
  const repo = project({ '.claude/agents/mine.md': MINE, '.claude/agents/team/any.md': idle });
  succeeds(repo.run(['adopt', 'mine', 'idle', '--yes', '--no-probe']));
  for (let day = 0; day < 10; day++) {
    session(repo.home, repo.root).agent('mine', cutAfter([grep, grep]));
  }
  const { advice } = usageOf(repo);
  assert.equal(
    advice.map(({ command }) => command),
    [null, 'npx create-subagent update mine --tools Grep', 'npx create-subagent remove idle'],
  );
  assert.match(advice[2].message, 'delete that file and remove its guard');
  fs.removeSync(repo.path('.claude/agents/team/any.md'));
  for (const { command } of advice.slice(1)) follow(repo, command);
  succeeds(repo.run(['status']));
});

test('a refusal counts whatever the order of its keys', () => {
  const repo = project({ '.claude/agents/mine.md': MINE });
  const rows = runOf([refused('make lint')]);
  const { content } = rows[2].message;
  content[0] = Object.fromEntries(Object.entries(content[0]).reverse());
  session(repo.home, repo.root).agent('mine', rows);
  assert.is(usageOf(repo).agents[0].refusals.length, 1);
});

posixTest('a hostile command stays text on the screen, and in the command that allows it', () => {
  const repo = project();
  create(repo, 'reviewer');
  const { agent } = session(repo.home, repo.root);
  repo.write({ "it's": '', '$(touch owned)': '', docs: '' });
  const hostile = `make "it's" '$(touch owned)' *`;
  const calls = [hostile, 'make \u001b[2J\u202e'].map(refused);
  for (const name of ['reviewer', 'reviewer', 'reviewer', '\u001b]0;x\u0007']) {
    agent(name, runOf([...calls, { name: '\u001b[1m', input: {} }], { model: '\u001b[5m' }));
  }
  for (const args of [[], ['reviewer'], ['--json']]) {
    const { stdout } = succeeds(repo.run(['usage', ...args]));
    assert.ok(stripVTControlCharacters(stdout) === stdout && !stdout.includes('\u202e'), stdout);
  }
  const [{ command }, ...others] = usageOf(repo).advice;
  follow(repo, command);
  assert.equal([others, repo.has('owned')], [[], false]);
  agent('reviewer', runOf([refused(hostile.replace('*', 'docs'))]));
  const { stdout } = repo.run(['usage', 'reviewer']);
  assert.match(stdout, /\* \(accepted now\)$/m);
  assert.match(stdout, /docs$/m);
});

test("another project's runs are counted on request, and advise nothing here", () => {
  const repo = project();
  create(repo, 'reviewer');
  for (let day = 0; day < 10; day++) {
    session(repo.home, `${repo.root}-other`).agent('reviewer', runOf([refused('make lint')]));
  }
  assert.is(usageOf(repo).agents[0].delegations, 0);
  const { agents, advice } = usageOf(repo, '--all-projects');
  assert.equal([agents[0].delegations, agents[0].refusals[0].allowWith, advice], [10, null, []]);
});

test('an agent that is newer than the sessions is not called unused', () => {
  const soon = new Date(Date.now() + 60_000);
  fs.utimesSync(busy.path('.claude/agents/researcher.md'), soon, soon);
  assert.equal(usageOf(busy, 'researcher').advice, []);
});

test('--since takes a length of time or a date', () => {
  const runsSince = (since) => usageOf(busy, 'mine', '--since', since).agents[0].delegations;
  assert.equal(['12h', '3d', '1w', '2020-01-01'].map(runsSince), [1, 2, 4, 10]);
  for (const since of ['30', '0d', '2026-02-30', '2999-01-01']) {
    fails(busy.run(['usage', '--since', since]), 2, since, '30d');
  }
});

test('a misspelt name gets a suggestion', () => {
  fails(busy.run(['usage', 'reveiwer']), 2, 'Did you mean "reviewer"?');
});

test('with no transcripts it says where it looked', () => {
  const repo = project();
  const env = { CLAUDE_CONFIG_DIR: repo.path('config') };
  assert.match(succeeds(repo.run(['usage'], { env })).stdout, repo.path('config/projects'));
});

test('it says how much it could not attribute or read', () => {
  const repo = project();
  session(repo.home, repo.root).agent(undefined, [...runOf([]), '{"type":"assi']);
  const { stdout } = succeeds(repo.run(['usage']));
  assert.match(stdout, '1 run with 128 tokens could not be attributed');
  assert.match(stdout, '1 line could not be read');
});

test.run();
