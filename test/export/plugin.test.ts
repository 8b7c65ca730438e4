import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { create, edit, fails, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { project, scratchFolder, snapshot, writeFiles } from '../support/project.ts';
import { checker, team } from '../support/team.ts';
import { releasedRepo } from '../wiring/support.ts';
import {
  agentFields,
  changesOf,
  exportPlugin,
  LOGO,
  newPlugin,
  sourceRepo,
  versionOf,
} from './support.ts';

const RECORD = '.claude-plugin/subagents.lock.json';
const agent = (name, more) =>
  `---\nname: ${name}\ndescription: Use it to test.\ntools: Read\n${more}\n---\nTest.\n`;
const checkIn = (repo, plugin) => repo.run(['check', '--strict', '--json', '--dir', plugin]);

test('a plugin holds the agents as they are on disk, with their guards and skills', () => {
  const repo = sourceRepo();
  edit(repo, '.claude/agents/reviewer.md', 'You review', 'You gently review');
  edit(repo, '.claude/hooks/test-runner.policy.json', '"npm test"', '"npm test", "make lint"');
  repo.write({ '.claude/agents/mine.md': agent('mine', '') });
  const plugin = join(scratchFolder(), 'Acme Agents');
  const { json } = succeeds(exportPlugin(repo, plugin));

  const files = snapshot(plugin);
  assert.match(files['agents/reviewer.md'], 'You gently review');
  assert.match(files['hooks/test-runner.policy.json'], 'make lint');
  assert.match(files['README.md'], 'claude plugin install acme-agents@acme-agents');
  assert.equal(agentFields(plugin, 'reviewer').skills, [
    'acme-agents:style',
    'acme-agents:subagent-guard-plugin',
  ]);
  assert.equal(fs.readFileSync(join(plugin, 'skills/style/logo.png')), LOGO);
  const everything = JSON.stringify(files);
  for (const secret of ['hunter2', repo.root, repo.home, plugin])
    assert.not.match(everything, secret);

  const warnings = json.warnings.join('\n');
  for (const named of [
    'testCommand is "npm test"',
    'make lint',
    'docsDir is "docs"',
    '.env',
    'mine',
  ]) {
    assert.match(warnings, named);
  }
  const checked = succeeds(checkIn(repo, plugin)).json;
  assert.equal(checked.findings, []);
  assert.equal(
    checked.agents.map(({ name, guard }) => ({ name, guard })),
    json.agents,
  );
});

posixTest("a skill's programs stay executable, and its other files keep their bytes", () => {
  const repo = sourceRepo();
  const programs = { tool: LOGO, 'plain.sh': 'echo ran\r\n' };
  const others = { 'run.bat': '@echo off\r\n', 'table.csv': '\uFEFFa,b\r\n' };
  writeFiles(repo.path('.claude/skills/style'), { ...programs, ...others });
  for (const name in programs) fs.chmodSync(repo.path(`.claude/skills/style/${name}`), 0o755);
  const plugin = newPlugin(repo, 'acme', 'reviewer');
  const skill = join(plugin, 'skills/style');
  for (const name in programs) fs.accessSync(join(skill, name), fs.constants.X_OK);
  for (const [name, text] of Object.entries({ ...others, 'plain.sh': 'echo ran\n' }))
    assert.is(fs.readFileSync(join(skill, name), 'utf8'), text);

  writeFiles(skill, { 'run.bat': '@echo off\n' });
  assert.equal(changesOf(succeeds(exportPlugin(repo, plugin, 'reviewer')), 'acme'), {});
});

test('what a plugin cannot carry is named, and no secret goes along', () => {
  const servers = 'mcpServers: [{ db: { command: db, env: { TOKEN: hunter2 } } }] # hunter3';
  const hooks = 'hooks: { Stop: [{ hooks: [{ type: command, command: "echo done" }] }] }';
  const more = [servers, hooks, 'permissionMode: acceptEdits', 'skills: [gone]', 'token: hunter4'];
  const repo = project({ '.claude/agents/rich.md': agent('rich', more.join('\n')) });
  const plugin = join(scratchFolder(), 'acme');
  const { json, output } = succeeds(exportPlugin(repo, plugin, 'rich'));
  for (const named of [
    '"mcpServers" (db)',
    'Stop',
    'permissionMode: acceptEdits',
    'gone',
    'token',
  ]) {
    assert.match(json.warnings.join('\n'), named);
  }
  assert.equal(Object.keys(agentFields(plugin, 'rich')), ['name', 'description', 'tools']);
  assert.not.match(JSON.stringify(snapshot(plugin)) + output, 'hunter');
});

test('an agent that could do more as an export is refused, and nothing is written', () => {
  const repo = sourceRepo();
  const hook = { matcher: 'Bash', hooks: [{ type: 'command', command: 'exit 2' }] };
  const byName = `grep -q '"agent_type":"researcher"' && exit 2`;
  const settings = JSON.parse(repo.read('.claude/settings.json'));
  settings.hooks.PreToolUse.push({ hooks: [{ type: 'command', command: byName }] });
  repo.write({ '.claude/settings.json': JSON.stringify(settings) });
  edit(repo, '.claude/agents/reviewer.md', '\nmodel:', '\npermissionMode: plan\nmodel:');
  edit(
    repo,
    '.claude/agents/stubbed.md',
    'PreToolUse:\n',
    `PreToolUse:\n    - ${JSON.stringify(hook)}\n`,
  );
  fs.removeSync(repo.path('.claude/hooks/docs-writer.policy.json'));

  const { error } = fails(exportPlugin(repo, 'out'), 1).json;
  assert.match(error.message, /reviewer: .*permissionMode: plan/);
  assert.match(error.message, /stubbed: .*hand-written PreToolUse/);
  assert.match(error.message, /researcher: .*hand-written PreToolUse/);
  assert.match(error.message, /docs-writer: Its guard is broken/);
  assert.match(error.hint, /exported: test-runner$/);

  edit(repo, '.claude/agents/test-runner.md', '\n\nYou', `\n\nSee ${repo.path('notes')}. You`);
  fails(exportPlugin(repo, 'out', 'test-runner'), 1, 'a path of this machine');
  assert.not.ok(repo.has('out'));
});

test('exporting again changes only what changed, and raises the version only then', () => {
  const repo = sourceRepo();
  const plugin = newPlugin(repo);
  const manifest = join(plugin, '.claude-plugin/plugin.json');
  const hooks = fs.readJsonSync(join(plugin, 'hooks/hooks.json'));
  hooks.hooks.Stop = [{ hooks: [{ type: 'command', command: 'true' }] }];
  writeFiles(plugin, {
    '.claude-plugin/plugin.json': JSON.stringify({
      ...fs.readJsonSync(manifest),
      version: '1.4.9',
      license: 'MIT',
    }),
    'hooks/hooks.json': JSON.stringify(hooks),
    [RECORD]: JSON.stringify(fs.readJsonSync(join(plugin, RECORD))),
    'agents/theirs.md': agent('theirs', ''),
    'agents/reviewer.md': snapshot(plugin)['agents/reviewer.md'].replaceAll('\n', '\r\n'),
  });
  assert.equal(changesOf(succeeds(exportPlugin(repo, plugin)), 'acme'), {});

  edit(repo, '.claude/agents/researcher.md', 'model: sonnet', 'model: opus');
  const before = snapshot(plugin);
  const names = ['researcher', 'test-runner', 'docs-writer', 'stubbed'];
  succeeds(exportPlugin(repo, plugin, ...names, '--dry-run'));
  assert.equal(snapshot(plugin), before);
  assert.equal(changesOf(succeeds(exportPlugin(repo, plugin, ...names)), 'acme'), {
    'agents/reviewer.md': 'delete',
    'agents/researcher.md': 'change',
    'hooks/reviewer.policy.json': 'delete',
    'skills/style/SKILL.md': 'delete',
    'skills/style/logo.png': 'delete',
    'README.md': 'change',
    '.claude-plugin/plugin.json': 'change',
    [RECORD]: 'change',
  });
  assert.is(versionOf(plugin), '1.4.10');
  assert.is(fs.readJsonSync(manifest).license, 'MIT');
});

test("edits and others' files are lost only with --force, and others' README never", () => {
  const repo = sourceRepo();
  const plugin = join(scratchFolder(), 'acme');
  writeFiles(plugin, { 'README.md': 'Ours.\n', 'agents/reviewer.md': agent('reviewer', '') });
  fails(exportPlugin(repo, plugin), 1, 'agents/reviewer.md', '--force');
  assert.match(succeeds(exportPlugin(repo, plugin, '--force')).output, 'README.md is yours');
  assert.is(snapshot(plugin)['README.md'], 'Ours.\n');
  writeFiles(plugin, { 'README.md': 'Run `/plugin install acme@acme`.\n' });
  assert.not.match(succeeds(exportPlugin(repo, plugin)).output, 'README.md is yours');

  writeFiles(plugin, { 'hooks/reviewer.policy.json': '{ "version": 2, "run": ["make"] }' });
  fs.appendFileSync(join(plugin, 'hooks/words.cjs'), '// Mine.\n');
  const before = snapshot(plugin);
  fails(exportPlugin(repo, plugin, 'reviewer'), 1, 'reviewer.policy.json', 'words.cjs');
  assert.equal(snapshot(plugin), before);

  const record = { version: 1, files: { 'agents/../../outside.md': '0' } };
  writeFiles(plugin, { [RECORD]: JSON.stringify(record) });
  fails(exportPlugin(repo, plugin, '--force'), 1, 'is damaged');
});

test('once updated, agents of the first release are exported with the meaning that they had', () => {
  const repo = releasedRepo();
  const plugin = join(scratchFolder(), 'acme');
  succeeds(repo.run(['update', '--trust', '--no-probe']));
  const { json } = succeeds(exportPlugin(repo, plugin));
  // Its guard judged only its shell, so its Write reached every file.
  assert.equal(JSON.parse(snapshot(plugin)['hooks/fixer.policy.json']).edit, ['**']);
  const { agents } = succeeds(checkIn(repo, plugin)).json;
  assert.equal(
    agents.map(({ name, guard }) => ({ name, guard })),
    json.agents,
  );
  assert.match(snapshot(plugin)['hooks/stubbed.cjs'], 'touch');
});

test('a team repo exports its templates into itself, after consent to their scripts', () => {
  const repo = team({
    ...checker({
      questions: [{ name: 'command', detect: 'testCommand' }],
      frontmatter: { tools: ['Read', 'Bash'], skills: ['style'] },
      prompt: 'Run <%= command %>.',
      hook: { script: 'check.cjs' },
    }),
    'templates/check.cjs': 'process.exitCode = 2;\n',
    'skills/style/SKILL.md': '---\ndescription: House style\n---\nWrite plainly.\n',
    'package.json': '{ "scripts": { "test": "node --test" } }\n',
    'README.md': 'Our templates.\n',
  });
  const before = snapshot(repo.root);
  const run = (...args) => exportPlugin(repo, '.', '--from', '.', ...args);
  fails(run(), 2, '--set command');
  fails(run('--set', 'command=make'), 1, 'process.exitCode = 2', '--trust');
  assert.equal(snapshot(repo.root), before);

  succeeds(run('--set', 'command=make', '--trust'));
  assert.match(repo.read('agents/checker.md'), 'Run make.');
  assert.equal({ ...snapshot(repo.root), ...before }, snapshot(repo.root));
  assert.equal(
    succeeds(checkIn(repo, '.')).json.agents.map(({ name }) => name),
    ['team:checker'],
  );
  assert.is(succeeds(run('--set', 'command=make')).json.plugin.version, '0.1.0');
  create(project(), 'checker', '--from', repo.root, '--trust', '--set', 'command=make');

  // The skill is the repo's own, so it stays when no agent needs it.
  edit(repo, 'registry/checker.yaml', /skills:\s+- style/, 'color: red');
  succeeds(run('--set', 'command=make'));
  assert.ok(repo.has('skills/style/SKILL.md'));
});

test("a collection's export is not taken for more of its templates", () => {
  const collection = project({ 'review/plain.md': agent('plain', '') });
  succeeds(exportPlugin(collection, '.', '--from', '.'));
  assert.is(succeeds(exportPlugin(collection, '.', '--from', '.')).json.plugin.version, '0.1.0');
});

test('an export never writes over its source', () => {
  const collection = project({ 'agents/plain.md': agent('plain', '') });
  fails(exportPlugin(collection, '.', '--from', '.', '--force'), 2, 'its own source');
  fails(exportPlugin(sourceRepo(), '.claude/agents', '--force'), 2, 'holds installed agents');
});

posixTest('a link in a skill brings in nothing from outside the project', () => {
  const repo = sourceRepo();
  const outside = scratchFolder({ key: 'hunter5' });
  fs.symlinkSync(join(outside, 'key'), repo.path('.claude/skills/style/key'));
  assert.not.match(JSON.stringify(snapshot(newPlugin(repo))), 'hunter5');
});

posixTest('what git ignores stays behind, and is named', () => {
  const repo = sourceRepo();
  const skill = '.claude/skills/style';
  const secrets = ['credentials.json', '.npmrc', 'keys/deploy'].map((name) => `${skill}/${name}`);
  secrets.push('.claude/hooks/token.json', 'local/key', `${skill}/lib/own.txt`);
  repo.write(Object.fromEntries(secrets.map((path) => [path, 'hunter6'])));
  repo.write({
    '.gitignore': 'credentials.json\nkeys/\ntoken.json\n/local\n*.csv\n',
    '.git/info/exclude': '.npmrc\n',
    [`${skill}/tracked.csv`]: 'a,b\n',
    [`${skill}/lib/.gitignore`]: 'own.txt\n',
    '.claude/hooks/words.cjs': 'module.exports = /touch/; // reads token.json\n',
  });
  repo.git('add', '--force', `${skill}/tracked.csv`);
  repo.git('init', '-q', `${skill}/lib`);
  fs.symlinkSync(repo.path('local/key'), repo.path(`${skill}/linked`));

  const plugin = join(scratchFolder(), 'acme');
  const warnings = succeeds(exportPlugin(repo, plugin)).json.warnings.join('\n');
  const files = snapshot(plugin);
  assert.not.match(JSON.stringify(files), 'hunter6');
  assert.is(files['skills/style/tracked.csv'], 'a,b\n');
  for (const name of ['credentials.json', '.npmrc', 'deploy', 'token.json', 'linked', 'own.txt'])
    assert.match(warnings, name);
});

test('an ignored agent goes along only by name, and never an ignored skill or guard script', () => {
  const repo = sourceRepo();
  repo.write({ '.gitignore': 'researcher.md\nstyle/\n' });
  const plugin = join(scratchFolder(), 'acme');
  const warnings = succeeds(exportPlugin(repo, plugin)).json.warnings.join('\n');
  assert.match(warnings, 'researcher is left out, since git ignores its file');
  assert.match(warnings, 'The skill "style" is left out, since git ignores it');
  assert.not.match(Object.keys(snapshot(plugin)).join(), /researcher|style/);
  assert.ok(snapshot(newPlugin(repo, 'acme', 'researcher'))['agents/researcher.md']);

  repo.write({ '.gitignore': 'stubbed.cjs\n' });
  fails(exportPlugin(repo, 'out'), 1, 'git ignores .claude/hooks/stubbed.cjs');
  assert.not.ok(repo.has('out'));
});

test('nothing is exported where git cannot say what it ignores', () => {
  const repo = sourceRepo();
  repo.write({ '.git/config': '[broken' });
  fails(exportPlugin(repo, 'out'), 1, 'which files it ignores');
});

test('an adopted agent of any name goes along, also into a manifest that lists its agents', () => {
  const name = 'My Agent/é';
  const text = agent(name, '').replace('Read', 'Read, Bash').replaceAll('\n', '\r\n');
  const repo = project({
    '.claude/agents/odd.md': text,
    '.claude/settings.json': '{ "permissions": { "deny": ["Read(.env)"] } }',
    'claude-agents/.claude-plugin/plugin.json': '\uFEFF{ "name": "acme", "agents": [] }',
  });
  succeeds(repo.run(['adopt', name, '--hook', 'read-only', '--yes', '--no-probe']));
  assert.match(
    succeeds(exportPlugin(repo, 'claude-agents')).json.warnings[0],
    'deny and ask rules',
  );
  const { agents } = repo.run(['check', 'claude-agents', '--json']).json;
  assert.equal(
    agents.map(({ name, guard }) => [name, guard]),
    [[`acme:${name}`, 'read-only']],
  );
});

test('wrong usage names its cause', () => {
  const repo = project({ file: '' });
  fails(repo.run(['export']), 2, '--plugin DIR');
  fails(exportPlugin(repo, 'file'), 2, 'is not a folder');
  fails(exportPlugin(repo, 'claude-agents'), 2, 'Claude Code reserves');
  fails(exportPlugin(repo, 'out', '--set', 'a=b'), 2, 'update NAME --set');
  fails(exportPlugin(repo, 'out'), 1, 'no generated or adopted agent');
});

test.run();
