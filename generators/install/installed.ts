import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import type { AgentRecord } from '../lock/lock.ts';
import { addToGroup } from '../shared/collections.ts';
import { UserError } from '../shared/errors.ts';
import { isWithin } from '../shared/paths.ts';
import { normalized, readText } from '../shared/read.ts';
import { inlineCommand } from '../shared/terminal/package-manager.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { GUARD_SCRIPT } from '../wiring/files.ts';
import { agentFile, agentsFolder, type Target } from '../wiring/target.ts';
import { foldersOf, presentAgents } from './agent-files.ts';
import type { Snapshot } from './snapshot.ts';

/** A generated or adopted agent as its lock has it. */
export interface Installed {
  name: string;
  record: AgentRecord;
  target: Target;
  /**
   * Where its file is now. Claude Code knows an agent by its name, so the user may have moved it.
   */
  file: string;
  /** The target's other agent files that have its name. */
  namesakes: string[];
  /** The target's other agent files whose hooks need its policy or script. */
  borrowers: string[];
}

/** The agents with these names, or all for none. */
export function installedAgents({ target, lock }: Snapshot, names: string[] = []): Installed[] {
  const { agents } = lock;
  const filesByName = new Map<string | undefined, string[]>();
  const filesByHookPath = new Map<string | undefined, string[]>();
  for (const { file, name, hookPaths } of presentAgents(target, foldersOf(target, agents))) {
    addToGroup(filesByName, name, file);
    for (const path of new Set(hookPaths)) addToGroup(filesByHookPath, path, file);
  }
  const wanted = names.length > 0 ? new Set(names) : Object.keys(agents);
  return [...wanted].map((name) => {
    const record = agents[name];
    if (!record) throw notGenerated(name, Object.keys(agents), target);
    const named = filesByName.get(name) ?? [];
    const file = currentFile(target, name, record, named);
    // A hand-written hook names the policy or script. The guard finds it by the agent's name.
    const wired = filesByHookPath.get(GUARD_SCRIPT) ?? [];
    const hookUsers = [
      ...(filesByHookPath.get(record.hook?.file) ?? []),
      ...named.filter((other) => other !== file && wired.includes(other)),
    ];
    return {
      name,
      record,
      target,
      file,
      namesakes: named.filter((other) => other !== file),
      borrowers: hookUsers.filter((other) => other !== file),
    };
  });
}

/** Where the agent's file was written, or last seen. */
export function recordedFile(target: Target, name: string, { adopted }: AgentRecord): string {
  return adopted ? join(target.folder, adopted.file) : agentFile(target, name);
}

/** `named` are the files that load under this name. */
function currentFile(target: Target, name: string, record: AgentRecord, named: string[]): string {
  const written = recordedFile(target, name, record);
  if (record.adopted) return named.includes(written) ? written : (named[0] ?? written);
  if (fs.existsSync(written)) return written;
  // A package's agent of this name is someone else's.
  return named.find((file) => isWithin(file, agentsFolder(target))) ?? written;
}

function notGenerated(name: string, known: string[], target: Target): UserError {
  const elsewhere =
    target.kind === 'user' ? 'For a project agent, drop --user.' : 'For user scope, add --user.';
  return new UserError(
    `"${name}" is not among the agents that were generated or adopted here.`,
    didYouMean(name, known, `${inlineCommand('status')} shows those that are. ${elsewhere}`),
  );
}

/**
 * A file without BOM and CRLF, to compare with what was generated. `file` may start from the
 * target's folder.
 */
export function localText(target: Target, file: string): string | undefined {
  const text = readText(resolve(target.folder, file));
  return text === undefined ? undefined : normalized(text);
}
