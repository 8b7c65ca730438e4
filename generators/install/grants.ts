import { isDeepStrictEqual } from 'node:util';
import { BUILTIN } from '../catalog/sources/address.ts';
import type { AgentRecord } from '../lock/lock.ts';
import type { RenderedAgent } from '../render/agent.ts';
import { fieldsOf, frontmatterOf } from '../render/frontmatter.ts';
import { ownEntry, withoutHookEntry } from '../render/hook-entry.ts';
import { color, escapeControls } from '../shared/terminal/text.ts';
import { showFile } from './preview.ts';

export const RAISED_MODES = ['acceptEdits', 'auto', 'bypassPermissions'];
export const NEEDS_CONSENT = 'This needs your consent: a yes at the prompt, or --trust.';

/** Something from a source that would run on the user's machine, or skip their approval. */
export interface Grant {
  what: string;
  content: string;
}

/** What needs consent: all that the record's source grants, less what `earlier` already had. */
export function newGrants(record: AgentRecord, earlier: AgentRecord | undefined): Grant[] {
  const known = earlier ? grantsOf(earlier) : [];
  return grantsOf(record).filter(
    (grant) => !known.some((other) => isDeepStrictEqual(other, grant)),
  );
}

/** Reads the finished text as Claude Code does, so that no spelling of a field slips by. */
function grantsOf(record: AgentRecord): Grant[] {
  const { source, hook, files = {}, overrides } = record;
  if (source === BUILTIN) return [];
  const { hooks, mcpServers, permissionMode } = fieldsOf(record.text);
  const fields: [string, string, unknown][] = [
    ['hooks', 'hook commands', withoutHookEntry(hooks, ownEntry(record))],
    ['mcpServers', 'MCP servers', mcpServers],
    [
      'permissionMode',
      'a raised permission mode',
      RAISED_MODES.includes(String(permissionMode).trim()) && permissionMode,
    ],
  ];
  return [
    ...Object.entries(files)
      .filter(([path]) => path !== hook?.file || hook.kind === 'script')
      .map(([path, content]) => ({ what: `the script ${path}`, content })),
    ...fields
      .filter(([key, , value]) => value && overrides?.fields?.[key] === undefined)
      .map(([key, what, value]) => ({ what, content: frontmatterOf({ [key]: value }) })),
  ];
}

export function showGrants({ name, record }: RenderedAgent, grants: Grant[]): string {
  const show = ({ what, content }: Grant): string =>
    `${color.yellow(`${escapeControls(record.source)} gives ${name} ${escapeControls(what)}:`)}\n${showFile(content)}`;
  return grants.map(show).join('\n');
}
