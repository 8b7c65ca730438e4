// The only files that the guard writes. They are empty, and lie outside the project.
// - A proof tells the start check that this Claude Code process runs the entries in its settings.
// - A mark tells those entries that an agent's frontmatter hook judges a tool, so they need not.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt, configFolder, listFolder, pluginName } from './files.ts';
import { fileStem, isExport, PROOF_FOLDER, type TargetKind } from './names.ts';
import type { HookCall } from './protocol.ts';

const PROOF_LIFE_MS = 2 * 60 * 1000;
const KEPT_FOR_MS = 24 * 60 * 60 * 1000;

export function proofName(source: TargetKind, folder: string): string {
  return sessionFileName(isExport(source) ? `${source}-${pluginName(folder)}` : source);
}

export function proofLine(proof: string): string {
  return `Guard: ${proof}`;
}

/** Uses the first folder that can be written. An agent that starts anew also loses its marks. */
export function leaveProof(proof: string, { agentId }: HookCall): void {
  for (const folder of proofFolders()) {
    attempt(() => fs.mkdirSync(folder, { recursive: true, mode: 0o700 }));
    if (!ownStats(folder)?.isDirectory()) continue;
    for (const file of listFolder(folder)) {
      const isMark = path.basename(file).startsWith(sessionFileName(`${agentId}.`));
      if (isMark || !isYoungerThan(KEPT_FOR_MS, ownStats(file))) attempt(() => fs.rmSync(file));
    }
    if (touch(path.join(folder, proof))) return;
  }
}

export function hasProofFile(proof: string): boolean {
  return proofFolders().some((folder) => ownFile(folder, proof) !== undefined);
}

export function hasFreshProof(proof: string): boolean {
  return proofFolders().some((folder) => isYoungerThan(PROOF_LIFE_MS, ownFile(folder, proof)));
}

/** Marks never lie in the temporary folder, where a policy may let the agent itself write. */
export function markAsJudged({ agentId, tool }: HookCall): void {
  const folder = mainFolder();
  if (!agentId || !ownStats(folder)?.isDirectory()) return;
  const mark = sessionFileName(`${agentId}.${tool}`);
  if (!ownFile(folder, mark)) touch(path.join(folder, mark));
}

export function isJudgedByFrontmatter({ agentId, tool }: HookCall): boolean {
  return ownFile(mainFolder(), sessionFileName(`${agentId}.${tool}`)) !== undefined;
}

function sessionFileName(ending: string): string {
  const { CLAUDE_CODE_SESSION_ID: session, CLAUDE_PID: pid } = process.env;
  return fileStem(`${session}-${pid}.${ending}`);
}

function mainFolder(): string {
  return path.join(configFolder(), PROOF_FOLDER);
}

/**
 * The others serve where the user's folder is read-only. /tmp comes before TMPDIR, which Claude
 * Code's sandbox changes for the start check.
 */
function proofFolders(): string[] {
  const user = process.getuid?.();
  const temporary = user === undefined ? [os.tmpdir()] : ['/tmp', os.tmpdir()];
  const name = `${PROOF_FOLDER}-${user ?? 'proofs'}`;
  return [mainFolder(), ...temporary.map((folder) => path.join(folder, name))];
}

/** Undefined unless this user owns it. A link is not followed. */
function ownStats(file: string): fs.Stats | undefined {
  const stats = attempt(() => fs.lstatSync(file, { throwIfNoEntry: false }));
  return stats && stats.uid === (process.getuid?.() ?? stats.uid) ? stats : undefined;
}

function ownFile(folder: string, name: string): fs.Stats | undefined {
  const stats = ownStats(folder)?.isDirectory() ? ownStats(path.join(folder, name)) : undefined;
  return stats?.isFile() ? stats : undefined;
}

function isYoungerThan(ms: number, stats: fs.Stats | undefined): boolean {
  return stats !== undefined && Date.now() - stats.mtimeMs < ms;
}

function touch(file: string): boolean {
  try {
    fs.appendFileSync(file, '', { mode: 0o600 });
    fs.utimesSync(file, new Date(), new Date());
    return true;
  } catch {
    return false;
  }
}
