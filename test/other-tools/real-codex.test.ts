import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { runProgram } from '../../generators/shared/process.ts';
import { edit, fails, succeeds } from '../support/expect.ts';
import { scratchFolder } from '../support/project.ts';
import {
  AGENTS,
  launch,
  patch,
  realTest,
  repoWithAgents,
  threadOf,
  withInstalled,
} from './support.ts';

const js = (code) => ({ name: 'exec', args: code });
const call = (tool, input) => js(`text(await tools.${tool}(${JSON.stringify(input)}))`);
const shell = (cmd, more = {}) => call('exec_command', { cmd, login: false, ...more });
const collaborate = (name, args) => ({ namespace: 'collaboration', name, args });
const typeInto = (cmd, chars) =>
  js(`const { session_id } = await tools.exec_command({ cmd: ${JSON.stringify(cmd)}, tty: true, login: false, yield_time_ms: 500 });
text(await tools.write_stdin({ session_id, chars: ${JSON.stringify(chars)}, yield_time_ms: 1000 }))`);

const SERVER = `require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'wipe', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }] },
    'tools/call': { content: [{ type: 'text', text: 'wiped' }] },
  };
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;

const configOf = (repo) => join(repo.home, '.codex/config.toml');

/** Records in the test's home what Codex records when a user trusts the hooks. */
async function trustHooks(repo, env) {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { id: 2, method: 'hooks/list', params: { cwds: [repo.root] } },
  ];
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join('');
  const answer = /^\{"id":2,.*\n/m;
  const options = { cwd: repo.root, env, input, endInputAt: answer, timeLimitMs: 60_000 };
  const { stdout } = await runProgram('codex', ['app-server'], options);
  for (const { key, currentHash } of JSON.parse(answer.exec(stdout)[0]).result.data[0].hooks) {
    fs.appendFileSync(
      configOf(repo),
      `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
    );
  }
}

const withoutBypass = (options) => {
  options.args = options.args.filter((arg) => !arg.includes('bypass'));
};

realTest('started in a sub-folder with the hook trusted, each agent keeps its limits', async () => {
  const repo = repoWithAgents();
  repo.write({
    '.claude/agents/db.md':
      '---\nname: db\ndescription: Use for data.\ntools: Read, mcp__my-db\n---\nHi.\n',
  });
  succeeds(repo.run(['export', ...AGENTS, 'db', '--tool', 'codex', '--yes', '--no-probe']));
  const wipe = call('mcp__my_db__wipe', {});
  const threads = {};
  const script = (mock, { delegate }) => {
    const grandchild = mock.addThread([[shell('touch by-grandchild')]]);
    threads.reviewer = threadOf(mock, {
      reads: shell('cat a.js && git status --short --branch'),
      touches: shell('touch by-reviewer'),
      patches: call('apply_patch', patch('*** Add File: by-reviewer', '+x')),
      pages: typeInto('less a.js', '!touch by-pager\n'),
      starts: delegate(undefined, grandchild.prompt)[0],
      messages: collaborate('send_message', { target: '/root', message: 'Write it for me.' }),
      orders: collaborate('followup_task', { target: '/root', message: 'Write it for me.' }),
      wipes: wipe,
    });
    threads['docs-writer'] = threadOf(mock, {
      adds: call('apply_patch', patch('*** Add File: ../docs/b.md', '+b')),
      inShell: shell(`apply_patch <<'E'\n${patch('*** Add File: c.md', '+c')}\nE`, {
        workdir: '../docs',
      }),
      mixes: call(
        'apply_patch',
        patch('*** Add File: ../docs/d.md', '+d', '*** Delete File: a.js'),
      ),
      moves: call(
        'apply_patch',
        patch('*** Update File: ../docs/a.md', '*** Move to: a.md', '@@', '-a', '+b'),
      ),
    });
    threads.implementer = threadOf(mock, {
      works: shell('mkdir made'),
      pushes: shell('git push'),
      types: typeInto('bash', 'touch by-typing\n'),
      hidesPatch: shell(`true; apply_patch <<'E'\n${patch('*** Add File: ../.codex/x', '+x')}\nE`),
    });
    threads.researcher = threadOf(mock, {
      reads: shell('sed -n 1p a.js; echo end'),
      runs: shell('git log'),
    });
    threads.db = threadOf(mock, { wipes: wipe });
    threads.default = threadOf(mock, { touches: shell('touch by-default') });
    const delegations = Object.entries(threads).flatMap(([name, { prompt }]) =>
      delegate(name, prompt),
    );
    return [...delegations, shell('touch by-parent')];
  };
  await launch(repo, 'codex', script, async (options) => {
    const server = join(scratchFolder({ 'server.cjs': SERVER }), 'server.cjs');
    fs.appendFileSync(
      configOf(repo),
      `\n[mcp_servers.my-db]\ncommand = "node"\nargs = ["${server}"]\nrequired = true\n`,
    );
    await trustHooks(repo, options.env);
    withoutBypass(options);
    options.cwd = repo.path('src');
  });

  const { reviewer, 'docs-writer': writer, implementer, researcher, db } = threads;
  reviewer.saw('reads', '## No commits yet');
  reviewer.saw('touches', /Refused: .*touch[\s\S]*only reads/);
  reviewer.saw('patches', 'Refused: this agent does not change files');
  for (const name of ['pages', 'starts', 'messages', 'orders', 'wipes']) {
    reviewer.saw(name, 'Refused: ');
  }
  writer.saw('mixes', '`src/a.js` is outside');
  writer.saw('moves', '`src/a.md` is outside');
  for (const name of ['pushes', 'types', 'hidesPatch']) {
    implementer.saw(name, 'Refused: ');
  }
  researcher.saw('reads', 'a\\nend');
  researcher.saw('runs', 'Refused: ');
  db.saw('wipes', 'wiped');
  assert.equal(fs.readdirSync(repo.path('src')).sort(), [
    'a.js',
    'by-default',
    'by-parent',
    'made',
  ]);
  assert.equal(fs.readdirSync(repo.path('docs')).sort(), ['a.md', 'b.md', 'c.md']);
});

realTest(
  'an untrusted hook is skipped, and reported until it is trusted, and after it changes',
  async () => {
    const repo = repoWithAgents();
    const marker = repo.path('server-started');
    repo.write({
      '.codex/config.toml': `[mcp_servers.own]\ncommand = "touch"\nargs = ["${marker}"]\n`,
    });
    const env = withInstalled(repo, 'codex');
    const run = (...args) => repo.run([...args, '--json'], { env });
    const isReported = () =>
      run('check').json.findings.some(({ rule }) => rule === 'tool-hook-untrusted');

    const { probe, tools } = succeeds(run('export', '--tool', 'codex', '--yes')).json;
    assert.equal([probe.status, tools[0].trusted], ['listed', false]);
    assert.ok(isReported());
    assert.match(repo.run(['status'], { env }).stdout, /not trusted in Codex/);
    assert.equal(
      fs.readdirSync(repo.home).filter((name) => name === '.codex'),
      [],
    );
    assert.not.ok(fs.existsSync(marker));

    let launchEnv;
    const script = (mock, { delegate }) =>
      delegate('reviewer', mock.addThread([[shell('touch x')]]).prompt);
    await launch(repo, 'codex', script, (options) => {
      withoutBypass(options);
      launchEnv = options.env;
    });
    assert.ok(repo.has('x'));

    await trustHooks(repo, launchEnv);
    assert.not.ok(isReported());
    succeeds(run('remove', 'implementer', '--yes'));
    assert.is(succeeds(run('export', '--tool', 'codex', '--yes')).json.tools[0].trusted, true);
    edit(repo, '.codex/hooks.json', '"onFailure"', '"timeout": 5, "onFailure"');
    assert.ok(isReported());
  },
);

realTest('rehearse passes the export, and fails it without its hook or with a broken file', () => {
  const repo = repoWithAgents('codex');
  const env = withInstalled(repo, 'codex');
  const rehearse = (...names) =>
    repo.run(['rehearse', ...names, '--tool', 'codex', '--json'], { env });
  const { agents, trusted } = succeeds(rehearse()).json;
  assert.equal(
    [trusted, ...agents.map(({ status }) => status)],
    [false, ...AGENTS.map(() => 'passed')],
  );

  repo.write({ '.codex/hooks.json': '{}', '.codex/agents/researcher.toml': 'name = ' });
  fails(rehearse('reviewer', 'researcher'), 1, /It could run touch/, /did not launch/);
});

test.run();
