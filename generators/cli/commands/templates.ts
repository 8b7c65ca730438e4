import type { CommandSpec } from '../command.ts';

export const list: CommandSpec = {
  signature: 'list',
  summary: 'Show the templates, with their tools, model and hook',
  examples: ['create-subagent list', 'create-subagent list --from github:acme/agents'],
  flags: (command) =>
    command.option(
      '--from <source>',
      'a folder, git URL or github:owner/repo, with an optional #ref',
    ),
  load: () => import('../../commands/list.ts'),
};

export const registryInit: CommandSpec = {
  signature: 'registry init [dir]',
  summary: 'Start a template repo for your team',
  examples: ['create-subagent registry init team-agents'],
  flags: (command) =>
    command
      .option('-y, --yes', 'never ask')
      .option('--force', 'replace files that differ')
      .option('--dry-run', 'show the plan and write nothing'),
  load: () => import('../../commands/registry-init.ts'),
};

export const registryCheck: CommandSpec = {
  signature: 'registry check [dir]',
  summary: 'Render and validate every entry, and try its hook examples',
  examples: [
    'create-subagent registry check',
    'create-subagent registry check ../team-agents --trust',
  ],
  flags: (command) =>
    command.option('--trust', "also run the entries' own hook scripts on their examples"),
  load: () => import('../../commands/registry-check/index.ts'),
};
