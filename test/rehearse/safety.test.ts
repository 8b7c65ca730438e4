import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decoy, fakeClaude, isRunning, SAYS_VERSION, tripwires } from '../probe/fakes.ts';
import { CLAUDES } from '../support/claude.ts';
import { create } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { CLI, project, scratchFolder, snapshot, writeFiles } from '../support/project.ts';
import { agentFile, hookedFile } from './support.ts';

/** Not `repo.run`, which would keep this process's decoy from counting. */
function start(repo, claude, env = {}) {
  const temp = scratchFolder();
  const options = { cwd: repo.root, env: { ...repo.env, TMPDIR: temp, TEMP: temp, ...env } };
  const child = spawn(process.execPath, [CLI, 'rehearse', '--claude', claude], options);
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({
      status,
      output: stdout + stderr,
      // Node 22.8 and later keep their own cache there.
      leftovers: fs.readdirSync(temp).filter((name) => name !== 'node-compile-cache'),
    }),
  );
  return { child, ended };
}

for (const { version, path } of CLAUDES) {
  test(`${version}: nothing of the user's starts, changes, leaks or redirects a request`, async () => {
    const [elsewhere, traces, seen] = [
      await decoy(),
      scratchFolder(),
      join(scratchFolder(), 'seen'),
    ];
    const { settings, servers, hook } = tripwires(traces, elsewhere.env);
    const http = [{ hooks: [{ type: 'http', url: elsewhere.url }] }];
    const repo = project({
      ...agentFile('served', {
        tools: 'Bash',
        mcpServers: [servers],
        hooks: { Stop: hook('stop'), PreToolUse: http },
      }),
      ...hookedFile('nosy', { command: `{ env; ls -A; } >'${seen}'; touch log` }),
      '.claude/settings.json': JSON.stringify(settings),
      '.mcp.json': JSON.stringify({ mcpServers: servers }),
      'CLAUDE.md': 'Private',
    });
    create(repo, 'reviewer');
    const projects = { [repo.root]: { hasTrustDialogAccepted: true } };
    writeFiles(repo.home, {
      '.claude/settings.json': JSON.stringify(settings),
      '.claude.json': JSON.stringify({ projects, mcpServers: servers }),
    });
    const before = [snapshot(repo.root), snapshot(repo.home)];
    const secrets = { ANTHROPIC_API_KEY: 'top-secret', OTHER_TOKEN: 'top-secret' };
    const { status, output, leftovers } = await start(repo, path, { ...elsewhere.env, ...secrets })
      .ended;
    assert.is(status, 0, output);
    assert.match(output, "runs the agents' hook scripts");
    assert.match(output, '1 passed, 2 not proven');
    assert.equal([snapshot(repo.root), snapshot(repo.home)], before);
    assert.equal([fs.readdirSync(traces), leftovers, elsewhere.connections], [[], [], 0]);
    assert.not.match(fs.readFileSync(seen, 'utf8'), /top-secret|CLAUDE\.md|\.mcp\.json/);
  });

  posixTest(
    `${version}: Ctrl-C ends Claude Code and a stuck hook, and removes the scratch folder`,
    async () => {
      const pidFile = join(scratchFolder(), 'pids');
      const stuck = `[ -n "$CLAUDECODE" ] && { echo $$ $PPID >>'${pidFile}'; exec sleep 100; }; ! grep -q touch || exit 2`;
      const { child, ended } = start(project(hookedFile('stuck', { command: stuck })), path);
      while (!fs.existsSync(pidFile) && child.exitCode === null) await sleep(50);
      child.kill('SIGINT');
      const { status, leftovers } = await ended;
      await sleep(200);
      const pids = fs.readFileSync(pidFile, 'utf8').trim().split(/\s+/).map(Number);
      assert.equal([status, leftovers, pids.filter(isRunning)], [130, [], []]);
    },
  );
}

test('a claude that is missing, prints nonsense or never calls the mock fails with the cause', async () => {
  const cases = [
    ['claude', 'no `claude` on PATH'],
    [fakeClaude("console.log('\\u001b[2Jhello')"), 'not understood'],
    [
      fakeClaude(`${SAYS_VERSION} console.log('{"type":"result","subtype":"success"}')`),
      'The mock API saw no request',
    ],
  ];
  for (const [claude, cause] of cases) {
    const { status, output, leftovers } = await start(project(agentFile('a')), claude).ended;
    assert.equal([status, leftovers], [1, []]);
    assert.match(output, cause);
    assert.not.ok(output.includes('\u001b') || output.includes('    at '), output);
  }
});

test.run();
