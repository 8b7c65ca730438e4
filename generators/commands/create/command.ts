import { defineCommand } from '../define.ts';
import { AGENT_FLAGS, writeFlags } from '../flags.ts';

export const create = defineCommand({
  signature: '[template...]',
  summary: 'Create Claude Code subagents that load and have exactly the powers they show',
  examples: [
    '',
    '--recommended --yes',
    'reviewer test-runner --yes',
    'test-runner --set testCommand="make test"',
    'reviewer --from github:acme/agents#v1',
  ],
  load: () => import('./index.ts'),
  flags: {
    recommended: { help: 'create the templates that suit this repo' },
    name: { value: 'name', help: "the agent's name" },
    ...AGENT_FLAGS,
    ...writeFlags('replace files that differ'),
  },
});
