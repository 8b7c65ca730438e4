// These concern a whole project, so `check` itself reports them, once for each tool.
import { defineRule } from '../rule.ts';

export const toolSkipsHooks = defineRule({
  id: 'tool-skips-hooks',
  severity: 'note',
  summary: 'Another coding tool of this repo can run the agents without their guard',
});

export const toolHookUntrusted = defineRule({
  id: 'tool-hook-untrusted',
  severity: 'warning',
  summary: "Another coding tool skips the guard's hook, since the user has not trusted it",
});
