import { BUILTIN } from '../catalog/sources/address.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { EDIT_TOOLS, effectiveTools, SHELL_TOOLS } from '../claude/tools.ts';
import type { AgentRecord } from '../lock/lock.ts';
import type { RenderedAgent } from '../render/agent.ts';
import { fieldsOf } from '../render/frontmatter.ts';
import { allowsAnyTool } from '../render/hook.ts';
import { color, escapeControls, escapeControlsInLines, wrap } from '../shared/terminal/text.ts';

export interface Summary {
  model: string;
  /** As Claude Code really gives them. */
  tools: string[];
  hook: string;
}

export function summaryOf(record: AgentRecord, fields: Fields = fieldsOf(record.text)): Summary {
  return {
    model: String(fields.model ?? 'inherit'),
    tools: effectiveTools(fields).tools,
    hook: record.hook?.kind ?? 'none',
  };
}

export function showPowers({ name, record }: RenderedAgent): string {
  const fields = fieldsOf(record.text);
  const { model, tools } = summaryOf(record, fields);
  const searchesByShell =
    tools.includes('Bash') && allowsAnyTool(fields, ['Grep', 'Glob']) && !tools.includes('Grep');
  const toolLine = effectiveTools(fields).all
    ? 'every tool, since there is no allowlist'
    : `${tools.join(', ') || 'none'}${searchesByShell ? ' (Bash does the work of Grep and Glob, except on Windows)' : ''}`;
  const rows = Object.entries({
    ...(record.source !== BUILTIN && { from: record.source }),
    model,
    tools: toolLine,
    hook: hookLine(record, fields),
  });
  return [
    color.bold(name),
    ...rows.map(([label, value]) =>
      wrap(`  ${color.dim(label.padEnd(5))}  ${escapeControls(value)}`, 9),
    ),
  ].join('\n');
}

function hookLine({ hook, files = {} }: AgentRecord, fields: Fields): string {
  const [hasShell, edits] = [
    allowsAnyTool(fields, SHELL_TOOLS),
    allowsAnyTool(fields, EDIT_TOOLS) || fields.memory !== undefined,
  ];
  if (!hook) {
    if (fields.hooks) return 'its own, in the frontmatter';
    return hasShell
      ? 'none: its shell is unrestricted'
      : edits
        ? 'none: its edits are unrestricted'
        : 'none';
  }
  if (hook.kind === 'stub' || hook.kind === 'script') return `${hook.kind}: ${hook.file} decides`;
  const allow: string[] = JSON.parse(files[hook.file] ?? '{}').allow ?? [];
  if (hook.kind === 'paths')
    return `paths: edits only in ${allow.join(', ')}${hasShell ? '; the shell only reads' : ''}`;
  const shell =
    hook.kind === 'sql'
      ? 'only reading queries'
      : `the shell only reads${allow.map((command) => `, or runs ${command}`).join('')}`;
  return `${hook.kind}: ${shell}${edits ? '; its edit tools are unrestricted' : ''}`;
}

export function showFile(text: string): string {
  return escapeControlsInLines(text).trimEnd().replace(/^/gm, color.dim('│ '));
}
