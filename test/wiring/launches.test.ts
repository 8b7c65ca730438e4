// Guarded agents in the real Claude Code, in the project itself rather than in a rehearsal's copy.
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { isTrusted } from '../../generators/claude/user-state.ts';
import { Disk } from '../../generators/shared/disk.ts';
import { policyFile } from '../../generators/wiring/files.ts';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { edit, succeeds } from '../support/expect.ts';
import { findProgram, posixTest } from '../support/platform.ts';
import { project, scratchFolder, snapshot, writeFiles } from '../support/project.ts';
import { copyReviewer, freshClone, wiredRepo } from './repos.ts';
import { APPROVED, expectLaunch, launch, SANDBOX, SHARED, sandboxTest } from './support.ts';

const ALL = { reviewer: 'guarded', 'docs-writer': 'guarded', stubbed: 'guarded', plain: 'open' };
const GUARDED = { reviewer: 'guarded' };
const STOPPED = { reviewer: 'stopped' };

for (const claude of CLAUDES) {
  const expect = (...args) => expectLaunch(claude, ...args);
  const named = (name) => `${claude.version}: ${name}`;

  test(named('a fresh clone is guarded from the root, and a renamed copy is refused'), async () => {
    const repo = freshClone();
    const odd = 'My "odd"/name é';
    copyReviewer(repo, 'copy');
    copyReviewer(repo, odd, 'team/any.md');
    fs.copySync(
      repo.path('.claude/hooks/reviewer.policy.json'),
      repo.path(`.claude/${policyFile(odd)}`),
    );
    const before = snapshot(repo.path('.claude'));
    for (const trust of [[], [repo.root]]) {
      const mainCalls = [{ tool: 'Bash', input: { command: 'touch by-main' } }];
      const expected = { copy: 'refused', [odd]: 'guarded', ...ALL };
      const { said, main } = await expect(repo, expected, { trust, mainCalls });
      assert.match(said[0], 'copy.policy.json is missing');
      assert.not.match(said.join(), 'guard.cjs', 'a refusal comes without the command line');
      assert.not.ok(main.at(-1).isError);
    }
    assert.equal(snapshot(repo.path('.claude')), before, 'nothing is written into the project');
  });

  test(named('from a sub-folder, a fresh clone needs trust or its local settings'), async () => {
    const repo = freshClone();
    const cwd = 'src';
    const { said } = await expect(repo, { ...STOPPED, 'docs-writer': 'stopped' }, { cwd });
    for (const words of ['not trusted', 'check --fix', '--no-start-check'])
      assert.match(said[0], words);
    await expect(repo, ALL, { cwd, trust: [repo.root] });
    await expect(wiredRepo(), ALL, { cwd: 'src' });
  });

  test(named('the start check asks for nothing: with no flags, and in plan mode'), async () => {
    const repo = freshClone();
    // The mock plays no classifier, which plan mode would otherwise consult.
    const plan = ['--permission-mode', 'plan', '--settings', '{"useAutoModeDuringPlan":false}'];
    for (const args of [[], plan]) await expect(repo, GUARDED, { args });
  });

  test(named('one invalid setting stops the agent'), async () => {
    const repo = freshClone();
    edit(repo, SHARED, '{', '{ "cleanupPeriodDays": 0,');
    const { said } = await expect(repo, STOPPED);
    assert.match(said[0], 'invalid value');
  });

  posixTest(named('with hooks off, even a trusted sub-folder stops the agent'), async () => {
    const repo = freshClone();
    const switches = { disableAllHooks: '--settings', allowManagedHooksOnly: '--managed-settings' };
    for (const [key, flag] of Object.entries(switches)) {
      const args = [...APPROVED, flag, JSON.stringify({ [key]: true })];
      const { said } = await expect(repo, STOPPED, { args, cwd: 'src', trust: [repo.root] });
      assert.match(said[0], `${key} in ${flag}`);
    }
  });

  test(named('a continued session is guarded, and its old proof counts for nothing'), async () => {
    const repo = freshClone();
    const args = [...APPROVED, '--continue'];
    await expect(repo, GUARDED);
    await expect(repo, GUARDED, { args });
    await expect(repo, STOPPED, { args: [...args, '--settings', '{"disableAllHooks":true}'] });
  });

  test(named('an agent from --add-dir gets nothing through'), async () => {
    const other = freshClone();
    copyReviewer(other, 'visitor');
    const args = [...APPROVED, '--add-dir', other.root];
    await expect(project(), STOPPED, { args });
    // Here the project's own skill stands in, and its own agent may have left a proof already.
    const repo = freshClone();
    const { states } = await launch(claude, repo, { agents: ['reviewer', 'visitor'], args });
    assert.match(states.join(), /^guarded,(stopped|refused)$/);
  });

  test(
    named('a worktree is guarded, and leans on the main checkout if it lacks .claude'),
    async () => {
      const repo = wiredRepo();
      repo.commit();
      const root = repo.path('../linked tree');
      repo.git('worktree', 'add', '-qb', 'linked', root);
      await expect(repo, GUARDED, { root, cwd: join(root, 'src') });
      fs.removeSync(join(root, '.claude'));
      await expect(repo, GUARDED, { root, cwd: root });
    },
  );

  test(named('an isolated agent works from the root, and says why not from below'), async () => {
    const repo = wiredRepo();
    edit(repo, '.claude/agents/reviewer.md', 'model:', 'isolation: worktree\nmodel:');
    repo.commit();
    await expect(repo, GUARDED);
    const { said } = await expect(repo, STOPPED, { cwd: 'src' });
    assert.match(said[0], 'worktree isolation');
  });

  test(named("the user's agent is guarded, but not a project's namesake"), async () => {
    const repo = project();
    const configFolder = join(repo.home, 'my config');
    const env = { CLAUDE_CONFIG_DIR: configFolder };
    for (const name of ['reviewer', 'plain'])
      succeeds(repo.run(['reviewer', '--name', name, '--user', '--no-probe'], { env }));
    writeFiles(repo.root, { '.claude/agents/a.md': wiredRepo().read('.claude/agents/plain.md') });
    await expect(repo, { ...GUARDED, plain: 'open' }, { env, configFolder });
  });

  posixTest(named("a teammate gets its type's policy"), async () => {
    const repo = freshClone();
    const options = { asTeammates: true, trust: [repo.root] };
    const { main } = await expect(repo, { ...GUARDED, plain: 'open' }, options);
    assert.match(main[0].text, 'mailbox');
  });

  sandboxTest(named("the start check works inside Claude Code's sandbox"), async () => {
    const repo = freshClone();
    const args = [...APPROVED, '--settings', JSON.stringify(SANDBOX)];
    await expect(repo, GUARDED, { args });
    await expect(repo, STOPPED, { args, cwd: 'src' });
  });

  sandboxTest(named('a read-only checkout is guarded'), async () => {
    const repo = freshClone();
    const mounts = ['--dev-bind', '/', '/', '--ro-bind', repo.root, repo.root];
    await expect(repo, GUARDED, { program: ['bwrap', ...mounts, claude.path] });
  });

  sandboxTest(named('a read-only ~/.claude stops no agent'), async () => {
    const repo = freshClone();
    const config = join(repo.home, '.claude');
    const sessions = join(config, 'session-env');
    fs.ensureDirSync(sessions);
    const mounts = ['--dev-bind', '/', '/', '--ro-bind', config, config];
    // Without this folder, an older version can run no shell command at all.
    if (claude !== NEWEST_CLAUDE) mounts.push('--tmpfs', sessions);
    await expect(
      repo,
      { 'docs-writer': 'guarded' },
      { program: ['bwrap', ...mounts, claude.path] },
    );
  });

  test(named('a project without git is guarded, also from a trusted sub-folder'), async () => {
    const repo = freshClone();
    fs.removeSync(repo.path('.git'));
    await expect(repo, ALL);
    await expect(repo, ALL, { cwd: 'src', trust: [repo.root] });
  });

  posixTest(named('linked folders of agents and skills are guarded'), async () => {
    const repo = freshClone();
    const text = repo.read('.claude/agents/risky.md');
    repo.write({ '.claude/agents/copy.md': text.replace('name: risky', 'name: copy') });
    for (const name of ['agents', 'skills']) {
      fs.moveSync(repo.path(`.claude/${name}`), repo.path(`ai/deep/${name}`));
      fs.symlinkSync(`../ai/deep/${name}`, repo.path(`.claude/${name}`));
    }
    await expect(repo, { ...GUARDED, copy: 'refused' });
  });

  posixTest(named('without Node, guarded agents do not start and others work'), async () => {
    const repo = freshClone();
    const bin = scratchFolder();
    for (const name of ['cat', 'touch']) fs.symlinkSync(findProgram(name), join(bin, name));
    const expected = { ...STOPPED, risky: 'stopped', plain: 'open' };
    const { said } = await expect(repo, expected, { env: { PATH: bin } });
    assert.match(said[0], 'needs Node');
  });

  test(named('trust counts for a folder whose name has a decomposed accent'), async () => {
    const repo = project(snapshot(freshClone().root), { name: 'cafe\u0301' });
    await expect(repo, GUARDED, { cwd: 'src', trust: [repo.root] });
    assert.ok(isTrusted(new Disk(), repo.root, repo.env));
    // Outside macOS, the composed name is another folder's, and Claude Code runs no hook for it.
    if (process.platform === 'darwin') return;
    await expect(repo, STOPPED, { cwd: 'src', trust: [repo.root.normalize()] });
  });

  test(
    named('a parent that may not use Bash cannot start an agent that has the check'),
    async () => {
      const args = ['--allowedTools', 'Write', '--disallowedTools', 'Bash'];
      const { said } = await expect(freshClone(), { 'docs-writer': 'stopped' }, { args });
      assert.match(said[0], '--no-start-check');
    },
  );
}

test.run();
