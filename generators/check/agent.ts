import type { AgentFolder } from '../claude/folders.ts';
import type { Hook } from '../claude/hooks.ts';
import type { LoadResult } from '../claude/loader.ts';
import type { Disk } from '../shared/disk.ts';
import type { AgentFacts } from './verdict/agent.ts';
import { covers, listGuards, type Protection } from './verdict/verdict.ts';

/** What is the same for every file of one check. */
export interface LintContext {
  disk: Disk;
  cwd: string;
  env: NodeJS.ProcessEnv;
  version: string;
  /** The rules marked `onlyInAudit` run too. */
  audit?: boolean;
  skipsRules?: boolean;
  /** Further projects and plugins, which lie below the folders that are checked. */
  packages?: string[];
}

/** A file that has been read. */
export interface AgentSource extends LintContext {
  file: string;
  agentFolder: AgentFolder;
  bytes: Buffer;
  isUtf8: boolean;
  /** Its path goes through a link. */
  isLinked: boolean;
  /** The frontmatter and the start of the prompt. */
  text: string;
  loaded: LoadResult;
}

/** An agent that loads, as the rules see it. */
export interface LoadedAgent extends AgentSource, Omit<AgentFacts, 'loaded'> {
  description: string;
  protection: Protection;
}

/** Whether a hook judges the agent's calls of this tool. A broken hook has its own finding. */
export function isGuarded({ protection }: LoadedAgent, tool: string): boolean {
  return covers(protection, tool);
}

export function allGuards({ protection }: LoadedAgent): Hook[] {
  return listGuards(protection);
}
