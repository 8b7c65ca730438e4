import { execFile, spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { create, fails, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import {
  CLI,
  copyOfPackage,
  preloading,
  project,
  scratchFolder,
  snapshot,
} from '../support/project.ts';
import { faultyRuns } from './support.ts';

const SETTINGS = { '.claude/settings.json': '{\n    "model": "opus"\n}\n' };

function filesAfter(files, args) {
  const repo = project(files, { git: false });
  succeeds(repo.run(args));
  return snapshot(repo.root);
}

test('20 runs at once lose no agent, settings entry or lock entry', async () => {
  const repo = project(SETTINGS);
  const names = Array.from({ length: 20 }, (_, index) => `agent-${index + 10}`);
  const start = (name) =>
    promisify(execFile)(process.execPath, [CLI, 'reviewer', '--name', name, '--no-probe'], {
      cwd: repo.root,
      env: repo.env,
    });
  await Promise.all(names.map(start));
  const { agents } = succeeds(repo.run(['status', '--json'])).json;
  assert.equal(
    agents.map(({ name, status, reasons }) => [name, status, reasons]),
    names.map((name) => [name, 'current', []]),
  );
  assert.is(JSON.parse(repo.read('.claude/settings.json')).model, 'opus');
});

test('a run that finishes between any two readings of the lock keeps its entry', () => {
  const files = filesAfter({}, ['researcher', '--no-probe']);
  const rival = preloading(packagePath('test/plan/rival.cjs'));
  for (let at = 1; ; at++) {
    const repo = project(files, { git: false });
    succeeds(repo.run(['reviewer', '--no-probe'], { env: { ...rival, RIVAL_AT: String(at) } }));
    if (!repo.has('.claude/agents/rival.md')) return assert.ok(at > 1);
    const { agents } = succeeds(repo.run(['status', '--json'])).json;
    assert.equal(
      agents.map(({ name, status }) => `${name} ${status}`),
      ['researcher current', 'reviewer current', 'rival current'],
      `after reading ${at}`,
    );
  }
});

const installed = filesAfter({ ...SETTINGS, ...NODE_PROJECT }, ['test-runner', '--no-probe']);
const edited = {
  ...installed,
  '.claude/agents/test-runner.md': `${installed['.claude/agents/test-runner.md']}\nMy line.\n`,
};

for (const [files, args] of [
  [{ ...SETTINGS, ...NODE_PROJECT }, ['test-runner', '--no-probe']],
  [edited, ['update', '--set', 'testCommand=make test', '--no-probe']],
  [installed, ['remove', 'test-runner']],
]) {
  test(`${args[0]}: a kill at any point leaves whole files and no unguarded agent, and the next run recovers`, () => {
    const wanted = filesAfter(files, args);
    for (const { repo, at } of faultyRuns(files, args, 'kill')) {
      const left = snapshot(repo.root);
      for (const [name, text] of Object.entries(left).filter(
        ([name]) => !/\.(subagent-tmp|busy)$/.test(name),
      )) {
        assert.ok(
          text === files[name] || text === wanted[name],
          `${name} is half written after a kill at step ${at}`,
        );
      }
      if ('.claude/agents/test-runner.md' in left) {
        assert.equal(
          Object.keys(installed).filter((name) => !(name in left)),
          [],
        );
        assert.match(left['.claude/settings.json'], 'SubagentStart');
      }
      if (repo.has('.claude/subagents.lock.yaml') || args[0] !== 'remove') succeeds(repo.run(args));
      // After a removal, what is left may name a file that is gone, which does no harm.
      const isHarmless = (name) => args[0] === 'remove' && /\.(gitignore|busy)$/.test(name);
      const recovered = Object.entries(snapshot(repo.root)).filter(([name]) => !isHarmless(name));
      assert.equal(Object.fromEntries(recovered), wanted, `after a kill at step ${at}`);
    }
  });
}

test('a full disk at any point changes nothing', () => {
  for (const { repo, result } of faultyRuns(SETTINGS, ['reviewer', '--no-probe'], 'full')) {
    fails(result, 1, 'no space', 'Free some disk space');
    assert.equal(snapshot(repo.root), SETTINGS);
    assert.equal(fs.readdirSync(repo.path('.claude')), ['settings.json']);
  }
});

posixTest('.claude and settings.json stay symlinks', () => {
  const dotfiles = scratchFolder({ 'claude/.keep': '', 'settings.json': '{ "model": "opus" }\n' });
  const repo = project();
  fs.symlinkSync(join(dotfiles, 'claude'), repo.path('.claude'), 'junction');
  fs.symlinkSync('../settings.json', join(dotfiles, 'claude/settings.json'));
  create(repo, 'reviewer');
  succeeds(repo.run(['check', '--strict']));
  succeeds(repo.run(['status', '--strict']));
  assert.match(
    fs.readFileSync(join(dotfiles, 'settings.json'), 'utf8'),
    /"model": "opus"[\s\S]*hook\.sh/,
  );
  succeeds(repo.run(['remove', 'reviewer']));
  for (const link of ['.claude', '.claude/settings.json'])
    assert.ok(fs.lstatSync(repo.path(link)).isSymbolicLink());
  assert.equal(JSON.parse(repo.read('.claude/settings.json')), { model: 'opus' });
});

test('a file in the way of a folder is named, and nothing is written', () => {
  for (const name of ['.claude', '.claude/agents']) {
    const repo = project({ [name]: 'x' });
    fails(repo.run(['reviewer', '--no-probe']), 1, '.claude');
    assert.equal(snapshot(repo.root), { [name]: 'x' });
  }
});

posixTest('a private settings file stays private', () => {
  const repo = project({ '.claude/settings.local.json': '{ "env": { "A": "b" } }\n' });
  fs.chmodSync(repo.path('.claude/settings.local.json'), 0o600);
  create(repo, 'reviewer');
  assert.is(fs.statSync(repo.path('.claude/settings.local.json')).mode & 0o777, 0o600);
});

posixTest('a read-only folder is named, and nothing is written', () => {
  const repo = project({ ...SETTINGS, '.claude/agents/.keep': '' });
  // Permissions do not bind root, so root runs a copy of the package as nobody.
  const copy = join(dirname(repo.root), 'package');
  const program = copyOfPackage(copy);
  fs.writeFileSync(join(copy, 'nobody.cjs'), 'if (process.getuid() === 0) process.setuid(65534);');
  for (const folder of ['../..', '..', '.claude']) fs.chmodSync(repo.path(folder), 0o777);
  fs.chmodSync(repo.path('.claude/agents'), 0o555);
  const before = snapshot(repo.root);
  const args = ['--require', join(copy, 'nobody.cjs'), program, 'reviewer'];
  const run = spawnSync(process.execPath, args, {
    cwd: repo.root,
    env: repo.env,
    encoding: 'utf8',
  });
  fs.chmodSync(repo.path('.claude/agents'), 0o755);
  fails({ status: run.status, output: run.stderr }, 1, '.claude/agents', 'permissions');
  assert.equal(snapshot(repo.root), before);
});

test.run();
