import { defineCommand } from '../define.ts';
import { YES_FLAG } from '../flags.ts';

export const check = defineCommand({
  signature: 'check [path...]',
  summary: 'Validate agent files, folders or plugins',
  examples: [
    'check',
    'check --fix --dry-run',
    'check --strict --format github',
    'check --base main',
    "check reviewer --allow 'git diff'",
    'check my-plugin --claude-version 2.1.224',
  ],
  load: () => import('./index.ts'),
  flags: {
    fix: { help: 'make the repairs that have one right answer' },
    dryRun: { help: 'with --fix: show the diff and write nothing' },
    trust: { help: 'with --fix or --base: consent to more power' },
    yes: YES_FLAG,
    strict: { help: 'fail on warnings too, and on more power since --base' },
    config: { value: 'file|source', help: "team rules to use in place of the repo's" },
    format: { value: 'format', help: 'print for CI', choices: ['github', 'sarif', 'markdown'] },
    base: { value: 'ref', help: 'show which powers changed since that commit' },
    allow: { value: 'cmd', help: "expect one agent's guard to allow this", repeatable: true },
    deny: { value: 'cmd', help: 'expect it to refuse this', repeatable: true },
    claudeVersion: { value: 'version', help: 'judge as that version (default: the newest known)' },
    probe: { help: 'compare with the installed Claude Code' },
    requireProbe: { help: 'as --probe, but fail if it cannot run' },
    claude: { value: 'path', help: 'the claude program for --probe' },
  },
});
