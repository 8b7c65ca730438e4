// Plans one tool's folder. `export`, `status` and every command that changes agents use this.
import { join } from 'node:path';
import { contentDigest } from '../agent/sameness.ts';
import { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { isWithin, packagePath } from '../shared/paths.ts';
import { changeTo, type FileChange, type Plan } from '../shared/plan/plan.ts';
import { normalized, readText } from '../shared/read.ts';
import { groupBy } from '../shared/values.ts';
import type { AgentDefinition, ExportAdapter } from './adapter.ts';
import { addHook, removeHook } from './hook-file.ts';
import { describeLosses } from './notes.ts';
import { exportedFile, planToolRecord, readToolRecord, type ToolRecord } from './record.ts';

interface ExportRequest {
  /** Exported agents that are named in neither list stay as they are. */
  write: AgentDefinition[];
  remove: string[];
  /** Leaves an edited file as it is, where otherwise it would be rewritten. */
  keepsEdits?: boolean;
}

export interface ToolPlan {
  adapter: ExportAdapter;
  plan: Plan;
  /** Those of the changes that overwrite or delete what no export wrote. */
  lostEdits: Plan;
  /** The part of the plan for the hook or plugin. */
  wiring: Plan;
  /** The edited files that stay, and those of them that are out of date. */
  edited: string[];
  kept: string[];
  before: ToolRecord;
  after: ToolRecord;
}

export function planToolExport(
  root: string,
  adapter: ExportAdapter,
  request: ExportRequest,
): ToolPlan {
  const { format } = adapter;
  refuseLinkedFolder(root, adapter);
  const before = readToolRecord(root, format);
  const after: ToolRecord = { agents: new Map(before.agents) };
  const lostEdits: Plan = [];
  const edited: string[] = [];
  const kept: string[] = [];

  /** Gives the change, and the digest to record. `recorded` is that of the last export. */
  const planFile = (path: string, text?: string, recorded?: string): [FileChange, string] => {
    const found = readText(path);
    const digest = text === undefined ? '' : contentDigest(path, text);
    const foundDigest = found === undefined ? undefined : contentDigest(path, found);
    const unchanged = { path, before: found, after: found };
    if (foundDigest === digest) return [unchanged, digest];
    const isEdited = found !== undefined && foundDigest !== recorded;
    if (isEdited && request.keepsEdits && text !== undefined) {
      edited.push(path);
      if (digest !== recorded) kept.push(path);
      return [unchanged, recorded ?? ''];
    }
    const change =
      text === undefined ? { ...unchanged, after: undefined } : changeTo(path, found, text);
    if (isEdited) lostEdits.push(change);
    return [change, digest];
  };

  const deletions = request.remove.map((name) => {
    after.agents.delete(name);
    return planFile(
      exportedFile(root, format, name),
      undefined,
      before.agents.get(name)?.digest,
    )[0];
  });
  const agentFiles = request.write.map((agent) => {
    refuseReservedName(agent.name, adapter);
    const { text, limits, notes } = format.write(agent);
    const file = exportedFile(root, format, agent.name);
    const [change, digest] = planFile(file, text, before.agents.get(agent.name)?.digest);
    after.agents.set(agent.name, {
      ...limits,
      notes: [...notes, ...describeLosses(agent, adapter)],
      digest,
    });
    return change;
  });

  const isUsed = after.agents.size > 0;
  const wiring: Plan = [];
  if (format.plugin) {
    const text = isUsed ? readText(packagePath('templates', format.plugin.template)) : undefined;
    const path = join(root, format.folder, format.plugin.file);
    const [change, digest] = planFile(path, text && normalized(text), before.plugin);
    wiring.push(change);
    after.plugin = digest;
  }
  if (format.hook) {
    const path = join(root, format.folder, format.hook.file);
    const found = readText(path);
    const { text, added } = isUsed
      ? addHook(path, found, format.hook.entry)
      : { text: removeHook(path, found, before.addedHook), added: undefined };
    wiring.push({ path, before: found, after: text });
    after.addedHook = added ?? before.addedHook;
  }

  // After a kill at any point, no agent is there without its limits.
  const record = planToolRecord(root, format, after);
  const shared = isUsed ? [record, ...wiring] : [...wiring, record];
  const plan = [...deletions, ...shared, ...agentFiles].filter(
    (change) => (change.before ?? change.after) !== undefined,
  );
  return { adapter, plan, lostEdits, wiring, edited, kept, before, after };
}

/** Each note once, after the agents that it concerns. Those in `known` are left out. */
export function listNotes(record: ToolRecord, known?: ToolRecord): string[] {
  const pairs = [...record.agents].flatMap(([name, { notes = [] }]) =>
    notes
      .filter((note) => !known?.agents.get(name)?.notes?.includes(note))
      .map((note) => ({ name, note })),
  );
  const byNote = groupBy(pairs, ({ note }) => note);
  return [...byNote].map(([note, some]) => `${some.map(({ name }) => name).join(', ')}: ${note}`);
}

/** Such a link often leads to Claude Code's agents, which the export would then overwrite. */
function refuseLinkedFolder(root: string, { title, format }: ExportAdapter): void {
  const disk = new Disk();
  const agents = join(root, format.agentsFolder);
  if (isWithin(disk.realPath(agents), join(disk.realPath(root), format.folder))) return;
  throw new UserError(
    `${agents} leads elsewhere through a link, so ${title}'s files cannot be written there.`,
    'Remove the link, then run the command again.',
  );
}

function refuseReservedName(name: string, { title, format }: ExportAdapter): void {
  if (!format.reservedNames?.includes(name)) return;
  throw new UserError(
    `Nothing was written. An agent named "${name}" would replace a part of ${title}'s main session.`,
    'Rename it, or name the other agents to export.',
  );
}
