import { basename, dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import type { AgentSummary } from '../../check/checked-file.ts';
import { inspect, inspectAgents } from '../../check/inspect.ts';
import { loadAgent } from '../../claude/loader.ts';
import { adoptedFolders, type Lock } from '../../lock/lock.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath, isFolder, isWithin } from '../../shared/paths.ts';
import { readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { didYouMean } from '../../shared/terminal/suggest.ts';
import { pointerFile, policyFile, policyKey } from '../../wiring/files.ts';
import { allPackageFolders, findPackage } from '../../wiring/packages.ts';
import { agentsFolder, leadsOutside, type Target } from '../../wiring/target.ts';

/** Most file systems take 255 bytes, and the writer first stages a file under a longer name. */
const MAX_FILE_NAME_BYTES = 240;

export type FoundAgent = AgentSummary & { name: string };

/** The agents around, and where to adopt them. */
export interface Inventory {
  target: Target;
  lock: Lock;
  context: Context;
  /** Those that the target's guard can serve, loading or not. */
  agents: AgentSummary[];
  /** The same in the packages that Claude Code does not read from here. */
  outOfReach: AgentSummary[];
  elsewhere: AgentSummary[];
  /** The files of which `check` says that they look read-only, and are not. */
  claimReadOnly: Set<string | undefined>;
}

export function takeInventory(target: Target, lock: Lock, context: Context): Inventory {
  const { cwd, env } = context;
  const { agents, findings } = inspect({ cwd, env });
  const paths = [...allPackageFolders(target), ...adoptedFolders(target, lock.agents)]
    .filter(({ root, folder }) => !isWithin(cwd, root) && isFolder(folder))
    .map(({ folder }) => folder);
  const inPackages = paths.length > 0 ? inspect({ cwd, env, paths }) : undefined;
  findings.push(...(inPackages?.findings ?? []));
  const isInTarget = ({ file }: AgentSummary): boolean =>
    isWithin(file, agentsFolder(target)) || findPackage(target, file) !== undefined;
  const claims = findings.filter(({ rule }) => rule === 'read-only-can-write');
  return {
    target,
    lock,
    context,
    agents: agents.filter(isInTarget),
    outOfReach: inPackages?.agents ?? [],
    elsewhere: agents.filter((agent) => !isInTarget(agent)),
    claimReadOnly: new Set(claims.map(({ agentFile }) => agentFile)),
  };
}

export function isLoaded(agent: AgentSummary): agent is FoundAgent {
  return agent.name !== null;
}

/** The agent that a name, a file's path or a file's name means, if it can be adopted. */
export function findAgent(operand: string, inventory: Inventory): FoundAgent {
  const { cwd } = inventory.context;
  const agent =
    matchIn(inventory.agents, operand, cwd) ?? matchIn(inventory.outOfReach, operand, cwd);
  if (!agent) throw notFound(operand, inventory);
  const shown = displayPath(agent.file, cwd);
  if (!isLoaded(agent)) {
    const loaded = loadAgent(readText(agent.file) ?? '');
    throw new UserError(
      `${shown} does not load. ${loaded.loads ? '' : loaded.reason}`.trimEnd(),
      `Fix it first: ${inlineCommand('check')} says how, and \`check --fix\` may do it.`,
    );
  }
  refuseSharedPolicy(agent, inventory);
  const record = inventory.lock.agents[agent.name];
  if (record && !record.adopted) {
    throw new UserError(
      `${agent.name} was generated from the template ${record.template}, so it needs no adopting.`,
      `${inlineCommand('update')} changes its guard, and takes the same flags.`,
    );
  }
  refuseScript(agent, inventory);
  refuseOutsideLink(agent, inventory);
  return agent;
}

function matchIn(agents: AgentSummary[], operand: string, cwd: string): AgentSummary | undefined {
  return (
    agents.find(({ name }) => name === operand) ??
    agents.find(({ file }) => file === resolve(cwd, operand)) ??
    agents.find(({ file }) => [basename(file), basename(file, '.md')].includes(operand)) ??
    agents.find(({ name, fields }) => name === null && fields.name === operand)
  );
}

function notFound(operand: string, { target, context, agents, elsewhere }: Inventory): UserError {
  const { cwd, env } = context;
  const isFile = operand.endsWith('.md') && fs.existsSync(resolve(cwd, operand));
  const others = isFile ? inspectAgents({ cwd, env, paths: [operand] }) : elsewhere;
  const other = matchIn(others, operand, cwd);
  const folder = displayPath(agentsFolder(target), cwd);

  if (other ? other.scope === 'plugin' : operand.includes(':')) {
    return new UserError(
      `${operand} is a plugin's agent, and Claude Code ignores the hooks of those.`,
      `Copy its file to ${folder}, and adopt the copy.`,
    );
  }
  if (other?.scope === 'user') {
    return new UserError(`${operand} is in user scope, not in this project.`, 'Add --user.');
  }
  if (other?.scope === 'project' && target.kind === 'user') {
    return new UserError(`${operand} is in a project, not in user scope.`, 'Drop --user.');
  }
  if (other) {
    return new UserError(
      `${operand} lies in ${displayPath(dirname(other.file), cwd)}, but the guard serves ${folder}.`,
      'Move its file there. For an agent of another project, name that project with --dir.',
    );
  }
  const names = agents.filter(isLoaded).map(({ name }) => name);
  const hint = didYouMean(operand, names, `${inlineCommand('check')} lists the agents.`);
  const unloaded = agents.length - names.length;
  const perhaps =
    unloaded > 0 ? ` It may be in a file that does not load (${unloaded} there).` : '';
  return new UserError(`No agent in ${folder} is named "${operand}".${perhaps}`, hint);
}

/** The guard finds a policy by the agent's name, in the whole repo. */
function refuseSharedPolicy(agent: FoundAgent, inventory: Inventory): void {
  const { target, lock, agents, outOfReach, context } = inventory;
  // Examples and fixtures often hold copies of the root's agents, and must not hold those back.
  const isInPackage = findPackage(target, agent.file) !== undefined;
  const adoptedFile = lock.agents[agent.name]?.adopted?.file;
  const rivals = outOfReach.filter(
    ({ file }) => isInPackage || displayPath(file, target.folder) === adoptedFile,
  );
  const key = policyKey(agent.name);
  const twin = [...agents, ...rivals].find(
    (each) => each !== agent && isLoaded(each) && policyKey(each.name) === key,
  );
  if (twin) {
    const [first, second] = [agent, twin].map(({ file }) => displayPath(file, context.cwd));
    throw new UserError(
      `${first} and ${second} would share one policy, as their names are "${agent.name}" and "${twin.name}".`,
      'Give one of them another name, or delete it.',
    );
  }
  if (Buffer.byteLength(basename(policyFile(agent.name))) > MAX_FILE_NAME_BYTES) {
    throw new UserError('Its name is too long for the name of its policy file.', 'Shorten it.');
  }
}

/** The hook would run the guard in place of the agent's own script. */
function refuseScript({ name }: FoundAgent, { target, context }: Inventory): void {
  const pointer = join(target.folder, pointerFile(name));
  if (!fs.existsSync(pointer)) return;
  throw new UserError(
    `${displayPath(pointer, context.cwd)} has a script judge ${name}, and a policy would replace it.`,
    'Delete that file if the agent should have a policy instead.',
  );
}

/** Other projects may link to the same file, and there the hook would refuse every call. */
function refuseOutsideLink({ file }: FoundAgent, { target, context }: Inventory): void {
  if (!leadsOutside(new Disk(), target, file)) return;
  const real = fs.realpathSync(file);
  throw new UserError(
    `${displayPath(file, context.cwd)} is a link to ${real}, outside this project.`,
    'Replace the link with a copy of that file, and adopt the copy.',
  );
}
