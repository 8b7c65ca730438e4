import { defineCommand } from '../define.ts';
import { writeFlags } from '../flags.ts';

export const remove = defineCommand({
  signature: 'remove <name...>',
  summary: 'Take away generated agents, and give adopted ones back',
  examples: ['remove reviewer', 'remove reviewer --user --dry-run'],
  load: () => import('./index.ts'),
  flags: writeFlags('delete local edits too'),
});
