import { basename, join } from 'node:path';
import { loadAgent } from '../claude/loader.ts';
import { Refusal } from '../errors.ts';
import { normalized, readText } from '../files/read.ts';
import { isGuardKind } from '../hooks/policy.ts';
import type { AgentRecord } from '../lock/lock.ts';
import { obsolete, type Revision } from '../lock/revision.ts';
import { changeTo, type FileChange, type Plan } from '../plan/plan.ts';
import { ownEntry } from '../render/hook-entry.ts';
import type { Installed } from './installed.ts';
import {
  hasConflictMarkers,
  type Merged,
  mergeAgent,
  mergeLines,
  type Side,
  type Versions,
} from './merge.ts';
import { mergePolicy } from './policy-merge.ts';
import { editedProposals, proposalPath, proposalRemovals } from './proposals.ts';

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
): { revision: Revision; conflicts: Conflict[] } {
  const { name, scope, record: earlier } = agent;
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
    const path = join(scope.folder, file);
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
    revision: {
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
  if (!agent.loads) throw new Refusal(`${subject} does not load. ${agent.reason}`, hint);
  if (agent.name !== name) {
    throw new Refusal(
      `${subject} is named "${agent.name}", but its guard and lock entry know it as "${name}".`,
      'Change the name back. For another name, create the agent again with --name.',
    );
  }
}
