// One test for each way in docs/wiring.md that stays open. When one fails, strike it off that list.
import fs from 'fs-extra';
import { test } from 'uvu';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { findProgram, posixTest, testIf } from '../support/platform.ts';
import { writeFiles } from '../support/project.ts';
import { freshClone } from './repos.ts';
import { APPROVED, expectLaunch, SANDBOX, sandboxTest } from './support.ts';

const OPEN = { reviewer: 'open' };
const SKILL = 'skills/subagent-guard/SKILL.md';
const OLDEST = CLAUDES.find(({ version }) => version === '2.1.224');

/** An untrusted sub-folder of a fresh clone runs no hook, so only the start check could help. */
function withoutHooks(repo, expected, options = {}, claude = NEWEST_CLAUDE) {
  return expectLaunch(claude, repo, expected, { cwd: 'src', ...options });
}

test('an agent made with --no-start-check starts without its hooks', () =>
  withoutHooks(freshClone(), { risky: 'open' }));

test('an agent whose skill is missing starts without its hooks', () => {
  const repo = freshClone();
  fs.removeSync(repo.path(`.claude/${SKILL}`));
  return withoutHooks(repo, OPEN);
});

test("a user's skill of the same name replaces the start check", () => {
  const repo = freshClone();
  writeFiles(repo.home, { [`.claude/${SKILL}`]: '---\ndescription: Mine\n---\nNothing.\n' });
  return withoutHooks(repo, OPEN);
});

test('disableSkillShellExecution skips the start check', () => {
  const repo = freshClone();
  writeFiles(repo.home, { '.claude/settings.json': '{ "disableSkillShellExecution": true }' });
  return withoutHooks(repo, OPEN);
});

test('skillOverrides can turn the start check off', () => {
  const repo = freshClone();
  const settings = { skillOverrides: { 'subagent-guard': 'off' } };
  writeFiles(repo.home, { '.claude/settings.json': JSON.stringify(settings) });
  return withoutHooks(repo, OPEN);
});

test('a managed setting that allows only plugins takes both the hooks and the skill away', () => {
  const settings = JSON.stringify({ strictPluginOnlyCustomization: ['hooks', 'skills'] });
  const args = [...APPROVED, '--managed-settings', settings];
  return expectLaunch(NEWEST_CLAUDE, freshClone(), OPEN, { args });
});

test('--disable-slash-commands skips the start check', () =>
  withoutHooks(freshClone(), OPEN, { args: [...APPROVED, '--disable-slash-commands'] }));

test('claude --agent skips the start check', () =>
  withoutHooks(freshClone(), OPEN, {
    args: [...APPROVED, '--agent', 'reviewer'],
    asMainThread: true,
  }));

posixTest('a teammate skips the start check and its own hook, so trust does not help', () => {
  const repo = freshClone();
  return withoutHooks(repo, OPEN, { asTeammates: true, trust: [repo.root] });
});

sandboxTest('in a trusted sub-folder, the sandbox hides a flag that turns hooks off', () => {
  const repo = freshClone();
  const settings = JSON.stringify({ ...SANDBOX, disableAllHooks: true });
  const args = [...APPROVED, '--add-dir', repo.root, '--settings', settings];
  return withoutHooks(repo, OPEN, { args, trust: [repo.root] });
});

testIf(OLDEST, 'Claude Code 2.1.224')('older versions find no skill from a bare worktree', () => {
  const repo = freshClone();
  const root = repo.path('../linked');
  repo.git('commit', '-qm', 'Start', '--allow-empty');
  repo.git('worktree', 'add', '-qb', 'linked', root);
  return withoutHooks(repo, OPEN, { root, cwd: root }, OLDEST);
});

const zshTest = OLDEST && findProgram('zsh') ? sandboxTest : testIf(false, 'zsh and 2.1.224');
zshTest("older versions lose the check's exit code in the sandbox under zsh", () => {
  const repo = freshClone();
  const args = [...APPROVED, '--settings', JSON.stringify(SANDBOX), '--add-dir', repo.root];
  return withoutHooks(repo, OPEN, { args, env: { SHELL: findProgram('zsh') } }, OLDEST);
});

test.run();
