import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, yamlOf } from '../agent/frontmatter.ts';
import type { RenderedAgent } from '../catalog/render/agent.ts';
import { ownEntry, withoutHookEntry } from '../catalog/render/hook-entry.ts';
import { BUILTIN } from '../catalog/sources/address.ts';
import { RAISED_MODES } from '../claude/fields.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { color, escapeControls } from '../shared/terminal/text.ts';
import { pointerFile } from '../wiring/files.ts';
import { hookKindOf } from '../wiring/hook-kinds.ts';
import { showFile } from './preview.ts';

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
  if (source === BUILTIN || record.adopted) return [];
  const fields = fieldsOf(record.text);
  const grants: Grant[] = [];
  for (const [path, content] of Object.entries(files)) {
    // A policy, a stub and the pointer to a script are our own text.
    if (hook && path === pointerFile(String(fields.name))) continue;
    const isOurs = path === hook?.file && hookKindOf(hook).installs !== 'script';
    if (!isOurs) grants.push({ what: `the script ${path}`, content });
  }
  const addField = (key: string, what: string, value: unknown): void => {
    const wasTyped = overrides?.fields?.[key] !== undefined;
    if (value && !wasTyped) grants.push({ what, content: yamlOf({ [key]: value }, 'lines') });
  };
  const { hooks, mcpServers, permissionMode } = fields;
  addField('hooks', 'hook commands', withoutHookEntry(hooks, ownEntry(record)));
  addField('mcpServers', 'MCP servers', mcpServers);
  if (RAISED_MODES.includes(String(permissionMode).trim())) {
    addField('permissionMode', 'a raised permission mode', permissionMode);
  }
  return grants;
}

export function showGrants(
  { name, record }: Pick<RenderedAgent, 'name' | 'record'>,
  grants: Grant[],
): string {
  const show = ({ what, content }: Grant): string => {
    const heading = escapeControls(`${record.source} gives ${name} ${what}:`);
    return `${color.yellow(heading)}\n${showFile(content)}`;
  };
  return grants.map(show).join('\n');
}
