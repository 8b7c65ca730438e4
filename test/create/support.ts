import { spawnSync } from 'node:child_process';
import * as assert from 'uvu/assert';
import { policy } from '../support/expect.ts';
import { BASH } from '../support/platform.ts';
import { CLI, project, snapshot } from '../support/project.ts';
import { KEY, terminal } from '../support/terminal.ts';

/** The wizard on a screen of 80 by 24. */
export function wizardIn(repo, args, env = {}) {
  const session = terminal(repo, [...args, '--no-probe'], { env, rows: 24 });
  return {
    ...session,
    /** Picks from a list by typing the start of a choice. */
    async choose(question, start) {
      await session.answer(question, start);
      await session.answer(`❯ ${start}`, KEY.enter);
    },
    async finish() {
      await session.answer('? Create th', KEY.enter);
      const result = await session.end();
      assert.is(result.status, 0, result.screen);
      return result;
    },
  };
}

/** Runs the command that the wizard printed in a twin of the project, through a real shell. */
export function replay(screen, files) {
  const twin = project(files);
  const [, printed] = /The same without questions:\n((?: {2}.*\n)+)/.exec(screen);
  const command = printed.replaceAll('npm create subagent --', '"$NODE" "$CLI" --no-probe');
  const { status, stderr } = spawnSync(BASH, ['-c', command], {
    cwd: twin.root,
    env: { ...twin.env, NODE: process.execPath, CLI },
  });
  assert.is(status, 0, String(stderr));
  return snapshot(twin.root);
}

export function allowed(repo, name) {
  const { run = [], edit = [] } = policy(repo, name);
  return { run, edit };
}
