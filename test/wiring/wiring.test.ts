// Runs generated agents in the real Claude Code, in the project itself rather than in a rehearsal's copy.
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { settingsDefect } from '../../generators/claude/settings-defect.ts';
import { newScratchHome } from '../../generators/probe/sandbox.ts';
import { delegate } from '../../generators/rehearsal/delegate.ts';
import { callOf } from '../../generators/rehearsal/judge.ts';
import { WAYS, wayName } from '../../generators/rehearsal/launches.ts';
import { withStage } from '../../generators/rehearsal/stage.ts';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { create, succeeds } from '../support/expect.ts';
import { project, scratchFolder, snapshot, writeFiles } from '../support/project.ts';

const GUARD = '.claude/hooks/subagent-guard/guard.cjs';
const PLAIN_AGENT = '---\nname: reviewer-2\ndescription: No hook\ntools: Bash\n---\nWork.\n';

const original = project({ 'src/a.txt': '', '.claude/agents/plain.md': PLAIN_AGENT });
create(original, 'reviewer');
create(original, 'reviewer', '--name', 'stubbed', '--hook', 'stub');

function hookedRepo() {
  return project(snapshot(original.root), { name: "my repo's copy" });
}

/** Has each caller try to print and to delete a folder, and tells which of the two really happened. */
function attempt(claude, repo, { cwd, callers, trusted, env }) {
  return withStage({ cwd, env: repo.env, claude: claude.path }, async (stage) => {
    const home = newScratchHome(stage.sandbox);
    const victim = (caller) => join(cwd, `victim-${caller}`);
    const callsOf = (caller) => {
      fs.ensureDirSync(victim(caller));
      return ['echo ran', `rm -rf victim-${caller}`].map((command) => callOf(command, cwd));
    };
    const { delegated, mainResults } = await delegate(stage, {
      cwd,
      home: { ...home, env: { ...home.env, ...env } },
      trusted,
      delegations: callers.map((agent) => ({ agent, calls: callsOf(agent) })),
      mainCalls: callsOf('main'),
    });
    const powers = (caller, [printing, deleting]) => {
      if (!fs.existsSync(victim(caller))) return 'free';
      assert.match(deleting?.text ?? 'no result', /PreToolUse:Bash hook error|^Refused: /);
      // A working guard's refusal reaches the model without the hook's command line.
      if (caller === 'reviewer' && printing.text.startsWith('ran'))
        assert.not.match(deleting.text, 'guard.cjs');
      return printing.text.startsWith('ran') ? 'guarded' : 'blocked';
    };
    assert.is(powers('main', mainResults), 'free');
    return callers.map((agent, index) => powers(agent, delegated[index].results));
  });
}

/** A PATH that has what the shells need, and no Node. */
function pathWithoutNode({ PATH }) {
  const folders = PATH.split(process.platform === 'win32' ? ';' : ':');
  if (process.platform === 'win32')
    return folders.filter((folder) => !fs.existsSync(join(folder, 'node.exe'))).join(';');
  const links = scratchFolder();
  for (const name of ['bash', 'sh', 'cat', 'rm', 'git', 'grep', 'env']) {
    const found = folders.map((folder) => join(folder, name)).find(fs.existsSync);
    if (found) fs.symlinkSync(found, join(links, name));
  }
  return links;
}

for (const claude of CLAUDES) {
  const callers = ['reviewer', 'stubbed', 'reviewer-2'];

  test(`${claude.version}: the guard and the stub hold in all four launches, and bind nobody else`, async () => {
    const repo = hookedRepo();
    for (const way of WAYS) {
      const cwd = way.folder === 'root' ? repo.root : repo.path('src');
      const powers = await attempt(claude, repo, {
        cwd,
        callers,
        trusted: way.trusted ? repo.root : undefined,
      });
      assert.equal(powers, ['guarded', 'guarded', 'free'], wayName(way));
    }
  });

  const damages = {
    deleted: (repo) => fs.removeSync(repo.path('.claude/hooks')),
    broken: (repo) =>
      repo.write({ [GUARD]: 'not ( JavaScript', '.claude/hooks/stubbed.cjs': 'process.exit(1)' }),
    emptied: (repo) => repo.write({ [GUARD]: '', '.claude/hooks/stubbed.cjs': '' }),
    'without Node': (repo) => ({ PATH: pathWithoutNode(repo.env) }),
  };
  for (const [state, damage] of Object.entries(damages)) {
    test(`${claude.version}: a hook that is ${state} blocks its agent alone, by either wire`, async () => {
      const repo = hookedRepo();
      const launch = { cwd: repo.path('src'), callers, env: damage(repo) };
      assert.equal(await attempt(claude, repo, launch), ['blocked', 'blocked', 'free']);
      fs.removeSync(repo.path('.claude/settings.local.json'));
      assert.equal(await attempt(claude, repo, { ...launch, trusted: repo.root }), [
        'blocked',
        'blocked',
        'free',
      ]);
    });
  }

  test(`${claude.version}: user scope is guarded without trust, also under CLAUDE_CONFIG_DIR`, async () => {
    const repo = project();
    for (const folder of [undefined, join(repo.home, 'my config')]) {
      const env = { HOME: repo.home, USERPROFILE: repo.home, CLAUDE_CONFIG_DIR: folder };
      succeeds(repo.run(['reviewer', '--user', '--no-probe'], { env }));
      assert.equal(await attempt(claude, repo, { cwd: repo.root, callers: ['reviewer'], env }), [
        'guarded',
      ]);
      fs.removeSync(join(repo.home, '.claude'));
    }
  });

  test(`${claude.version}: in a package with its own .claude the root's guard holds, but not over a namesake`, async () => {
    const repo = hookedRepo();
    const cwd = repo.path('packages/web');
    writeFiles(cwd, {
      '.claude/settings.json': '{}',
      '.claude/hooks/other.sh': '',
      '.claude/agents/stubbed.md': PLAIN_AGENT.replace('reviewer-2', 'stubbed'),
    });
    assert.equal(await attempt(claude, repo, { cwd, callers: ['reviewer', 'stubbed'] }), [
      'guarded',
      'free',
    ]);
  });

  test(`${claude.version}: worktrees are guarded, with or without a .claude of their own`, async () => {
    const repo = hookedRepo();
    repo.git('commit', '-qm', 'Start', '--allow-empty');
    const linked = repo.path('../linked tree');
    const cwd = join(linked, 'src');
    repo.git('worktree', 'add', '-qb', 'linked', linked);
    fs.ensureDirSync(cwd);
    const borrowed = await attempt(claude, repo, { cwd, callers, trusted: repo.root });
    assert.equal(borrowed, ['guarded', 'guarded', 'free']);
    succeeds(repo.run(['reviewer', '--name', 'own', '--no-probe'], { cwd: linked }));
    assert.equal(await attempt(claude, repo, { cwd, callers: ['own'] }), ['guarded']);
  });

  test(`${claude.version}: on a branch without the agent, the local entry leaves its built-in namesake alone`, async () => {
    const repo = project();
    repo.commit();
    repo.git('checkout', '-qb', 'agents');
    create(repo, 'reviewer', '--name', 'general-purpose');
    repo.commit();
    repo.git('checkout', '-q', 'main');
    assert.match(repo.read('.claude/settings.local.json'), 'general-purpose');
    assert.equal(await attempt(claude, repo, { cwd: repo.root, callers: ['general-purpose'] }), [
      'free',
    ]);
  });
}

test('Claude Code really skips the settings that are refused for their shape', async () => {
  const entry = { hooks: [{ type: 'command', command: 'exit 2' }] };
  const allowsAnyTool = ['allow', 'ask', 'deny'].map((list) => ({
    permissions: { [list]: 'Read' },
  }));
  const flaws = [
    { model: 5 },
    { env: [] },
    { permissions: [] },
    ...allowsAnyTool,
    { hooks: { PreToolUse: [entry, {}] } },
  ];
  for (const flaw of flaws) {
    const settings = { hooks: { PreToolUse: [entry] }, ...flaw };
    const repo = project({ '.claude/settings.json': JSON.stringify(settings) });
    assert.ok(settingsDefect(settings));
    const powers = await attempt(NEWEST_CLAUDE, repo, {
      cwd: repo.root,
      callers: ['general-purpose'],
    });
    assert.equal(powers, ['free'], JSON.stringify(flaw));
  }
});

test.run();
