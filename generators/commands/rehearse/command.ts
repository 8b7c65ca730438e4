import { defineCommand } from '../define.ts';

export const rehearse = defineCommand({
  signature: 'rehearse [name...]',
  summary: "Prove agents' tools and hooks in Claude Code, for no tokens",
  examples: [
    'rehearse',
    'rehearse reviewer --allow "git log -5" --deny "git stash"',
    'rehearse docs-writer --deny "Write src/index.ts" --json',
    'rehearse --tool codex',
  ],
  load: () => import('./index.ts'),
  flags: {
    allow: { value: 'cmd', help: 'a call that the hook must pass; never run', repeatable: true },
    deny: { value: 'cmd', help: 'a call that the hook must block; never run', repeatable: true },
    tool: { value: 'name', help: 'rehearse in codex, opencode or copilot instead' },
    claude: { value: 'path', help: 'the claude to rehearse in' },
  },
});
