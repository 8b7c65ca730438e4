import { defineCommand } from '../define.ts';
import { FROM_FLAG } from '../flags.ts';

export const list = defineCommand({
  signature: 'list',
  summary: 'Show the templates, and which of them suit this repo',
  examples: ['list', 'list --from github:acme/agents'],
  load: () => import('./index.ts'),
  flags: { from: FROM_FLAG },
});
