import { join } from 'node:path';
import fs from 'fs-extra';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath, isWithin } from '../shared/paths.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { addToGroup } from '../shared/values.ts';
import { GUARD_SCRIPT } from '../wiring/files.ts';
import { agentFile, agentsFolder, type Target } from '../wiring/target.ts';
import { presentAgents } from './agent-files.ts';
import { findRenamed } from './rename/recognise.ts';
import { renameRecord } from './rename/record.ts';
import type { Snapshot } from './snapshot.ts';

/** A generated or adopted agent as its lock has it. */
export interface Installed {
  name: string;
  record: AgentRecord;
  target: Target;
  lock: Lock;
  /**
   * Where its file is now. Claude Code knows an agent by its name, so the user may have moved it.
   */
  file: string;
  /** No file loads under its name. */
  isGone: boolean;
  /** Set if it is renamed, and the lock does not know yet: the agent as the lock has it. */
  former?: Installed;
  /** The target's other agent files that have its name. */
  namesakes: string[];
  /** The target's other agent files whose hooks need its policy or script. */
  borrowers: string[];
}

/** The agents with these names, or all for none. One that was renamed by hand has either name. */
export function installedAgents({ target, lock }: Snapshot, names: string[] = []): Installed[] {
  const present = presentAgents(target, lock.agents);
  const filesByName = new Map<string | undefined, string[]>();
  const filesByHookPath = new Map<string | undefined, string[]>();
  for (const { file, name, hookPaths } of present) {
    addToGroup(filesByName, name, file);
    for (const path of new Set(hookPaths)) addToGroup(filesByHookPath, path, file);
  }
  let unknown = present.filter(({ name }) => name !== undefined && !lock.agents[name]);
  const all = Object.entries(lock.agents).map(([name, record]): Installed => {
    const named = filesByName.get(name) ?? [];
    const file = currentFile(target, name, record, named);
    const namesakes = named.filter((other) => other !== file);
    // A hand-written hook names the policy or script. The guard finds it by the agent's name.
    const wired = filesByHookPath.get(GUARD_SCRIPT) ?? [];
    const borrowers = [
      ...(filesByHookPath.get(record.hook?.file) ?? []).filter((other) => other !== file),
      ...namesakes.filter((other) => wired.includes(other)),
    ];
    const isGone = named.length === 0;
    const agent = { name, record, target, lock, file, isGone, namesakes, borrowers };
    const renamed = isGone ? findRenamed(agent, unknown) : undefined;
    if (!renamed?.name) return agent;
    unknown = unknown.filter((other) => other.name !== renamed.name);
    return asRenamed(agent, renamed.name, renamed.file);
  });
  if (names.length === 0) return all;
  const found = names.map((name) => {
    const agent = all.find((each) => each.name === name || each.former?.name === name);
    if (!agent) throw notGenerated(name, Object.keys(lock.agents), target);
    return agent;
  });
  return [...new Set(found)];
}

/** The agent under another name, with its file at `file`. */
export function asRenamed(former: Installed, name: string, file: string): Installed {
  const { target } = former;
  const renaming = { from: former.name, to: name };
  const record = renameRecord(
    former.record,
    renaming,
    displayPath(file, target.folder),
    target.kind,
  );
  return { ...former, name, record, file, former, isGone: false, borrowers: [] };
}

/** `verb` says what was to become of these agents. */
export function refuseIfBorrowed(agents: Installed[], cwd: string, verb: string): void {
  const files = new Set(agents.map(({ file }) => file));
  for (const { name, borrowers } of agents) {
    const borrower = borrowers.find((file) => !files.has(file));
    if (borrower === undefined) continue;
    throw new UserError(
      `Nothing was ${verb}: ${displayPath(borrower, cwd)} uses the hook of ${name}.`,
      'Take that hook out of it, or delete it, then run the command again.',
    );
  }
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
