import { basename, dirname, join } from 'node:path';
import fs from 'fs-extra';
import { nameProblem } from '../../catalog/render/agent.ts';
import { ownEntry } from '../../catalog/render/hook-entry.ts';
import { acceptedPolicy } from '../../catalog/render/policy.ts';
import { Sources } from '../../catalog/sources/open.ts';
import { loadAgent } from '../../claude/loader.ts';
import { type AgentChange, withKeptStub } from '../../install/agent-change.ts';
import { presentAgents } from '../../install/agent-files.ts';
import {
  asRenamed,
  type Installed,
  installedAgents,
  refuseIfBorrowed,
} from '../../install/installed.ts';
import { mergeAgent } from '../../install/merge/agent.ts';
import { readOwnFile } from '../../install/own-files.ts';
import { findMemories, withRenaming } from '../../install/rename/change.ts';
import { renameText } from '../../install/rename/record.ts';
import { isAsRecorded, renderAgain, templateIn } from '../../install/render-again.ts';
import type { Snapshot } from '../../install/snapshot.ts';
import type { Context } from '../../shared/command.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { askIgnored } from '../../shared/git.ts';
import { displayPath } from '../../shared/paths.ts';
import { changeTo, planWrite } from '../../shared/plan/plan.ts';
import { normalized, readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { policyKey } from '../../wiring/files.ts';
import { identifyCommand } from '../../wiring/identify.ts';
import { rootOf } from '../../wiring/target.ts';

/** The change that renames an agent. It throws where that would lose or expose something. */
export async function planRename(
  snapshot: Snapshot,
  from: string,
  to: string,
  context: Context,
): Promise<AgentChange> {
  const { cwd } = context;
  const agent = findAgent(snapshot, from, to, cwd);
  const change = withRenaming(agent, await planOwnFiles(agent, context), cwd);
  await refuseLosses(agent, change, cwd);
  return change;
}

/** The agent under its new name, at the place where its file will be. */
function findAgent(snapshot: Snapshot, from: string, to: string, cwd: string): Installed {
  const { target, lock } = snapshot;
  const problem = from === to ? `The agent is named "${to}" already.` : nameProblem(to);
  if (problem) throw new UsageError(problem, 'Choose another name, such as api-reviewer.');
  const [found] = installedAgents(snapshot, [from]) as [Installed];
  const old = found.former ?? found;
  if (identifyCommand(ownEntry(old.record)?.hooks[0]?.command)?.form === 'format-1') {
    const message = `${from} has the hook of the first release.`;
    throw new UserError(message, `Run ${inlineCommand('update')} first.`);
  }
  const isNamed = (name = ''): boolean => policyKey(name) === policyKey(to) && name !== old.name;
  const rival = presentAgents(target, lock.agents).find(({ name }) => isNamed(name));
  const isTaken = Object.keys(lock.agents).some(isNamed);
  // The user may have renamed the file already.
  const isDoneByHand = rival?.name === to && old.isGone && (!found.former || found.name === to);
  if (isTaken || (rival && !isDoneByHand)) {
    throw new UserError(`There is an agent named "${to}" already.`, 'Choose another name.');
  }
  const source = rival?.file ?? found.file;
  const text = readText(source);
  if (text === undefined || !loadAgent(text).loads) {
    const message = `${displayPath(source, cwd)} is gone, or does not load.`;
    throw new UserError(message, `${inlineCommand('status')} says how to get it back.`);
  }
  if (found.former && found.name !== to) {
    const message = `${old.name} was renamed to ${found.name} by hand, and the lock does not know yet.`;
    throw new UserError(message, `Run ${inlineCommand('update')} first.`);
  }
  refuseIfBorrowed([old], cwd, 'renamed');
  // A link stays in place, since the file behind it is not ours to move.
  const follows = basename(source) === `${old.name}.md` && !fs.lstatSync(source).isSymbolicLink();
  const file = follows ? join(dirname(source), `${to}.md`) : source;
  return asRenamed({ ...old, file: source, isGone: false }, to, file);
}

/** The agent's file, policy and scripts under the new name, with the user's edits. */
async function planOwnFiles(agent: Installed, context: Context): Promise<AgentChange> {
  const { name, file, target, former = agent } = agent;
  const record = await renderUnderNewName(agent, context);
  let text = renameText(readText(former.file) ?? '', name, target.kind);
  if (record.text !== agent.record.text) {
    const versions = { base: agent.record.text, local: normalized(text), template: record.text };
    text = changeTo(file, text, mergeAgent(versions, { prefer: 'local' }).text).after ?? text;
  }
  const files = Object.entries(record.files ?? {}).map(([path, generated]) =>
    planWrite(join(target.folder, path), readOwnFile(agent, path) ?? generated),
  );
  const { mode } = fs.statSync(former.file);
  const own = { path: file, before: readText(file), after: text, mode };
  return { name, earlier: former.record, record, agent: own, files };
}

/**
 * A template can put the name into the prompt. It is rendered again only if it has not changed,
 * since other changes are for `update` to show.
 */
async function renderUnderNewName(
  agent: Installed,
  context: Context,
): Promise<Installed['record']> {
  const { record, target, former = agent } = agent;
  if (record.adopted) return record;
  const quiet = { ...context, cwd: rootOf(target), interactive: false };
  try {
    const source = await new Sources(quiet).recorded(record.source, target);
    const template = await templateIn(source, agent);
    const changes = { editedPolicy: acceptedPolicy(record) };
    const before = await renderAgain(former, template, quiet, changes);
    if (!isAsRecorded(before, former)) return record;
    return withKeptStub(await renderAgain(agent, template, quiet, changes), record, target);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return record;
  }
}

/** Nothing is written over, and nothing that git ignores gets a name that git would track. */
async function refuseLosses(agent: Installed, change: AgentChange, cwd: string): Promise<void> {
  const { former = agent, file, target } = agent;
  const moves = [
    { from: former.file, to: file },
    ...findMemories(agent, change.agent.after ?? '', cwd),
  ];
  const oldFiles = Object.keys(former.record.files ?? {}).map((path) => join(target.folder, path));
  const hasOldFiles = oldFiles.every((path) => fs.existsSync(path));
  const isNew = (path: string): boolean => !oldFiles.includes(path) && hasOldFiles;
  const wanted = [
    ...moves.filter(({ from, to }) => from !== to).map(({ to }) => to),
    ...change.files.map(({ path }) => path).filter(isNew),
  ];
  const taken = wanted.find((path) => fs.existsSync(path));
  if (taken) {
    const message = `Nothing was renamed: ${displayPath(taken, cwd)} exists already.`;
    throw new UserError(message, 'Move it away, or choose another name.');
  }
  const isIgnored = await askIgnored(moves.flatMap(({ from, to }) => [from, to])).catch(
    () => () => false,
  );
  const exposed = moves.find(({ from, to }) => isIgnored(from) && !isIgnored(to));
  if (!exposed) return;
  const [from, to] = [exposed.from, exposed.to].map((path) => displayPath(path, cwd));
  throw new UserError(
    `Nothing was renamed: git ignores ${from}, but would track ${to}.`,
    'Have git ignore the new name too, then run the command again.',
  );
}
