// Repos as releases 0.1.0 and 0.2.0 left them.
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readLock } from '../../generators/lock/lock.ts';
import { digest } from '../../generators/shared/values.ts';
import { mayHoldOldCommand } from '../../generators/wiring/identify.ts';
import { ownCommandsIn } from '../../generators/wiring/settings-edit.ts';
import { CLAUDES } from '../support/claude.ts';
import { create, edit, fails, fields, succeeds, update } from '../support/expect.ts';
import { snapshot } from '../support/project.ts';
import { wiredRepo } from './repos.ts';
import { expectLaunch, LOCAL, releasedElsewhere, releasedRepo, SHARED } from './support.ts';

const FOLDER = '.claude/hooks/subagent-guard';
const LOCK = '.claude/subagents.lock.yaml';
const COMMON = { reviewer: 'guarded', 'docs-writer': 'guarded', stubbed: 'guarded' };
const AGENTS = {
  '0.1.0': { ...COMMON, fixer: 'open' },
  '0.2.0': { ...COMMON, risky: 'guarded', auditor: 'guarded', copy: 'guarded' },
};
const writers = ['docs-writer', 'fixer'];
const formsIn = (text) => ownCommandsIn(text).map(({ form }) => form);
const findings = (repo) => repo.run(['check', '--json']).json.findings;
const prompts = (repo) =>
  Object.values(snapshot(repo.path('.claude/agents'))).map((text) => text.split('\n---\n')[1]);

function assertCurrent(repo) {
  const files = snapshot(repo.path('.claude'));
  const names = Object.keys(files).filter((name) => !/\.cjs$|proposed/.test(name));
  assert.equal(
    names.filter((name) => mayHoldOldCommand(files[name])),
    [],
  );
  assert.equal(fs.readdirSync(repo.path(FOLDER)), ['README.md', 'guard.cjs']);
  assert.equal(fs.readdirSync(repo.path('.claude/skills/subagent-guard')), ['SKILL.md']);
  assert.not.ok(repo.has('.claude/.gitattributes'));
  for (const file of [SHARED, LOCAL])
    assert.equal(formsIn(repo.read(file)), ['current', 'current']);
  assert.equal(
    findings(repo).filter(({ rule }) => /^(guard|hook)-/.test(rule)),
    [],
  );
}

for (const [version, agents] of Object.entries(AGENTS)) {
  for (const claude of CLAUDES) {
    test(`${claude.version}: creating an agent moves those of ${version}, with the powers they had`, async () => {
      const repo = releasedRepo(version);
      const before = prompts(repo);
      create(repo, 'reviewer', '--name', 'zed');
      assertCurrent(repo);
      for (const prompt of before) assert.ok(prompts(repo).includes(prompt));
      await expectLaunch(claude, repo, { ...agents, zed: 'guarded' }, { writers, cwd: 'docs' });
    });
  }

  test(`${version}: update keeps local edits, and a second one changes nothing`, () => {
    const repo = releasedRepo(version);
    const stub = repo.read('.claude/hooks/stubbed.cjs');
    succeeds(update(repo, '--trust'));
    assertCurrent(repo);
    const settings = JSON.parse(repo.read(SHARED));
    assert.is(settings.hooks.PreToolUse[0].hooks[0].command, 'true');
    assert.equal(settings.permissions, { allow: ['Bash(npm test)'] });
    assert.match(repo.read('.claude/agents/reviewer.md'), 'model: opus # ours');
    assert.match(repo.read('.claude/agents/stubbed.md'), 'Also check the changelog');
    assert.is(repo.read('.claude/hooks/stubbed.cjs'), stub);
    const updated = snapshot(repo.root);
    succeeds(update(repo));
    assert.equal(snapshot(repo.root), updated);
  });

  test(`${version}: any command that writes moves all agents`, () => {
    for (const args of [
      ['remove', 'docs-writer', '--force'],
      ['researcher', '--no-probe'],
      ['check', '--fix'],
    ]) {
      const repo = releasedRepo(version);
      succeeds(repo.run([...args, '--yes']));
      assertCurrent(repo);
      assert.not.match(repo.run(['status']).stdout, /altered|is gone|earlier release|fixer:/);
    }
  });

  test(`${version}: an agent whose prompt has a conflict moves too`, () => {
    const repo = releasedRepo(version);
    const file = '.claude/agents/docs-writer.md';
    const [line] = /^[A-Z].{30,}$/m.exec(repo.read(file).split('\n---\n')[1]);
    edit(repo, file, line, 'My own line.');
    edit(repo, LOCK, line, 'An older line.');
    fails(update(repo, 'docs-writer'), 1, 'Conflict');
    assert.match(repo.read(file), 'My own line.');
    assertCurrent(repo);
  });

  test(`${version}: check gives one warning that says to update, and export asks for that`, () => {
    const repo = releasedRepo(version);
    fs.removeSync(repo.path(LOCAL));
    const found = findings(repo).filter(({ rule }) =>
      /^(guard|hook|start|no-start|local)-/.test(rule),
    );
    assert.equal(
      found.map(({ rule, severity }) => [rule, severity]),
      [['guard-outdated', 'warning']],
    );
    assert.match(found[0].hint, 'update');
    fails(repo.run(['export', '--plugin', '../out', '--yes']), 1, 'update');
  });

  test(`${version}: a changed guard is an error, even with its digest in the lock`, () => {
    const repo = releasedRepo(version);
    emptyGuard(repo);
    assert.ok(findings(repo).some(({ rule }) => rule === 'guard-altered'));
  });

  test(`${version}: update clears the old entries from a colleague's local settings`, () => {
    const repo = releasedRepo(version);
    const local = repo.read(LOCAL);
    succeeds(update(repo, '--trust'));
    repo.write({ [LOCAL]: local });
    succeeds(update(repo));
    assert.equal(formsIn(repo.read(LOCAL)), ['current', 'current']);
  });
}

function emptyGuard(repo) {
  const text = 'exports.hook = () => {};\n';
  const recorded = readLock(repo.path('.claude')).guard['hooks/subagent-guard/guard.cjs'];
  repo.write({ [`${FOLDER}/guard.cjs`]: text });
  edit(repo, LOCK, recorded, `"${digest(text)}"`);
}

test("today's entries pass with today's guard only", () => {
  const old = releasedRepo('0.2.0');
  for (const alter of [
    emptyGuard,
    (repo) => repo.write({ [`${FOLDER}/guard.cjs`]: old.read(`${FOLDER}/guard.cjs`) }),
    (repo) => repo.write({ [`${FOLDER}/hook.sh`]: old.read(`${FOLDER}/hook.sh`) }),
  ]) {
    const repo = wiredRepo();
    alter(repo);
    const { status, json } = repo.run(['check', 'reviewer', '--json']);
    assert.equal([status, json.agents[0].guard], [1, 'broken']);
  }
});

test('an old command that was changed does not pass as that of a release', () => {
  const repo = releasedRepo('0.2.0');
  edit(repo, '.claude/agents/reviewer.md', 'agent || exit 2', 'agent || exit 0');
  assert.is(repo.run(['check', 'reviewer', '--json']).json.agents[0].guard, 'broken');
});

test('0.1.0: edited skills and globs outlast the move, and a copy gets the policy that it borrowed', () => {
  const repo = releasedRepo();
  const text = repo.read('.claude/agents/docs-writer.md');
  repo.write({ '.claude/agents/notes.md': text.replace('name: docs-writer', 'name: notes') });
  succeeds(update(repo, 'reviewer', '--trust'));
  assert.equal(fields(repo, 'reviewer').skills, ['house-style', 'subagent-guard']);
  for (const name of ['docs-writer', 'notes'])
    assert.match(repo.read(`.claude/hooks/${name}.policy.json`), 'notes/**');
  assertCurrent(repo);
});

test('an old agent that a merge brings in later is an error, which update fixes', () => {
  const repo = wiredRepo();
  const old = releasedRepo('0.2.0');
  for (const file of ['.claude/agents/copy.md', '.claude/hooks/copy.policy.json'])
    repo.write({ [file]: old.read(file) });
  fails(repo.run(['check', 'copy']), 1, 'update');
  succeeds(update(repo));
  succeeds(repo.run(['check', 'copy']));
});

test("the user's own agents move too, and so does a plugin when it is exported again", () => {
  const repo = releasedElsewhere();
  const warnings = (...paths) =>
    repo
      .run(['check', ...paths, '--json'])
      .json.findings.filter(({ severity }) => severity !== 'note');
  fs.moveSync(repo.path('home'), repo.home, { overwrite: true });
  for (const path of ['acme', `${repo.home}/.claude/agents`])
    assert.equal(
      warnings(path).map(({ rule }) => rule),
      ['guard-outdated'],
    );
  create(repo, 'researcher', '--user');
  succeeds(
    repo.run([
      'export',
      'reviewer',
      '--from',
      'builtin',
      '--plugin',
      'acme',
      '--yes',
      '--no-probe',
    ]),
  );
  for (const folder of [repo.path('acme'), `${repo.home}/.claude`]) {
    assert.equal(warnings(`${folder}/agents`), []);
    assert.not.ok(fs.existsSync(`${folder}/hooks/subagent-guard/hook.sh`));
  }
});

test('an adopted agent is given back as it was, after the move', () => {
  const repo = releasedRepo('0.2.0');
  create(repo, 'researcher');
  succeeds(repo.run(['remove', 'auditor', '--yes']));
  assert.match(repo.read('.claude/agents/team/audit.md'), '# Mine.\ntools: Read, Bash\n---\n');
});

test('a stub that nobody edited is not called edited after an update, or after creating again', () => {
  const stub = '.claude/hooks/stubbed.cjs';
  const again = ['reviewer', '--name', 'stubbed', '--hook', 'stub', '--force'];
  for (const args of [['update', 'stubbed'], again]) {
    const repo = releasedRepo();
    repo.write({
      [stub]: readLock(repo.path('.claude')).agents.stubbed.files['hooks/stubbed.cjs'],
    });
    succeeds(repo.run([...args, '--no-probe']));
    assert.not.match(repo.run(['status']).stdout, 'stubbed.cjs is edited');
  }
});

test('update stops if git would ignore the new skill', () => {
  const repo = releasedRepo();
  repo.write({ '.gitignore': '.claude/skills/\n' });
  fails(update(repo, 'reviewer'), 1, '!/.claude/skills');
});

test.run();
