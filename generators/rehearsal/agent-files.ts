import { basename } from 'node:path';
import { type AgentFolder, agentFoldersFrom } from '../claude/folders.ts';
import { type AgentSummary, inspect } from '../lint/inspect.ts';
import { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';

/** A file that is meant to be an agent. */
export interface AgentFile {
  name: string;
  file: string;
  agentFolder: AgentFolder;
  /** Why it does not load. Claude Code never sees such a file, since nobody can say what it would start. */
  loadError?: string;
}

/** The files of the named agents, in any scope, or else of every project agent. */
export function findAgentFiles(
  names: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  claudeVersion: string,
): AgentFile[] {
  const { agents, findings } = inspect({ cwd, env, claudeVersion });
  const folders = agentFoldersFrom(new Disk(), cwd, env);
  const files: AgentFile[] = [];
  for (const agent of agents) {
    const { name, file, fields, scope } = agent;
    const agentFolder = folders.find(({ folder }) => folder === agent.folder);
    if (!agentFolder || (scope === 'user' && names.length === 0)) continue;
    if (name !== null) {
      if (!isShadowed(agent, agents)) files.push({ name, file, agentFolder });
      continue;
    }
    // A README among the agents has no error, and is no broken agent.
    const error = findings.find((each) => each.file === file && each.severity === 'error');
    const meantName = typeof fields.name === 'string' && fields.name;
    const shownName = meantName || basename(file, '.md');
    if (error) files.push({ name: shownName, file, agentFolder, loadError: error.message });
  }
  return named(files, names);
}

/** Two files of one name in one folder are both rehearsed, to show which of them launches. */
function isShadowed({ active, name, folder }: AgentSummary, agents: AgentSummary[]): boolean {
  if (active) return false;
  return !agents.some((other) => other.active && other.name === name && other.folder === folder);
}

function named(files: AgentFile[], names: string[]): AgentFile[] {
  const known = [...new Set(files.map(({ name }) => name))];
  if (known.length === 0) {
    throw new UserError(
      'There is no agent to rehearse here.',
      'Make one with `npm create subagent`, or name one of user scope. `check` tells why a file is not an agent.',
    );
  }
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UserError(`There is no agent named "${unknown}".`, didYouMean(unknown, known));
  }
  return files.filter(({ name }) => names.length === 0 || names.includes(name));
}
