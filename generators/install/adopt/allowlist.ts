import type { Fields } from '../../claude/frontmatter.ts';
import {
  ESCAPING_TOOLS,
  EVERY_TOOL,
  effectiveTools,
  entriesCovering,
  GUARDED_TOOLS,
  hasSpecifier,
  holdsAny,
  holdsTool,
  kindOf,
  READING_TOOLS,
  serverNames,
  toolList,
  toolOf,
  toolPrefixOf,
  toolsNamedIn,
} from '../../claude/tools.ts';
import { UserError } from '../../shared/errors.ts';
import { didYouMean } from '../../shared/terminal/suggest.ts';
import { meantTool, meantTools, misspeltList } from './intent.ts';

/**
 * For an agent that inherits every tool. None of them can start work that the guard does not see.
 */
const USUAL_TOOLS = [...READING_TOOLS, 'Bash', 'WebFetch', 'WebSearch'];

/** Whether the agent has a shell or an editing tool. Those that `memory` adds count. */
export function needsGuard(fields: Fields): boolean {
  return holdsAny(fields, GUARDED_TOOLS);
}

/**
 * The list that an agent with these fields should have. Without a list of its own, it gets the usual
 * tools and `editors`. Unless its list counts, it also keeps `needs`. It gives no tool that
 * the agent lacks.
 */
export function proposedTools(fields: Fields, editors: string[], needs: string[]): string[] {
  const denied = misspeltList(fields, 'disallowedTools').filter((entry) => !hasSpecifier(entry));
  const tools = listedTools(fields, needs) ?? usualTools(fields, [...editors, ...needs]);
  const allowed = tools.filter((entry) => !denied.map(meantTool).includes(toolOf(entry)));
  // An agent without a guard may be there to delegate. A skill runs commands even without a shell.
  const dropped = needsGuard({ ...fields, tools: allowed }) ? ESCAPING_TOOLS : ['Skill'];
  return allowed.filter((entry) => !dropped.includes(toolOf(entry)));
}

/** The list of `--tools`, if the agent holds all of it already. */
export function typedTools(fields: Fields, typed: unknown): string[] {
  const tools = [...new Set(toolsNamedIn(typed))];
  for (const tool of tools) {
    if (holds(fields, tool)) continue;
    if (tool === '*' || kindOf(tool) === 'unknown') {
      const hint = didYouMean(tool, EVERY_TOOL, 'Name each tool, as in --tools Read,Grep,Bash.');
      throw new UserError(`--tools names "${tool}", which is no tool.`, hint);
    }
    throw new UserError(
      `--tools names ${tool}, which the agent's own file does not give it.`,
      `Leave ${tool} out. To give it a new tool, edit its file and run \`adopt\` again.`,
    );
  }
  return tools;
}

/** The author's own list, less the parentheses that the policy takes over. */
function listedTools(fields: Fields, needs: string[]): string[] | undefined {
  if (!effectiveTools(fields).all) {
    const entries = toolList(fields.tools);
    const plain = entries.map(withoutRule);
    // A list with no rule stays as it is, even where it repeats a tool.
    return plain.join() === entries.join() ? entries : [...new Set(plain)];
  }
  // This list never counted, so it may name tools that "disallowedTools" removes.
  const isHeld = (tool: string): boolean => holds(fields, tool);
  const meant = meantTools(fields).filter(isHeld);
  return meant.length > 0 ? [...new Set([...meant, ...needs.filter(isHeld)])] : undefined;
}

function withoutRule(entry: string): string {
  return hasSpecifier(entry) && GUARDED_TOOLS.includes(toolOf(entry)) ? toolOf(entry) : entry;
}

function usualTools(fields: Fields, extra: string[]): string[] {
  const servers = serverNames(fields).map(toolPrefixOf);
  return [...new Set([...USUAL_TOOLS, ...extra, ...servers])].filter((tool) => holds(fields, tool));
}

/** As `holdsTool`, but never a denied tool, and a whole MCP server stands for each of its tools. */
function holds(fields: Fields, tool: string): boolean {
  const isDenied = !holdsTool({ tools: tool, disallowedTools: fields.disallowedTools }, tool);
  if (isDenied) return false;

  const forms = kindOf(tool) === 'mcp' ? entriesCovering(tool) : [tool];
  return forms.some((form) => holdsTool(fields, form));
}
