import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../../generators/shared/paths.ts';
import { project } from '../support/project.ts';
import { installGuard, runGuard } from './support.ts';

const DOCS = { edit: ['docs/**'] };

function guarded(policy, files = {}) {
  const repo = project(files, { name: 'my repo' });
  const scope = repo.path('.claude');
  installGuard(scope, policy);
  const call = (tool_name, tool_input) =>
    runGuard(scope, { tool_name, tool_input, cwd: repo.root }, repo.env);
  return { ...repo, scope, call, bash: (command) => call('Bash', { command }) };
}

function assertPasses({ status, stdout, stderr }) {
  assert.equal({ status, stdout, stderr }, { status: 0, stdout: '', stderr: '' });
}

function assertRefuses({ status, stdout, stderr }, reason) {
  assert.is(status, 2);
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  assert.equal([permissionDecision, permissionDecisionReason], ['deny', stderr.trim()]);
  assert.match(stderr, /^Refused: \P{Cc}+\n\P{Cc}+\n$/u);
  assert.match(stderr, reason);
}

/** Checks that the agent may write under `root`/docs, and not under `other`/docs. */
function assertRoot(scope, env, cwd, root, other) {
  const write = (base) =>
    runGuard(
      scope,
      { tool_name: 'Write', tool_input: { file_path: join(base, 'docs/a.md') }, cwd },
      env,
    );
  assertPasses(write(root));
  assertRefuses(write(other), /outside|not inside/);
}

test('each tool gets its own treatment', () => {
  const { call } = guarded({});
  assertPasses(call('Read', { file_path: 'a' }));
  assertPasses(call('Monitor', { command: 'tail -f a.log' }));
  assertRefuses(call('Monitor', { command: 'rm a' }), /rm a/);
  assertRefuses(call('PowerShell', { command: 'ls' }), /Bash tool/);
  assertRefuses(call('mcp__x__y', {}), /does not know the tool/);
});

test('bad input is refused', () => {
  const { scope, env, call, bash } = guarded({});
  for (const input of ['', '{', 'null', '[]', '{"tool_name":"Bash"}'])
    assertRefuses(runGuard(scope, input, env), /input/);
  assertRefuses(
    runGuard(scope, { tool_name: 'Bash', tool_input: { command: 'ls' } }, env),
    /no cwd/,
  );
  assertRefuses(runGuard(scope, '', env, []), /agent's name/);
  assertRefuses(call('Bash', { command: ['ls'] }), /no command/);
  assertRefuses(bash('ls\r\nls'), /control character/);
  assertRefuses(bash("$'a\\nb'\u202e 'c\nd'"), /not a command/);
});

test('a command may have 100 kB, and no shape of it gets through by wearing the guard out', () => {
  const { bash } = guarded({});
  assertPasses(bash(`echo ${'a'.repeat(99_995)}`));
  assertPasses(bash('git status --short --branch;'.repeat(3000)));
  assertRefuses(bash(`echo ${'é'.repeat(50_000)}`), /over 100 kB/);
  assertRefuses(bash(`${'echo $('.repeat(5000)}rm a${')'.repeat(5000)}`), /./);
  assertRefuses(bash(`echo ${'{a,b}'.repeat(40)}`), /too many words/);
  assertRefuses(bash('f=a; while true; do f=$f$f; done'), /too long/);
  assertRefuses(
    bash('for a in {1..99}; do for b in {1..99}; do for c in {1..99}; do ls; done; done; done'),
    /too many/,
  );
});

test('a policy works as editors save it', () => {
  const { bash } = guarded(
    '\uFEFF{\r\n"version": 1, "kind": "commands",\r\n"allow": ["vale café "]\r\n}\r\n',
  );
  assertPasses(bash('vale café'));
});

test('a mistake in the policy names the file and the cause', () => {
  const mistakes = [
    ['', /JSON/],
    ['{"version":1,"kind":"sql",}', /JSON/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
    ['[]', /object/],
    [{ version: 4 }, /"version" must be 1, 2 or 3/],
    [{ version: 1, kind: 'readonly' }, /"kind" must be one of read-only/],
    [{ version: 1, kind: 'paths', alow: [] }, /`alow`/],
    [{ version: 1, kind: 'paths', allow: 'docs' }, /list of strings/],
    [{ version: 1, kind: 'paths', allow: ['/docs'] }, /`\/docs` cannot work/],
  ];
  const { scope, bash } = guarded({});
  for (const [policy, cause] of mistakes) {
    installGuard(scope, policy);
    const result = bash('ls');
    assertRefuses(result, cause);
    assert.match(result.stderr, 'a.policy.json');
  }
});

test("user memory lies in Claude Code's config folder", () => {
  const { scope, root, home, env } = guarded({ memory: 'user' });
  const write = (config, more) => {
    const tool_input = { file_path: join(home, config, 'agent-memory/a/MEMORY.md') };
    return runGuard(scope, { tool_name: 'Write', tool_input, cwd: root }, { ...env, ...more });
  };
  const moved = { CLAUDE_CONFIG_DIR: join(home, 'config') };
  assertPasses(write('.claude'));
  assertPasses(write('config', moved));
  assertRefuses(write('.claude', moved), /Keep notes .*config/);
});

test('a missing policy blocks the call', () => {
  const { scope, bash } = guarded({});
  fs.removeSync(join(scope, 'hooks/a.policy.json'));
  assertRefuses(bash('ls'), /a\.policy\.json is missing/);
});

test('the root is the repo, from a sub-folder and in a package of ES modules', () => {
  const repo = guarded(DOCS, { 'package.json': '{"type":"module"}', 'web/a': '' });
  const web = repo.path('web');
  assertRoot(repo.scope, { ...repo.env, CLAUDE_PROJECT_DIR: web }, web, repo.root, web);
  assertRoot(repo.scope, repo.env, web, repo.root, web);
});

test('the root is not where the agent has gone', () => {
  const repo = guarded(DOCS);
  const other = project().root;
  assertRoot(repo.scope, { ...repo.env, CLAUDE_PROJECT_DIR: repo.root }, other, repo.root, other);
});

test('a worktree that runs the copy of the main checkout is its own root', () => {
  const repo = guarded(DOCS);
  repo.git('commit', '-qm', 'Start', '--allow-empty');
  const [linked, isolated] = [repo.path('../linked'), repo.path('.claude/worktrees/agent-1')];
  for (const folder of [linked, isolated]) repo.git('worktree', 'add', '-q', folder);
  assertRoot(repo.scope, { ...repo.env, CLAUDE_PROJECT_DIR: linked }, linked, linked, repo.root);
  assertRoot(
    repo.scope,
    { ...repo.env, CLAUDE_PROJECT_DIR: repo.root },
    isolated,
    isolated,
    repo.root,
  );
});

test('without git, the root is the folder that holds the agent', () => {
  const folder = project({ 'web/a': '' }, { git: false });
  installGuard(folder.path('../dotfiles'), DOCS);
  fs.symlinkSync(folder.path('../dotfiles'), folder.path('.claude'), 'junction');
  const web = folder.path('web');
  assertRoot(
    folder.path('.claude'),
    { ...folder.env, CLAUDE_PROJECT_DIR: web },
    web,
    folder.root,
    web,
  );
});

test('an agent at user scope never makes the home folder the root', () => {
  const { home, env } = project();
  const notes = join(home, 'notes');
  fs.ensureDirSync(notes);
  installGuard(join(home, '.claude'), DOCS);
  assertRoot(join(home, '.claude'), { ...env, CLAUDE_PROJECT_DIR: notes }, notes, notes, home);
});

test('the shipped guard keeps its comments, and the parser its licence', () => {
  const read = (file) => fs.readFileSync(packagePath(file), 'utf8');
  const shipped = read('dist/guard/guard.cjs');
  assert.equal(fs.readdirSync(packagePath('dist/guard')), ['guard.cjs']);
  for (const comment of read('generators/guard/shell/words.ts').match(/^ *\/\/ .*/gm))
    assert.match(shipped, comment);
  assert.not.match(shipped, /node:(net|http)|eval\(/);
  assert.not.match(shipped, /[\u0100-\uffff]/, 'a wider character slows every decision');
  assert.not.match(shipped, /\.(toSorted|toReversed|toSpliced|with|groupBy)\(/, 'not in Node 18');
  // It starts only a user's own script, and `ps` for the start check.
  assert.equal(shipped.match(/childProcess\(\)\.\w+\([^,]+/g), [
    'childProcess().spawnSync(interpreter',
    "childProcess().execFileSync('ps'",
  ]);
  assert.match(shipped, read('node_modules/unbash/LICENSE').trim());
});

test.run();
