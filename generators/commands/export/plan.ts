import { basename, dirname, join } from 'node:path';
import { contentDigest } from '../../agent/sameness.ts';
import { AGENTS_FOLDER } from '../../claude/folders.ts';
import {
  type ExportRecord,
  exportRecordChange,
  readExportRecord,
} from '../../lock/export-record.ts';
import { Disk } from '../../shared/disk.ts';
import { isWithin } from '../../shared/paths.ts';
import {
  actionOf,
  changeTo,
  effective,
  type FileChange,
  inSafeOrder,
  type Plan,
} from '../../shared/plan/plan.ts';
import {
  decodeContent,
  encodeContent,
  isEncoded,
  normalized,
  readContent,
} from '../../shared/read.ts';
import { digest } from '../../shared/values.ts';
import { refuseIgnoredParts } from '../../wiring/git.ts';
import { sharedDigest } from '../../wiring/shared-files.ts';
import { startCheckFolder, startCheckIn } from '../../wiring/start-check.ts';
import { agentsFolder, type ExportTarget } from '../../wiring/target.ts';
import type { ExportedFile, ExportedFiles, PortableAgent } from './agent.ts';
import { hooksChange, manifestChange, marketplaceChange, versionOf } from './manifests.ts';
import { agentPath, agentsJson, exportedFiles, README } from './render.ts';

export interface ExportPlan {
  plan: Plan;
  version: string;
  /** The changes that would lose an edit, or a file that no export wrote. */
  conflicts: Plan;
  /** The folder's README is the user's, and does not say how to install the plugin. */
  lacksInstallCommands: boolean;
}

/** A change, with the digest of what the last export left in that file. */
interface RecordedChange {
  change: FileChange;
  recorded: string | undefined;
}

export function planExport(
  target: ExportTarget,
  agents: PortableAgent[],
  force: boolean,
): ExportPlan {
  const { folder, jsonFile } = target;
  const earlier = readExportRecord(folder);
  const wanted = exportedFiles(target, agents);
  const content = exportDigest(wanted);
  const isRepeat = content === earlier.content;
  const { writes, files, usersReadme } = planWrites(folder, wanted, earlier, { force, isRepeat });
  const record: ExportRecord = { files, json: undefined, content };
  if (jsonFile) {
    const file = { text: agentsJson(target, agents) };
    writes.push({ change: writing(jsonFile, file), recorded: earlier.json });
    record.json = digestFile(jsonFile, file);
  }
  const gone = Object.keys(earlier.files).filter((path) => !(path in wanted));
  const removals = gone.flatMap((path) => {
    const change = deleting(join(folder, path));
    return change ? { change, recorded: earlier.files[path] } : [];
  });

  const all = changesOf([...writes, ...removals]);
  const agentFiles = all.filter(
    ({ path }) => path === jsonFile || isWithin(path, agentsFolder(target)),
  );
  const support = all.filter((change) => !agentFiles.includes(change));
  const changes = inSafeOrder(agentFiles, [...support, hooksChange(target)]);
  const version = versionOf(target, effective(changes).length > 0 || !isRepeat);
  const agentPaths = jsonFile ? [] : agents.map(agentPath);
  const manifests = [manifestChange(target, version, agentPaths, gone)];
  if (!jsonFile) manifests.push(marketplaceChange(target, version));
  return {
    // The record lands last, so a run after a kill still sees that the version is behind.
    plan: [...changes, ...manifests, exportRecordChange(folder, record)],
    version,
    conflicts: changesOf([...writes, ...removals].filter(losesEdit)),
    lacksInstallCommands: usersReadme?.includes('plugin install') === false,
  };
}

/** `files` are the digests for the new record. `usersReadme` is set if the user's README stays. */
function planWrites(
  folder: string,
  wanted: ExportedFiles,
  earlier: ExportRecord,
  { force, isRepeat }: { force: boolean; isRepeat: boolean },
): { writes: RecordedChange[]; files: ExportRecord['files']; usersReadme?: string } {
  const writes: RecordedChange[] = [];
  const files: ExportRecord['files'] = {};
  let usersReadme: string | undefined;
  for (const [path, file] of Object.entries(wanted)) {
    const change = writing(join(folder, path), file);
    // A source that is also the plugin has its skills in place already, and they stay its own.
    if (file.origin === change.path) continue;
    const recorded = earlier.files[path];
    const isUsers = losesEdit({ change, recorded });
    if (path === README && isUsers && !(force && recorded)) {
      usersReadme = change.before;
      if (recorded) files[path] = recorded;
      continue;
    }
    // With nothing new to write, a file keeps the layout that a formatter gave it.
    if (isRepeat && !isUsers) change.after = change.before ?? change.after;
    writes.push({ change, recorded });
    files[path] = digestFile(path, file);
  }
  return { writes, files, usersReadme };
}

function changesOf(recorded: RecordedChange[]): Plan {
  return recorded.map(({ change }) => change);
}

/** A plugin is installed from a clone, which has only what git tracks. */
export function refuseIgnoredGuard(target: ExportTarget, plan: Plan): Promise<void> {
  const paths = plan.filter(({ after }) => after !== undefined).map(({ path }) => path);
  const below = (folder: string): string[] =>
    paths.filter((path) => isWithin(path, join(target.folder, folder)));
  const parts = [...below('hooks'), ...below(startCheckFolder(target.kind))];
  return refuseIgnoredParts(target, below(AGENTS_FOLDER), parts);
}

function writing(path: string, { text, executable }: ExportedFile): FileChange {
  const plain = normalized(text);
  const change = changeTo(path, readContent(path), plain);
  const keepsSavedForm = text !== plain && actionOf(change) !== 'unchanged';
  return { ...change, after: keepsSavedForm ? text : change.after, executable };
}

function deleting(path: string): FileChange | undefined {
  const content = new Disk().readBytes(path, Infinity);
  if ('failure' in content) return undefined;
  return { path, before: encodeContent(content.bytes), after: undefined };
}

function losesEdit({ change, recorded }: RecordedChange): boolean {
  const { path, before } = change;
  if (before === undefined || actionOf(change) === 'unchanged') return false;
  return digestFile(path, { text: before }) !== recorded;
}

function exportDigest(files: ExportedFiles): string {
  const texts = Object.entries(files).map(([path, { text }]) => [
    path,
    isEncoded(text) ? asLatin1(text) : normalized(text),
  ]);
  return digest(JSON.stringify(texts));
}

/** The start check's skill is recorded as in a project's lock, so that `check` reads both alike. */
function digestFile(path: string, { text }: ExportedFile): string {
  if (isEncoded(text)) return digest(asLatin1(text));
  const isStartCheck = startCheckIn(basename(dirname(path))) !== undefined;
  return isStartCheck ? sharedDigest(path, text) : contentDigest(path, text);
}

/** The form in which export records have the digest of a binary file. */
function asLatin1(encoded: string): string {
  return decodeContent(encoded).toString('latin1');
}
