import { newScratchHome } from '../../generators/claude/probe/scratch-space.ts';
import { delegate, withMockedClaude } from '../../generators/commands/rehearse/delegate.ts';
import { project } from '../support/project.ts';
import { agentFile } from './support.ts';

/** The yardstick for a rehearsal: milliseconds for one `claude -p` that delegates to an agent that does nothing. */
export function timeBareDelegation(claude) {
  const { root: cwd, env } = project(agentFile('idle', { tools: 'Read' }));
  return withMockedClaude({ cwd, env, claude }, async (mocked) => {
    const launch = {
      cwd,
      home: newScratchHome(mocked.space),
      delegations: [{ agent: 'idle', calls: [] }],
    };
    const start = performance.now();
    const { delegated } = await delegate(mocked, launch);
    if (!delegated[0].seen) throw new Error(`The agent did not launch: ${delegated[0].refusal}`);
    return performance.now() - start;
  });
}
