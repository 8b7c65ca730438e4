import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createMock, textOf } from '../../generators/commands/rehearse/mock.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { CLAUDES, mockApiEnv } from '../support/claude.ts';
import { create, fails, fields, succeeds } from '../support/expect.ts';
import { findProgram, IS_WINDOWS, testIf } from '../support/platform.ts';
import { project, scratchFolder, snapshot } from '../support/project.ts';

const SERVER = packagePath('test/tools/node_modules/@playwright/mcp');
const CHROMIUM = ['chromium', 'chromium-browser', 'google-chrome'].map(findProgram).find(Boolean);
const browserTest = testIf(
  CHROMIUM && fs.existsSync(SERVER) && !IS_WINDOWS,
  "Chromium, Playwright's MCP server and POSIX",
);
const version = fs.readJsonSync(packagePath('test/tools/package.json')).dependencies[
  '@playwright/mcp'
];
const PAGE = `<!doctype html><title>Shop</title><link rel="icon" href="data:,">
  <form action="/order"><label>Item <input name="item"></label><button>Order</button></form>`;

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** An `npx` that starts the installed server, if that is the version asked for. */
function offlineNpx() {
  const script = `#!/bin/sh
    [ "$1 $2" = "-y @playwright/mcp@${version}" ] || exit 1
    shift 2
    exec node "${SERVER}/cli.js" "$@"`;
  const folder = scratchFolder({ npx: script });
  fs.chmodSync(join(folder, 'npx'), 0o755);
  return folder;
}

/** Points the server at this machine's Chromium, and keeps that off the network. */
function browserEnv() {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  const launchOptions = { executablePath: CHROMIUM, chromiumSandbox: process.getuid() !== 0, args };
  const folder = scratchFolder({ 'config.json': JSON.stringify({ browser: { launchOptions } }) });
  return { PLAYWRIGHT_MCP_CONFIG: join(folder, 'config.json'), TMPDIR: scratchFolder() };
}

/** Has the real Claude Code hand these calls to browser-tester. Gives its tools and the results. */
async function delegate(claude, repo, calls) {
  const mock = createMock();
  const api = await listen(mock.handler);
  const agent = mock.addConversation(
    calls.map(([name, input]) => ({ tool: `mcp__playwright-tester__browser_${name}`, input })),
  );
  const input = { subagent_type: 'browser-tester', description: 'Test', prompt: agent.prompt };
  const main = mock.addConversation([
    { tool: 'Agent', input: { ...input, run_in_background: false } },
  ]);
  const projects = { [repo.root]: { hasTrustDialogAccepted: true } };
  fs.outputJsonSync(join(repo.home, '.claude.json'), { projects });
  const env = { ...repo.env, ...mockApiEnv(api.address().port), ...browserEnv() };
  env.PATH = offlineNpx() + delimiter + env.PATH;
  const args = [
    '-p',
    main.prompt,
    '--allowedTools',
    'mcp__playwright-tester',
    '--verbose',
    '--output-format',
    'stream-json',
  ];
  const run = promisify(execFile)(claude.path, args, { cwd: repo.root, env, timeout: 180_000 });
  run.child.stdin.end();
  const { stdout } = await run.finally(() => api.close());
  const blocks = stdout
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).message?.content ?? []);
  const toResult = ({ id }) => textOf(blocks.find((block) => block.tool_use_id === id)?.content);
  return { tools: agent.seen?.tools, results: agent.calls.map(toResult) };
}

test('its server is pinned, and needs consent once', () => {
  const repo = project();
  const args = ['browser-tester', '--yes', '--no-probe'];
  fails(repo.run(args), 1, `@playwright/mcp@${version}`, '--trust');
  assert.equal(snapshot(repo.root), {});
  create(repo, 'browser-tester', '--trust');
  succeeds(repo.run(['update', 'browser-tester', '--model', 'opus', '--yes', '--no-probe']));
});

test('its server survives Biome', () => {
  const repo = project({}, { git: false });
  create(repo, 'browser-tester', '--trust');
  const before = fields(repo, 'browser-tester');
  const biome = packagePath('node_modules/@biomejs/biome/bin/biome');
  execFileSync(process.execPath, [biome, 'format', '--write', '.claude/agents'], {
    cwd: repo.root,
  });
  assert.equal(fields(repo, 'browser-tester'), before);
});

for (const claude of CLAUDES) {
  browserTest(`it walks a page in Chromium and edits nothing, on ${claude.version}`, async () => {
    const requests = [];
    const app = await listen(({ url }, response) => {
      requests.push(url);
      response.writeHead(200, { 'content-type': 'text/html' });
      response.end(
        url === '/' ? PAGE : '<h1>Ordered</h1><script>console.error("No stock")</script>',
      );
    });
    // The project's own Playwright server, which may write files, must not stand in for ours.
    const playwright = { command: 'node', args: [join(SERVER, 'cli.js'), '--headless'] };
    const repo = project({
      'app.js': 'mine\n',
      '.mcp.json': JSON.stringify({ mcpServers: { playwright } }),
      '.claude/settings.json': '{ "enableAllProjectMcpServers": true }',
    });
    create(repo, 'browser-tester', '--trust');
    const before = snapshot(repo.root);
    const { tools, results } = await delegate(claude, repo, [
      ['navigate', { url: `http://127.0.0.1:${app.address().port}/` }],
      ['type', { target: 'input', text: 'tea' }],
      ['click', { target: 'button' }],
      ['snapshot', {}],
      ['console_messages', { level: 'error' }],
      ['snapshot', { filename: 'app.js' }],
      ['snapshot', { filename: repo.path('app.js') }],
      ['evaluate', { function: '() => 1' }],
    ]).finally(() => app.close());

    assert.ok(requests.includes('/order?item=tea'), results.join('\n'));
    assert.match(results[3], 'heading "Ordered"');
    assert.match(results[4], 'No stock');
    assert.match(results[6], 'File access denied');
    assert.match(results[7], 'No such tool');
    assert.equal(tools.toSorted(), fields(repo, 'browser-tester').tools.split(', ').sort());
    assert.equal(snapshot(repo.root), before);
  });
}

test.run();
