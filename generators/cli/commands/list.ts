import { defineCommand } from '../command.ts';
import { FROM } from '../flags.ts';

export const list = defineCommand({
  signature: 'list',
  summary: 'Show the templates, with their tools, model and hook',
  examples: ['create-subagent list', 'create-subagent list --from github:acme/agents'],
  load: () => import('../../commands/list.ts'),
  flags: { from: FROM },
});
