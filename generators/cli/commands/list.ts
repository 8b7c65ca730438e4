import { defineCommand } from '../command.ts';
import { FROM_FLAG } from '../flags.ts';

export const list = defineCommand({
  signature: 'list',
  summary: 'Show the templates, and which of them suit this repo',
  examples: ['create-subagent list', 'create-subagent list --from github:acme/agents'],
  load: () => import('../../commands/list.ts'),
  flags: { from: FROM_FLAG },
});
