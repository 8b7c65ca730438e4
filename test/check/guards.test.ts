import assert from 'node:assert/strict';
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import { managedSettingsFile } from '../../generators/claude/settings.ts';
import { applyPlan } from '../../generators/shared/plan/writer.ts';
import { digest } from '../../generators/shared/values.ts';
import { GUARD_SCRIPT, policyFile } from '../../generators/wiring/files.ts';
import { edit } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { LOCAL, SHARED } from '../wiring/support.ts';
import { A, agent, guardedPlan, hooked, inspected, repoWith, rulesIn } from './support.ts';

function guarded(repo = repoWith({})) {
  applyPlan(guardedPlan({ kind: 'project', folder: repo.path('.claude') }));
  return repo;
}

for (const kind of ['project', 'user']) {
  test(`a planned guarded agent at ${kind} scope is judged as if written, and is clean`, () => {
    const repo = repoWith({});
    const folder = join(kind === 'user' ? repo.home : repo.root, '.claude');
    const { agents, findings } = inspected(repo, { planned: guardedPlan({ kind, folder }) });
    assert.deepEqual(findings, []);
    assert.deepEqual(
      agents.map(({ name, scope, guard }) => [name, scope, guard]),
      [['a', kind, 'read-only']],
    );
    assert.equal(fs.existsSync(folder), false);
  });
}

test('a planned deletion counts too', () => {
  const repo = guarded();
  const planned = [{ path: repo.path(`.claude/${GUARD_SCRIPT}`), before: 'x', after: undefined }];
  assert.deepEqual(rulesIn(repo, { planned }), ['error hook-script-missing']);
  assert.equal(inspected(repo, { planned }).agents[0].guard, 'broken');
});

test('a missing or invalid policy is an error', () => {
  const repo = guarded();
  const policy = repo.path(`.claude/${policyFile('a')}`);
  for (const text of ['', '{', '{"version":1,"kind":"readonly"}']) {
    fs.writeFileSync(policy, text);
    assert.deepEqual(rulesIn(repo), ['error guard-policy']);
  }
  fs.removeSync(policy);
  assert.deepEqual(rulesIn(repo), ['error guard-policy']);
});

test("one agent's settings entry does not pass for the guard of an agent named like a word in it", () => {
  const repo = guarded();
  repo.write({ '.claude/agents/guard.md': agent('tools: Bash', 'guard') });
  assert.deepEqual(
    inspected(repo).agents.map(({ guard }) => guard),
    ['read-only', 'none'],
  );
});

test('in a fresh clone the missing local entry is a note, and --fix restores it outside git', () => {
  const repo = guarded(project());
  repo.commit();
  const before = snapshot(repo.root);
  repo.git('clean', '-fdxq');
  const fresh = repo.run(['check', '--strict', '--json']);
  assert.equal(fresh.status, 0);
  assert.deepEqual(
    fresh.json.findings.map(({ rule, fixable }) => [rule, fixable]),
    [['local-entry-missing', true]],
  );
  assert.deepEqual(repo.run(['check', '--fix', '--json']).json.findings, []);
  assert.deepEqual(snapshot(repo.root), before);
  assert.equal(repo.git('status', '--porcelain'), '');
});

test("a linked worktree is guarded by the main checkout's local settings", () => {
  const repo = guarded(project());
  repo.commit();
  repo.git('worktree', 'add', '-q', '../tree');
  const options = { cwd: repo.path('../tree') };
  assert.deepEqual(rulesIn(repo, options), []);
  repo.git('clean', '-fdxq');
  assert.deepEqual(rulesIn(repo, options), ['note local-entry-missing']);
  assert.deepEqual(repo.run(['check', '--fix', '--json'], options).json.findings, []);
});

test('--fix restores both settings entries', () => {
  const repo = guarded();
  const before = snapshot(repo.root);
  for (const file of ['settings.json', 'settings.local.json'])
    fs.removeSync(repo.path(`.claude/${file}`));
  assert.deepEqual(rulesIn(repo), ['warning hook-needs-trust']);
  assert.equal(repo.run(['check', '--fix', '--strict']).status, 0);
  assert.deepEqual(snapshot(repo.root), before);
});

test("hooks that the user's own settings turn off fail a guarded agent, and no other", () => {
  const repo = guarded();
  repo.write({
    '../home/.claude/settings.json': '{"disableAllHooks":true}',
    '.claude/agents/b.md': hooked({ command: 'true' }, { event: 'Stop' }).replace(
      'name: a',
      'name: b',
    ),
  });
  const { status, json } = repo.run(['check', '--json']);
  const disabled = json.findings.filter(({ rule }) => rule === 'hooks-disabled');
  assert.deepEqual(
    [status, ...disabled.map(({ severity, file }) => `${severity} ${file}`)],
    [1, 'error .claude/agents/a.md', 'warning ../home/.claude/settings.json'],
  );
});

const [GUARDED, STOPPED, OPEN] = ['guarded', 'stopped', 'open'];
const setting = (file, values) => (repo) =>
  repo.write({ [file]: JSON.stringify({ ...JSON.parse(repo.read(file)), ...values }) });
const without = (file) => (repo) => fs.removeSync(repo.path(file));
const edited = (file, from, to) => (repo) => edit(repo, file, from, to);
const withoutStartCheck = edited(A, /skills:\n.*\n/, '');

// The launches are: trusted at the root and in a sub-folder, then the same untrusted.
for (const [title, changes, launches, faults] of [
  ['as installed, every launch is guarded', [], [GUARDED, GUARDED, GUARDED, GUARDED], []],
  [
    'a fresh clone stops an untrusted launch from a sub-folder',
    [without(LOCAL)],
    [GUARDED, GUARDED, GUARDED, STOPPED],
    ['note local-entry-missing'],
  ],
  [
    'without the start check that launch is open',
    [without(LOCAL), withoutStartCheck],
    [GUARDED, GUARDED, GUARDED, OPEN],
    ['note local-entry-missing', 'note no-start-check'],
  ],
  [
    'one invalid value in a fresh clone stops the agent at the root',
    [without(LOCAL), setting(SHARED, { cleanupPeriodDays: 0 })],
    [STOPPED, GUARDED, STOPPED, STOPPED],
    ['warning hook-needs-trust'],
  ],
  [
    'invalid local settings stop it in a sub-folder',
    [setting(LOCAL, { statusLine: 'date' })],
    [GUARDED, STOPPED, GUARDED, STOPPED],
    ['warning local-entry-missing'],
  ],
  [
    'local settings can turn hooks on again',
    [setting(SHARED, { disableAllHooks: true }), setting(LOCAL, { disableAllHooks: false })],
    [GUARDED, GUARDED, GUARDED, GUARDED],
    [],
  ],
  [
    'turning off shell commands in skills takes the start check away',
    [
      without(LOCAL),
      (repo) =>
        repo.write({ '../home/.claude/settings.json': '{"disableSkillShellExecution":true}' }),
    ],
    [GUARDED, GUARDED, GUARDED, OPEN],
    ['note local-entry-missing', 'warning start-check'],
  ],
  [
    'so does turning its skill off',
    [
      without(LOCAL),
      setting(SHARED, { skillOverrides: { 'subagent-guard': 'off' }, disableAllHooks: true }),
    ],
    [OPEN, GUARDED, OPEN, STOPPED],
    ['error hooks-disabled', 'note local-entry-missing', 'warning start-check'],
  ],
  [
    'an agent with a worktree of its own starts only from the root',
    [edited(A, 'tools:', 'isolation: worktree\ntools:')],
    [GUARDED, STOPPED, GUARDED, STOPPED],
    ['note start-check'],
  ],
  [
    'denying all of Bash keeps the start check from running',
    [setting(LOCAL, { permissions: { deny: ['Bash'] } })],
    [STOPPED, STOPPED, STOPPED, STOPPED],
    ['error start-check'],
  ],
  [
    "a user's skill of the same name is a threat to the start check",
    [(repo) => repo.write({ '../home/.claude/skills/subagent-guard/SKILL.md': 'Mine' })],
    [GUARDED, GUARDED, GUARDED, GUARDED],
    ['warning start-check'],
  ],
  [
    'an entry with a narrower matcher does not count',
    [edited(LOCAL, 'Bash|', '')],
    [GUARDED, GUARDED, GUARDED, OPEN],
    ['note local-entry-missing', 'error guard-altered'],
  ],
  [
    'a copy under another name has no policy',
    [edited(A, 'name: a', 'name: copy')],
    [GUARDED, GUARDED, GUARDED, GUARDED],
    ['error guard-policy'],
  ],
  [
    'memory that the policy does not know cannot be written',
    [edited(A, 'tools:', 'memory: project\ntools:')],
    [GUARDED, GUARDED, GUARDED, GUARDED],
    ['warning guard-policy'],
  ],
]) {
  test(title, () => {
    const repo = guarded();
    for (const change of changes) change(repo);
    const { protection } = inspected(repo).agents[0];
    assert.deepEqual(
      protection.launches.map(({ outcome }) => outcome),
      launches,
    );
    assert.deepEqual(
      protection.faults.map(({ severity, code }) => `${severity} ${code}`),
      faults,
    );
  });
}

test('managed settings that allow only their own hooks stop the agent', () => {
  const planned = [{ path: managedSettingsFile(), after: '{"allowManagedHooksOnly":true}' }];
  const { protection } = inspected(guarded(), { planned }).agents[0];
  assert.equal(protection.label, 'broken');
  assert.match(
    protection.faults[0].message,
    /allowManagedHooksOnly.*cannot hand work to the agent/,
  );
});

test('other managed settings skip the start check, or keep it from running', () => {
  const repo = guarded();
  for (const [settings, outcome, claudeVersion] of [
    [{ strictPluginOnlyCustomization: ['hooks'] }, STOPPED],
    [{ strictPluginOnlyCustomization: ['skills'] }, GUARDED],
    [{ strictPluginOnlyCustomization: ['skills', 'hooks'] }, OPEN],
    [{ allowManagedPermissionRulesOnly: true }, STOPPED],
    [{ allowManagedPermissionRulesOnly: true }, GUARDED, '2.1.266'],
  ]) {
    const after = JSON.stringify(settings);
    const planned = [{ path: managedSettingsFile(), after }];
    const { protection } = inspected(repo, { planned, claudeVersion }).agents[0];
    assert.equal(protection.launches[0].outcome, outcome, after);
  }
});

test('a path that the shell would expand keeps the start check from running', () => {
  for (const name of ['a$b', 'a`b']) {
    assert.deepEqual(rulesIn(guarded(project({}, { name }))), ['error start-check']);
  }
});

test('a guard is altered even if the lock vouches for it', () => {
  const repo = guarded();
  repo.write({ [`.claude/${GUARD_SCRIPT}`]: '// Older.\n' });
  assert.deepEqual(rulesIn(repo), ['error guard-altered']);
  const lock = { version: 1, guard: { [GUARD_SCRIPT]: digest('// Older.\n') }, agents: {} };
  repo.write({ '.claude/subagents.lock.yaml': JSON.stringify(lock) });
  assert.deepEqual(rulesIn(repo), ['error guard-altered']);
});

test.run();
