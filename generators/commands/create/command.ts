import { defineCommand } from '../define.ts';
import { AGENT_FLAGS, writeFlags } from '../flags.ts';

export const create = defineCommand({
  signature: '[template...]',
  summary: 'Create Claude Code subagents that load and have exactly the powers they show',
  examples: [
    'npm create subagent',
    'npm create subagent -- --recommended --yes',
    'npm create subagent -- reviewer test-runner --yes',
    'npm create subagent -- test-runner --set testCommand="make test"',
    'npm create subagent -- reviewer --from github:acme/agents#v1',
  ],
  load: () => import('./index.ts'),
  flags: {
    recommended: { help: 'create the templates that suit this repo' },
    name: { value: 'name', help: "the agent's name" },
    ...AGENT_FLAGS,
    ...writeFlags('replace files that differ'),
  },
});
