import { fieldsOf } from '../agent/frontmatter.ts';
import type { RenderedAgent } from '../catalog/render/agent.ts';
import { allowsAnyTool } from '../catalog/render/hook-kind.ts';
import { hookLabel, policyOf } from '../catalog/render/policy.ts';
import { BUILTIN } from '../catalog/sources/address.ts';
import { matchesEveryFile } from '../check/verdict/open-entries.ts';
import type { Fields } from '../claude/frontmatter.ts';
import {
  EDIT_TOOLS,
  effectiveTools,
  holdsAny,
  SHELL_TOOLS,
  toolList,
  toolsHere,
} from '../claude/tools.ts';
import { entryText, opensEverything, type Policy } from '../guard/index.ts';
import type { AgentRecord } from '../lock/lock.ts';
import {
  color,
  escapeControls,
  escapeControlsInLines,
  listed,
  quoted,
  wrap,
} from '../shared/terminal/text.ts';
import { withoutStartCheck } from '../wiring/start-check.ts';

const LABEL_WIDTH = 5;
/** The column at which a row's text starts. */
export const ROW_INDENT = LABEL_WIDTH + 4;

export interface AgentOutline {
  model: string;
  /** As Claude Code really gives them. */
  tools: string[];
  hook: string;
}

/** One fact about an agent, in the user's terms. */
export interface PreviewRow {
  label: string;
  text: string;
  /** It tells of a power that nothing limits. */
  isUnrestricted?: boolean;
}

export function outlineOf(
  record: AgentRecord,
  fields: Fields = fieldsOf(record.text),
): AgentOutline {
  return {
    model: String(fields.model ?? 'inherit'),
    tools: toolsHere(fields),
    hook: hookName(record),
  };
}

/** Named after what the policy allows. While its lists are empty, it keeps the template's kind. */
function hookName(record: AgentRecord): string {
  const { run = [], edit = [] } = policyOf(record) ?? {};
  return run.length + edit.length > 0 ? hookLabel(record) : (record.hook?.kind ?? 'none');
}

export function showPowers(agent: RenderedAgent): string {
  const rows = [...settingRows(agent), runsRow(agent), editsRow(agent)];
  return showRows(color.bold(agent.name), rows);
}

export function showRows(heading: string, rows: PreviewRow[]): string {
  const lines = rows.map(({ label, text, isUnrestricted }) => {
    const value = isUnrestricted ? color.yellow(escapeControls(text)) : escapeControls(text);
    return wrap(`  ${color.dim(label.padEnd(LABEL_WIDTH))}  ${value}`, ROW_INDENT);
  });
  return [wrap(heading, 2), ...lines].join('\n');
}

export function settingRows({ record }: RenderedAgent): PreviewRow[] {
  const fields = fieldsOf(record.text);
  const { model, tools } = outlineOf(record, fields);
  const rows: PreviewRow[] = [];
  if (record.source !== BUILTIN) rows.push({ label: 'from', text: record.source });
  rows.push({ label: 'model', text: model });

  rows.push({ label: 'tools', text: toolNames(fields) + shellRemark(fields, tools) });

  const skills = toolList(withoutStartCheck(fields.skills));
  if (skills.length > 0) rows.push({ label: 'skill', text: skills.join(', ') });
  const servers = tools.filter((tool) => tool.startsWith('mcp__'));
  if (servers.length > 0) {
    const text = `no guard checks its calls to ${listed(servers)}`;
    rows.push({ label: 'MCP', text, isUnrestricted: true });
  }
  return rows;
}

/** Explains a listed tool that the agent does not get here. */
function shellRemark(fields: Fields, tools: string[]): string {
  if (fields.tools === undefined || !allowsAnyTool(fields, ['Bash'])) return '';
  if (!tools.includes('Bash')) return ' (no shell here: Bash needs Git Bash)';
  const isDropped = (tool: string): boolean =>
    allowsAnyTool(fields, [tool]) && !tools.includes(tool);
  return ['Grep', 'Glob'].some(isDropped) ? ' (Bash does the work of Grep and Glob)' : '';
}

export function toolNames(fields: Fields): string {
  if (effectiveTools(fields).all) return 'every tool, since there is no allowlist';
  return toolsHere(fields).join(', ') || 'none';
}

export function runsRow(agent: RenderedAgent): PreviewRow {
  const label = 'runs';
  if (!allowsAnyTool(fieldsOf(agent.record.text), SHELL_TOOLS)) return { label, text: 'nothing' };
  const policy = policyOf(agent.record);
  if (!policy) return unguardedRow(label, agent.record, 'anything: its shell is unrestricted');

  const reading = policy.shell === 'sql' ? 'SQL queries that read' : 'commands that read';
  const shown = (entries: Policy['run']): string[] =>
    entries.map((entry) => `\`${entryText(entry)}\``);
  const open = policy.run.filter((entry) => opensEverything(entry));
  if (open.length > 0) {
    const text = `anything: ${listed(shown(open))} can start any command`;
    return { label, text, isUnrestricted: true };
  }
  return { label, text: `only ${listed([...shown(policy.run), reading])}` };
}

export function editsRow(agent: RenderedAgent): PreviewRow {
  const label = 'edits';
  const fields = fieldsOf(agent.record.text);
  // `memory` brings Write and Edit with it, so the allowlist alone does not tell.
  if (!holdsAny(fields, EDIT_TOOLS)) return { label, text: 'nothing' };
  const policy = policyOf(agent.record);
  if (!policy) return unguardedRow(label, agent.record, 'anything: its edits are unrestricted');

  const isWholeProject = policy.edit.some(matchesEveryFile);
  const places = isWholeProject ? ['any file in the project'] : [...policy.edit];
  if (policy.memory) places.push('its own memory');
  if (places.length === 0) return { label, text: 'nothing' };
  if (isWholeProject) return { label, text: listed(places), isUnrestricted: true };
  return { label, text: `only ${listed(places)}` };
}

function unguardedRow(label: string, { hook, text }: AgentRecord, withoutHook: string): PreviewRow {
  if (hook) return { label, text: `whatever the script ${hook.file} allows` };
  if (fieldsOf(text).hooks) return { label, text: 'whatever the hooks in its frontmatter allow' };
  return { label, text: withoutHook, isUnrestricted: true };
}

export function showFile(text: string): string {
  const lines = escapeControlsInLines(text).trimEnd().split('\n');
  return quoted(lines.map((line) => wrap(line, 0, 2)).join('\n'));
}
