import type { AgentSummary } from '../../check/inspect.ts';
import { recordedFile } from '../../install/installed.ts';
import { type AgentRecord, type Lock, readLock } from '../../lock/lock.ts';
import { otherCheckouts } from '../../shared/git.ts';
import { projectRoot } from '../../shared/paths.ts';
import { cached } from '../../shared/values.ts';
import { type Target, targetOf } from '../../wiring/target.ts';

export interface Project {
  root: string;
  /** The root and its worktrees. The longest comes first, since one may lie inside another. */
  checkouts: string[];
  targetFor: (file: AgentSummary) => Target;
  /** Undefined for an agent that `update` and `remove` do not know. */
  recordOf: (file: AgentSummary) => AgentRecord | undefined;
}

export function projectAt(cwd: string, env: NodeJS.ProcessEnv): Project {
  const root = projectRoot(cwd);
  const checkouts = [root, ...otherCheckouts(root)];
  checkouts.sort((left, right) => right.length - left.length);

  const targetFor = ({ scope }: AgentSummary): Target =>
    targetOf(scope === 'user' ? 'user' : 'project', cwd, env);
  const locks = new Map<string, Lock>();
  const recordOf = (file: AgentSummary): AgentRecord | undefined => {
    const target = targetFor(file);
    const lock = cached(locks, target.folder, () => readLock(target.folder));
    const name = file.name ?? '';
    const record = lock.agents[name];
    return record && recordedFile(target, name, record) === file.file ? record : undefined;
  };
  return { root, checkouts, targetFor, recordOf };
}
