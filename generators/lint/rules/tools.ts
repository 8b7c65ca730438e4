import { intendedTool } from '../../claude/spelling.ts';
import { effectiveTools, kindOf, TOOL_NAMES, toolList, toolOf } from '../../claude/tools.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { closest } from '../../shared/terminal/suggest.ts';
import type { LoadedAgent, Rule } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';

const SPECIFIER_HINTS: Record<string, string> = {
  Bash: 'Write "Bash", and limit it with a guard: --hook read-only, or --hook commands.',
  Write: 'Write "Write", and limit it with a guard: --hook paths.',
  Edit: 'Write "Edit", and limit it with a guard: --hook paths.',
};

function hasSpecifier(entry: string): boolean {
  return /^[^(]+\(.*\)$/s.test(entry) && !/^[^(]+\(\*?\)$/.test(entry);
}

function* allowlist({ fields, powers, version }: LoadedAgent): Iterable<Violation> {
  const entries = new Set(toolList(fields.tools));
  for (const entry of entries) {
    const problem = entry === '*' ? undefined : entryProblem(entry, entries, version);
    if (!problem) continue;
    // The repair leaves a name with parentheses alone, and never empties the list.
    const fixable =
      problem.fixable &&
      entry === toolOf(entry) &&
      (!powers.refused || intendedTool(entry) !== undefined);
    yield Object.assign(problem, { fixable, at: { key: 'tools', text: entry } });
  }
}

function entryProblem(entry: string, entries: Set<string>, version: string): Violation | undefined {
  const tool = toolOf(entry);
  const name = quote(tool);
  switch (kindOf(tool)) {
    case 'unknown':
      return unknownTool(tool);
    case 'retired': {
      const successor = intendedTool(tool);
      const hint = successor ? `Use "${successor}".` : 'Remove it.';
      return {
        rule: 'retired-tool',
        message: `The tool ${name} no longer exists, so it is dropped.`,
        hint,
        fixable: true,
      };
    }
    case 'never-given':
      return {
        rule: 'never-given-tool',
        message: `A subagent never gets ${name}, so it is dropped.`,
        hint: 'Remove it.',
      };
    case 'foreground-only': {
      const message = `Subagents run in the background by default, and there ${name} is dropped.`;
      return {
        rule: 'background-dropped-tool',
        message,
        hint: 'Remove it, and leave that step to the main thread.',
      };
    }
  }
  if (behaviourOf(version).lacksTools.includes(tool)) {
    const message = `Claude Code ${version} does not give ${name} to a subagent.`;
    return { rule: 'version-dependent', message, hint: 'Update Claude Code.' };
  }
  if (!hasSpecifier(entry)) return undefined;
  return {
    rule: 'tool-specifier',
    // Agent(a, b) does count when the agent is the main thread, and a tool that is also listed whole hides nothing.
    severity: tool === 'Agent' || entries.has(tool) ? 'warning' : 'error',
    message: `A subagent ignores the part in parentheses: ${quote(entry)} grants all of ${tool}.`,
    hint:
      SPECIFIER_HINTS[tool] ??
      `Write "${tool}", and put the limit in "permissions.deny" of the settings.`,
  };
}

function unknownTool(tool: string): Violation {
  const intended = intendedTool(tool);
  const likely = intended ?? closest(tool, TOOL_NAMES);
  return {
    rule: 'unknown-tool',
    message: `There is no tool ${quote(tool)}, so it is dropped.`,
    hint: likely
      ? `Did you mean "${likely}"?`
      : 'Remove it. An MCP tool is written mcp__server or mcp__server__tool.',
    fixable: intended !== undefined,
  };
}

function* denyList({ fields, powers, version }: LoadedAgent): Iterable<Violation> {
  for (const entry of new Set(toolList(fields.disallowedTools))) {
    const tool = toolOf(entry);
    const at = { key: 'disallowedTools', text: entry };
    const kind = tool === 'mcp__*' ? 'mcp' : kindOf(tool);
    const likely =
      kind === 'unknown' ? (intendedTool(tool) ?? closest(tool, TOOL_NAMES)) : undefined;
    if (likely && powers.tools.includes(likely)) {
      const message = `There is no tool ${quote(tool)}, so the agent keeps ${likely}.`;
      yield {
        rule: 'ineffective-disallow',
        at,
        message,
        hint: `Did you mean "${likely}"?`,
        fixable: true,
      };
    } else if (kind === 'unknown') {
      yield {
        ...unknownTool(tool),
        fixable: false,
        at,
        message: `There is no tool ${quote(tool)}, so this takes nothing away.`,
      };
    } else if (kind === 'retired') {
      const message = `The tool ${quote(tool)} no longer exists, so this takes nothing away.`;
      yield { rule: 'retired-tool', severity: 'note', at, message, hint: 'Remove it.' };
    } else if (hasSpecifier(entry) && effectiveTools({ tools: tool }, version).tools.length > 0) {
      const message = `The part in parentheses is ignored: ${quote(entry)} removes all of ${tool}.`;
      const hint = 'To forbid only some calls, use a guard or "permissions.deny" in the settings.';
      yield { rule: 'tool-specifier', severity: 'warning', at, message, hint };
    }
  }
}

function* noTools({ fields, powers }: LoadedAgent): Iterable<Violation> {
  const at = { key: 'tools' };
  const hint = 'List tools that a subagent gets, such as Read, Grep, Glob.';
  if (powers.refused) {
    const message =
      'None of the listed tools reaches a subagent, so Claude Code refuses to launch it.';
    yield { rule: 'no-usable-tools', at, message, hint, fixable: true };
  } else if (!powers.all && powers.tools.length === 0) {
    const isDeliberate = Array.isArray(fields.tools) && fields.tools.length === 0;
    const message = 'The agent starts with no tools at all.';
    yield { rule: 'empty-tools', severity: isDeliberate ? 'note' : 'warning', at, message, hint };
  }
}

export const TOOL_RULES: Rule[] = [allowlist, denyList, noTools];
