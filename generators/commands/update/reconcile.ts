import { basename, join } from 'node:path';
import { loadAgent } from '../../claude/loader.ts';
import type { Installed } from '../../install/installed.ts';
import {
  hasConflictMarkers,
  type Merged,
  mergeAgent,
  mergeLines,
  type Side,
  type Versions,
} from '../../install/merge.ts';
import { type AgentChange, obsolete } from '../../install/plan.ts';
import { mergePolicy } from '../../install/policy-merge.ts';
import { editedProposals, proposalPath, proposalRemovals } from '../../install/proposals.ts';
import type { AgentRecord } from '../../lock/lock.ts';
import { changeTo, type FileChange, type Plan } from '../../plan/plan.ts';
import { ownEntry } from '../../render/hook-entry.ts';
import { UserError } from '../../shared/errors.ts';
import { normalized, readText } from '../../shared/read.ts';
import { isGuardKind } from '../../wiring/files.ts';

export interface Conflict {
  /** What both sides changed. */
  parts: string[];
  /** The merge with its markers. One that the user has begun to resolve is left as it is. */
  proposal: FileChange;
  /** Resolutions of an earlier conflict in this file. */
  outdated: string[];
}

/** Merges an agent's files with their new versions. The revision may be applied only if there are no conflicts. */
export function reconcile(
  agent: Installed,
  record: AgentRecord,
  prefer: Side | undefined,
  forced: string[],
): { agentChange: AgentChange; conflicts: Conflict[] } {
  const { name, target, record: earlier } = agent;
  const conflicts: Conflict[] = [];
  const applied: string[] = [];
  const merge = (
    path: string,
    base: string,
    template: string,
    strategy: (versions: Versions) => Merged,
  ): FileChange => {
    const before = readText(path);
    if (before === undefined) return { path, before, after: template };
    const { text, conflicts: parts } = strategy({ base, local: normalized(before), template });
    if (parts.length === 0) return changeTo(path, before, text);
    const proposal = proposalPath(agent, path, text);
    const resolution = readText(proposal);
    if (resolution?.trim() && !hasConflictMarkers(normalized(resolution))) {
      applied.push(proposal);
      return changeTo(path, before, normalized(resolution));
    }
    const outdated = editedProposals(agent).filter(
      (other) => other !== proposal && other.endsWith(`-${basename(path)}`),
    );
    conflicts.push({
      parts,
      outdated,
      proposal: {
        path: proposal,
        before: resolution,
        after: resolution?.trim() ? resolution : text,
      },
    });
    return { path, before, after: before };
  };

  const files = Object.keys({ ...earlier.files, ...record.files }).flatMap((file): Plan => {
    const path = join(target.folder, file);
    const [base, template] = [earlier.files?.[file], record.files?.[file]];
    if (template === undefined) return obsolete(path, base);
    const kind = file === record.hook?.file ? record.hook.kind : 'script';
    return [
      merge(path, base ?? '', template, (versions) => {
        if (kind === 'stub') return { text: versions.local, conflicts: [] };
        return isGuardKind(kind)
          ? mergePolicy(versions, prefer)
          : mergeLines(versions, file, prefer);
      }),
    ];
  });
  const merged = merge(agent.file, earlier.text, record.text, (versions) => {
    refuseUnloadable(
      versions.local,
      name,
      `${name}.md`,
      '`create-subagent check --fix` may mend it. Or delete it, and update writes it anew.',
    );
    return mergeAgent(versions, {
      prefer,
      forced,
      entries: { base: ownEntry(earlier), template: ownEntry(record) },
    });
  });
  refuseUnloadable(
    merged.after ?? '',
    name,
    `The merged ${name}.md`,
    `Mend it under merges/${name}/ if you resolved it there, or else in the agent.`,
  );
  return {
    agentChange: {
      name,
      record,
      agent: merged,
      files: [...files, ...proposalRemovals(agent, applied)],
    },
    conflicts,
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
