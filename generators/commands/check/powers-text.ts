// An agent's powers in words, for every format.

import type { AgentSummary } from '../../check/inspect.ts';
import { openingEntries } from '../../check/verdict/open-entries.ts';
import { RAISED_MODES } from '../../claude/fields.ts';
import { entryText } from '../../guard/index.ts';

export function toolsText({ tools, allTools, fields }: AgentSummary): string {
  if (!allTools) return tools.join(', ') || 'none';
  return 'disallowedTools' in fields ? [...tools, 'MCP tools'].join(', ') : 'all';
}

export function guardText({ guard, protection }: AgentSummary): string {
  const isOpen = guard !== 'broken' && openingEntries(protection).length > 0;
  return isOpen ? `${guard} (any program)` : guard;
}

/** What it may do beyond its tools and its guard's preset. */
export function furtherPowers({
  protection,
  fields,
  scope,
  absentTools = [],
}: AgentSummary): string[] {
  const { run = [], edit = [], memory } = protection?.policy ?? {};
  const powers = [
    ...run.map((entry) => `run ${entryText(entry)}`),
    ...edit.map((glob) => `edit ${glob}`),
  ];
  if (memory) powers.push(`edit its ${memory} memory`);
  const mode = String(fields.permissionMode);
  if (scope !== 'plugin' && RAISED_MODES.includes(mode)) powers.push(`act in the mode ${mode}`);
  for (const tool of absentTools) powers.push(`use ${tool} where that server is defined`);
  return powers;
}

export function describePowers(agent: AgentSummary): string {
  const parts = [`tools: ${toolsText(agent)}`, `guard: ${guardText(agent)}`];
  return [...parts, ...furtherPowers(agent).map((power) => `may ${power}`)].join('; ');
}
