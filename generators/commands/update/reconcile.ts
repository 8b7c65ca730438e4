import { join } from 'node:path';
import { ownEntry } from '../../catalog/render/hook-entry.ts';
import { acceptedPolicy, withEditedPolicy } from '../../catalog/render/policy.ts';
import {
  type AgentChange,
  obsolete,
  refuseUnloadable,
  withKeptStub,
} from '../../install/agent-change.ts';
import type { Installed } from '../../install/installed.ts';
import { mergeAgent } from '../../install/merge/agent.ts';
import {
  hasConflictMarkers,
  type Merged,
  mergeLines,
  type Side,
  type Versions,
} from '../../install/merge/lines.ts';
import { mergePolicy } from '../../install/merge/policy.ts';
import {
  isEdited,
  isForConflict,
  isForTemplate,
  planProposalRemovals,
  proposalPath,
  readProposals,
} from '../../install/merge/proposals.ts';
import { readAgentFile, readOwnFile } from '../../install/own-files.ts';
import type { AgentRecord, Overrides } from '../../lock/lock.ts';
import { changeTo, type FileChange, type Plan } from '../../shared/plan/plan.ts';
import { normalized, readContent, readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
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
 * conflicts. `render` is called again with a policy that the user has edited, so that the prompt
 * tells of it.
 */
export async function reconcile(
  agent: Installed,
  render: (editedPolicy?: string) => Promise<AgentRecord>,
  { prefer, overrides: typed }: { prefer: Side | undefined; overrides: Overrides },
): Promise<{ change: AgentChange; conflicts: Conflict[] }> {
  const { name, target, record: earlier } = agent;
  let record = await render();
  const merges: FileMerge[] = [];
  const files: Plan = [];
  for (const [file, template] of Object.entries(record.files ?? {})) {
    const isPolicy = file === record.hook?.file && hookKindOf(record.hook).installs === 'policy';
    const base = (isPolicy && earlier.uneditedPolicy) || (earlier.files?.[file] ?? '');
    const local = readOwnFile(agent, file) ?? (isPolicy ? acceptedPolicy(earlier) : undefined);
    const strategy: Strategy = isPolicy
      ? (versions) => mergePolicy(versions, prefer, typed)
      : strategyFor(file, record, prefer);
    const merge = mergeFile(agent, join(target.folder, file), { base, local, template }, strategy);
    merges.push(merge);
    files.push(merge.change);
    const { after } = merge.change;
    const hasEdit = isPolicy && after !== template && withEditedPolicy(record, after) !== record;
    if (hasEdit) record = await render(after);
  }
  for (const [file, base] of Object.entries(earlier.files ?? {})) {
    if (record.files?.[file] === undefined) files.push(...obsolete(target, name, file, base));
  }

  const local = readAgentFile(agent);
  const texts = { base: earlier.text, local: local && normalized(local), template: record.text };
  const forced = Object.keys(typed.fields ?? {});
  const own = mergeFile(agent, agent.file, texts, (versions) => {
    const hint = `${inlineCommand('check --fix')} may repair it. Or delete it, and update writes it anew.`;
    refuseUnloadable(versions.local, name, `${name}.md`, hint);
    const entries = { base: ownEntry(earlier), template: ownEntry(record) };
    return mergeAgent(versions, { prefer, forced, entries });
  });
  merges.push(own);
  const hint = `Fix it under merges/${name}/ if you resolved it there, or else in the agent.`;
  const { before, after = '' } = own.change;
  if (after !== before) refuseUnloadable(after, name, `The merged ${name}.md`, hint);

  const resolutions = merges.flatMap(({ resolution }) => resolution ?? []);
  const cleanup = planProposalRemovals(agent, resolutions);
  const kept = withKeptStub(record, earlier, target);
  return {
    change: { name, earlier, record: kept, agent: own.change, files, cleanup },
    conflicts: merges.flatMap(({ conflict }) => conflict ?? []),
  };
}

function strategyFor(file: string, { hook }: AgentRecord, prefer: Side | undefined): Strategy {
  const isStub = file === hook?.file && hookKindOf(hook).installs === 'starter';
  if (isStub) return ({ local }) => ({ text: local, conflicts: [] });
  return (versions) => mergeLines(versions, file, prefer);
}

function mergeFile(
  agent: Installed,
  path: string,
  { base, local, template }: { base: string; local: string | undefined; template: string },
  strategy: Strategy,
): FileMerge {
  const before = readContent(path);
  if (local === undefined) return { change: { path, before, after: template } };
  const unchanged = { path, before, after: before };
  if (before === base && base === template) return { change: unchanged };
  const proposals = readProposals(agent, path);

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
