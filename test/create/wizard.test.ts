import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { create, edit, fields, NODE_PROJECT } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';
import { KEY, terminal } from '../support/terminal.ts';
import { allowed, replay, wizardIn } from './support.ts';

const { enter, down, up, clear } = KEY;
const SCRIPTS = { test: 'vitest run', 'test:e2e': 'playwright test', lint: 'eslint .' };
const WITH_SCRIPTS = { 'package.json': JSON.stringify({ scripts: SCRIPTS }) };

const agentsIn = (repo) => fs.readdirSync(repo.path('.claude/agents'));

/** The lines as a terminal shows them: a prompt draws itself over and over from the first column. */
function linesOf(raw) {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the terminal's own codes
  const codes = /\u001b\[[\d;?]*([A-Za-z])/g;
  return raw.replace(codes, (_, code) => (code === 'G' ? '\n' : '')).split(/[\r\n]/);
}

test('in a repo with tests, Enter alone creates and probes the three core agents', async () => {
  const repo = project(NODE_PROJECT);
  const wizard = terminal(repo, ['--claude', NEWEST_CLAUDE.path], { rows: 24 });
  await wizard.answer('◉ Test    test-runner        found `npm test`', enter);
  await wizard.answer('when   Use when asked for a review');
  await wizard.answer('may    run only `npm test` and commands that read; edit nothing');
  await wizard.answer('Guards need Node on each machine. To go without a guard, pass --hook none.');
  await wizard.answer('Create these 3 agents?');
  assert.not.ok(repo.has('.claude'));
  await wizard.answer('Yes', enter);
  const { status, screen, raw } = await wizard.end();
  assert.is(status, 0, screen);
  for (const text of ['loads reviewer, test-runner, researcher', '@agent-reviewer', 'restart']) {
    assert.match(screen, text);
  }
  assert.not.match(screen, 'guard.cjs');
  assert.equal(agentsIn(repo), ['researcher.md', 'reviewer.md', 'test-runner.md']);
  assert.equal(
    linesOf(raw).filter((line) => line.length > 80),
    [],
  );
  assert.equal(replay(screen, NODE_PROJECT), snapshot(repo.root));
});

test("the repo's other commands are offered unticked, with the third key", async () => {
  const repo = project(WITH_SCRIPTS);
  const wizard = wizardIn(repo, []);
  await wizard.answer('Which agents', enter);
  await wizard.answer('◉ npm test');
  await wizard.answer('◯ npm run lint      eslint .', up, up, ' ', enter);
  const { screen } = await wizard.finish();
  assert.equal(allowed(repo, 'test-runner').run, ['npm test', 'npm run lint']);
  assert.equal(replay(screen, WITH_SCRIPTS), snapshot(repo.root));
});

test('a long list says that it scrolls, and four agents still show when they are used', async () => {
  const more = Array.from({ length: 20 }, (_, index) => [`test:${index}`, 'vitest run']);
  const repo = project({
    'package.json': JSON.stringify({ scripts: { ...SCRIPTS, ...Object.fromEntries(more) } }),
    'blog/a.md': '---\ntitle: A\n---\n',
  });
  const wizard = wizardIn(repo, ['--recommended']);
  await wizard.answer('(24 choices; the list scrolls)', enter);
  await wizard.answer('when   Use when asked for a review, or before a finished change is');
  await wizard.answer('Create these 4 agents?', KEY.ctrlC);
  assert.is((await wizard.end()).status, 130);
});

test('installed agents are marked and not ticked', async () => {
  const repo = project();
  create(repo, 'reviewer', 'researcher');
  const wizard = wizardIn(repo, []);
  await wizard.answer('◯ Review  reviewer           installed', enter);
  await wizard.answer('Pick at least one', KEY.ctrlC);
  assert.is((await wizard.end()).status, 130);
});

test('one thing at a time is changed from the summary, and a bad change is left out', async () => {
  const repo = project(NODE_PROJECT);
  const wizard = wizardIn(repo, ['--recommended']);
  const change = async (agent, what) => {
    await wizard.choose('Create these 3 agents?', 'Change');
    await wizard.choose('Change which?', agent);
    await wizard.choose('Change what?', what);
  };
  await change('reviewer', 'Its name');
  await wizard.answer('Name of the reviewer', 'Bad Name', enter);
  await wizard.answer('lower-case', clear, 'researcher', enter);
  await wizard.answer('Another agent in this run', clear, 'critic', enter);
  await change('critic', 'Its model');
  await wizard.choose('Which model', 'Another');
  await wizard.answer('Which model id?', 'opsu', enter);
  await wizard.answer('That change was not made');
  await wizard.answer('opsu');
  await change('critic', 'Its model');
  await wizard.choose('Which model', 'opus');
  const { screen } = await wizard.finish();
  assert.is(fields(repo, 'critic').model, 'opus');
  assert.equal(agentsIn(repo), ['critic.md', 'researcher.md', 'test-runner.md']);
  assert.equal(replay(screen, NODE_PROJECT), snapshot(repo.root));
});

test('the full text is shown a screen at a time, broken at words', async () => {
  const repo = project();
  const wizard = wizardIn(repo, ['code-improver']);
  await wizard.choose('Create this agent?', 'Read');
  await wizard.answer('Page 1 of', enter);
  await wizard.choose('Page 2 of', 'Back');
  const { raw } = await wizard.finish();
  const shown = linesOf(raw).filter((line) => line.startsWith('│'));
  const wordsOf = (text) => text.split(/[\s│]+/).filter(Boolean);
  const words = wordsOf(shown.join('\n'));
  assert.ok(shown.length > 24 && shown.every((line) => line.length <= 80));
  assert.equal(words, wordsOf(repo.read('.claude/agents/code-improver.md')).slice(0, words.length));
});

test('custom offers commands, skills, servers and memory, and asks what it may edit', async () => {
  const files = {
    ...NODE_PROJECT,
    '.claude/skills/ship/SKILL.md': '---\nname: ship\ndescription: How to ship\n---\nShip it.\n',
    '.mcp.json': '{ "mcpServers": { "tracker": { "command": "tracker" } } }',
  };
  const repo = project(files);
  const wizard = wizardIn(repo, ['custom'], { NO_COLOR: '1' });
  await wizard.answer('start from?', enter);
  await wizard.answer('Name of', 'fixer', enter);
  await wizard.answer('What does it do', enter);
  await wizard.answer('cannot be empty', "Fixes SQL: it's $HOME's `job`", enter);
  await wizard.answer('When should Claude', 'After a migration changes', enter);
  await wizard.answer('Which tools', up, enter);
  await wizard.answer('Which steps', 'Read the migration; note its locks', enter);
  await wizard.answer('2. (empty to finish)', 'Fix it', enter);
  await wizard.answer('3. (empty to finish)', enter);
  await wizard.answer('its report hold?', enter);
  await wizard.answer('◉ npm test', up, ' ', enter);
  await wizard.answer('Which others?', 'make lint; gh pr view *', enter);
  await wizard.choose('Which files may it edit?', 'Only');
  await wizard.answer('Separate globs', 'test/**, *.{md,txt}', enter);
  await wizard.answer('MCP server tracker', 'a', enter);
  await wizard.answer('name=command', 'npx docs', enter);
  await wizard.answer('is not an MCP server', clear, 'docs=npx -y docs-mcp@1.2.0', enter);
  await wizard.answer('edits  only test/**, *.{md,txt} and its own memory');
  const { screen, raw } = await wizard.finish();
  assert.not.ok(raw.includes('\u001b[32m'));
  const { description, skills, memory, tools, mcpServers } = fields(repo, 'fixer');
  assert.is(description, "Fixes SQL: it's $HOME's `job`. Use after a migration changes.");
  assert.equal([skills, memory], [['ship', 'subagent-guard'], 'project']);
  assert.match(tools, /Bash, mcp__tracker, mcp__docs$/);
  assert.equal(mcpServers, [{ docs: { command: 'npx', args: ['-y', 'docs-mcp@1.2.0'] } }]);
  assert.match(
    repo.read('.claude/agents/fixer.md'),
    '1. Read the migration; note its locks\n2. Fix it\n\n',
  );
  assert.equal(allowed(repo, 'fixer'), {
    run: ['npm test', 'make lint', 'gh pr view *'],
    edit: ['test/**', '*.{md,txt}'],
  });
  assert.equal(replay(screen, files), snapshot(repo.root));
});

test('an agent that edits and runs is offered work first, and can be denied things', async () => {
  const repo = project();
  const wizard = wizardIn(repo, ['custom', '--name', 'a', '--description', 'Use it.']);
  await wizard.answer('Which tools', down, down, down, down, enter);
  await wizard.answer('Which steps', enter);
  await wizard.answer('its report hold?', enter);
  await wizard.answer('Which files may it edit?', enter);
  await wizard.answer('any of these?', enter);
  const change = async (what) => {
    await wizard.choose('Create this agent?', 'Change');
    await wizard.choose('Change what?', what);
  };
  await change('What it may run');
  await wizard.answer('◯ git commit *', ' ', enter);
  await change('What it may never run');
  await wizard.answer('may it never run?', 'a | b', enter);
  await wizard.answer('cannot be denied', clear, 'npm install *; git stash', enter);
  await change('What it may never edit');
  await wizard.answer('may it never change?', 'db/migrations/**', enter);
  const { screen } = await wizard.finish();
  assert.equal(JSON.parse(repo.read('.claude/hooks/a.policy.json')), {
    version: 3,
    shell: 'work',
    run: ['git commit *'],
    deny: ['npm install *', 'git stash'],
    edit: ['**', '!db/migrations/**'],
  });
  assert.not.match(screen, 'can only read');
  assert.equal(replay(screen, {}), snapshot(repo.root));
});

test('with tools to edit and to run given by name, Enter chooses work', async () => {
  const repo = project();
  const args = ['custom', '--name', 'a', '--description', 'Use it.', '--prompt', 'Fix it.'];
  const wizard = wizardIn(repo, [...args, '--tools', 'Read,Edit,Bash']);
  await wizard.answer('The guard for work', enter);
  await wizard.answer('Which files may it edit?', enter);
  await wizard.answer('any of these?', enter);
  await wizard.finish();
  assert.match(repo.read('.claude/hooks/a.policy.json'), '"shell": "work"');
});

test("an agent of one's own can start from any template", async () => {
  const repo = project();
  const wizard = wizardIn(repo, ['custom']);
  await wizard.answer('start from?', down, enter);
  await wizard.answer('my-reviewer', 'api-reviewer', enter);
  await wizard.answer('when should Claude', clear, 'Reviews the API. Use after it changes.', enter);
  await wizard.answer("beyond the template's steps?", 'Compare it with openapi.yaml', enter);
  await wizard.answer('2. (empty to finish)', enter);
  await wizard.answer('any of these?', enter);
  const { screen } = await wizard.finish();
  assert.is(fields(repo, 'api-reviewer').description, 'Reviews the API. Use after it changes.');
  const text = repo.read('.claude/agents/api-reviewer.md');
  assert.match(text, /# Reviewer\n.*\n- Compare it with openapi.yaml\n$/s);
  assert.equal(replay(screen, {}), snapshot(repo.root));
});

test('the picker shows every template by job in 24 rows, and skips a role that is filled', async () => {
  const own = '---\nname: code-reviewer\ndescription: Use it.\ntools: Read\n---\nMine.\n';
  const wizard = wizardIn(project({ '.claude/agents/code-reviewer.md': own }), []);
  await wizard.answer('◯ Review  reviewer           your code-reviewer does this');
  await wizard.answer('◉ Learn   researcher');
  await wizard.answer('◯ Yours   custom');
  await wizard.answer('submit', KEY.ctrlC);
  const lines = (await wizard.end()).screen.trim().split('\n');
  assert.ok(lines.findIndex((line) => line.includes('submit')) < 23);
  assert.is(lines.filter((line) => /[◉◯]/.test(line)).length, 17);
});

test('an agent that is to run commands gets none only if the user says so', async () => {
  const repo = project();
  const args = ['custom', '--name', 'a', '--description', 'Use it.', '--set', 'access=shell'];
  const wizard = wizardIn(repo, args);
  await wizard.answer('Which steps', enter);
  await wizard.answer('its report hold?', enter);
  await wizard.answer('What else?', enter);
  await wizard.answer('Tick at least one', ' ', enter);
  await wizard.answer('any of these?', enter);
  const { screen } = await wizard.finish();
  assert.not.match(screen, 'may it edit');
  assert.equal(allowed(repo, 'a'), { run: [], edit: [] });
});

test('powers are offered only where there is something to guard, and follow the tools', async () => {
  const repo = project(NODE_PROJECT);
  const wizard = wizardIn(repo, ['code-improver']);
  await wizard.choose('Create this agent?', 'Change');
  await wizard.choose('Change what?', 'Its tools');
  assert.not.match(wizard.screen(), /What it may|What enforces/);
  await wizard.answer('Which tools', down, down, down, ' ', enter);
  await wizard.answer('◯ npm test', ' ', enter);
  await wizard.answer('runs   only `npm test` and commands that read');
  await wizard.choose('Create this agent?', 'Change');
  await wizard.choose('Change what?', 'Its tools');
  await wizard.answer('Which tools', down, down, down, ' ', enter);
  await wizard.finish();
  assert.not.ok(repo.has('.claude/hooks'));
});

test('the summary can take the guard away and move the agent to user scope', async () => {
  const repo = project();
  const wizard = wizardIn(repo, ['reviewer']);
  await wizard.choose('Create this agent?', 'Change');
  await wizard.choose('Change what?', 'What enforces');
  await wizard.choose('What should check', 'Nothing');
  await wizard.answer('shell is unrestricted');
  await wizard.choose('Create this agent?', 'Change');
  await wizard.choose('Change what?', 'Where');
  await wizard.choose('Where should it', 'All');
  assert.match((await wizard.finish()).screen, 'reviewer --hook none --user --yes');
  assert.ok(fs.existsSync(join(repo.home, '.claude/agents/reviewer.md')));
  assert.not.ok(repo.has('.claude'));
});

test('Enter never widens what a template allows', async () => {
  const repo = project({ ...NODE_PROJECT, 'test/a.test.js': '' });
  const wizard = wizardIn(repo, ['test-writer']);
  await wizard.answer('◉ npm test', enter);
  await wizard.answer('◉ test/**', enter);
  for (const [what, question] of [
    ['What it may run', 'What else?'],
    ['What it may edit', 'Which files may it edit?'],
    ['What enforces', 'What should check'],
  ]) {
    await wizard.choose('Create this agent?', 'Change');
    await wizard.choose('Change what?', what);
    await wizard.answer(question, enter);
  }
  assert.match((await wizard.finish()).screen, '-- test-writer --yes');
  assert.equal(allowed(repo, 'test-writer'), { run: ['npm test'], edit: ['test/**'] });
});

test('a name that another file has is asked for', async () => {
  const repo = project({
    '.claude/agents/old.md': '---\nname: reviewer\ndescription: Use it.\ntools: Read\n---\nHi\n',
  });
  const wizard = wizardIn(repo, ['reviewer']);
  await wizard.answer('old.md is already named reviewer', 'critic', enter);
  await wizard.finish();
  assert.equal(agentsIn(repo), ['critic.md', 'old.md']);
});

test('a test command can be typed where package.json cannot be read', async () => {
  const repo = project({ 'package.json': '{' });
  const wizard = wizardIn(repo, ['test-runner']);
  await wizard.answer('None was found.', 'make test', enter);
  await wizard.finish();
  assert.equal(allowed(repo, 'test-runner').run, ['make test']);
});

for (const [name, key] of [
  ['Ctrl-C', KEY.ctrlC],
  ['end of input', KEY.ctrlD],
]) {
  for (const [args, question] of [
    [[], 'Which agents'],
    [['custom', '--user'], 'start from?'],
    [['reviewer', '--user'], 'Create this agent?'],
  ]) {
    test(`${name} at "${question}" writes nothing and exits 130`, async () => {
      const repo = project();
      const wizard = wizardIn(repo, args);
      await wizard.answer(question, key);
      const { status, screen } = await wizard.end();
      assert.is(status, 130, screen);
      assert.not.match(screen, 'error');
      assert.equal([snapshot(repo.root), snapshot(repo.home)], [{}, {}]);
    });
  }
}

test('a differing file shows its diff, and stays unless the answer is yes', async () => {
  const repo = project();
  create(repo, 'researcher');
  edit(repo, '.claude/agents/researcher.md', 'You answer', 'My own words');
  const before = snapshot(repo.root);
  for (const [keys, status, kept] of [
    [[enter], 130, true],
    [['y', enter], 0, false],
  ]) {
    const wizard = wizardIn(repo, ['researcher', '--set', 'web=no']);
    await wizard.answer('Create this agent?', enter);
    await wizard.answer('-My own words');
    await wizard.answer('Replace what is there?', ...keys);
    const result = await wizard.end();
    assert.is(result.status, status);
    assert.is(repo.read('.claude/agents/researcher.md').includes('My own words'), kept);
    if (!kept) assert.equal(replay(result.screen, before), snapshot(repo.root));
  }
});

test('--yes never asks, even on a terminal', async () => {
  assert.is((await wizardIn(project(), ['reviewer', '--yes']).end()).status, 0);
});

test("a source's script is shown and needs a yes", async () => {
  const source = team({
    ...checker({ hook: { script: 'gate.cjs' } }),
    'templates/gate.cjs': 'process.exitCode = 2;\n',
  });
  const repo = project();
  const wizard = wizardIn(repo, ['checker', '--from', source.url]);
  await wizard.answer('Create this agent?', enter);
  await wizard.answer('process.exitCode = 2');
  await wizard.answer('Do you trust', 'y', enter);
  assert.match((await wizard.end()).screen, '--trust');
  assert.ok(repo.has('.claude/hooks/checker.scripts/gate.cjs'));
});

test("the printed command means the built-in template where a team's has its name", async () => {
  const source = team({
    'registry/researcher.yaml': 'extends: builtin:researcher\nfrontmatter:\n  model: opus\n',
  });
  const repo = project();
  create(repo, 'researcher', '--from', source.url);
  const before = snapshot(repo.root);
  const wizard = wizardIn(repo, ['builtin:researcher', '--name', 'stock']);
  await wizard.answer('read the web?', enter);
  const { screen } = await wizard.finish();
  assert.equal(replay(screen, before), snapshot(repo.root));
});

test('the picker of a collection is searchable', async () => {
  const files = ['alpha', 'beta', 'gamma'].map((name) => [
    `${name}.md`,
    `---\nname: ${name}\ndescription: Use for ${name}.\ntools: Read\n---\nHi.\n`,
  ]);
  const repo = project();
  const wizard = wizardIn(repo, ['--from', team(Object.fromEntries(files)).root]);
  await wizard.answer('Type to search');
  await wizard.answer('gamma', 'gam');
  await wizard.answer('❯ gamma', enter);
  await wizard.answer('Add another?', enter);
  await wizard.finish();
  assert.equal(agentsIn(repo), ['gamma.md']);
});

test("it asks for another name where an adopted agent has the template's", async () => {
  const own = '---\nname: researcher\ndescription: Use it.\ntools: Read\n---\nMine.\n';
  const repo = project({ '.claude/agents/researcher.md': own });
  assert.is(repo.run(['adopt', 'researcher', '--yes', '--no-probe']).status, 0);
  const wizard = terminal(repo, ['--no-probe']);
  await wizard.answer('Which agents', ' ', ...Array(8).fill(down), ' ', enter);
  await wizard.answer('You have adopted an agent named researcher', 'scout', enter);
  await wizard.answer('Create this agent?', enter);
  assert.is((await wizard.end()).status, 0);
  assert.equal(agentsIn(repo), ['researcher.md', 'scout.md']);
});

test('instructions beyond the lines that the wizard shows are kept', async () => {
  const repo = project();
  const given = Array.from({ length: 22 }, (_, index) => `Keep rule ${index + 1}.`);
  const wizard = wizardIn(repo, ['reviewer', ...given.flatMap((text) => ['--instruction', text])]);
  await wizard.choose('Create this agent?', 'Change');
  await wizard.choose('Change what?', 'Further');
  for (const text of given.slice(0, 20)) await wizard.answer(text, enter);
  await wizard.finish();
  assert.equal(repo.read('.claude/agents/reviewer.md').match(/Keep rule \d+\./g), given);
});

test.run();
