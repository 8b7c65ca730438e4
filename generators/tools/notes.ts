// What an export to any tool leaves behind. Each adapter adds what is particular to its tool.
import { FIELDS, isValid, TOOL_FIELDS } from '../claude/fields.ts';
import { listed } from '../shared/terminal/text.ts';
import type { AgentDefinition, ExportAdapter } from './adapter.ts';

/** Carried everywhere, or of no consequence, or read from the powers below. */
const HANDLED = ['name', 'description', ...TOOL_FIELDS, 'color', 'model', 'skills', 'hooks'];

const CONSEQUENCES: Record<string, string> = {
  isolation: 'It works in your checkout, and gets no worktree of its own.',
  maxTurns: 'It has no limit on its turns.',
  mcpServers: 'Its MCP servers do not come along. Define them in that tool, under the same names.',
  memory: 'Its memory is not loaded.',
};

export function describeLosses(
  { powers, projectLimits }: AgentDefinition,
  { title, format }: ExportAdapter,
): string[] {
  const { fields, model, skills, hooks } = powers;
  const notes: string[] = [];
  if (model !== 'inherit') notes.push(`It runs on ${title}'s default model, not on ${model}.`);
  if (skills.length > 0) notes.push(`These skills are not preloaded: ${listed(skills)}.`);
  const events = [...new Set(hooks.map(({ event }) => event))];
  if (events.length > 0) notes.push(`Its own hooks on ${listed(events)} do not run.`);
  if (powers.guard.script && (format.hook || format.plugin)) {
    notes.push('Its script sees each command and the path of each edit, but not the new text.');
  }
  if (projectLimits.length > 0) {
    notes.push(`The ${listed(projectLimits)} in Claude Code's settings will not limit it.`);
  }
  for (const [key, value] of Object.entries(fields)) {
    const counts = FIELDS.has(key) && isValid(key, value);
    if (!counts || HANDLED.includes(key) || format.carries.includes(key)) continue;
    notes.push(CONSEQUENCES[key] ?? `Its field "${key}" is left out.`);
  }
  return notes;
}
