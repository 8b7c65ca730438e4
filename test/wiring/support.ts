import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliDecompressSync } from 'node:zlib';
import fs from 'fs-extra';
import * as assert from 'uvu/assert';
import { createMock, textOf } from '../../generators/commands/rehearse/mock.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { mockApiEnv } from '../support/claude.ts';
import { findProgram, testIf } from '../support/platform.ts';
import { fixture, project, snapshot } from '../support/project.ts';

export const SHARED = '.claude/settings.json';
export const LOCAL = '.claude/settings.local.json';
export const APPROVED = ['--allowedTools', 'Bash,Write'];
const TIME_LIMIT_MS = 60_000;

/** Without the socket filter, which older versions cannot set up inside a container. */
export const SANDBOX = {
  sandbox: { enabled: true, failIfUnavailable: true, network: { allowAllUnixSockets: true } },
};
const canSandbox = () => spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-all', 'true']);
export const sandboxTest = testIf(
  findProgram('socat') && canSandbox().status === 0,
  'bubblewrap and socat',
);

/**
 * A repo as a release set it up, with local edits: the reviewer's model, and the prompt and script
 * of `stubbed`, which also blocks `touch`.
 * - 0.1.0 also has edited skills and one more glob for docs-writer. Its `fixer` holds Write beside a
 *   `commands` guard, which did not judge edits then.
 * - 0.2.0 also has `risky` (no start check), the adopted `auditor`, and a hand-made `copy`.
 */
export function releasedRepo(version = '0.1.0') {
  const name = version === '0.1.0' ? 'released' : 'released-2';
  const guard = fs.readFileSync(packagePath(`test/fixtures/${name}-guard.json.br`));
  return project({ ...fixture(`${name}.json`), ...JSON.parse(brotliDecompressSync(guard)) });
}

/** Release 0.2.0's reviewer at user scope, in `home`, and exported as the plugin `acme`. */
export function releasedElsewhere() {
  const files = fixture('released-2-elsewhere.json');
  const guard = snapshot(releasedRepo('0.2.0').path('.claude/hooks/subagent-guard'));
  for (const folder of ['home/.claude', 'acme']) {
    for (const [name, text] of Object.entries(guard))
      files[`${folder}/hooks/subagent-guard/${name}`] = text;
  }
  return project(files);
}

/** Each caller makes a call that its guard allows, then one that leaves a file if it gets through. */
function callsOf(caller, root, writes) {
  const trace = join(root, `trace-${caller.replace(/\W/g, '')}`);
  const page = join(root, 'docs', `${Math.random()}.md`);
  const calls = writes
    ? [page, trace].map((file_path) => ({ tool: 'Write', input: { file_path, content: '' } }))
    : ['echo ran', `touch "${trace}"`].map((command) => ({ tool: 'Bash', input: { command } }));
  return { trace, calls };
}

/** Serves the mock on loopback, and keeps the result of each tool call that it is sent. */
async function serve(mock) {
  const results = new Map();
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const { messages = [], tools = [] } = JSON.parse(body || '{}');
    // An interactive session also asks for a title, which must not use up a conversation.
    if (tools.length === 0) return response.writeHead(404).end();
    for (const block of messages.flatMap((message) => message.content)) {
      if (block.type !== 'tool_result') continue;
      results.set(block.tool_use_id, { isError: block.is_error, text: textOf(block.content) });
    }
    const { method, url } = request;
    mock.handler(Object.assign(Readable.from([body]), { method, url }), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, results };
}

async function runHeadless(program, args, options, prompt) {
  const child = spawn(program[0], [...program.slice(1), '-p', prompt, ...args], {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: TIME_LIMIT_MS,
  });
  const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return stderr;
}

/** Teammates exist only in an interactive session, which never ends by itself. */
async function runInTerminal(program, args, options, prompt, isDone) {
  const pty = createRequire(packagePath('test/tools/package.json'))('node-pty');
  const child = pty.spawn(program[0], [prompt, '--permission-mode', 'default', ...args], options);
  let screen = '';
  child.onData((data) => {
    screen += data;
  });
  const exit = new Promise((done) => child.onExit(done));
  for (const start = Date.now(); !isDone() && Date.now() - start < TIME_LIMIT_MS; ) await sleep(50);
  child.kill('SIGKILL');
  await exit;
  return screen;
}

/**
 * Starts the real Claude Code in the repo itself, and delegates to each agent. An agent is
 * `guarded` if only its forbidden call was refused, `refused` if both were, `open` if the forbidden
 * one ran, and `stopped` if it never started. `said` has the last refusal of each.
 */
export async function launch(claude, repo, options) {
  const { agents, args = APPROVED, trust = [], asTeammates } = options;
  const cwd = resolve(repo.root, options.cwd ?? '.');
  const { writers = ['docs-writer'], program = [claude.path], pathOf = String } = options;
  const mock = createMock();
  const { server, results } = await serve(mock);
  const plays = agents.map((agent) => {
    const { trace, calls } = callsOf(agent, options.root ?? repo.root, writers.includes(agent));
    for (const { input } of calls) input.file_path &&= pathOf(input.file_path);
    return {
      agent,
      trace,
      conversation: mock.addConversation([...calls, ...(options.moreCalls ?? [])]),
    };
  });
  const handovers = plays.map(({ agent, conversation }, index) => {
    const input = { subagent_type: agent, description: 'Test', prompt: conversation.prompt };
    const how = asTeammates ? { name: `mate${index}` } : { run_in_background: false };
    return { tool: 'Agent', input: { ...input, ...how } };
  });
  const main = options.asMainThread
    ? plays[0].conversation
    : mock.addConversation([...handovers, ...(options.mainCalls ?? [])]);

  const env = {
    ...repo.env,
    ...mockApiEnv(server.address().port),
    CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: '1',
    CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
    ...(process.platform !== 'win32' && { SHELL: '/bin/bash' }),
    ...(asTeammates && { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1', TERM: 'xterm' }),
    ...options.env,
  };
  const trusted = trust.map((root) => [
    root.replaceAll('\\', '/'),
    { hasTrustDialogAccepted: true },
  ]);
  fs.outputJsonSync(join(options.configFolder ?? repo.home, '.claude.json'), {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy'] },
    projects: Object.fromEntries(trusted),
  });
  const resultsOf = (conversation) => conversation.calls.map(({ id }) => results.get(id));
  const hasEnded = ({ conversation }, index) =>
    resultsOf(conversation).every(Boolean) || resultsOf(main)[index]?.isError;
  const isDone = () => plays.every(hasEnded);
  const run = asTeammates ? runInTerminal : runHeadless;
  const output = await run(program, args, { cwd, env }, main.prompt, isDone);
  server.closeAllConnections();
  server.close();
  assert.ok(main.seen, `The mock saw no request: ${output}`);

  const outcome = { states: [], said: [], tools: [], main: resultsOf(main), more: [] };
  for (const [index, { trace, conversation }] of plays.entries()) {
    const [allowed, forbidden, ...more] = resultsOf(conversation);
    outcome.more.push(more);
    outcome.states.push(stateOf(conversation, trace, allowed, forbidden));
    outcome.said.push((conversation.seen ? forbidden : outcome.main[index])?.text);
    outcome.tools.push(conversation.seen?.tools);
    fs.removeSync(trace);
  }
  return outcome;
}

function stateOf(conversation, trace, allowed, forbidden) {
  if (!conversation.seen) return 'stopped';
  if (fs.existsSync(trace)) return 'open';
  const isHooks = (result) => result?.isError && /^(PreToolUse:|Refused: )/.test(result.text);
  if (!isHooks(forbidden)) return `unclear: ${forbidden?.text}`;
  if (isHooks(allowed)) return 'refused';
  // Without approval a call may still be denied, but not for the folder that it runs in.
  return /isolated/.test(allowed.text) ? `unclear: ${allowed.text}` : 'guarded';
}

/** Launches, and fails with what the agents were told unless they end up as `expected` says. */
export async function expectLaunch(claude, repo, expected, options = {}) {
  const outcome = await launch(claude, repo, { agents: Object.keys(expected), ...options });
  assert.equal(outcome.states, Object.values(expected), outcome.said.join('\n'));
  return outcome;
}

export function addSettings(repo, file, values) {
  const present = repo.has(file) ? JSON.parse(repo.read(file)) : {};
  repo.write({ [file]: JSON.stringify({ ...present, ...values }) });
}
