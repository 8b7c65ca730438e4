// An agent whose file git ignores is private. Its record goes to a second lock, and git's own list
// of ignored files, which is never committed, keeps that lock and the agent's policy out of commits.

import { join } from 'node:path';
import fs from 'fs-extra';
import { gitFolder, sharedGitFolder } from '../guard/git-files.ts';
import { type Lock, lockFile, privateLockFile } from '../lock/lock.ts';
import { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { askGit, askIgnored, findIgnoreRules, otherCheckouts } from '../shared/git.ts';
import { displayPath, findUp } from '../shared/paths.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { readText } from '../shared/read.ts';
import { shellLine } from '../shared/terminal/command-line.ts';
import type { Target } from '../wiring/target.ts';
import { type AgentChange, recordsAfter } from './agent-change.ts';
import { type Installed, recordedFile } from './installed.ts';
import { proposalFolder } from './merge/proposals.ts';
import type { Snapshot } from './snapshot.ts';

const COMMENT = '# Added by create-subagent for an agent that git ignores.\n';

/** The agents that are private after these changes. */
export async function findPrivateAgents(
  { target, lock }: Snapshot,
  changes: AgentChange[],
): Promise<string[]> {
  const records = recordsAfter(lock, changes);
  const changed = new Map(changes.map(({ name, agent }) => [name, agent]));
  const agents = Object.entries(records).map(([name, record]) => {
    const file = changed.get(name)?.path ?? recordedFile(target, name, record);
    const others = Object.keys(record.files ?? {}).map((path) => join(target.folder, path));
    return { name, file, recordedIn: [lockFile(target.folder), ...others] };
  });
  const paths = agents.flatMap(({ file, recordedIn }) => [file, ...recordedIn]);
  const isIgnored = await askIgnored(paths).catch((error) => {
    // A file that the user wrote is never recorded on a guess.
    if (changes.some(({ earlier, record }) => record?.adopted && !earlier)) throw error;
  });
  const wasPrivate = (name: string): boolean => lock.privateNames.includes(name);
  const found = agents.filter(({ name, file, recordedIn }) => {
    const isThere = changed.has(name) || fs.existsSync(file);
    if (!isIgnored || !isThere) return wasPrivate(name);
    return isIgnored(file) && (wasPrivate(name) || !recordedIn.every(isIgnored));
  });
  return found.map(({ name }) => name);
}

/** Leaves out a teammate's private agents, which a lock of format 2 lists like any other. */
export async function withoutTeammates(agents: Installed[], lock: Lock): Promise<Installed[]> {
  const absent = agents.filter(
    ({ name, file }) => !lock.privateNames.includes(name) && !fs.existsSync(file),
  );
  const paths = absent.flatMap(({ file, target }) => [file, lockFile(target.folder)]);
  const isIgnored = await askIgnored(paths).catch(() => () => false);
  const others = absent.filter(
    ({ file, target }) => isIgnored(file) && !isIgnored(lockFile(target.folder)),
  );
  return agents.filter((agent) => !others.includes(agent));
}

/** The change to git's list that turns the private files of `before` into those of `after`. */
export function planExclusions(target: Target, before: Lock, after: Lock): Plan {
  if (before.privateNames.length + after.privateNames.length === 0) return [];
  const { root, paths: wanted } = privateFiles(target, after);
  if (root === undefined) return [];
  const path = join(sharedGitFolder(root) ?? gitFolder(root), 'info', 'exclude');
  const current = readText(path);
  let text = current ?? '';
  // All worktrees share the list.
  const isElsewhere = (file: string): boolean =>
    otherCheckouts(root).some((checkout) => fs.existsSync(join(checkout, file)));
  for (const file of privateFiles(target, before).paths) {
    if (!wanted.includes(file) && !isElsewhere(file)) text = text.replace(exclusion(file), '');
  }
  const added = wanted.map(exclusion).filter((lines) => !text.includes(lines));
  return [{ path, before: current, after: added.join('') + text || undefined }];
}

/** Stops where git would commit a private file all the same. Gives warnings for tracked ones. */
export async function checkExclusions(target: Target, lock: Lock): Promise<string[]> {
  if (lock.privateNames.length === 0) return [];
  const { root, paths } = privateFiles(target, lock);
  if (root === undefined) return [];
  for (const { path, pattern, source, line } of await findIgnoreRules(root, paths)) {
    if (!pattern.startsWith('!')) continue;
    throw new UserError(
      `Nothing was written. git ignores an agent, but would track its file ${path} ("${pattern}" in ${source}:${line}).`,
      `Add the line /${path} at the end of the repo's .gitignore, then run the command again.`,
    );
  }
  const tracked = await askGit(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths]);
  if (tracked === '') return [];
  const command = shellLine(['git', 'rm', '--cached', ...tracked.split('\0').filter(Boolean)]);
  return [`git still tracks a file of an agent that it ignores. To stop that, run: ${command}`];
}

/** The paths start at `root`, the repo that holds the target's folder. */
function privateFiles(target: Target, lock: Lock): { root?: string; paths: string[] } {
  const folder = new Disk().realPath(target.folder);
  const root = findUp(folder, '.git');
  const files = lock.privateNames.flatMap((name) => [
    privateLockFile(folder),
    ...Object.keys(lock.agents[name]?.files ?? {}).map((file) => join(folder, file)),
    ...(lock.agents[name]?.adopted ? [] : [proposalFolder(folder, name)]),
  ]);
  // A script that a tracked agent needs too is no secret.
  const shared = Object.entries(lock.agents)
    .filter(([name]) => !lock.privateNames.includes(name))
    .flatMap(([, { files = {} }]) => Object.keys(files).map((file) => join(folder, file)));
  const own = [...new Set(files)].filter((file) => !shared.includes(file));
  return { root, paths: own.map((file) => displayPath(file, root ?? folder)) };
}

function exclusion(path: string): string {
  return `${COMMENT}/${path.replace(/[\\*?[]/g, '\\$&')}\n`;
}
