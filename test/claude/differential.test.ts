// Holds the model against the real Claude Code. When a new release fails here, add its row to versions.ts.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'fs-extra';
import { test } from 'uvu';
import { loadAgent } from '../../generators/claude/loader.ts';
import { newScratchHome, withScratchSpace } from '../../generators/claude/probe/scratch-space.ts';
import {
  EVERY_TOOL,
  effectiveTools,
  OPTIONAL_TOOLS,
  RETIRED_TOOLS,
} from '../../generators/claude/tools.ts';
import { createMock } from '../../generators/commands/rehearse/mock.ts';
import { agent, inspected, repoWith } from '../check/support.ts';
import { CLAUDES } from '../support/claude.ts';
import { fixture, project } from '../support/project.ts';
import { agentFiles } from './generate.ts';
import { agentsSeenBy } from './real.ts';

const SEED = Number(process.env.SEED ?? 7);
const generated = agentFiles(Number(process.env.FILES ?? 4000), SEED);
const generatedRepo = repoWith(
  Object.fromEntries(generated.map(({ name, text }) => [`.claude/agents/${name}.md`, text])),
);

const TOOL_FIELDS = [
  'model: inherit',
  'tools: "*"',
  'tools: Read, *',
  'allowed-tools: Read',
  'disallowedTools: Bash, Write',
  'tools: Read Grep,Glob',
  'tools: Read, Grep, Glob, Bash',
  'tools: [Grep, Bash]\ndisallowedTools: Bash(rm *)',
  'tools: Bash(git diff:*), Write(docs/**)',
  'tools: Task, KillShell, Agent(a, b)',
  'tools: Read, Agent\ndisallowedTools: Task',
  'tools: Grep\nmemory: project',
  'tools: Grep\nmemory: user\ndisallowedTools: Write',
  'tools: Grep\nmemory: forever',
  'tools: Read, Monitor\ndisallowedTools: Bash',
  'tools: Read, Edit, Write, NotebookEdit\ndisallowedTools: Edit',
  'tools: []',
  'tools:',
  'tools:\n  Read: true',
  'tools: read, Nothing',
  'tools: AskUserQuestion',
  'tools: TaskCreate',
  'tools: Read\ndisallowedTools: Read',
  'tools: Read, Nothing\ndisallowedTools: Read',
  'tools: Read\ndisallowedTools: "*"',
  `tools: ${[...EVERY_TOOL, ...RETIRED_TOOLS.keys()].filter((tool) => tool !== 'Bash').join(', ')}`,
];

/** The tools that each agent's first request offers, or undefined where the launch is refused. */
function toolsGivenBy(claude, repo, names) {
  const mock = createMock();
  const children = names.map(() => mock.addConversation([]));
  const input = (name, n) => ({
    subagent_type: name,
    description: 'Test',
    prompt: children[n].prompt,
    run_in_background: true,
  });
  const delegate = async (space, from, to) => {
    const parent = mock.addConversation(
      names.map((name, n) => ({ tool: 'Agent', input: input(name, n) })).slice(from, to),
    );
    const options = {
      cwd: repo.root,
      env: newScratchHome(space).env,
      stdio: 'ignore',
      timeout: 120_000,
    };
    await once(spawn(claude.path, ['-p', parent.prompt], options), 'close');
    assert.ok(parent.seen);
  };
  const work = async (space) => {
    // Claude Code limits how many subagents run at once.
    for (let from = 0; from < names.length; from += 12) await delegate(space, from, from + 12);
    return children.map(({ seen }) => seen?.tools);
  };
  return withScratchSpace(repo.env, work, mock.handler);
}

for (const claude of CLAUDES) {
  const { version } = claude;
  const ours = (repo, options) =>
    inspected(repo, { claudeVersion: version, ...options }).agents.filter(({ active }) => active);
  const summary = (agents) =>
    agents.map(({ name, description }) => `${name}: ${description}`).sort();

  test(`${version} loads every edge case as the model says`, async () => {
    const files = fixture('loader.json').map(({ id, file, text, base64 }) => [
      `.claude/agents/${id}/${file}`,
      text ?? Buffer.from(base64, 'base64'),
    ]);
    const repo = repoWith(Object.fromEntries(files));
    const outsideModules = (agents) =>
      summary(agents.filter(({ name }) => name !== 'file-node-modules'));
    assert.deepEqual(
      outsideModules(ours(repo)),
      outsideModules(await agentsSeenBy(claude, repo.root)),
    );
  });

  test(`${version} agrees on the name and description of at least 99.8% of generated files`, async () => {
    const real = new Map(
      (await agentsSeenBy(claude, generatedRepo.root)).map((each) => [
        /z\d+z/.exec(each.name)?.[0],
        each,
      ]),
    );
    // Claude Code keeps a CRLF inside quotes as a line break, where YAML folds it into a space.
    const words = (each) =>
      each?.name && `${each.name} ${each.description.split(/\s+/).filter(Boolean).join(' ')}`;
    const differing = generated.filter(
      ({ name, text }) => words(loadAgent(text, version)) !== words(real.get(name)),
    );
    console.log(`${version}: ${differing.length} of ${generated.length} generated files differ`);
    assert.ok(real.size > generated.length / 3 && real.size < generated.length * 0.9);
    assert.ok(differing.length <= generated.length * 0.002, JSON.stringify(differing, null, 1));
  });

  test(`${version} gives the tools that the model says`, async () => {
    const texts = TOOL_FIELDS.map((lines, n) => agent(lines, `t${n}`));
    const repo = project(
      Object.fromEntries(texts.map((text, n) => [`.claude/agents/t${n}.md`, text])),
    );
    const given = await toolsGivenBy(
      claude,
      repo,
      texts.map((_, n) => `t${n}`),
    );
    const shown = (n, tools) =>
      `${TOOL_FIELDS[n].slice(0, 50)}: ${tools?.filter((tool) => !OPTIONAL_TOOLS.includes(tool)).sort() ?? 'refused'}`;
    const modelled = texts.map((text) => effectiveTools(loadAgent(text, version).fields, version));
    assert.deepEqual(
      modelled.map(({ tools, refused }, n) => shown(n, refused ? undefined : tools)),
      given.map((tools, n) => shown(n, tools)),
    );
  });

  test(`${version} sees the same tree: walk-up, links, user scope, shadowing and worktrees`, async () => {
    const from = (place, name) => agent('tools: Read', name).replace('a change', place);
    const repo = project({
      '../.claude/agents/above.md': from('above the repo', 'above'),
      '../home/.claude/agents/a.md': from('user', 'a'),
      '../home/.claude/agents/mine.md': from('user', 'mine'),
      '.claude/agents/a.md': from('root', 'a'),
      '.claude/agents/deep/b.md': from('root', 'b'),
      'pkg/.claude/agents/b.md': from('package', 'b'),
      'pkg/src/index.js': '',
      'linked/c.md': from('link', 'c'),
    });
    fs.symlinkSync(repo.path('linked'), repo.path('.claude/agents/link'), 'junction');
    fs.symlinkSync(repo.path('.claude/agents'), repo.path('.claude/agents/deep/loop'), 'junction');
    repo.git('commit', '-qm', 'Empty', '--allow-empty');
    repo.git('worktree', 'add', '-q', '../tree');
    const env = { CLAUDE_CONFIG_DIR: repo.path('../home/.claude') };
    for (const cwd of ['.', 'pkg/src', '../tree'].map(repo.path)) {
      assert.deepEqual(
        summary(ours(repo, { cwd, env: { ...repo.env, ...env } })),
        summary(await agentsSeenBy(claude, cwd, { env })),
      );
    }
  });

  test(`${version} names a plugin's agents as the model says`, async () => {
    const repo = repoWith({
      'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
      'kit/agents/file.md': agent('tools: Read', 'own'),
      'kit/agents/sub/nameless.md': '---\ndescription: Use it.\n---\nBody.\n',
      'kit/agents/broken.md': '---\nname: lost\ndescription: Use for:\n---\nBody.\n',
      'kit/agents/README.md': '# Agents\n',
      'kit/agents/upper.MD': agent('tools: Read', '12'),
      'own/.claude-plugin/plugin.json': '{"name":"own","agents":["./extra/one.md"]}',
      'own/extra/one.md': agent('tools: Read', 'one'),
      'own/agents/two.md': agent('tools: Read', 'two'),
    });
    const real = await agentsSeenBy(claude, repo.root, {
      args: ['--plugin-dir', 'kit', '--plugin-dir', 'own'],
    });
    const names = (agents) => agents.map(({ name }) => name).sort();
    assert.deepEqual(names(ours(repo, { paths: ['kit', 'own'] })), names(real));
  });
}

test.run();
