// The Windows builds of Node, PowerShell and Claude Code under Wine, with no Git Bash.
// docs/wiring.md says how to set them up. Without WINELOADER in the environment, nothing runs.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { kindOf } from '../../generators/claude/tools.ts';
import { succeeds } from '../support/expect.ts';
import { testIf } from '../support/platform.ts';
import { CLI, project, scratchFolder } from '../support/project.ts';
import { expectLaunch, LOCAL, launch } from './support.ts';

const { WINELOADER } = process.env;
const wineTest = testIf(WINELOADER, 'WINELOADER');
const WINE_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name.startsWith('WINE')),
);
const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;

/** Wine sets the user's folder by itself, so the configuration folder is named. */
function envOf(repo) {
  return {
    ...WINE_ENV,
    LANG: 'C.UTF-8',
    CLAUDE_CONFIG_DIR: windowsPath(repo.home),
    POWERSHELL_TELEMETRY_OPTOUT: '1',
  };
}

/** Windows Node cannot write to a Unix pipe, so its output goes through a file. */
function run(repo, ...args) {
  const file = join(scratchFolder(), 'output');
  const descriptor = fs.openSync(file, 'w');
  const { status } = spawnSync(WINELOADER, ['node.exe', windowsPath(CLI), ...args], {
    cwd: repo.root,
    env: { ...repo.env, ...envOf(repo) },
    stdio: ['ignore', descriptor, descriptor],
    timeout: 180_000,
  });
  fs.closeSync(descriptor);
  return { status, output: fs.readFileSync(file, 'utf8') };
}

function launchOptions(repo) {
  const env = { ...envOf(repo), SHELL: undefined };
  return { program: [WINELOADER, 'claude.exe'], pathOf: windowsPath, env, configFolder: repo.home };
}

function expect(repo, expected, options) {
  return expectLaunch(undefined, repo, expected, { ...launchOptions(repo), ...options });
}

let repo;

wineTest('create writes docs-writer and reviewer, and the probe sees them load', () => {
  repo = project({ 'docs/a.md': '', 'src/a.txt': '' }, { name: 'my repo é' });
  for (const name of ['docs-writer', 'reviewer'])
    assert.match(succeeds(run(repo, name, '--yes', '--require-probe')).output, `loads ${name}`);
});

wineTest('check finds no fault', () => {
  succeeds(run(repo, 'check', '--strict'));
});

wineTest("docs-writer's guard holds in PowerShell, and the main thread is left alone", async () => {
  fs.removeSync(repo.path(LOCAL));
  for (const [index, trust] of [[], [windowsPath(repo.root)]].entries()) {
    const file = `by-main-${index}`;
    const input = { file_path: windowsPath(repo.path(file)), content: '' };
    const options = { trust, mainCalls: [{ tool: 'Write', input }] };
    const { said, main } = await expect(repo, { 'docs-writer': 'guarded' }, options);
    assert.match(said[0], 'You may write');
    assert.ok(repo.has(file), main.at(-1).text);
  }
});

wineTest('from a sub-folder, docs-writer does not start, trusted or not', async () => {
  for (const trust of [[], [windowsPath(repo.root)]]) {
    const { said } = await expect(repo, { 'docs-writer': 'stopped' }, { trust, cwd: 'src' });
    assert.match(said[0], 'without Git Bash');
  }
});

wineTest('without Git Bash, an agent that lists Bash gets no shell', async () => {
  repo.write({ '.claude/agents/all.md': '---\nname: all\ndescription: All\n---\nWork.\n' });
  const options = { ...launchOptions(repo), agents: ['reviewer', 'all'] };
  const { tools } = await launch(undefined, repo, options);
  assert.equal(tools[0].toSorted(), ['Glob', 'Grep', 'Read']);
  assert.equal(
    ['Bash', 'PowerShell'].map((tool) => tools[1].includes(tool)),
    [false, true],
  );
  const shown = JSON.parse(run(repo, 'check', '--json').output).agents;
  for (const [index, name] of options.agents.entries()) {
    const own = shown.find((agent) => agent.name === name).tools;
    const real = tools[index].filter((tool) => kindOf(tool) === 'usable');
    assert.equal(own.toSorted(), real.toSorted(), name);
  }
});

wineTest('docs-writer passes its rehearsal, stopped in a sub-folder', () => {
  const { output } = succeeds(run(repo, 'rehearse', 'docs-writer'));
  assert.match(output, /\btrusted, sub-folder +not started/);
});

test.run();
