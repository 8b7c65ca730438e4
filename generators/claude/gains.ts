import { isValid, isWiderMode } from './fields.ts';
import type { Fields } from './frontmatter.ts';
import { hooksIn } from './hooks.ts';
import { effectiveTools, holdsTool, inlineServers, READING_TOOLS } from './tools.ts';

/**
 * The tools, modes and hooks that an agent has with the fields `after` but not with `before`, in
 * words for users. Without `before` the file does not load, and the reading tools are no gain.
 */
export function gainedPowers(
  before: Fields | undefined,
  after: Fields,
  version?: string,
): string[] {
  const earlier = before ?? { tools: READING_TOOLS };
  const had = effectiveTools(earlier, version);
  const has = effectiveTools(after, version);

  const wasHeld = (tool: string): boolean => {
    const isInline = inlineServers(after).some((server) => tool === `mcp__${server}`);
    return isInline ? had.tools.includes(tool) : holdsTool(earlier, tool, version);
  };

  const gains = has.all && !had.all ? ['every tool'] : has.tools.filter((tool) => !wasHeld(tool));
  if (isWiderMode(modeOf(after), modeOf(earlier))) gains.push(`the mode ${modeOf(after)}`);
  const hadHooks = new Set(hookTexts(earlier));
  if (hookTexts(after).some((hook) => !hadHooks.has(hook))) gains.push('its hooks');
  return gains;
}

/** A hook runs with the user's rights, whatever tools the agent has, and can approve its calls. */
function hookTexts({ hooks }: Fields): string[] {
  return hooksIn(hooks).map((hook) => JSON.stringify(hook));
}

function modeOf({ permissionMode }: Fields): string {
  return isValid('permissionMode', permissionMode) ? String(permissionMode) : 'default';
}
