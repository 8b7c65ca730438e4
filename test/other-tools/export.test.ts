import fc from 'fast-check';
import fs from 'fs-extra';
import { parse as parseToml } from 'smol-toml';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse as parseYaml } from 'yaml';
import { buildPowers } from '../../generators/agent/powers/powers.ts';
import { digest } from '../../generators/shared/values.ts';
import { codex } from '../../generators/tools/codex.ts';
import { addHook, removeHook } from '../../generators/tools/hook-file.ts';
import { create, edit, fails, succeeds, update } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { project, snapshot } from '../support/project.ts';
import { AGENTS, exportTo, ownAgent, repoWithAgents } from './support.ts';

const TOOLS = ['codex', 'opencode', 'cursor'];
const GUARD = '.claude/hooks/subagent-guard/guard.cjs';
const frontmatter = (repo, file) => parseYaml(repo.read(file).split(/^---$/m)[1]);
const statesOf = (repo) =>
  Object.fromEntries(
    repo.run(['status', '--json']).json.agents.map(({ name, states }) => [name, states.join()]),
  );

test('each tool gets its own form, and a second run changes nothing', () => {
  const repo = repoWithAgents();
  const { stdout } = succeeds(exportTo(repo, TOOLS));
  for (const pattern of [
    /type \/hooks/,
    /default model, not on sonnet/,
    /search the web/,
    /rests on Cursor's docs, and was not run.*cannot carry a guard/,
  ]) {
    assert.match(stdout, pattern);
  }
  const writer = parseToml(repo.read('.codex/agents/docs-writer.toml'));
  assert.equal(Object.keys(writer), ['name', 'description', 'developer_instructions']);
  assert.ok(repo.read('.claude/agents/docs-writer.md').endsWith(writer.developer_instructions));

  const { mode, model, permission } = frontmatter(repo, '.opencode/agents/researcher.md');
  assert.equal(
    [mode, model, permission.bash, permission.read],
    ['subagent', undefined, 'deny', undefined],
  );
  const readonly = AGENTS.filter((name) => frontmatter(repo, `.cursor/agents/${name}.md`).readonly);
  assert.equal(readonly, ['reviewer', 'researcher']);

  const before = snapshot(repo.root);
  assert.match(succeeds(exportTo(repo, TOOLS)).stdout, 'Nothing to change.');
  assert.equal(snapshot(repo.root), before);
  succeeds(repo.run(['status', '--strict']));
});

test("Codex's entry never changes, since every user would have to trust it again", () => {
  assert.is(digest(JSON.stringify(codex.format.hook.entry)), '3418fab2051c81dd');
});

test('any description and prompt stay text in TOML', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('"""', "'''", '\\', '\n', '\r', '\u007f', '\0', '"'),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  const powers = buildPowers({ fields: {} });
  const property = fc.property(text, text, (description, prompt) => {
    const written = parseToml(
      codex.format.write({ name: 'a', description, prompt, powers, projectLimits: [] }).text,
    );
    assert.equal(
      [written.description, written.developer_instructions],
      [description, `${prompt}\n`],
    );
  });
  fc.assert(property, { seed: 25 });
});

test("adding and removing the hook gives back the user's file, byte for byte", () => {
  const { entry } = codex.format.hook;
  const theirs = { hooks: [{ type: 'command', command: 'true' }] };
  const values = [
    {},
    { description: 'x' },
    { hooks: {} },
    { hooks: { Stop: [theirs] } },
    { hooks: { PreToolUse: [] } },
    { hooks: { PreToolUse: [theirs] } },
  ];
  const layouts = (value) => [
    JSON.stringify(value),
    JSON.stringify(value, null, '\t'),
    `${JSON.stringify(value, null, 4)}\n`.replaceAll('\n', '\r\n'),
  ];
  for (const before of [undefined, ...values.flatMap(layouts)]) {
    const { text, added } = addHook('hooks.json', before, entry);
    assert.equal(JSON.parse(text).hooks.PreToolUse.at(-1), entry);
    assert.is(addHook('hooks.json', text, entry).text, text);
    assert.is(removeHook('hooks.json', text, added), before);
  }
  for (const bad of ['{', '[]', '{"hooks":[]}', '{"hooks":{"PreToolUse":{}}}']) {
    assert.throws(() => addHook('hooks.json', bad, entry), /^hooks.json (is not JSON|must)/);
  }
});

test("status finds a stale export, update fixes it, and remove leaves only the user's files", () => {
  const repo = repoWithAgents();
  const theirs = {
    '.codex/hooks.json':
      '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"true"}]}]}}',
    '.codex/agents/mine.toml': 'name = "mine"\n',
    '.opencode/plugins/mine.js': '// mine\n',
  };
  repo.write(theirs);
  succeeds(exportTo(repo, TOOLS));
  const hooks = repo.read('.codex/hooks.json');

  fs.appendFileSync(repo.path('.claude/agents/reviewer.md'), '\nMind the house style.\n');
  edit(repo, '.claude/agents/researcher.md', 'Read, Grep, Glob', 'Read');
  const { reviewer, researcher, implementer } = statesOf(repo);
  assert.equal([reviewer, researcher, implementer], ['stale,edited', 'stale,edited', '']);
  fails(repo.run(['status', '--strict']), 1, /its Codex export is stale/);

  const { stdout } = succeeds(update(repo, 'reviewer', '--max-turns', '9'));
  assert.match(stdout, /In Codex, reviewer: It has no limit on its turns/);
  assert.is(frontmatter(repo, '.opencode/agents/reviewer.md').steps, 9);
  assert.match(repo.read('.codex/agents/reviewer.toml'), 'Mind the house style.');
  assert.not.match(Object.values(statesOf(repo)).join(), 'stale');

  succeeds(repo.run(['remove', 'reviewer', 'docs-writer', 'implementer', '--yes', '--force']));
  assert.equal([repo.has('.cursor/agents/reviewer.md'), repo.has(GUARD)], [false, true]);
  assert.is(repo.read('.codex/hooks.json'), hooks);
  succeeds(repo.run(['remove', 'researcher', '--yes', '--force']));
  const left = Object.entries(snapshot(repo.root)).filter(([file]) => file.startsWith('.'));
  assert.equal(Object.fromEntries(left), theirs);
});

test('an export follows a rename', () => {
  const repo = repoWithAgents('codex');
  succeeds(repo.run(['rename', 'reviewer', 'critic', '--yes', '--no-probe']));
  assert.is(parseToml(repo.read('.codex/agents/critic.toml')).name, 'critic');
  assert.not.ok(repo.has('.codex/agents/reviewer.toml'));
  succeeds(repo.run(['status', '--strict']));
});

test('a lost hook fails status, and a reformatted or CRLF export does not', () => {
  const repo = repoWithAgents(...TOOLS);
  for (const [file, text] of Object.entries(snapshot(repo.root))) {
    if (!/^\.(codex|opencode|cursor)/.test(file)) continue;
    const laidOut = file.endsWith('.json') ? JSON.stringify(JSON.parse(text), null, '\t') : text;
    repo.write({ [file]: laidOut.replaceAll('\n', '\r\n') });
  }
  assert.equal(Object.values(statesOf(repo)), ['', '', '', '']);
  repo.write({ '.codex/hooks.json': '{}' });
  fails(repo.run(['status']), 1, /hooks.json does not call the guard/);
  assert.match(succeeds(update(repo)).stdout, 'type /hooks');
  succeeds(repo.run(['status', '--strict']));
});

test('what the user wrote or edited there is lost only with --force', () => {
  const repo = repoWithAgents();
  const file = '.codex/agents/reviewer.toml';
  repo.write({ [file]: 'name = "reviewer"\n' });
  const before = snapshot(repo.root);
  fails(exportTo(repo, 'codex'), 1, /no export wrote them: .codex\/agents\/reviewer.toml/);
  succeeds(exportTo(repo, 'codex', '--dry-run'));
  assert.equal(snapshot(repo.root), before);
  succeeds(exportTo(repo, 'codex', '--force'));

  fs.appendFileSync(repo.path(file), 'model = "mine"\n');
  assert.is(statesOf(repo).reviewer, 'edited');
  assert.match(
    succeeds(update(repo, 'reviewer', '--description', 'Use for reviews.')).stdout,
    'was edited and stays',
  );
  fails(repo.run(['remove', 'reviewer', '--yes']), 1, /reviewer.toml has local edits/);
  assert.match(repo.read(file), 'model = "mine"');
});

test('an agent without a policy brings the guard, and what stays behind is named', () => {
  const repo = project({
    ...ownAgent(
      'Db Admin',
      'tools: Read\nisolation: worktree\nmcpServers: [{db: {command: db, env: {KEY: hunter2}}}]',
    ),
    '.claude/settings.json': '{"permissions":{"deny":["Read(.env)"]}}',
  });
  const { stdout } = succeeds(exportTo(repo, ['codex', 'opencode'], 'Db Admin'));
  for (const pattern of [
    /no worktree/,
    /MCP servers do not come along/,
    /deny rules in Claude Code's settings/,
  ]) {
    assert.match(stdout, pattern);
  }
  assert.ok(repo.has(GUARD));
  assert.equal(
    Object.entries(snapshot(repo.root)).filter(([, text]) => text.includes('hunter2')).length,
    1,
  );
  edit(repo, '.claude/agents/Db Admin.md', 'Hi.', 'Hello.');
  assert.equal(statesOf(repo), { 'Db Admin': 'stale' });
  succeeds(update(repo));
  assert.match(repo.read('.codex/agents/Db Admin.toml'), 'Hello.');
});

test('an export that would widen an agent or cannot work is refused', () => {
  const repo = project({
    ...ownAgent('hooked', 'hooks: {PreToolUse: [{hooks: [{type: command, command: "exit 2"}]}]}'),
    ...ownAgent('planning', 'permissionMode: plan'),
    ...ownAgent('build', 'tools: Read'),
    '.gitignore': '*.lock.json\n',
  });
  const before = snapshot(repo.root);
  fails(
    exportTo(repo, 'codex', 'hooked', 'planning'),
    1,
    /hand-written PreToolUse/,
    /Codex cannot carry "permissionMode: plan"/,
  );
  fails(exportTo(repo, 'opencode', 'build'), 1, /OpenCode's main session/);
  fails(exportTo(repo, 'codex', 'build'), 1, /ignore .codex\/subagents.lock.json/);
  fails(exportTo(repo, 'copilot'), 2, /needs no export/);
  fails(exportTo(repo, 'gemini'), 2, /codex, opencode, cursor/);
  fails(exportTo(repo, 'codex', '--plugin', 'x'), 2, /--plugin/);
  fails(repo.run(['rehearse', '--tool', 'cursor']), 2, /without an account/);
  fails(repo.run(['rehearse', '--tool', 'codex']), 1, /export --tool codex/);
  fails(repo.run(['rehearse', '--tool', 'copilot']), 1, /no `copilot` on PATH/);
  assert.equal(snapshot(repo.root), before);
});

posixTest("a folder that links to Claude Code's agents is never written", () => {
  const repo = repoWithAgents();
  fs.ensureSymlinkSync(repo.path('.claude/agents'), repo.path('.cursor/agents'));
  fails(exportTo(repo, 'cursor', '--force'), 1, /through a link/);
});

test('without the tool, the probe is skipped unless it is required', () => {
  const repo = repoWithAgents();
  const args = ['export', '--tool', 'codex', '--yes'];
  assert.match(succeeds(repo.run(args)).stdout, 'There is no `codex` on PATH.');
  fails(repo.run([...args, '--require-probe']), 1);
});

test('creating mentions the export, and check Copilot, only where the repo shows signs of them', () => {
  const repo = project();
  const copilotNotes = () =>
    repo.run(['check', '--json']).json.findings.filter(({ rule }) => rule === 'tool-skips-hooks');
  assert.not.match(create(repo, 'reviewer').stdout, '--tool');
  assert.equal(copilotNotes(), []);
  repo.write({ 'opencode.json': '{}', '.cursorrules': '', '.github/copilot-instructions.md': '' });
  assert.match(create(repo, 'planner').stdout, 'export --tool opencode --tool cursor');
  assert.equal(
    copilotNotes().map(({ message }) =>
      /Copilot CLI.*no hooks.*planner and reviewer/.test(message),
    ),
    [true],
  );
});

test.run();
