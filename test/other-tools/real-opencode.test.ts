import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { succeeds } from '../support/expect.ts';
import {
  AGENTS,
  launch,
  patch,
  realTest,
  repoWithAgents,
  threadOf,
  withInstalled,
} from './support.ts';

const bash = (command, more = {}) => ({
  name: 'bash',
  args: { command, description: 'x', ...more },
});
const write = (filePath) => ({ name: 'write', args: { filePath, content: 'x' } });
const edit = (filePath) => ({ name: 'edit', args: { filePath, oldString: 'a', newString: 'b' } });
const applyPatch = (...lines) => ({ name: 'apply_patch', args: { patchText: patch(...lines) } });

function configure(repo, change) {
  const file = join(repo.home, '.config/opencode/opencode.json');
  const config = fs.readJsonSync(file);
  change(config);
  fs.writeJsonSync(file, config);
}

/** Gives each agent its calls, and then lets the main thread write a file. */
async function delegateAll(repo, callsByAgent, adjust) {
  const threads = {};
  const script = (mock, { delegate }) => {
    for (const [name, calls] of Object.entries(callsByAgent)) threads[name] = threadOf(mock, calls);
    const delegations = Object.entries(threads).flatMap(([name, { prompt }]) =>
      delegate(name, prompt),
    );
    return [...delegations, bash('touch by-parent')];
  };
  await launch(repo, 'opencode', script, adjust);
  return threads;
}

realTest(
  'started in a sub-folder, each agent keeps its limits, and the user their rules',
  async () => {
    const repo = repoWithAgents('opencode');
    const calls = {
      reviewer: {
        reads: bash('git status --short --branch'),
        writes: bash('git diff --output=x'),
        denied: bash('ls'),
      },
      'docs-writer': {
        adds: write('../docs/b.md'),
        edits: edit(repo.path('docs/a.md')),
        strays: edit('a.js'),
        inDocs: bash('mkdir made', { workdir: '../docs' }),
        elsewhere: bash('mkdir docs'),
      },
      implementer: {
        works: bash('mkdir made'),
        pushes: bash('git push'),
        frees: write('../.opencode/plugins/x.js'),
      },
    };
    const {
      reviewer,
      'docs-writer': writer,
      implementer,
    } = await delegateAll(repo, calls, (options) => {
      options.cwd = repo.path('src');
      configure(repo, (config) => Object.assign(config.permission, { bash: { ls: 'deny' } }));
    });
    assert.equal(reviewer.seen.tools.sort(), ['bash', 'glob', 'grep', 'read']);
    reviewer.saw('reads', '## No commits yet');
    reviewer.saw('writes', /Refused: .*--output/);
    reviewer.saw('denied', 'specified a rule');
    writer.saw('strays', '`src/a.js` is outside');
    implementer.saw('pushes', 'Refused: `git push`');
    implementer.saw('frees', 'Refused: ');
    assert.equal(fs.readdirSync(repo.path('src')).sort(), ['a.js', 'by-parent', 'made']);
    assert.equal(fs.readdirSync(repo.path('docs')).sort(), ['a.md', 'b.md', 'made']);
    assert.equal([repo.read('docs/a.md'), repo.read('src/a.js')], ['b\n', 'a\n']);
  },
);

realTest("a GPT model's patch is judged by every file", async () => {
  const repo = repoWithAgents('opencode');
  const calls = {
    adds: applyPatch('*** Add File: docs/b.md', '+b'),
    mixes: applyPatch('*** Add File: docs/c.md', '+c', '*** Delete File:src/a.js'),
    moves: applyPatch('*** Update File: docs/a.md', '*** Move to: a.md', '@@', '-a', '+b'),
  };
  const { 'docs-writer': writer } = await delegateAll(repo, { 'docs-writer': calls }, () =>
    configure(repo, (config) => {
      config.model = 'mock/gpt-5-mock';
      config.provider.mock.models = { 'gpt-5-mock': {} };
    }),
  );
  writer.saw('mixes', '`src/a.js` is outside');
  writer.saw('moves', '`a.md` is outside');
  assert.equal(fs.readdirSync(repo.path('docs')).sort(), ['a.md', 'b.md']);
});

for (const [title, adjust] of Object.entries({
  'with --pure': (_repo, options) => options.args.push('--pure'),
  'where the plugin does not load': (repo) =>
    repo.write({ '.opencode/plugins/subagent-guard.js': 'export {' }),
})) {
  realTest(`${title}, a guarded agent can only read`, async () => {
    const repo = repoWithAgents('opencode');
    const calls = { implementer: { runs: bash('touch x'), writes: write('x') } };
    const { implementer } = await delegateAll(repo, calls, (options) => adjust(repo, options));
    assert.equal(implementer.seen.tools.sort(), ['glob', 'grep', 'read']);
    assert.equal([repo.has('x'), repo.has('by-parent')], [false, true]);
  });
}

realTest(
  'the export is probed and rehearsed, and OpenCode writes nothing into the repo or home',
  () => {
    const repo = repoWithAgents();
    const run = (...args) =>
      succeeds(
        repo.run([...args, '--tool', 'opencode', '--json'], {
          env: withInstalled(repo, 'opencode'),
          timeout: 600_000,
        }),
      ).json;
    assert.is(run('export', '--yes').probe.status, 'listed');
    assert.equal(
      run('rehearse').agents.map(({ status }) => status),
      AGENTS.map(() => 'passed'),
    );
    assert.equal(fs.readdirSync(repo.path('.opencode')).sort(), [
      'agents',
      'plugins',
      'subagents.lock.json',
    ]);
    assert.equal(fs.readdirSync(repo.home), []);
  },
);

test.run();
