import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { parse } from 'yaml';
import { mockApiEnv } from '../support/claude.ts';
import { create, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { project, scratchFolder } from '../support/project.ts';

export const LOGO = Buffer.from([0x89, 0x50, 0, 0xff, 0x0d, 0x0a]);

/** Blocks `touch` only under the name that the agent has in its project, with a neighbour's help. */
const STUB = `const input = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
if (input.agent_type === 'stubbed' && require('./words.cjs').test(input.tool_input.command)) {
  process.exitCode = 2;
}
`;

let original;

function buildSource() {
  const repo = project({
    ...NODE_PROJECT,
    'docs/index.md': '# Docs\n',
    '.claude/skills/style/SKILL.md': '---\ndescription: House style\n---\nWrite plainly.\n',
    '.claude/skills/style/logo.png': LOGO,
    '.claude/skills/style/.env': 'TOKEN=hunter2\n',
  });
  create(repo, 'reviewer', '--field', 'skills=[style]', '--field', 'memory=project');
  create(repo, 'test-runner', 'docs-writer', 'researcher');
  create(repo, 'reviewer', '--name', 'stubbed', '--hook', 'stub');
  repo.write({
    '.claude/hooks/stubbed.cjs': STUB,
    '.claude/hooks/words.cjs': 'module.exports = /touch/;\n',
  });
  return repo;
}

/** A project with each kind of agent. It is built once, and copied. */
export function sourceRepo() {
  original ??= buildSource();
  const repo = project();
  fs.copySync(original.root, repo.root);
  return repo;
}

export function exportPlugin(repo, folder, ...args) {
  return repo.run(['export', '--plugin', folder, '--no-probe', '--json', ...args]);
}

/** Exports to a new folder of this name, and gives its path. */
export function newPlugin(repo, name = 'acme', ...args) {
  const folder = join(scratchFolder(), name);
  succeeds(exportPlugin(repo, folder, ...args));
  return folder;
}

export function agentFields(plugin, name) {
  const text = fs.readFileSync(join(plugin, `agents/${name}.md`), 'utf8');
  return parse(text.split(/^---\r?$/m)[1]);
}

export function versionOf(plugin) {
  return fs.readJsonSync(join(plugin, '.claude-plugin/plugin.json')).version;
}

/** What a run did to each file that it did not leave alone, by the path from `plugin`. */
export function changesOf({ json }, plugin) {
  const changed = json.files.filter(({ action }) => action !== 'unchanged');
  return Object.fromEntries(
    changed.map(({ path, action }) => [path.split(`${plugin}/`)[1], action]),
  );
}

/** Runs one of Claude Code's own commands, which calls no model. */
export function runClaude(claude, repo, args, cwd = repo.root) {
  const env = {
    ...repo.env,
    ...mockApiEnv(9),
  };
  const { status, stdout, stderr } = spawnSync(claude.path, args, { cwd, env, encoding: 'utf8' });
  return succeeds({ status, output: stdout + stderr }).output;
}

/** The four launches, as options for `launch`. */
export function fourLaunches(repo) {
  fs.ensureDirSync(repo.path('sub'));
  return [[repo.root], []].flatMap((trust) => ['.', 'sub'].map((cwd) => ({ trust, cwd })));
}
