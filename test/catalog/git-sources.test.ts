import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readLock } from '../../generators/lock/lock.ts';
import { create, fails, fields, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { CLI, project, scratchFolder, snapshot } from '../support/project.ts';
import { checker, team } from '../support/team.ts';

const source = team(checker());
const second = source.publish(checker({ frontmatter: { model: 'sonnet' } }));
source.git('branch', 'release/old', 'v1');
const recordIn = (repo) => readLock(repo.path('.claude')).agents.checker;

for (const [kind, ref, model, commit] of [
  ['no ref', '', 'sonnet', second],
  ['a tag', '#v1', 'haiku', source.first],
  ['a branch', '#release/old', 'haiku', source.first],
  ['a commit id', `#${source.first}`, 'haiku', source.first],
  ['a short commit id', `#${source.first.slice(0, 8)}`, 'haiku', source.first],
]) {
  test(`a git URL with ${kind} installs and records that commit`, () => {
    const repo = project();
    create(repo, 'checker', '--from', source.url + ref);
    assert.equal(
      [fields(repo, 'checker').model, recordIn(repo).commit, recordIn(repo).source],
      [model, commit, source.url + ref],
    );
  });
}

test('a relative folder is recorded from the repo root, and read as it is on disk', () => {
  const repo = project({ 'pkg/x': '' });
  fs.copySync(source.root, repo.path('../templates'));
  repo.write({ '../templates/templates/checker.md.ejs': 'Not committed.' });
  create(repo, 'checker', '--from', '../../templates', '--dir', 'pkg');
  assert.is(recordIn(repo).source, '../templates');
  assert.match(recordIn(repo).text, 'Not committed.');
  succeeds(repo.run(['status', '--strict', '--dir', 'pkg']));
});

test("github: goes through the user's git and its config", () => {
  const repo = project();
  repo.git(
    'config',
    '--global',
    `url.${source.url}.insteadOf`,
    'https://github.com/acme/agents.git',
  );
  create(repo, 'checker', '--from', 'github:acme/agents#v1');
  assert.equal(
    [recordIn(repo).source, recordIn(repo).commit],
    ['github:acme/agents#v1', source.first],
  );
});

test('a pinned source works offline; a branch is never called current', () => {
  const gone = team(checker());
  const repo = project();
  for (const [name, ref] of [
    ['tag', '#v1'],
    ['commit', `#${gone.first}`],
    ['branch', ''],
  ]) {
    create(repo, 'checker', '--name', name, '--from', gone.url + ref);
  }
  fs.removeSync(gone.root);
  const { agents } = fails(repo.run(['status', '--strict', '--json']), 1).json;
  assert.equal(
    agents.map(({ name, status }) => [name, status]),
    [
      ['branch', 'unknown'],
      ['commit', 'current'],
      ['tag', 'current'],
    ],
  );
  succeeds(repo.run(['update', 'tag', 'commit']));
  fails(repo.run(['update', 'branch']), 1, 'Could not fetch');
  create(repo, 'checker', '--name', 'again', '--from', `${gone.url}#v1`);
});

test("a project remembers its source for a teammate, and never swaps a built-in for the team's", () => {
  const own = team({
    ...checker(),
    'registry/reviewer.yaml': 'extends: builtin:reviewer\nfrontmatter:\n  model: opus\n',
  });
  const repo = project();
  create(repo, 'reviewer', '--from', own.url);
  const teammate = project(snapshot(repo.root));
  create(teammate, 'checker', 'researcher');
  create(teammate, 'reviewer', '--name', 'ours');
  create(teammate, 'builtin:reviewer', '--name', 'stock');
  assert.equal(
    ['ours', 'stock'].map((name) => fields(teammate, name).model),
    ['opus', 'inherit'],
  );

  fs.removeSync(own.root);
  const offline = project(snapshot(repo.root));
  fails(offline.run(['reviewer', '--name', 'other']), 1, 'Could not fetch');
  create(offline, 'researcher');
});

test('credentials reach the server, and neither the lock, the cache nor the output', async () => {
  const bare = join(scratchFolder(), 'agents.git');
  source.git('clone', '-q', '--bare', '.', bare);
  source.git('-C', bare, 'update-server-info');
  const server = createServer((request, response) => {
    const file = join(bare, '..', new URL(request.url, 'http://localhost').pathname);
    const isKnown = request.headers.authorization === `Basic ${btoa('me:s3cret')}`;
    if (!isKnown) response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="test"' }).end();
    else if (fs.existsSync(file)) response.end(fs.readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const repo = project();
  const run = (...args) =>
    promisify(execFile)(process.execPath, [CLI, 'checker', '--no-probe', ...args], {
      cwd: repo.root,
      env: repo.env,
    }).catch((error) => error);
  const results = [
    await run('--from', `http://me:s3cret@${host}/agents.git#v1`),
    await run('--from', `http://me:s3cret@${host}/nothing.git`),
    await run('--from', `http://me:s3cret@${host}/nothing.git`, '--json'),
    await run(`--form=http://me:s3cret@${host}/agents.git`),
  ];
  server.close();
  assert.equal(
    results.map(({ code }) => code),
    [undefined, 1, 1, 2],
    results[0].stderr,
  );
  assert.is(recordIn(repo).source, `http://${host}/agents.git#v1`);
  assert.not.match(
    JSON.stringify([
      results.map(({ stdout, stderr }) => stdout + stderr),
      snapshot(repo.root),
      snapshot(repo.home),
    ]),
    's3cret',
  );
});

test('a source never becomes a git option or a command', () => {
  const repo = project();
  const touch = `touch ${repo.path('ran')}`;
  for (const from of [
    `--upload-pack=${touch}`,
    `${source.url}#--upload-pack=${touch}`,
    `ext::${touch}`,
    'github:-x/y',
    `${source.url}#a:b`,
    '',
  ]) {
    const { status, output } = repo.run(['list', `--from=${from}`]);
    assert.ok(status === 1 || status === 2, output);
    assert.not.match(output, 'Could not fetch');
  }
  assert.not.ok(repo.has('ran'));
});

test('a wrong ref, a missing folder and an empty source are named', () => {
  const repo = project();
  fails(repo.run(['list', '--from', `${source.url}#v9`]), 1, 'v9', 'Check the address and the ref');
  fails(repo.run(['list', '--from', 'acme/agents']), 1, 'Did you mean github:acme/agents?');
  fails(repo.run(['list', '--from', scratchFolder()]), 1, 'no templates');
});

test("inside a git hook, the user's own repo is left alone", () => {
  const repo = project({ a: '' });
  repo.commit();
  const env = { GIT_DIR: repo.path('.git'), GIT_INDEX_FILE: repo.path('.git/index') };
  succeeds(repo.run(['list', '--from', source.url], { env }));
  assert.is(repo.git('status', '--porcelain'), '');
});

for (const [kind, script, cause] of [
  ['is missing', undefined, 'git is not installed'],
  ['hangs', 'while [ -d "$PWD" ]; do /bin/sleep 1; done', 'did not finish within 0.3 s'],
  ['prints nonsense', "printf 'all \\033[31m good'", 'no commit id'],
  ['fails with nonsense', "printf 'bad \\033[31m news' >&2; exit 3", 'bad \\u001b[31m news'],
]) {
  posixTest(`a git that ${kind} is reported, and leaves nothing behind`, () => {
    const bin = scratchFolder();
    if (script) fs.writeFileSync(join(bin, 'git'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const repo = project();
    const env = { PATH: bin, CREATE_SUBAGENT_GIT_TIMEOUT: kind === 'hangs' ? '0.3' : '60' };
    fails(repo.run(['list', '--from', source.url], { env }), 1, cause);
    assert.equal(snapshot(repo.home), {});
  });
}

posixTest('status over many repos fetches each source once', () => {
  const repos = [project(), project(), project()];
  for (const repo of repos) create(repo, 'checker', '--from', source.url);
  const trace = join(scratchFolder(), 'trace');
  const { stdout } = succeeds(
    repos[0].run(['status', ...repos.map(({ root }) => root)], { env: { GIT_TRACE: trace } }),
  );
  assert.is(stdout.match(/checker +current/g).length, 3);
  assert.is(fs.readFileSync(trace, 'utf8').match(/built-in: git fetch/g).length, 1);
});

test("a source's submodules are named where their files are missed, and read once cloned", () => {
  const agent = (name) => `---\nname: ${name}\ndescription: Use it.\ntools: Read\n---\nHi.\n`;
  const inner = team({ 'inner.md': agent('inner'), 'checker.md.ejs': 'Hi.' });
  const withSubmodule = (files, folder) => {
    const source = team(files);
    source.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.url, folder);
    source.commit();
    return source;
  };
  const repo = project();
  const collection = withSubmodule({ 'outer.md': agent('outer') }, 'more agents');
  const listed = (from) => succeeds(repo.run(['list', '--from', from, '--json'])).json;
  assert.match(listed(collection.url).warnings[0], /^more agents in .* is a git submodule/);
  const { templates, warnings } = listed(collection.root);
  assert.equal([templates.map(({ id }) => id), warnings], [['inner', 'outer'], []]);

  const { 'registry/checker.yaml': entry } = checker();
  const registry = withSubmodule({ 'registry/checker.yaml': entry }, 'templates');
  fails(
    repo.run(['checker', '--from', registry.url, '--yes']),
    1,
    /checker.yaml:\d+: templates in .* submodule/,
  );
  const empty = withSubmodule({ 'README.md': '' }, 'agents');
  fails(repo.run(['list', '--from', empty.url]), 1, 'submodule', '--recurse-submodules');
});

test.run();
