import { defineCommand } from '../define.ts';
import { writeFlags } from '../flags.ts';

export const remove = defineCommand({
  signature: 'remove [name...]',
  summary: 'Take away generated agents, and give adopted ones back',
  examples: ['remove reviewer', 'remove reviewer --user --dry-run', 'remove --all'],
  load: () => import('./index.ts'),
  flags: {
    all: { help: 'every agent, leaving the repo as it was' },
    ...writeFlags('delete local edits too'),
  },
});
