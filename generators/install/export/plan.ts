import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { exportRecordChange, readExportRecord } from '../../lock/export-record.ts';
import { actionOf, changeTo, effective, type FileChange, type Plan } from '../../plan/plan.ts';
import { digest } from '../../shared/digest.ts';
import { Disk } from '../../shared/disk.ts';
import { isWithin } from '../../shared/paths.ts';
import { normalized, readBinary, readText } from '../../shared/read.ts';
import { sharedDigest } from '../../wiring/shared-files.ts';
import { startCheckIn } from '../../wiring/start-check.ts';
import type { ExportTarget } from '../../wiring/target.ts';
import { agentsFolder } from '../../wiring/target.ts';
import { type ExportedFile, exportedFile, type PortableAgent } from './agent.ts';
import { hooksChange, manifestChange, marketplaceChange, versionOf } from './manifests.ts';
import { agentPath, agentsJson, exportedFiles, README } from './render.ts';

export interface ExportPlan {
  plan: Plan;
  version: string;
  /** The changes that would lose an edit, or a file that no export wrote. */
  conflicts: Plan;
  /** The folder's README is someone else's, or was edited, and stays. */
  keepsReadme: boolean;
}

export function planExport(
  target: ExportTarget,
  agents: PortableAgent[],
  force: boolean,
): ExportPlan {
  const { folder, jsonFile } = target;
  const earlier = readExportRecord(folder);
  const wanted = exportedFiles(target, agents);
  const files: Record<string, string> = {};
  const written: Plan = [];
  const conflicts: Plan = [];
  const plan = (change: FileChange, recorded: string | undefined): FileChange => {
    if (losesEdit(change, recorded)) conflicts.push(change);
    return change;
  };

  let keepsReadme = false;
  for (const [path, file] of Object.entries(wanted)) {
    const change = writing(join(folder, path), file);
    const recorded = earlier.files[path];
    // A source that is also the plugin has its skills in place already, and they stay its own.
    if (file.origin === change.path) continue;
    if (path === README && losesEdit(change, recorded) && !(force && recorded)) {
      keepsReadme = true;
      if (recorded) files[path] = recorded;
      continue;
    }
    written.push(plan(change, recorded));
    files[path] = digestOf(path, file);
  }
  const gone = Object.keys(earlier.files).filter((path) => !(path in wanted));
  const removed = gone.flatMap((path) => {
    const change = deleting(join(folder, path));
    return change ? plan(change, earlier.files[path]) : [];
  });
  let json: string | undefined;
  if (jsonFile) {
    const text = agentsJson(target, agents);
    written.push(plan(writing(jsonFile, { text }), earlier.json));
    json = digestOf(jsonFile, { text });
  }

  // After a kill at any point, no agent is there without its guard.
  const isAgent = ({ path }: FileChange): boolean =>
    path === jsonFile || isWithin(path, agentsFolder(target));
  const content = [
    removed.filter(isAgent),
    written.filter((change) => !isAgent(change)),
    hooksChange(target),
    written.filter(isAgent),
    removed.filter((change) => !isAgent(change)),
  ].flat();
  // The record lands last, so a run after a kill still sees that the version is behind.
  const differs = effective(content).length > 0 || !isDeepStrictEqual(files, earlier.files);
  const version = versionOf(target, differs);
  const agentPaths = jsonFile ? [] : agents.map(agentPath);
  const manifests = [manifestChange(target, version, agentPaths, gone)];
  if (!jsonFile) manifests.push(marketplaceChange(target, version));
  const record = exportRecordChange(folder, { files, json });
  return { plan: [...content, ...manifests, record], version, conflicts, keepsReadme };
}

function writing(path: string, { text, binary, executable }: ExportedFile): FileChange {
  if (binary) return { path, before: readBinary(path), after: text, binary };
  return { ...changeTo(path, readText(path), text), executable };
}

function deleting(path: string): FileChange | undefined {
  const content = new Disk().readBytes(path, Infinity);
  if ('failure' in content) return undefined;
  const { text, binary } = exportedFile(content.bytes);
  return { path, before: binary ? text : readText(path), after: undefined, binary };
}

function losesEdit(change: FileChange, recorded: string | undefined): boolean {
  const { path, before, binary } = change;
  if (before === undefined || actionOf(change) === 'unchanged') return false;
  return digestOf(path, { text: before, binary }) !== recorded;
}

/** The start check's skill is recorded as in a project's lock, so that `check` reads both alike. */
function digestOf(path: string, { text, binary }: ExportedFile): string {
  if (binary) return digest(text);
  const isStartCheck = startCheckIn(basename(dirname(path))) !== undefined;
  return isStartCheck ? sharedDigest(path, text) : digest(normalized(text));
}
