import { defineCommand } from '../define.ts';
import { PROBE_FLAGS, writeFlags } from '../flags.ts';

export const rename = defineCommand({
  signature: 'rename <old> <new>',
  summary: 'Rename an agent, with its policy, its memory and the names that point at it',
  examples: ['rename reviewer code-reviewer', 'rename reviewer code-reviewer --dry-run'],
  load: () => import('./index.ts'),
  flags: {
    ...PROBE_FLAGS,
    ...writeFlags('replace a guard program or an export that was edited'),
  },
});
