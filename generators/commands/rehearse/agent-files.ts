import { basename } from 'node:path';
import { type AgentSummary, inspect } from '../../check/inspect.ts';
import {
  type AgentFolder,
  agentFoldersFrom,
  pluginAgentFolders,
  pluginRootAround,
} from '../../claude/folders.ts';
import { manifestFileOf } from '../../claude/plugin-manifest.ts';
import { adoptedFolders, readLock } from '../../lock/lock.ts';
import { Disk } from '../../shared/disk.ts';
import { UserError } from '../../shared/errors.ts';
import { isWithin } from '../../shared/paths.ts';
import { createLine } from '../../shared/terminal/command-line.ts';
import { didYouMean } from '../../shared/terminal/suggest.ts';
import { bareName, targetOf } from '../../wiring/target.ts';

/** A file that is meant to be an agent. */
export interface AgentFile {
  name: string;
  file: string;
  agentFolder: AgentFolder;
  /**
   * Why it does not load. Claude Code never sees such a file, since nobody can say what it would
   * start.
   */
  loadError?: string;
}

/**
 * The files of the named agents, in any scope, or else of every agent of the project or plugin.
 * Those that were adopted in the repo's packages count wherever the command is run.
 */
export function findAgentFiles(
  names: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  claudeVersion: string,
): AgentFile[] {
  const inReach = filesInReach(cwd, env, claudeVersion).filter(
    ({ agentFolder }) => agentFolder.scope !== 'user' || names.length > 0,
  );
  const target = targetOf('project', cwd, env);
  const records = readLock(target.folder).agents;
  const inPackages = adoptedFolders(target, records)
    .filter(({ root }) => !isWithin(cwd, root))
    .flatMap(({ root, folder }) =>
      filesInReach(root, env, claudeVersion).filter((file) => file.agentFolder.folder === folder),
    );
  return named([...inReach, ...inPackages.filter(({ name }) => records[name]?.adopted)], names);
}

function filesInReach(cwd: string, env: NodeJS.ProcessEnv, claudeVersion: string): AgentFile[] {
  const { agents, findings } = inspect({ cwd, env, claudeVersion });
  const disk = new Disk();
  const folders = agentFoldersFrom(disk, cwd, env);
  const pluginRoot = pluginRootAround(disk, cwd, env);
  if (pluginRoot !== undefined) folders.push(...(pluginAgentFolders(disk, pluginRoot) ?? []));
  const files: AgentFile[] = [];
  for (const agent of agents) {
    const { name, file, fields, scope } = agent;
    const agentFolder = folders.find(({ folder }) => folder === agent.folder);
    if (!agentFolder) continue;
    if (name !== null) {
      if (!isShadowed(agent, agents)) files.push({ name, file, agentFolder });
      continue;
    }
    // A README among the agents has no error, and is no broken agent.
    const places = scope === 'plugin' ? [file, manifestFileOf(agentFolder.root)] : [file];
    const error = findings.find((each) => places.includes(each.file) && each.severity === 'error');
    const meantName = typeof fields.name === 'string' && fields.name;
    const shownName = meantName || basename(file, '.md');
    if (error) files.push({ name: shownName, file, agentFolder, loadError: error.message });
  }
  return files;
}

/** Two files of one name in one folder are both rehearsed, to show which of them launches. */
function isShadowed({ active, name, folder }: AgentSummary, agents: AgentSummary[]): boolean {
  if (active) return false;
  return !agents.some((other) => other.active && other.name === name && other.folder === folder);
}

function named(files: AgentFile[], typed: string[]): AgentFile[] {
  const known = [...new Set(files.map(({ name }) => name))];
  // A plugin's agent also answers to its bare name, unless another agent has that.
  const names = typed.map((name) => {
    if (known.includes(name)) return name;
    return known.find((other) => bareName(other) === name) ?? name;
  });
  if (known.length === 0) {
    throw new UserError(
      'There is no agent to rehearse here.',
      `Make one with \`${createLine()}\`, or name one of user scope. \`check\` tells why a file is not an agent.`,
    );
  }
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UserError(`There is no agent named "${unknown}".`, didYouMean(unknown, known));
  }
  return files.filter(({ name }) => names.length === 0 || names.includes(name));
}
