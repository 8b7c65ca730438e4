import { spawnSync } from 'node:child_process';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { entryKey } from '../../generators/guard/index.ts';
import { rehearse } from '../rehearse/support.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { policy } from '../support/expect.ts';
import { BASH } from '../support/platform.ts';
import { CLI, project, snapshot, writeFiles } from '../support/project.ts';
import { KEY, terminal } from '../support/terminal.ts';
import { AGENTS, agentText, run } from './support.ts';

const FIXER = `${AGENTS}/fixer.md`;
const PROMPT = 'Run `git status`, then `npm test`. Never run `rm -rf build`.';
const RULES = 'tools: Read, Bash(make lint:*), Write(notes/**)';

function adoptedRepo(lines = RULES) {
  const repo = project({ [FIXER]: agentText('fixer', lines) });
  run(repo, ['adopt', 'fixer']);
  return repo;
}

const edit = (repo, from, to) => repo.write({ [FIXER]: repo.read(FIXER).replace(from, to) });
const statusOf = (repo) => repo.run(['status', '--json']).json.agents.map(({ status }) => status);

test('odd files are adopted in place, hold in Claude Code, and come back byte for byte', () => {
  const name = 'Código Fixer/2';
  const repo = project({
    [`${AGENTS}/team/x.md`]: `\uFEFF${agentText(name, RULES).replaceAll('\n', '\r\n')}`,
    [`${AGENTS}/retry.md`]: agentText('__proto__', 'note: Use when: asked\ntools: Bash, LS'),
    // With LF, Claude Code's retry would take the comment into the name.
    [`${AGENTS}/reader.md`]: agentText('reader # c', 'tools:\n\t- Read').replaceAll('\n', '\r\n'),
  });
  const before = snapshot(repo.root);
  const names = [name, '__proto__', 'reader'];

  const { json } = run(repo, ['adopt', ...names, '--claude', NEWEST_CLAUDE.path, '--json']);
  assert.is(json.probe.status, 'listed');
  assert.is(repo.read(`${AGENTS}/reader.md`), before[`${AGENTS}/reader.md`]);
  const { status, agents, json: report } = rehearse(repo, [name]);
  assert.is(status, 0, JSON.stringify(report));
  const outcomes = agents[name].hook.launches.map(({ forbidden }) => forbidden);
  assert.equal([...new Set(outcomes)], ['stopped']);

  const adopted = snapshot(repo.root);
  run(repo, ['adopt', ...names]);
  run(repo, ['update']);
  assert.equal(snapshot(repo.root), adopted);
  assert.equal(statusOf(repo), ['current', 'current', 'current']);
  run(repo, ['remove', ...names]);
  assert.equal(snapshot(repo.root), before);
});

test('--user adopts from user scope', () => {
  const repo = project();
  writeFiles(repo.home, { [FIXER]: agentText('fixer') });
  const before = snapshot(repo.home);
  assert.match(run(repo, ['adopt', 'fixer'], 1).output, 'Add --user.');
  run(repo, ['adopt', 'fixer', '--user']);
  assert.match(snapshot(repo.home)[FIXER], 'skills: [subagent-guard-user]');
  run(repo, ['remove', 'fixer', '--user']);
  assert.equal(snapshot(repo.home), before);
});

test('without a terminal, commands in the prompt are shown and never allowed', () => {
  const repo = project({ [FIXER]: agentText('fixer', 'tools: Bash(ls)', PROMPT) });
  const before = snapshot(repo.root);
  const { stderr } = run(repo, ['adopt', 'fixer'], 1);
  assert.match(stderr, "adopt fixer --allow-command 'npm test'");
  assert.equal(snapshot(repo.root), before);
  const [agent] = run(repo, ['adopt', 'fixer', '--hook', 'read-only', '--json']).json.agents;
  // The prompt forbids `rm -rf build`, so that is not offered.
  assert.equal(agent.refusedCommands, [
    { command: 'npm test', isOrdered: true, writes: false, allowWith: ['npm test'] },
  ]);
  assert.equal(policy(repo, 'fixer'), { version: 3, shell: 'read-only' });
});

test('with no names the riskiest comes first, and a terminal ticks agents and commands', async () => {
  const repo = project({
    [`${AGENTS}/a.md`]: agentText('a', 'tools: Read'),
    [`${AGENTS}/b.md`]: agentText('b', 'tools: Edit'),
    [FIXER]: agentText('fixer', '', `${PROMPT} Run \`git commit -m "x"\`.`),
  });
  assert.match(run(repo, ['adopt'], 2).output, 'fixer b a');
  const session = terminal(repo, ['adopt', '--no-probe']);
  await session.answer('Which agents', ' ', KEY.enter);
  await session.answer('Which may fixer run?', ' ', KEY.enter);
  await session.answer('Adopt as shown?', KEY.enter);
  const { status, screen } = await session.end();
  assert.is(status, 0, screen);
  assert.equal(policy(repo, 'fixer').run, ['git commit *']);
  assert.not.ok(repo.has('.claude/hooks/b.policy.json'));
});

test('update and remove keep later edits, and an edited prompt is no drift', () => {
  const repo = adoptedRepo();
  const later = (text) => text.replace('Do the', 'Do all the').replace('\ntools', '\ncolor: red$&');
  repo.write({ [FIXER]: later(repo.read(FIXER)) });
  assert.equal(statusOf(repo), ['current']);
  run(repo, ['update', 'fixer', '--allow-command', 'npm test', '--no-start-check']);
  assert.equal(policy(repo, 'fixer').run, ['make lint *', 'npm test']);
  assert.not.match(repo.read(FIXER), 'skills:');
  assert.match(run(repo, ['update', 'fixer', '--model', 'opus'], 2).output, 'Edit its file.');

  fs.moveSync(repo.path(FIXER), repo.path(`${AGENTS}/moved/y.md`));
  run(repo, ['remove', 'fixer', '--force']);
  const expected = later(agentText('fixer', RULES));
  assert.equal(snapshot(repo.root), { [`${AGENTS}/moved/y.md`]: expected });
});

test('remove merges an edited list with the original one, entry by entry', () => {
  const repo = adoptedRepo('tools: Read, Bash(git log:*), Grep, Agent');
  edit(repo, 'Bash, Grep', 'Bash, WebFetch');
  assert.match(
    run(repo, ['remove', 'fixer']).stdout,
    'Took the guard off fixer. An adopted agent stays',
  );
  assert.is(repo.read(FIXER), agentText('fixer', 'tools: Read, Bash(git log:*), Agent, WebFetch'));
});

test('status sees a guard that is taken out, and update puts it back', () => {
  const repo = adoptedRepo();
  const adopted = snapshot(repo.root);
  edit(repo, /skills:.*?\n(?=---)/s, '');
  fs.removeSync(repo.path('.claude/hooks/fixer.policy.json'));
  assert.equal(statusOf(repo), ['weakened']);
  run(repo, ['update']);
  assert.equal(snapshot(repo.root), adopted);
});

test('a tool added by hand stays reported until the agent is adopted again', () => {
  const repo = adoptedRepo();
  edit(repo, 'tools: Read', 'tools: WebFetch, Read');
  run(repo, ['update']);
  assert.equal(statusOf(repo), ['weakened']);
  const before = policy(repo, 'fixer');
  run(repo, ['adopt', 'fixer']);
  assert.equal(statusOf(repo), ['current']);
  assert.equal(policy(repo, 'fixer'), before);
  assert.match(repo.read(FIXER), 'tools: WebFetch, Read');
});

test('no template replaces an adopted agent, by its name or by its file', () => {
  const repo = project({ [`${AGENTS}/reviewer.md`]: agentText('fixer', RULES) });
  run(repo, ['adopt', 'fixer']);
  const before = snapshot(repo.root);
  for (const name of ['reviewer', 'fixer']) {
    const { output } = run(repo, ['reviewer', '--name', name, '--force', '--no-probe'], 1);
    assert.match(output, 'adopted');
  }
  assert.equal(snapshot(repo.root), before);
  assert.is(run(repo, ['list']).stderr, '');
});

test('each refusal names its cause, and holds no other agent back', () => {
  const repo = project({
    [FIXER]: agentText('fixer'),
    [`${AGENTS}/broken.md`]: '---\nname: broken\n---\n',
    [`${AGENTS}/twin.md`]: agentText('twin'),
    [`${AGENTS}/sub/twin.md`]: agentText('Twin'),
    [`${AGENTS}/judged.md`]: agentText('judged'),
    '.claude/hooks/judged.policy.json': '{ "version": 2 }',
    'kit/.claude-plugin/plugin.json': '{ "name": "kit" }',
    'kit/agents/p.md': agentText('p'),
  });
  const causes = {
    broken: 'has no "description"',
    twin: 'would share one policy',
    judged: 'exists already',
    'kit/agents/p.md': "a plugin's agent",
    'kit:p': "a plugin's agent",
    fixr: 'Did you mean "fixer"?',
    unreadable: 'a file that does not load (1 there)',
  };
  const before = snapshot(repo.root);
  const { json } = run(repo, ['adopt', 'fixer', ...Object.keys(causes), '--force', '--json'], 1);
  const [adopted, ...refused] = json.agents;
  assert.is(adopted.status, 'adopted');
  assert.equal(
    refused.map(({ name }) => name),
    Object.keys(causes),
  );
  for (const { name, message, hint } of refused) assert.match(`${message} ${hint}`, causes[name]);
  run(repo, ['remove', 'fixer']);
  assert.equal(snapshot(repo.root), before);
});

test('a copy that was wired by hand starts from its own policy, and gets it back', () => {
  const repo = adoptedRepo();
  repo.write({
    [`${AGENTS}/copy.md`]: repo.read(FIXER).replace('name: fixer', 'name: copy'),
    '.claude/hooks/copy.policy.json': '{ "version": 1, "kind": "commands", "allow": ["tsc *"] }',
  });
  const before = snapshot(repo.root);
  const asked = ['check', 'copy', '--allow', 'npm test'];
  assert.match(repo.run(asked).output, "adopt copy --allow-command 'npm test'");
  run(repo, ['adopt', 'copy', '--allow-command', 'npm test']);
  run(repo, asked);
  const { run: entries, edit: paths } = policy(repo, 'copy');
  assert.equal([entries.map(entryKey), paths], [['tsc *;', 'npm test'], undefined]);
  run(repo, ['remove', 'copy']);
  // The hook stays, and now asks about the copy by its own name.
  before[`${AGENTS}/copy.md`] = repo.read(FIXER).replaceAll('fixer', 'copy');
  assert.equal(snapshot(repo.root), before);
});

test("the commands in check's hints clear their findings", () => {
  const rules = ['tool-specifier', 'unguarded-shell', 'unguarded-edit', 'read-only-can-write'];
  const repo = project({
    [`${AGENTS}/a.md`]: agentText('tool-specifier', RULES),
    [`${AGENTS}/b.md`]: agentText('unguarded-shell', 'tools: Bash'),
    [`${AGENTS}/c.md`]: agentText('unguarded-edit', 'tools: Edit'),
    [`${AGENTS}/d.md`]: agentText('read-only-can-write', '', 'You are read-only.'),
  });
  const hinted = () =>
    repo.run(['check', '--json']).json.findings.filter(({ rule }) => rules.includes(rule));
  const findings = hinted();
  for (const rule of rules) {
    const { hint } = findings.find((each) => each.rule === rule && each.hint.includes(rule));
    const args = hint.split('npx create-subagent ')[1];
    const script = `"$0" "$1" ${args} --no-probe`;
    const options = { cwd: repo.root, env: repo.env, encoding: 'utf8' };
    const { status, stderr } = spawnSync(BASH, ['-c', script, process.execPath, CLI], options);
    assert.is(status, 0, stderr);
  }
  assert.equal(hinted(), []);
});

test("check's hint keeps the paths that the author named", () => {
  const repo = project({ [`${AGENTS}/a.md`]: agentText('a', 'allowed-tools: Write(notes/**)') });
  const { findings } = run(repo, ['check', '--json'], 1).json;
  const { hint } = findings.find(({ hint }) => hint.includes('adopt'));
  assert.match(hint, /adopt a$/);
});

test('it says when a hook that the agent keeps does not work', () => {
  const hook = { matcher: 'Bash', hooks: [{ type: 'command', command: 'test "$TOOL_INPUT"' }] };
  const lines = `tools: Bash\nhooks:\n  PreToolUse:\n    - ${JSON.stringify(hook)}`;
  const repo = project({ [`${AGENTS}/a.md`]: agentText('a', lines) });
  assert.match(run(repo, ['adopt', 'a', '--yes']).stdout, 'A hook of its own does not work');
});

test('the loss of Agent is explained, unless the author never listed it', () => {
  const explains = (lines) => {
    const repo = project({ [`${AGENTS}/a.md`]: agentText('a', lines) });
    return run(repo, ['adopt', 'a', '--yes']).stdout.includes('no longer start other agents');
  };
  const lists = ['model: haiku', 'allowed-tools: Bash, Task', 'allowed-tools: Bash'];
  assert.equal(lists.map(explains), [true, true, false]);
});

test.run();
