import type { AgentSummary } from '../../lint/inspect.ts';
import { type Lock, readLock } from '../../lock/lock.ts';
import { projectRoot } from '../../shared/paths.ts';
import { otherCheckouts } from '../../shared/worktree.ts';
import { agentFile, type Target, targetOf } from '../../wiring/target.ts';

export interface Project {
  root: string;
  /** The root and its worktrees. The longest comes first, since one may lie inside another. */
  checkouts: string[];
  targetFor: (file: AgentSummary) => Target;
  /** Whether `update` and `remove` know the agent. */
  isGenerated: (file: AgentSummary) => boolean;
}

export function projectAt(cwd: string, env: NodeJS.ProcessEnv): Project {
  const root = projectRoot(cwd);
  const checkouts = [root, ...otherCheckouts(root)];
  checkouts.sort((left, right) => right.length - left.length);

  const targetFor = ({ scope }: AgentSummary): Target =>
    targetOf(scope === 'user' ? 'user' : 'project', cwd, env);
  const locks = new Map<string, Lock>();
  const isGenerated = (file: AgentSummary): boolean => {
    const target = targetFor(file);
    const lock = locks.get(target.folder) ?? readLock(target.folder);
    locks.set(target.folder, lock);
    const name = file.name ?? '';
    return name in lock.agents && file.file === agentFile(target, name);
  };
  return { root, checkouts, targetFor, isGenerated };
}
