// What `rename` does beside the agent's own files. `update` does the same after a rename by hand.

import { dirname, join, relative } from 'node:path';
import fs from 'fs-extra';
import { fieldsOf } from '../../agent/frontmatter.ts';
import { findReferences } from '../../agent/references/find.ts';
import { planRenaming } from '../../agent/references/reference.ts';
import { isSameContent } from '../../agent/sameness.ts';
import { isValid } from '../../claude/fields.ts';
import { type MemoryScope, memoryFolder } from '../../guard/index.ts';
import { Disk } from '../../shared/disk.ts';
import { type Plan, planDeletion } from '../../shared/plan/plan.ts';
import { readContent } from '../../shared/read.ts';
import { walk } from '../../shared/walk.ts';
import { findPackage } from '../../wiring/packages.ts';
import { rootOf, targetOf } from '../../wiring/target.ts';
import type { AgentChange } from '../agent-change.ts';
import type { Installed } from '../installed.ts';
import { planProposalRemovals } from '../merge/proposals.ts';
import { renamePath } from './record.ts';

interface Move {
  from: string;
  to: string;
  /** The old folder stays, since others use it too. */
  copies?: boolean;
}

/** Completes a change to an agent under its new name: the old files go, and what names it follows. */
export function withRenaming(agent: Installed, change: AgentChange, cwd: string): AgentChange {
  const { former, name, target } = agent;
  if (!former) return change;
  const memories = findMemories(agent, change.agent.after ?? '', cwd);
  return {
    ...change,
    earlier: former.record,
    former,
    cleanup: [
      ...(change.cleanup ?? []),
      ...memories.filter(({ to }) => !fs.existsSync(to)).flatMap(planMove),
      ...(former.isGone || former.file === agent.file ? [] : [planDeletion(former.file)]),
      ...planOldFiles(agent, former),
      ...planProposalRemovals(former),
    ],
    followUp: (disk) => planRenaming(findReferences(disk, target), former.name, name),
  };
}

/** Deletes the files under the old name, but not one that was edited beside its copy. */
export function planOldFiles({ name, target }: Installed, former: Installed): Plan {
  return Object.entries(former.record.files ?? {}).flatMap(([file, generated]) => {
    const renamed = renamePath(file, { from: former.name, to: name });
    const deletion = planDeletion(join(target.folder, file));
    if (renamed === file || deletion.before === undefined) return [];
    const isMoving = !fs.existsSync(join(target.folder, renamed));
    return isMoving || isSameContent(file, deletion.before, generated) ? deletion : [];
  });
}

/** The memory folders that a renamed agent with this text has under its old name. */
export function findMemories(agent: Installed, text: string, cwd: string): Move[] {
  const { former, name, target, file } = agent;
  const { memory } = fieldsOf(text);
  if (!former || !isValid('memory', memory)) return [];
  const scope = memory as MemoryScope;
  const root = rootOf(target.kind === 'user' ? targetOf('project', cwd, process.env) : target);
  const bases = [root, cwd, join(root, findPackage(target, file) ?? '')];
  const folders = new Set(bases.map((base) => memoryFolder(scope, former.name, base)));
  // In the home folder, agents of that name in other projects share the memory.
  const copies = scope === 'user' && target.kind !== 'user';
  return [...folders]
    .filter((from) => fs.existsSync(from))
    .map((from) => ({
      from,
      to: memoryFolder(scope, name, dirname(dirname(dirname(from)))),
      copies,
    }));
}

function planMove({ from, to, copies }: Move): Plan {
  const files = walk(new Disk(), from, () => true).filter(({ obstacle }) => !obstacle);
  return files.flatMap(({ path }) => {
    const content = readContent(path);
    const { mode } = fs.statSync(path);
    const copy = { path: join(to, relative(from, path)), before: undefined, after: content, mode };
    const deletion = { path, before: content, after: undefined };
    return copies ? [copy] : [copy, deletion];
  });
}
