import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { project } from '../support/project.ts';
import { composed, scrambled, tempting } from './generate.ts';
import { judge } from './support.ts';

// For a longer search: GUARD_RUNS=20000 GUARD_SEED=2 npm test -- guard/harmless
const RUNS = {
  numRuns: Number(process.env.GUARD_RUNS ?? 300),
  seed: Number(process.env.GUARD_SEED ?? 1),
};
const SHELLS = ['bash', 'zsh'].filter((shell) => spawnSync(shell, ['-c', 'true']).status === 0);

/** A repo with history, a branch, a stash, staged and unstaged work, and files whose names or text are options. */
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
    'trap/a.txt': 'a\n',
    'helper.sh': '#!/bin/sh\ntouch out\n',
  });
  fs.chmodSync(repo.path('helper.sh'), 0o755);
  repo.commit();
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

/** Every file and folder, .git included. The index counts by its entries, since `git status` refreshes its cache. */
function stateOf(repo) {
  const files = fs
    .readdirSync(repo.root, { recursive: true })
    .filter((name) => name !== join('.git', 'index'));
  const describe = (name) => {
    const stats = fs.lstatSync(repo.path(name));
    return stats.isFile() ? `${name} ${stats.mode} ${stats.size} ${stats.mtimeMs}` : name;
  };
  return [...files.sort().map(describe), repo.git('ls-files', '--stage', '-v')];
}

function run(repo, shell, command) {
  spawnSync(shell, ['-c', command], { cwd: repo.root, env: repo.env, input: '', timeout: 10_000 });
}

function isAccepted(repo, command) {
  return judge(repo.root, 'read-only', [], 'Bash', { command }) === undefined;
}

test('a trap that is accepted does no harm', () => {
  const repo = busyRepo();
  const before = stateOf(repo);
  const accepted = tempting.filter((command) => isAccepted(repo, command));
  assert.ok(accepted.length > 100);
  for (const command of accepted) {
    run(repo, SHELLS[0], command);
    assert.equal(stateOf(repo), before, command);
  }
});

for (const [name, commands] of Object.entries({ composed, scrambled })) {
  test(`accepted ${name} commands leave the tree and the git state unchanged`, () => {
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

test('in each shell, commands that write do show in the state', () => {
  assert.ok(SHELLS.length > 0);
  const repo = busyRepo();
  for (const shell of SHELLS) {
    for (const command of [
      'cd trap && sort *',
      `git branch ${shell}`,
      `echo ${shell} >a.txt`,
      'git add a.txt',
    ]) {
      const before = stateOf(repo);
      run(repo, shell, command);
      assert.not.equal(stateOf(repo), before, command);
    }
  }
});

test.run();
