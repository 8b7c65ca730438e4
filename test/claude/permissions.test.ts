// Holds our reading of permission rules against the real Claude Code.
import assert from 'node:assert/strict';
import { test } from 'uvu';
import { findStoppingRule } from '../../generators/agent/powers/permissions.ts';
import { parseCall } from '../../generators/claude/ask-hook.ts';
import { newScratchHome } from '../../generators/claude/probe/scratch-space.ts';
import { delegate, withMockedClaude } from '../../generators/commands/rehearse/delegate.ts';
import { inspected, settings } from '../check/support.ts';
import { agentFile } from '../rehearse/support.ts';
import { NEWEST_CLAUDE } from '../support/claude.ts';
import { posixTest } from '../support/platform.ts';
import { project } from '../support/project.ts';

const permissions = {
  deny: [
    ...['touch *', 'mkdir one', 'true:*', '* --danger'].map((pattern) => `Bash(${pattern})`),
    ...['./a', 'd/**', '/g/**', '*.key', 'm/n/**', '*.{x,y}'].map((glob) => `Edit(${glob})`),
    'Write(w/**)',
    'Read(r/**)',
  ],
  ask: ['Bash(sleep *)'],
};
const COMMANDS = `touch; A=1 touch a; timeout 5 touch a; ls && touch a; echo $(touch a); "touch" a
/usr/bin/touch a; ls | xargs touch; echo touch a; mkdir one; mkdir one 2>&1; mkdir -p one two; true x
echo a --danger; echo --danger a; sleep 0`.split(/; |\n/);
const FILES = 'a e/a b d/f e/d/f g/f e/g/f s/f.key m/n/f e/m/n/f f.x w/f r/f'.split(' ');

posixTest('a rule stops exactly the calls that we say it stops', async () => {
  const repo = project({
    ...agentFile('a', { tools: 'Bash, Write' }),
    ...settings({ permissions }),
  });
  const examples = [...COMMANDS, ...FILES.map((file) => `Write ${file}`)];
  const calls = examples.map((example) => parseCall(example, repo.root));
  const options = { cwd: repo.root, env: repo.env, claude: NEWEST_CLAUDE.path };
  const { delegated } = await withMockedClaude(options, (mocked) => {
    const home = newScratchHome(mocked.space);
    return delegate(mocked, { cwd: repo.root, home, delegations: [{ agent: 'a', calls }] });
  });
  const [{ powers }] = inspected(repo).agents;
  assert.deepEqual(
    examples.filter((_, index) => findStoppingRule(powers, calls[index])),
    examples.filter((_, index) => delegated[0].results[index].isError),
  );
});

test.run();
