import { once } from 'node:events';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import fs from 'fs-extra';
import * as assert from 'uvu/assert';
import { createResponsesMock } from '../../generators/commands/rehearse/in-tool/mock.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { runProgram } from '../../generators/shared/process.ts';
import { findAdapter, hasProgram } from '../../generators/tools/index.ts';
import { create, NODE_PROJECT, succeeds } from '../support/expect.ts';
import { IS_WINDOWS, testIf } from '../support/platform.ts';
import { project, scratchFolder } from '../support/project.ts';
import { IS_THOROUGH } from '../support/thorough.ts';

/** The makers' packages are large, so only a run with CI set installs them. */
export const realTest = testIf(IS_THOROUGH && !IS_WINDOWS, 'CI=true and POSIX');

/** A reader, a writer of docs, a worker, and an agent that only its tool list limits. */
export const AGENTS = ['reviewer', 'docs-writer', 'implementer', 'researcher'];

let original;

/** A repo with those agents, exported to these tools. */
export function repoWithAgents(...tools) {
  if (!original) {
    original = project({ ...NODE_PROJECT, 'docs/a.md': 'a\n', 'src/a.js': 'a\n' });
    create(original, ...AGENTS);
  }
  const repo = project();
  fs.copySync(original.root, repo.root);
  if (tools.length > 0) succeeds(exportTo(repo, tools));
  return repo;
}

export function exportTo(repo, tools, ...args) {
  const flags = [tools].flat().flatMap((tool) => ['--tool', tool]);
  return repo.run(['export', ...flags, '--yes', '--no-probe', ...args]);
}

export function patch(...lines) {
  return ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
}

/** Variables that put the pinned copy of a tool on the PATH. */
export function withInstalled(repo, id) {
  const folder = scratchFolder();
  fs.symlinkSync(packagePath('test/tools/node_modules/.bin', id), join(folder, id));
  return { PATH: folder + delimiter + repo.env.PATH };
}

/**
 * Runs the real tool in the repo against the mock. `script` gets the mock and the adapter's program,
 * and gives the main thread's calls. `adjust` may change the tool's home, variables and arguments.
 */
export async function launch(repo, id, script, adjust = (_launch) => {}) {
  const { program } = findAdapter(id, hasProgram);
  const mock = createResponsesMock();
  const server = createServer(mock.handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const main = mock.addThread(script(mock, program).map((call) => [call]));
  const env = {
    ...repo.env,
    ...withInstalled(repo, id),
    ...program.configure({ home: repo.home, project: repo.root, url }),
    TMPDIR: scratchFolder(),
  };
  const options = { cwd: repo.root, env, args: program.runArgs(main.prompt), timeLimitMs: 300_000 };
  try {
    await adjust(options);
    const run = await runProgram(id, options.args, options);
    const output = run.stdout + run.stderr;
    assert.is(main.results.size, main.turns.length, output);
    return { main, output };
  } finally {
    server.close().closeAllConnections();
  }
}

/** A thread that makes these calls, one in each turn. `saw` asserts what came back for one. */
export function threadOf(mock, calls) {
  const thread = mock.addThread(Object.values(calls).map((call) => [call]));
  const saw = (name, pattern) => {
    const result = thread.results.get(calls[name]) ?? 'no result';
    assert.match(result, pattern, `${name} gave: ${result}`);
  };
  return Object.assign(thread, { saw });
}

export const ownAgent = (name, lines) => ({
  [`.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: Use it.\n${lines}\n---\nHi.\n`,
});
