import { defineCommand } from '../define.ts';
import { AGENT_FLAGS, writeFlags } from '../flags.ts';

export const update = defineCommand({
  signature: 'update [name|dir...]',
  summary: 'Bring agents up to their templates, keeping local edits',
  examples: [
    'update --dry-run',
    'update test-runner --set testCommand="pnpm test"',
    'update --from github:acme/agents#v2',
    'update ~/work/* --yes',
  ],
  load: () => import('./index.ts'),
  flags: {
    prefer: {
      value: 'side',
      help: 'settle conflicts for one side',
      choices: ['local', 'template'],
    },
    ...AGENT_FLAGS,
    ...writeFlags('the same as --prefer template'),
  },
});
