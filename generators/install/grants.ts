import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, writeYaml } from '../agent/frontmatter.ts';
import { comparePowers } from '../agent/powers/compare.ts';
import { buildPowers } from '../agent/powers/powers.ts';
import { withServers } from '../catalog/mcp-servers.ts';
import type { RenderedAgent } from '../catalog/render/agent.ts';
import { withoutOwnHandlers } from '../catalog/render/hook-entry.ts';
import { BUILTIN } from '../catalog/sources/address.ts';
import { RAISED_MODES } from '../claude/fields.ts';
import type { Fields } from '../claude/frontmatter.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { color, escapeControls } from '../shared/terminal/text.ts';
import { pointerFile } from '../wiring/files.ts';
import { hookKindOf } from '../wiring/hook-kinds.ts';
import { recordedPowers } from './powers.ts';
import { showFile } from './preview.ts';
import { runnablePart, skillFolder } from './skills.ts';

export const NEEDS_CONSENT = 'This needs your consent: a yes at the prompt, or --trust.';

/** Something from a source that would run on the user's machine, or skip their approval. */
export interface Grant {
  what: string;
  content: string;
}

/** The fields whose gains need consent, each with its name in the question. */
const GRANTING_FIELDS = {
  hooks: 'hook commands',
  mcpServers: 'MCP servers',
  permissionMode: 'a raised permission mode',
};

/** What needs consent: all that the record's source grants, less what `earlier` already had. */
export function newGrants(record: AgentRecord, earlier: AgentRecord | undefined): Grant[] {
  if (record.adopted) return [];
  // Our own scripts and hooks are what the user ran us for. A server is other people's program.
  if (record.source === BUILTIN) return newFields(record, earlier, ['mcpServers']);
  return [...newScripts(record, earlier), ...newFields(record, earlier)];
}

function newScripts(
  { hook, text, files = {} }: AgentRecord,
  earlier: AgentRecord | undefined,
): Grant[] {
  const grants: Grant[] = [];
  for (const [path, content] of Object.entries(files)) {
    if (skillFolder(path)) {
      const runnable = runnablePart(path, content);
      const isKnown =
        runnable === '' || runnable === runnablePart(path, earlier?.files?.[path] ?? '');
      if (!isKnown)
        grants.push({ what: `a skill that can run this, in ${path}`, content: runnable });
      continue;
    }
    // A policy, a stub and the pointer to a script are our own text.
    if (hook && path === pointerFile(String(fieldsOf(text).name))) continue;
    if (path === hook?.file && hookKindOf(hook).installs !== 'script') continue;
    if (earlier?.files?.[path] !== content) grants.push({ what: `the script ${path}`, content });
  }
  return grants;
}

function newFields(
  record: AgentRecord,
  earlier: AgentRecord | undefined,
  keys: string[] = Object.keys(GRANTING_FIELDS),
): Grant[] {
  const after = recordedPowers(record);
  const before = earlier ? recordedPowers(earlier) : buildPowers({ fields: {} });
  const gains = comparePowers(before, after).filter(({ gain }) => gain !== undefined);
  const { hooks, mcpServers } = after.fields;
  const values: Fields = {
    hooks: withoutOwnHandlers(hooks) ?? hooks,
    mcpServers: withoutTypedServers(mcpServers, record),
    permissionMode: RAISED_MODES.includes(after.mode) ? after.mode : undefined,
  };
  const grants: Grant[] = [];
  for (const [key, what] of Object.entries(GRANTING_FIELDS)) {
    const wasTyped = record.overrides?.fields?.[key] !== undefined;
    if (!keys.includes(key) || wasTyped) continue;
    if (!values[key] || !gains.some(({ subject }) => subject === key)) continue;
    grants.push({ what, content: writeYaml({ [key]: values[key] }, 'lines') });
  }
  return grants;
}

function withoutTypedServers(servers: unknown, { overrides }: AgentRecord): unknown {
  if (!Array.isArray(servers)) return servers;
  const typed = [withServers({}, overrides?.servers).mcpServers].flat();
  const others = servers.filter((server) => !typed.some((own) => isDeepStrictEqual(own, server)));
  return others.length > 0 ? others : undefined;
}

export function showGrants(
  { name, record }: Pick<RenderedAgent, 'name' | 'record'>,
  grants: Grant[],
): string {
  const show = ({ what, content }: Grant): string => {
    const giver = record.source === BUILTIN ? 'The template' : record.source;
    const heading = escapeControls(`${giver} gives ${name} ${what}:`);
    return `${color.yellow(heading)}\n${showFile(content)}`;
  };
  return grants.map(show).join('\n');
}
