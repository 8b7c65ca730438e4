import { GUARD_KINDS } from '../../guard/kinds.ts';
import { defineCommand } from '../define.ts';
import { POLICY_FLAGS, PROBE_FLAGS, writeFlags } from '../flags.ts';

export const adopt = defineCommand({
  signature: 'adopt [name...]',
  summary: 'Put agents that you wrote under a guard, in place',
  examples: [
    'adopt',
    'adopt code-reviewer --hook read-only --dry-run',
    "adopt fixer --allow-path 'src/**'",
  ],
  load: () => import('./index.ts'),
  flags: {
    hook: { value: 'kind', help: 'this preset, instead of the proposal', choices: GUARD_KINDS },
    tools: { value: 'a,b', help: 'the tool allowlist, from the tools that it has' },
    ...POLICY_FLAGS,
    ...PROBE_FLAGS,
    ...writeFlags('replace a guard program that was edited'),
  },
});
