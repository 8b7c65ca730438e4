// The files of a plugin that an export shares with its user. Only our own values in them change.

import { basename, dirname, join, parse } from 'node:path';
import { type Node, parseTree } from 'jsonc-parser';
import { hooksFileOf } from '../../claude/plugin-hooks.ts';
import { isReservedName, manifestFileOf } from '../../claude/plugin-manifest.ts';
import { readJson } from '../../claude/settings.ts';
import { Disk } from '../../shared/disk.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import type { FileChange } from '../../shared/plan/plan.ts';
import { readText } from '../../shared/read.ts';
import { isMap, jsonText, slug, type Values } from '../../shared/values.ts';
import { SETTINGS_EVENTS, settingsEntries } from '../../wiring/hook-entries.ts';
import { appended, nodeAt, replaced } from '../../wiring/json-edit.ts';
import { withEntry } from '../../wiring/settings-edit.ts';
import type { ExportTarget } from '../../wiring/target.ts';

const FIRST_VERSION = '0.1.0';
const DESCRIPTION = 'Subagents for Claude Code';

/** Both names come from the folder, unless its manifests have names already. */
export function pluginTarget(folder: string): ExportTarget {
  const plugin = nameIn(manifestFileOf(folder)) ?? newPluginName(folder);
  return { kind: 'plugin', folder, plugin, marketplace: nameIn(marketplaceFile(folder)) ?? plugin };
}

function newPluginName(folder: string): string {
  const name = slug(basename(folder));
  if (name !== '' && !isReservedName(name)) return name;
  const problem = name === '' ? 'gives no name' : 'is a name that Claude Code reserves';
  throw new UsageError(
    `The plugin is named after its folder, and "${basename(folder)}" ${problem}.`,
    'Choose a folder such as acme-agents, or put {"name": "acme-agents"} in its .claude-plugin/plugin.json.',
  );
}

/** The folder beside the JSON is a plugin without agents, which holds their guards and skills. */
export function jsonTarget(file: string): ExportTarget {
  const { name } = parse(file);
  const folder = join(dirname(file), `${name}-guard`);
  const plugin = nameIn(manifestFileOf(folder)) ?? slug(basename(folder));
  return { kind: 'json', folder, plugin, marketplace: plugin, jsonFile: file };
}

function nameIn(file: string): string | undefined {
  const { name } = readValues(file);
  return typeof name === 'string' && name !== '' ? name : undefined;
}

function marketplaceFile(folder: string): string {
  return join(dirname(manifestFileOf(folder)), 'marketplace.json');
}

function readValues(file: string): Values {
  const { values, error } = readJson(new Disk(), file);
  if (error) throw new UserError(`${file} is not valid: ${error}.`, 'Fix it, then export again.');
  return values;
}

/** The plugin's version after an export. Claude Code updates an install only when this differs. */
export function versionOf({ folder }: ExportTarget, contentDiffers: boolean): string {
  const { version } = readValues(manifestFileOf(folder));
  if (typeof version !== 'string') return FIRST_VERSION;
  if (!contentDiffers) return version;
  // Build metadata, after a "+", does not order versions.
  const release = version.replace(/\+.*/, '');
  const raised = release.replace(/\d+$/, (number) => String(BigInt(number) + 1n));
  return raised === release ? `${release}.1` : raised;
}

export function manifestChange(
  target: ExportTarget,
  version: string,
  agentPaths: string[],
  removedPaths: string[],
): FileChange {
  const { folder, plugin: name } = target;
  const path = manifestFileOf(folder);
  const before = readText(path);
  const fresh = { name, version, description: DESCRIPTION, author: { name } };
  if (!before?.trim()) return { path, before, after: jsonText(fresh) };

  const values = readValues(path);
  let text = withValue(before, 'version', version);
  for (const [key, value] of Object.entries(fresh)) {
    // Once it has a version, what else it holds is the user's choice.
    const isWanted = key === 'name' || values.version === undefined;
    if (isWanted && !(key in values)) text = withValue(text, key, value);
  }
  // A manifest that lists agents loads no others.
  const { agents } = values;
  if (agents !== undefined) {
    const kept = [agents]
      .flat()
      .filter((listed) => !removedPaths.some((gone) => listed === `./${gone}`));
    const all = [...new Set([...kept, ...agentPaths.map((agent) => `./${agent}`)])];
    text = withValue(text, 'agents', all);
  }
  return { path, before, after: text };
}

export function marketplaceChange(target: ExportTarget, version: string): FileChange {
  const { folder, plugin, marketplace: name } = target;
  const path = marketplaceFile(folder);
  const before = readText(path);
  const entry = { name: plugin, source: './' };
  const fresh = { name, owner: { name }, metadata: { description: DESCRIPTION }, plugins: [entry] };
  if (!before?.trim()) return { path, before, after: jsonText(fresh) };

  const { plugins, owner = fresh.owner } = readValues(path);
  const entries: unknown[] = Array.isArray(plugins) ? plugins : [];
  const own = entries.filter(isMap).find((each) => each.name === plugin || each.source === './');
  if (!own) entries.push(entry);
  else own.name = plugin;
  if (own?.version !== undefined) own.version = version;
  let text = before;
  for (const [key, value] of Object.entries({ name, owner, plugins: entries })) {
    text = withValue(text, key, value);
  }
  return { path, before, after: text };
}

export function hooksChange({ folder, kind }: ExportTarget): FileChange {
  const file = hooksFileOf(folder);
  const before = readText(file);
  let text = before ?? '';
  for (const event of SETTINGS_EVENTS) {
    text = withEntry({ file, text }, event, settingsEntries(kind)[event], () => true);
  }
  return { path: file, before, after: text };
}

/** Sets a key at the top of a JSON text, and leaves all else as it was written. */
function withValue(text: string, key: string, value: unknown): string {
  const current: Values = JSON.parse(text.trim());
  if (JSON.stringify(current[key]) === JSON.stringify(value)) return text;
  const root = parseTree(text) as Node;
  const node = nodeAt(root, key);
  return node ? replaced(text, node, value) : appended(text, root, value, key);
}
