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

const bash = (command) => ({ name: 'bash', args: { command, description: 'x' } });
const applyPatch = (...lines) => ({ name: 'apply_patch', args: patch(...lines) });

realTest(
  'docs-writer edits only docs, the model is told why, and a start prints no refusal',
  async () => {
    const repo = repoWithAgents();
    const create = (file) => ({ name: 'create', args: { path: repo.path(file), file_text: 'x' } });
    const edit = (file) => ({
      name: 'edit',
      args: { path: repo.path(file), old_str: 'a', new_str: 'b' },
    });
    let writer;
    let reviewer;
    const { output } = await launch(repo, 'copilot', (mock, { delegate }) => {
      writer = threadOf(mock, {
        adds: create('docs/new.md'),
        edits: edit('docs/a.md'),
        strays: edit('src/a.js'),
      });
      reviewer = threadOf(mock, { touches: bash('touch x') });
      return [
        ...delegate('docs-writer', writer.prompt),
        ...delegate('reviewer', reviewer.prompt),
        bash('touch by-parent'),
      ];
    });
    assert.equal(['docs/new.md', 'docs/a.md', 'src/a.js'].map(repo.read), ['x', 'b\n', 'a\n']);
    writer.saw('strays', /Refused: `src\/a.js` is outside[\s\S]*You may write `docs/);
    reviewer.saw('touches', /Refused: [\s\S]*only reads/);
    assert.equal([repo.has('x'), repo.has('by-parent')], [false, true]);
    assert.not.match(output, 'no tool call');
    assert.not.ok(fs.existsSync(join(repo.home, '.claude')));
    // No tool of its own types into a running shell, or reaches another agent.
    assert.equal(reviewer.seen.tools.sort(), [
      'bash',
      'glob',
      'grep',
      'list_bash',
      'read_bash',
      'stop_bash',
      'view',
    ]);
  },
);

realTest("with --agent in a sub-folder, a GPT model's patch is judged by every file", async () => {
  const repo = repoWithAgents();
  const calls = [
    applyPatch('*** Add File: ../docs/b.md', '+b'),
    applyPatch('*** Add File: ../docs/c.md', '+c', '*** Delete File: a.js'),
  ];
  repo.write({
    '.claude/agents/docs-writer.md': repo
      .read('.claude/agents/docs-writer.md')
      .replace(/^model: .*/m, 'model: inherit'),
  });
  const { main } = await launch(
    repo,
    'copilot',
    () => calls,
    (options) => {
      options.cwd = repo.path('src');
      options.env.COPILOT_MODEL = 'gpt-5.4';
      options.args.push('--agent', 'docs-writer', '--allow-all-paths');
    },
  );
  assert.match(main.results.get(calls[1]), '`src/a.js` is outside');
  assert.equal(fs.readdirSync(repo.path('docs')).sort(), ['a.md', 'b.md']);
});

// The manual and `check` name the launches in which no guard runs.
for (const [title, folder, flags, isGuarded] of [
  ['an untrusted folder', '.', [], false],
  ['--trust-folder at the root', '.', ['--trust-folder'], true],
  ['--trust-folder in a sub-folder', 'src', ['--trust-folder'], false],
]) {
  realTest(`with ${title}, the guard ${isGuarded ? 'holds' : 'does not run'}`, async () => {
    const repo = repoWithAgents();
    const script = (mock, { delegate }) =>
      delegate('reviewer', mock.addThread([[bash('touch x')]]).prompt);
    await launch(repo, 'copilot', script, (options) => {
      fs.writeJsonSync(join(repo.home, '.copilot/config.json'), {});
      options.cwd = repo.path(folder);
      options.args.push(...flags);
    });
    assert.is(repo.has(`${folder}/x`), !isGuarded);
  });
}

realTest('rehearse passes the agents with no export', () => {
  const repo = repoWithAgents();
  const options = { env: withInstalled(repo, 'copilot'), timeout: 600_000 };
  const { agents } = succeeds(repo.run(['rehearse', '--tool', 'copilot', '--json'], options)).json;
  assert.equal(
    agents.map(({ status }) => status),
    AGENTS.map(() => 'passed'),
  );
});

test.run();
