import { delimiter, dirname, join } from 'node:path';
import { mock } from 'node:test';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { probe } from '../../generators/claude/probe/probe.ts';
import { findGitBash } from '../../generators/claude/shell.ts';
import { CLAUDES, NEWEST_CLAUDE } from '../support/claude.ts';
import { posixTest } from '../support/platform.ts';
import { project, scratchFolder, snapshot, writeFiles } from '../support/project.ts';
import { decoy, fakeClaude, isRunning, SAYS_VERSION, tripwires } from './fakes.ts';

const agent = (name) => `---\nname: ${name}\ndescription: Works\n---\nWork.\n`;
const broken = (name) => `---\nname: ${name}\n---\nWork.\n`;
const expecting = (...names) => names.map((name) => ({ name, file: `.claude/agents/${name}.md` }));

for (const { version, path: claude } of CLAUDES) {
  test(`${version}: lists files of both scopes, while running, sending and changing nothing`, async () => {
    const [elsewhere, traces] = [await decoy(), scratchFolder()];
    const { settings, servers } = tripwires(traces, elsewhere.env);
    const repo = project({
      '.claude/agents/a.md': agent('a'),
      '.claude/agents/Explore.md': agent('Explore'),
      '.claude/settings.json': JSON.stringify(settings),
      '.mcp.json': JSON.stringify({ mcpServers: servers }),
    });
    writeFiles(repo.home, {
      'config/agents/u.md': agent('u'),
      'config/settings.json': JSON.stringify(settings),
    });
    const before = [snapshot(repo.root), snapshot(repo.home)];
    const env = { ...repo.env, ...elsewhere.env, CLAUDE_CONFIG_DIR: join(repo.home, 'config') };
    const expected = [
      ...expecting('a', 'Explore'),
      { name: 'u', file: join(repo.home, 'config/agents/u.md') },
    ];
    assert.equal(await probe({ cwd: repo.root, env, claude, expected }), {
      status: 'listed',
      claudeVersion: version,
    });
    assert.equal([snapshot(repo.root), snapshot(repo.home)], before);
    assert.equal(fs.readdirSync(traces), []);
    assert.is(elsewhere.connections, 0);
  });

  test(`${version}: a built-in, a user's agent or a duplicate does not pass for the file`, async () => {
    const repo = project({
      '.claude/agents/Explore.md': broken('Explore'),
      '.claude/agents/mine.md': broken('mine'),
      '.claude/agents/twin.md': '---\ndescription: No name\n---\n',
      '.claude/agents/old/twin.md': agent('twin'),
      '.claude/agents/good.md': agent('good'),
    });
    writeFiles(repo.home, { '.claude/agents/mine.md': agent('mine') });
    const expected = expecting('Explore', 'mine', 'twin', 'good', 'gone');
    const { status, missing } = await probe({ cwd: repo.root, env: repo.env, claude, expected });
    assert.is(status, 'missing');
    assert.equal(
      missing.map(({ name }) => name),
      ['Explore', 'mine', 'twin', 'gone'],
    );
    assert.match(missing[0].reason, repo.path('.claude/agents/Explore.md'));
    assert.match(missing[0].reason, /missing required .description/i);
  });

  test(`${version}: of two good files with one name, the one that loses is missing`, async () => {
    const repo = project({ '.claude/agents/a.md': agent('a'), '.claude/agents/b.md': agent('a') });
    const expected = expecting('a', 'b').map(({ file }) => ({ name: 'a', file }));
    const { missing } = await probe({ cwd: repo.root, env: repo.env, claude, expected });
    assert.is(missing.length, 1);
    assert.match(missing[0].reason, 'same name and wins');
  });
}

test('where no link can be made, a copy of the folder gives the same answers', async () => {
  const repo = project({
    '.claude/agents/deep/good.md': agent('good'),
    '.claude/agents/bad.md': broken('bad'),
    '.claude/agents/a.md': agent('a'),
    '.claude/agents/z.md': agent('a'),
    'shared/linked.md': agent('linked'),
  });
  fs.symlinkSync(repo.path('shared'), repo.path('.claude/agents/link'), 'junction');
  const expected = [
    ...expecting('bad', 'a'),
    { name: 'good', file: '.claude/agents/deep/good.md' },
    { name: 'linked', file: '.claude/agents/link/linked.md' },
  ];
  const refusal = mock.method(fs, 'symlinkSync', () => {
    throw Object.assign(new Error('No links here'), { code: 'EPERM', syscall: 'symlink' });
  });
  const options = { cwd: repo.root, env: repo.env, claude: NEWEST_CLAUDE.path, expected };
  const { missing } = await probe(options).finally(() => refusal.mock.restore());
  assert.equal(
    missing.map(({ name }) => name),
    ['bad', 'a'],
  );
  assert.match(missing[0].reason, repo.path('.claude/agents/bad.md'));
  assert.match(missing[1].reason, repo.path('.claude/agents/z.md'));
});

test('Git Bash is found where Claude Code looks for it, and never as a bare bash', () => {
  const found = (env, ...files) => findGitBash(env, (file) => files.includes(file));
  const usual = 'C:\\Program Files\\Git\\bin\\bash.exe';
  const portable = 'D:\\git\\bin\\bash.exe';
  const subsystem = 'C:\\Windows\\System32\\bash.exe';
  const Path = 'C:\\Windows\\System32;D:\\git\\cmd';
  assert.is(found({ CLAUDE_CODE_GIT_BASH_PATH: portable }, usual, portable), portable);
  assert.is(found({ CLAUDE_CODE_GIT_BASH_PATH: portable }, usual), usual);
  assert.is(found({ CLAUDE_CODE_GIT_BASH_PATH: 'D:\\x.exe' }, 'D:\\x.exe', usual), usual);
  assert.is(found({ Path }, subsystem, 'D:\\git\\cmd\\git.exe', portable), portable);
  assert.is(found({ Path }, subsystem), undefined);
});

async function skipReason(claude, env = {}) {
  const repo = project({ '.claude/agents/a.md': agent('a') });
  const result = await probe({
    cwd: repo.root,
    env: { ...repo.env, ...env },
    claude,
    expected: expecting('a'),
  });
  assert.is(result.status, 'skipped');
  return result.reason;
}

test('a claude that is missing or prints nonsense skips the probe', async () => {
  assert.match(await skipReason(undefined), 'no `claude` on PATH');
  assert.match(await skipReason('bin/none'), 'no program at bin/none');
  assert.match(await skipReason(fakeClaude("console.log('hello')")), 'not understood: hello');
  assert.match(
    await skipReason(fakeClaude(`${SAYS_VERSION} process.exit(3)`)),
    'exited with 3 and no output',
  );
  const flood = "const more = () => process.stdout.write('x'.repeat(1e6), more); more();";
  assert.match(await skipReason(fakeClaude(flood)), 'printed without end');
});

posixTest(
  'a claude on PATH that hangs is ended, even if it ignores the request to stop',
  async () => {
    const pidFile = join(scratchFolder(), 'pid');
    const claude =
      fakeClaude(`require('fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));
    process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);`);
    const PATH = [dirname(claude), project().env.PATH].join(delimiter);
    const env = { PATH, CREATE_SUBAGENT_CLAUDE_TIMEOUT: '1.5' };
    assert.match(await skipReason(undefined, env), 'did not finish within 1.5 s');
    assert.not.ok(isRunning(Number(fs.readFileSync(pidFile, 'utf8'))));
  },
);

test('creating a guarded agent fails the probe if Claude Code skips its settings', () => {
  const settings = { extraKnownMarketplaces: { a: { source: { source: 'nope' } } } };
  const repo = project({ '.claude/settings.json': JSON.stringify(settings) });
  const create = (id) => repo.run([id, '--yes', '--json', '--claude', NEWEST_CLAUDE.path]);
  assert.is(create('researcher').status, 0);
  const { status, json } = create('reviewer');
  assert.equal(
    [status, ...json.probe.missing.map(({ file }) => file)],
    [1, '.claude/settings.json'],
  );
  assert.match(json.probe.missing[0].reason, 'extraKnownMarketplaces');
});

/** A manager that knows its programs only with the user's own home folder, as the real ones do. */
function fakeManager(name, home, program) {
  const path = join(scratchFolder(), name);
  const script = `[ "$HOME" = '${home}' ] && [ "$*" = 'which claude' ] && echo '${program}' && exit
echo 'claude is not a valid shim' >&2; exit 1`;
  fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

const SHIMS = {
  mise: (manager, shim) => fs.symlinkSync(manager, shim),
  volta(manager, shim) {
    fs.copySync(manager, `${manager}-shim`);
    fs.symlinkSync(`${manager}-shim`, shim);
  },
  asdf: (_, shim) => fs.writeFileSync(shim, '#!/bin/sh\nexec asdf exec "claude" "$@"\n'),
  nodenv: (manager, shim) =>
    fs.writeFileSync(shim, `#!/bin/sh\nexec "${manager}" exec claude "$@"\n`),
};

function probeThroughShim(name, repo, program, home = repo.home) {
  const manager = fakeManager(name, home, program);
  const shims = scratchFolder();
  SHIMS[name](manager, join(shims, 'claude'));
  const env = { ...repo.env, PATH: [shims, dirname(manager), repo.env.PATH].join(delimiter) };
  return probe({ cwd: repo.root, env, expected: expecting('a') });
}

for (const name of Object.keys(SHIMS)) {
  posixTest(`a shim of ${name} leads to the real Claude Code, which stays isolated`, async () => {
    const repo = project({ '.claude/agents/a.md': agent('a') });
    assert.is((await probeThroughShim(name, repo, NEWEST_CLAUDE.path)).status, 'listed');
    assert.equal(snapshot(repo.home), {});
  });
}

posixTest('a shim that leads nowhere, or into the project, is not followed', async () => {
  const repo = project({ '.claude/agents/a.md': agent('a'), 'bin/claude': '' });
  const inside = await probeThroughShim('mise', repo, repo.path('bin/claude'));
  assert.match(inside.reason, 'a file of this project');
  const nowhere = await probeThroughShim('mise', repo, NEWEST_CLAUDE.path, '/elsewhere');
  assert.match(nowhere.reason, /leads to no program.*not a valid shim/);
});

test.run();
