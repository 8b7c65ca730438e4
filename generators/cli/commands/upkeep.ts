import { Option } from 'commander';
import type { CommandSpec } from '../command.ts';
import { addAgentFlags, addWriteFlags } from '../flags.ts';

export const status: CommandSpec = {
  signature: 'status [dir...]',
  summary: 'Tell which generated agents are edited, behind or weakened',
  examples: ['create-subagent status', 'create-subagent status ~/work/* --strict'],
  flags: (command) =>
    command
      .option('--strict', 'also fail when an agent is behind its source')
      .option('--user', 'user scope, instead of this project'),
  load: () => import('../../commands/status/index.ts'),
};

export const update: CommandSpec = {
  signature: 'update [name...]',
  summary: 'Bring agents up to their templates, keeping local edits',
  examples: [
    'create-subagent update --dry-run',
    'create-subagent update test-runner --set testCommand="pnpm test"',
    'create-subagent update --from github:acme/agents#v2',
  ],
  flags(command) {
    command.addOption(
      new Option('--prefer <side>', 'settle conflicts for one side').choices(['local', 'template']),
    );
    addWriteFlags(addAgentFlags(command), 'the same as --prefer template');
  },
  load: () => import('../../commands/update/index.ts'),
};

export const remove: CommandSpec = {
  signature: 'remove <name...>',
  summary: 'Take away generated agents and what only they used',
  examples: ['create-subagent remove reviewer', 'create-subagent remove reviewer --user --dry-run'],
  flags: (command) => addWriteFlags(command, 'delete local edits too'),
  load: () => import('../../commands/remove.ts'),
};
