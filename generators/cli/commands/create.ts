import type { CommandSpec } from '../command.ts';
import { addAgentFlags, addWriteFlags } from '../flags.ts';

export const create: CommandSpec = {
  signature: '[template...]',
  summary: 'Create Claude Code subagents that load and have exactly the powers they show',
  examples: [
    'npm create subagent',
    'npm create subagent -- reviewer test-runner --yes',
    'npm create subagent -- test-runner --set testCommand="make test"',
    'npm create subagent -- reviewer --from github:acme/agents#v1',
  ],
  flags(command) {
    addAgentFlags(command.option('--name <name>', "the agent's name"));
    addWriteFlags(command, 'replace files that differ');
  },
  load: () => import('../../commands/create.ts'),
};
