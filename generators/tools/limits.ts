import { holds, type Powers } from '../agent/powers/powers.ts';
import { EDIT_TOOLS } from '../claude/tools.ts';
import type { Limits } from '../guard/tools/limits.ts';

const SHARED_TOOLS = [
  'Read',
  'Grep',
  'Glob',
  'Bash',
  'Write',
  'WebFetch',
  'WebSearch',
  'Skill',
  'Agent',
];

/** `spell` gives the tool's own name for a server's tool, which may be `*`. */
export function buildLimits(
  powers: Powers,
  spell: (server: string, tool: string) => string,
): Limits {
  const guarded = isGuarded(powers);
  const spellAll = (names: string[]): string[] =>
    names
      .filter((name) => name.startsWith('mcp__'))
      .map((name) => {
        const [, server = '', ...tool] = name.split('__');
        return server === '*' ? name : `mcp__${spell(server, tool.join('__') || '*')}`;
      });
  const held = SHARED_TOOLS.filter((tool) =>
    tool === 'Write' ? canEdit(powers) : holds(powers, tool),
  );
  const denied = spellAll(powers.denied);
  // A tool that we do not know may run code, which only an agent with an open shell can do anyway.
  if (powers.all && !guarded && held.includes('Bash')) {
    denied.push(...SHARED_TOOLS.filter((tool) => !held.includes(tool)));
    return { tools: ['*'], denied, guarded };
  }
  const tools = [...held, ...(powers.all ? ['mcp__*'] : spellAll(powers.tools))];
  return denied.length > 0 ? { tools, denied, guarded } : { tools, guarded };
}

export function isGuarded({ guard }: Powers): boolean {
  return guard.policy !== undefined || guard.script !== undefined;
}

export function canEdit(powers: Powers): boolean {
  return EDIT_TOOLS.some((tool) => holds(powers, tool));
}
