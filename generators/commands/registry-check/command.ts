import { defineCommand } from '../define.ts';

export const registryCheck = defineCommand({
  signature: 'registry check [dir]',
  summary: 'Render and validate every entry, and try its hook examples',
  examples: ['registry check', 'registry check ../team-agents --trust'],
  load: () => import('./index.ts'),
  flags: { trust: { help: "also run the entries' own hook scripts on their examples" } },
});
