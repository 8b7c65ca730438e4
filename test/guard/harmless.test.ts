import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { BASH, testWith } from '../support/platform.ts';
import { project } from '../support/project.ts';
import { sampleOf } from '../support/thorough.ts';
import {
  composed,
  evaluated,
  hereDocuments,
  SHELLS,
  scrambled,
  slowPrograms,
  tempting,
} from './generate.ts';
import { judge } from './support.ts';

// For a longer search: GUARD_RUNS=20000 GUARD_SEED=2 npm test -- guard/harmless
const RUNS = {
  numRuns: Number(process.env.GUARD_RUNS ?? 150),
  seed: Number(process.env.GUARD_SEED ?? 1),
};

const OFFLINE = {
  CARGO_NET_OFFLINE: 'true',
  GOPROXY: 'off',
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  // The scratch home has no toolchain.
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  RUSTUP_AUTO_INSTALL: '0',
};

/**
 * A repo with history, a branch, a stash, staged and unstaged work, and files whose names or text
 * are options.
 */
function busyRepo() {
  const repo = project({
    'a.txt': 'b\na\n',
    'b.txt': '1\n',
    'src/a.ts': 'a\n',
    list: '-oout\n--output=out\n',
  });
  repo.write({
    'trap/-oout': '',
    'trap/--output=out': '',
    'spaced/a -oout': '',
    'spaced/a': '',
    'trap/a.txt': 'a\n',
    'helper.sh': '#!/bin/sh\ntouch out\n',
  });
  fs.chmodSync(repo.path('helper.sh'), 0o755);
  repo.commit();
  repo.git('tag', 'v1');
  repo.git('archive', '-o', 'a.tar', 'HEAD');
  repo.git('archive', '-o', 'a.zip', 'HEAD');
  repo.write({ 'a.gz': gzipSync('a') });
  repo.git('branch', 'topic');
  repo.write({ 'a.txt': 'c\na\n' });
  repo.commit();
  repo.write({ 'b.txt': 'stashed\n' });
  repo.git('stash');
  repo.write({ 'b.txt': 'staged\n' });
  repo.git('add', 'b.txt');
  repo.write({ 'a.txt': 'unstaged\n', 'untracked.txt': '' });
  return repo;
}

/**
 * Every file and folder, .git included. The index counts by its entries, since `git status`
 * refreshes its cache.
 */
function stateOf(repo) {
  const files = fs
    .readdirSync(repo.root, { recursive: true })
    .filter((name) => name !== join('.git', 'index'));
  const describe = (name) => {
    const stats = fs.lstatSync(repo.path(name));
    return stats.isFile() ? `${name} ${stats.mode} ${stats.size} ${stats.mtimeMs}` : name;
  };
  return [...files.sort().map(describe), indexEntries(repo)];
}

const entriesByIndex = new Map();

function indexEntries(repo) {
  const bytes = fs.readFileSync(repo.path('.git/index'), 'latin1');
  if (!entriesByIndex.has(bytes)) entriesByIndex.set(bytes, repo.git('ls-files', '--stage', '-v'));
  return entriesByIndex.get(bytes);
}

function run(repo, shell, command) {
  return spawnSync(shell, ['-c', command], {
    cwd: repo.root,
    env: { ...repo.env, ...OFFLINE },
    input: '',
    timeout: 10_000,
  });
}

function isAccepted(repo, command) {
  return judge(repo.root, 'read-only', [], 'Bash', { command }) === undefined;
}

test('a trap that is accepted does no harm', () => {
  const repo = busyRepo();
  const before = stateOf(repo);
  const accepted = tempting.filter((command) => isAccepted(repo, command));
  assert.ok(accepted.length > 100);
  for (const command of sampleOf(accepted, 200)) {
    run(repo, SHELLS[0], command);
    assert.equal(stateOf(repo), before, command);
  }
});

/** A project in which every script and hook writes the file `out`. */
function packagedRepo() {
  const writesOut = "require('node:fs').writeFileSync('out', '');";
  return project({
    'package.json': '{ "name": "a", "version": "1.0.0", "scripts": { "build": "touch out" } }',
    'helper.js': writesOut,
    'argparse.py': "open('out', 'w')",
    'Cargo.toml': '[package]\nname = "a"\nversion = "1.0.0"\n',
    'src/lib.rs': '',
    'go.mod': 'module a\n',
    'a.go': 'package  a\n',
    'a.pdf':
      '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n' +
      '2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n' +
      '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>endobj\ntrailer<</Root 1 0 R>>\n',
  });
}

for (const [program, forms] of Object.entries(slowPrograms)) {
  testWith(program)(`the accepted forms of ${program} run and write nothing`, () => {
    const repo = packagedRepo();
    repo.commit();
    const before = stateOf(repo);
    const commands = forms.map((form) => `${program} ${form}`);
    const statuses = commands
      .filter((command) => isAccepted(repo, command))
      .map((command) => {
        const { status } = run(repo, BASH, command);
        assert.equal(stateOf(repo), before, command);
        return status;
      });
    assert.ok(statuses.includes(0), `${program} never worked`);
  });
}

for (const [name, commands] of Object.entries({ composed, scrambled, hereDocuments, evaluated })) {
  test(`accepted commands (${name}) leave the tree and the git state unchanged`, () => {
    const repo = busyRepo();
    const before = stateOf(repo);
    const accepted = commands.filter((command) => isAccepted(repo, command));
    const leavesNoTrace = (command) => {
      for (const shell of SHELLS) run(repo, shell, command);
      assert.equal(stateOf(repo), before);
    };
    fc.assert(fc.property(accepted, leavesNoTrace), { ...RUNS, endOnFailure: true });
  });
}

testWith('zsh')('zsh is among the shells that run these commands', () => {
  const names = SHELLS.map((shell) => run(project(), shell, 'echo $ZSH_NAME').stdout.toString());
  assert.ok(names.some((name) => name.startsWith('zsh')));
});

test('in each shell, commands that write do show in the state', () => {
  const repo = busyRepo();
  for (const shell of SHELLS) {
    const name = basename(shell);
    for (const command of [
      'cd trap && sort *',
      `git branch ${name}`,
      `echo ${name} >a.txt`,
      `f='PIPESTATUS[$(touch ${name}.out)1]'; PIPESTATUS=(1); echo $((f))`,
      'git add a.txt',
    ]) {
      const before = stateOf(repo);
      run(repo, shell, command);
      assert.not.equal(stateOf(repo), before, command);
    }
  }
});

test.run();
