import { join } from 'node:path';
import { ownEntry } from '../../catalog/render/hook-entry.ts';
import { loadAgent } from '../../claude/loader.ts';
import { type AgentChange, obsolete, withKeptStub } from '../../install/agent-change.ts';
import type { Installed } from '../../install/installed.ts';
import { mergeAgent } from '../../install/merge.ts';
import {
  hasConflictMarkers,
  type Merged,
  mergeLines,
  type Side,
  type Versions,
} from '../../install/merge-lines.ts';
import { mergePolicy } from '../../install/policy-merge.ts';
import {
  isEdited,
  isForConflict,
  isForTemplate,
  proposalPath,
  proposalRemovals,
  proposalsOf,
} from '../../install/proposals.ts';
import type { AgentRecord } from '../../lock/lock.ts';
import { UserError } from '../../shared/errors.ts';
import { changeTo, type FileChange, type Plan } from '../../shared/plan/plan.ts';
import { normalized, readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { hookKindOf } from '../../wiring/hook-kinds.ts';

export interface Conflict {
  /** What both sides changed. */
  parts: string[];
  /** The merge with its markers. One that the user has begun to resolve is left as it is. */
  proposal: FileChange;
  /** Resolutions of an earlier conflict in this file. */
  outdated: string[];
}

type Strategy = (versions: Versions) => Merged;

interface FileMerge {
  change: FileChange;
  conflict?: Conflict;
  /** The resolved proposal that the change comes from. */
  resolution?: string;
}

/**
 * Merges an agent's files with their new versions. The change may be applied only without
 * conflicts.
 */
export function reconcile(
  agent: Installed,
  record: AgentRecord,
  prefer: Side | undefined,
  forced: string[],
): { change: AgentChange; conflicts: Conflict[] } {
  const { name, target, record: earlier } = agent;
  const merges: FileMerge[] = [];
  const files: Plan = [];
  for (const file of Object.keys({ ...earlier.files, ...record.files })) {
    const path = join(target.folder, file);
    const base = earlier.files?.[file];
    const template = record.files?.[file];
    if (template === undefined) {
      files.push(...obsolete(target, name, file, base));
      continue;
    }
    const merge = mergeFile(agent, path, base ?? '', template, strategyFor(file, record, prefer));
    merges.push(merge);
    files.push(merge.change);
  }

  const own = mergeFile(agent, agent.file, earlier.text, record.text, (versions) => {
    const hint = `${inlineCommand('check --fix')} may mend it. Or delete it, and update writes it anew.`;
    refuseUnloadable(versions.local, name, `${name}.md`, hint);
    const entries = { base: ownEntry(earlier), template: ownEntry(record) };
    return mergeAgent(versions, { prefer, forced, entries });
  });
  merges.push(own);
  const hint = `Mend it under merges/${name}/ if you resolved it there, or else in the agent.`;
  refuseUnloadable(own.change.after ?? '', name, `The merged ${name}.md`, hint);

  const resolutions = merges.flatMap(({ resolution }) => resolution ?? []);
  const cleanup = proposalRemovals(agent, resolutions);
  const kept = withKeptStub(record, earlier, target);
  return {
    change: { name, earlier, record: kept, agent: own.change, files, cleanup },
    conflicts: merges.flatMap(({ conflict }) => conflict ?? []),
  };
}

function strategyFor(file: string, { hook }: AgentRecord, prefer: Side | undefined): Strategy {
  const role = file === hook?.file ? hookKindOf(hook).installs : 'script';
  if (role === 'starter') return ({ local }) => ({ text: local, conflicts: [] });
  if (role === 'policy') return (versions) => mergePolicy(versions, prefer);
  return (versions) => mergeLines(versions, file, prefer);
}

function mergeFile(
  agent: Installed,
  path: string,
  base: string,
  template: string,
  strategy: Strategy,
): FileMerge {
  const before = readText(path);
  if (before === undefined) return { change: { path, before, after: template } };
  const local = normalized(before);
  const unchanged = { path, before, after: before };
  const proposals = proposalsOf(agent, path);

  // A run that was killed may have written the resolution, but not the lock.
  const applied = proposals.find((each) => each.text === local && isForTemplate(each, template));
  if (applied) return { change: unchanged, resolution: applied.path };

  const { text, conflicts: parts } = strategy({ base, local, template });
  if (parts.length === 0) return { change: changeTo(path, before, text) };

  const existing = proposals.find((each) => isForConflict(each, text));
  const begun = existing?.text.trim() ? existing : undefined;
  if (begun && !hasConflictMarkers(begun.text)) {
    return { change: changeTo(path, before, begun.text), resolution: begun.path };
  }

  const destination = existing?.path ?? proposalPath(agent, path, text, template);
  const proposal = changeTo(destination, readText(destination), begun?.text ?? text);
  const outdated = proposals.filter((each) => each !== existing && isEdited(each));
  return {
    change: unchanged,
    conflict: { parts, proposal, outdated: outdated.map((each) => each.path) },
  };
}

function refuseUnloadable(text: string, name: string, subject: string, hint: string): void {
  const agent = loadAgent(text);
  if (!agent.loads) throw new UserError(`${subject} does not load. ${agent.reason}`, hint);
  if (agent.name !== name) {
    throw new UserError(
      `${subject} is named "${agent.name}", but its guard and lock entry know it as "${name}".`,
      'Change the name back. For another name, create the agent again with --name.',
    );
  }
}
