import type { WriteFlags } from '../../install/flags.ts';
import { defineCommand } from '../define.ts';
import { DRY_RUN_FLAG, YES_FLAG } from '../flags.ts';

export const registryInit = defineCommand<Omit<WriteFlags, 'user'>>({
  signature: 'registry init [dir]',
  summary: 'Start a template repo for your team',
  examples: ['registry init team-agents'],
  load: () => import('./index.ts'),
  flags: { yes: YES_FLAG, force: { help: 'replace files that differ' }, dryRun: DRY_RUN_FLAG },
});
