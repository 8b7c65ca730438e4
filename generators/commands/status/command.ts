import { defineCommand } from '../define.ts';
import { USER_FLAG } from '../flags.ts';

export const status = defineCommand({
  signature: 'status [dir...]',
  summary: 'Tell which generated agents are edited, behind or weakened',
  examples: ['status', 'status ~/work/* --strict'],
  load: () => import('./index.ts'),
  flags: { strict: { help: 'also fail when an agent is behind its source' }, user: USER_FLAG },
});
