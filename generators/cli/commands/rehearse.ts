import { type CommandSpec, repeatable } from '../command.ts';

export const rehearse: CommandSpec = {
  signature: 'rehearse [name...]',
  summary: "Prove agents' tools and hooks in Claude Code, for no tokens",
  examples: [
    'create-subagent rehearse',
    'create-subagent rehearse reviewer --allow "git log -5" --deny "git stash"',
    'create-subagent rehearse docs-writer --deny "Write src/index.ts" --json',
  ],
  flags: (command) =>
    command
      .option('--allow <cmd>', 'a call that the hook must pass; never run; repeatable', repeatable)
      .option('--deny <cmd>', 'a call that the hook must block; never run; repeatable', repeatable)
      .option('--claude <path>', 'the claude to rehearse in'),
  load: () => import('../../commands/rehearse/index.ts'),
};
