import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isSameContent } from '../agent/sameness.ts';
import type { RenderedAgent } from '../catalog/render/agent.ts';
import { type AgentRecord, readLock } from '../lock/lock.ts';
import { digest } from '../shared/digest.ts';
import { UserError } from '../shared/errors.ts';
import { changeTo, deletionOf, type FileChange, type Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { pointerFile, policyFile } from '../wiring/files.ts';
import { hookKindOf } from '../wiring/hook-kinds.ts';
import { agentFile, type Target } from '../wiring/target.ts';

/** What is to become of one agent. */
export interface AgentChange {
  name: string;
  /** Its record in the lock when this change was worked out. */
  earlier: AgentRecord | undefined;
  /** Undefined if the agent goes. */
  record: AgentRecord | undefined;
  agent: FileChange;
  /** The other files that are its alone. */
  files: Plan;
  /**
   * Files that a rerun would need if this run were killed, so they go only after the lock is
   * written.
   */
  cleanup?: Plan;
}

export function ownFilesOf({ agent, files }: AgentChange): Plan {
  return [agent, ...files];
}

/**
 * Takes away a file that is no longer generated, unless the user has edited it. An edited policy or
 * pointer would go on judging the agent, so it is set aside under another name.
 */
export function obsolete(target: Target, agent: string, file: string, generated?: string): Plan {
  const deletion = deletionOf(join(target.folder, file));
  const { path, before } = deletion;
  if (before === undefined) return [];
  if (generated !== undefined && isSameContent(path, before, generated)) return [deletion];
  if (file !== policyFile(agent) && file !== pointerFile(agent)) return [];
  const aside = `${path}.${digest(before).slice(0, 8)}.old`;
  return [{ path: aside, before: readText(aside), after: before }, deletion];
}

/** Writes a rendered agent over whatever is there. Only a stub stays, since it is the user's. */
export function replacementOf(
  { name, record }: RenderedAgent,
  earlier: AgentRecord | undefined,
  target: Target,
): AgentChange {
  refuseToReplaceAdopted(name, target);
  const files: Plan = [];
  for (const file of Object.keys({ ...earlier?.files, ...record.files })) {
    const path = join(target.folder, file);
    const before = readText(path);
    const text = record.files?.[file];
    const isStarter = hookKindOf(record.hook).installs === 'starter' && file === record.hook?.file;
    if (text === undefined) files.push(...obsolete(target, name, file, earlier?.files?.[file]));
    else if (isStarter) files.push({ path, before, after: before ?? text });
    else files.push(changeTo(path, before, text));
  }
  const path = agentFile(target, name);
  const agent = changeTo(path, readText(path), record.text);
  return { name, earlier, record: withKeptStub(record, earlier, target), files, agent };
}

/** A stub is never rewritten, so the lock keeps the text that it started from, to tell edits by. */
export function withKeptStub(
  record: AgentRecord,
  earlier: AgentRecord | undefined,
  target: Target,
): AgentRecord {
  const { hook, files } = record;
  if (!hook || hookKindOf(hook).installs !== 'starter') return record;
  const original = earlier?.files?.[hook.file];
  if (original === undefined || !existsSync(join(target.folder, hook.file))) return record;
  return { ...record, files: { ...files, [hook.file]: original } };
}

/** The lock has no copy of an adopted agent's prompt, so not even --force may write over it. */
function refuseToReplaceAdopted(name: string, target: Target): void {
  for (const [other, { adopted }] of Object.entries(readLock(target.folder).agents)) {
    if (!adopted) continue;
    const hasItsFile = join(target.folder, adopted.file) === agentFile(target, name);
    if (other !== name && !hasItsFile) continue;
    throw new UserError(
      `Nothing was written: ${name} would replace ${other}, an agent of your own that is adopted.`,
      'Give the new agent another name with --name.',
    );
  }
}
