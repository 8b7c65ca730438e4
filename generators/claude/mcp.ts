import { join } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { isMap, isText, mapAt } from '../shared/values.ts';
import { readJson, type SettingsFile } from './settings.ts';
import { toolPrefixOf } from './tools.ts';
import { projectState, readState } from './user-state.ts';

/**
 * Servers that come from an installed plugin, an account or Claude Code itself, not from a file.
 */
const PROVIDED_ELSEWHERE =
  /^(?:plugin[_:]|claude[_.]ai[_ ]|(?:ide|claude-in-chrome|computer-use)$)/;

export function isProvidedElsewhere(server: string): boolean {
  return PROVIDED_ELSEWHERE.test(server);
}

export function isToolOf(server: string, tool: string): boolean {
  const prefix = toolPrefixOf(server);
  return tool === prefix || tool.startsWith(`${prefix}__`);
}

export function isWholeServer(tool: string): boolean {
  return tool.startsWith('mcp__') && (tool.split('__')[2] ?? '*') === '*';
}

/** The server that an MCP tool's name seems to refer to. */
export function serverPartOf(tool: string): string {
  return tool.split('__')[1] ?? '';
}

/** The MCP servers that files define for a session. */
export interface Servers {
  /** In the `.mcp.json` of the project, or of the agent's own plugin under their full names. */
  shared: string[];
  /** Those of the project and the user that nothing turns off. */
  running: string[];
  /** The others, each with the key that turns it off. */
  disabled: Map<string, string>;
}

export function findServers(
  disk: Disk,
  env: NodeJS.ProcessEnv,
  projectRoots: string[],
  files: SettingsFile[],
  plugin?: { name: string; root: string },
): Servers {
  const state = readState(disk, env);
  const projects = projectRoots.map((root) => projectState(state, root));
  const inProject = projectRoots.flatMap((root) => serversInFolder(disk, root));
  const inPlugin = plugin ? serversInFolder(disk, plugin.root) : [];
  const shared = [...inProject, ...inPlugin.map((server) => `plugin:${plugin?.name}:${server}`)];
  const ofUser = [state, ...projects].flatMap(({ mcpServers }) => Object.keys(mapAt(mcpServers)));

  const places = [...files.map(({ values }) => values), ...projects];
  const namesUnder = (key: string): unknown[] =>
    places
      .flatMap((place) => place[key] ?? [])
      .map((item) => (isMap(item) ? item.serverName : item));
  // A list that also picks servers by command or address may let any name by.
  const allowed = namesUnder('allowedMcpServers');
  const hasAllowlist = places.some((place) => place.allowedMcpServers) && allowed.every(isText);
  const defined = [...new Set([...shared, ...ofUser])];
  const disabled = new Map<string, string>();
  for (const server of defined) {
    const keys = ['deniedMcpServers', 'disabledMcpServers'];
    if (!ofUser.includes(server)) keys.push('disabledMcpjsonServers');
    const key = keys.find((each) => namesUnder(each).includes(server));
    if (key) disabled.set(server, key);
    else if (hasAllowlist && !allowed.includes(server)) disabled.set(server, 'allowedMcpServers');
  }
  return { shared, running: defined.filter((server) => !disabled.has(server)), disabled };
}

/** The servers in the `.mcp.json` of a project or a plugin. A plugin's may lack the outer key. */
function serversInFolder(disk: Disk, folder: string): string[] {
  const { values } = readJson(disk, join(folder, '.mcp.json'));
  return Object.keys(mapAt(values.mcpServers ?? values));
}
