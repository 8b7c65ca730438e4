import { join } from 'node:path';
import fs from 'fs-extra';
import { isSameContent } from '../agent/sameness.ts';
import type { RenderedAgent } from '../catalog/render/agent.ts';
import { acceptedPolicy } from '../catalog/render/policy.ts';
import { loadAgent } from '../claude/loader.ts';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import type { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import {
  actionOf,
  changeTo,
  effective,
  type FileChange,
  type Plan,
  planDeletion,
} from '../shared/plan/plan.ts';
import { readContent, readText } from '../shared/read.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { digest } from '../shared/values.ts';
import { pointerFile, policyFile } from '../wiring/files.ts';
import { hookKindOf } from '../wiring/hook-kinds.ts';
import { agentFile, type Target } from '../wiring/target.ts';
import { skillFolder, withoutProjectSkills } from './skills.ts';
import type { Snapshot } from './snapshot.ts';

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
  /** The user's text that the change overwrites or deletes, as changes to show. */
  lostEdits?: Plan;
  /** Its file is written anew, so what was wrong with the old one excuses nothing. */
  replaces?: boolean;
  /** Set if the agent is renamed. `earlier` is then the record under this name. */
  former?: { name: string; file: string };
  /** Changes to other files, planned from the disk as the rest of the plan leaves it. */
  followUp?: (disk: Disk) => Plan;
}

export function changesFiles({
  earlier,
  record,
  former,
  agent,
  files,
  cleanup = [],
}: AgentChange): boolean {
  const isAccepted = earlier && record && acceptedPolicy(earlier) !== acceptedPolicy(record);
  return (
    !earlier ||
    former !== undefined ||
    isAccepted ||
    effective([agent, ...files, ...cleanup]).length > 0
  );
}

export function recordsAfter(lock: Lock, changes: AgentChange[]): Lock['agents'] {
  // No prototype, since an adopted agent may be called "__proto__".
  const records: Lock['agents'] = Object.assign(Object.create(null), lock.agents);
  for (const { name, record, former } of changes) {
    if (former) delete records[former.name];
    if (record) records[name] = record;
    else delete records[name];
  }
  return records;
}

export function ownFiles({ agent, files }: AgentChange): Plan {
  return [agent, ...files];
}

/**
 * Takes away a file that is no longer generated, unless the user has edited it. An edited policy or
 * pointer would go on judging the agent, so it is set aside under another name.
 */
export function obsolete(target: Target, agent: string, file: string, generated?: string): Plan {
  const deletion = planDeletion(join(target.folder, file));
  const { path, before } = deletion;
  if (before === undefined) return [];
  if (generated !== undefined && isSameContent(path, before, generated)) return [deletion];
  if (file !== policyFile(agent) && file !== pointerFile(agent)) return [];
  const aside = `${path}.${digest(before).slice(0, 8)}.old`;
  return [{ path: aside, before: readText(aside), after: before }, deletion];
}

/** Writes a rendered agent over whatever is there. A stub stays, and so do edits to a skill. */
export function planReplacement(rendered: RenderedAgent, snapshot: Snapshot): AgentChange {
  const { target, lock } = snapshot;
  const { name } = rendered;
  const record = withoutProjectSkills(rendered.record, target, lock);
  const earlier = lock.agents[name];
  refuseToReplaceAdopted(name, snapshot);
  const files: Plan = [];
  for (const file of Object.keys({ ...earlier?.files, ...record.files })) {
    const path = join(target.folder, file);
    const before = readContent(path);
    const text = record.files?.[file];
    const isStarter = hookKindOf(record.hook).installs === 'starter' && file === record.hook?.file;
    if (text === undefined) files.push(...obsolete(target, name, file, earlier?.files?.[file]));
    else if (isStarter || (skillFolder(file) && isRecorded(lock, file, text)))
      files.push({ path, before, after: before ?? text });
    else files.push(changeTo(path, before, text));
  }
  const path = agentFile(target, name);
  const agent = changeTo(path, readText(path), record.text);
  const lostEdits = [...files, agent].filter((file) => actionOf(file) === 'change');
  const kept = withKeptStub(record, earlier, target);
  return { name, earlier, record: kept, files, agent, lostEdits, replaces: true };
}

/** Whether some agent has this version of a file. Several agents can preload one skill. */
export function isRecorded({ agents }: Lock, file: string, text: string): boolean {
  const versions = Object.values(agents).flatMap(({ files }) => files?.[file] ?? []);
  return versions.some((version) => isSameContent(file, version, text));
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
  if (original === undefined || !fs.existsSync(join(target.folder, hook.file))) return record;
  return { ...record, files: { ...files, [hook.file]: original } };
}

/** The lock has no copy of an adopted agent's prompt, so not even --force may write over it. */
function refuseToReplaceAdopted(name: string, { target, lock }: Snapshot): void {
  for (const [other, { adopted }] of Object.entries(lock.agents)) {
    if (!adopted) continue;
    const hasItsFile = join(target.folder, adopted.file) === agentFile(target, name);
    if (other !== name && !hasItsFile) continue;
    throw new UserError(
      `Nothing was written: ${name} would replace ${other}, an agent of your own that is adopted.`,
      'Give the new agent another name with --name.',
    );
  }
}

/** `subject` names the text in the error. */
export function refuseUnloadable(text: string, name: string, subject: string, hint: string): void {
  const agent = loadAgent(text);
  if (!agent.loads) throw new UserError(`${subject} does not load. ${agent.reason}`, hint);
  if (agent.name !== name) {
    throw new UserError(
      `${subject} is named "${agent.name}", but its guard and lock entry know it as "${name}".`,
      `Change the name back, then use ${inlineCommand('rename')}.`,
    );
  }
}
