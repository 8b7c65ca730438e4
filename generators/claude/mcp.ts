import { join } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { isMap } from '../shared/values.ts';
import { readJson } from './settings.ts';
import { projectState, readState } from './user-state.ts';

/**
 * Servers that come from an installed plugin, an account or Claude Code itself, not from a file.
 */
const PROVIDED_ELSEWHERE =
  /^(?:plugin[_:]|claude[_.]ai[_ ]|(?:ide|claude-in-chrome|computer-use)$)/;

export function isProvidedElsewhere(server: string): boolean {
  return PROVIDED_ELSEWHERE.test(server);
}

/** What the names of a server's tools start with. */
export function toolPrefixOf(server: string): string {
  return `mcp__${server.replace(/[^\w-]/g, '_')}`;
}

export function isToolOf(server: string, tool: string): boolean {
  const prefix = toolPrefixOf(server);
  return tool === prefix || tool.startsWith(`${prefix}__`);
}

/** The server that an MCP tool's name seems to refer to. */
export function serverPartOf(tool: string): string {
  return tool.split('__')[1] ?? '';
}

/** The servers in the `.mcp.json` of a project or a plugin. A plugin's may lack the outer key. */
export function serversInFolder(disk: Disk, folder: string): string[] {
  const { values } = readJson(disk, join(folder, '.mcp.json'));
  return keysOf(values.mcpServers ?? values);
}

/** The servers that `claude mcp add` keeps for the user: for all projects, and for these. */
export function serversOfUser(
  disk: Disk,
  env: NodeJS.ProcessEnv,
  projectRoots: string[],
): string[] {
  const state = readState(disk, env);
  const projects = projectRoots.map((root) => projectState(state, root));
  return [state, ...projects].flatMap(({ mcpServers }) => keysOf(mcpServers));
}

function keysOf(value: unknown): string[] {
  return isMap(value) ? Object.keys(value) : [];
}
