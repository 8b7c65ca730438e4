import { defineCommand } from '../define.ts';
import { AGENT_FLAGS, DRY_RUN_FLAG, PROBE_FLAGS, YES_FLAG } from '../flags.ts';

const { from, set, answers, trust } = AGENT_FLAGS;

export const exportAgents = defineCommand({
  signature: 'export [name...]',
  summary: 'Write agents and their guards as a plugin, as JSON for CI, or for another tool',
  examples: [
    'export --plugin ../acme-agents',
    'export --from . --plugin .',
    'export reviewer --agents /tmp/agents.json',
    'export --tool codex --tool opencode',
  ],
  load: () => import('./index.ts'),
  flags: {
    plugin: { value: 'dir', help: 'write a plugin that is also its own marketplace' },
    agents: { value: 'file', help: 'write JSON for claude --agents and the Agent SDK' },
    tool: { value: 'name', help: 'write them for codex, opencode or cursor', repeatable: true },
    from,
    set,
    answers,
    trust,
    ...PROBE_FLAGS,
    yes: YES_FLAG,
    force: { help: 'replace files that were edited, or that no export wrote' },
    dryRun: DRY_RUN_FLAG,
  },
});
