import { Option } from 'commander';
import type { CommandSpec } from '../command.ts';

export const check: CommandSpec = {
  signature: 'check [path...]',
  summary: 'Validate agent files, folders or plugins',
  examples: [
    'create-subagent check',
    'create-subagent check --fix --dry-run',
    'create-subagent check --strict --format github',
    'create-subagent check my-plugin --claude-version 2.1.224',
  ],
  flags: (command) => {
    command
      .option('--fix', 'make the repairs that have one right answer')
      .option('--dry-run', 'with --fix: show the diff and write nothing')
      .option('--strict', 'fail on warnings too')
      .addOption(new Option('--format <format>', 'print for CI').choices(['github', 'sarif']))
      .option('--claude-version <version>', 'judge as that version (default: the newest known)')
      .option('--probe', 'compare with the installed Claude Code')
      .option('--require-probe', 'as --probe, but fail if it cannot run')
      .option('--claude <path>', 'the claude program for --probe');
  },
  load: () => import('../../commands/check/index.ts'),
};
