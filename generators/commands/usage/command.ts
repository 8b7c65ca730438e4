import { defineCommand } from '../define.ts';

export const usage = defineCommand({
  signature: 'usage [name...]',
  summary: 'Show what each agent was used for and what it cost',
  examples: ['usage', 'usage reviewer --since 7d', 'usage --all-projects --json'],
  load: () => import('./index.ts'),
  flags: {
    since: { value: 'when', help: 'such as 12h, 7d, 4w or 2026-01-31 (default: 30d)' },
    allProjects: { help: 'count the runs of every project on this machine' },
  },
});
