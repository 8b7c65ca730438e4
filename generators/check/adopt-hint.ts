import { join } from 'node:path';
import { loadAgent } from '../claude/loader.ts';
import { readLock } from '../lock/lock.ts';
import { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath, isFolder, projectRoot } from '../shared/paths.ts';
import { addToGroup, cached } from '../shared/values.ts';
import { INSTALLED_FOLDERS, namesIn, walk } from '../shared/walk.ts';
import { policyKey } from '../wiring/files.ts';
import { allPackageFolders, findPackage } from '../wiring/packages.ts';
import {
  agentsFolder,
  leadsOutside,
  projectTarget,
  rootOf,
  type Target,
} from '../wiring/target.ts';
import type { LoadedAgent } from './agent.ts';
import { oncePerFolder } from './surroundings.ts';
import { guardingCommand } from './verdict/allow-command.ts';

const targetOf = oncePerFolder(({ agentFolder: { scope, root } }): Target => {
  return scope === 'user' ? { kind: 'user', folder: root } : projectTarget(projectRoot(root));
});

const exampleGlob = oncePerFolder((agent) => suggestGlob(rootOf(targetOf(agent))));

/** Whether a command in the working folder finds these agents without `--dir`. */
const isFromHere = oncePerFolder(
  (agent) => agent.agentFolder.inReach && projectRoot(agent.cwd) === rootOf(targetOf(agent)),
);

/** For each check and repo, the agent folders that would use each policy. It takes a long search. */
const foldersByPolicy = new WeakMap<Disk, Map<string, Map<string, string[]>>>();

/** Whether an agent in another folder of the repo has, or would have, this agent's policy. */
function sharesPolicy(agent: LoadedAgent): boolean {
  const { disk, agentFolder, name } = agent;
  const target = targetOf(agent);
  const repos = cached(foldersByPolicy, disk, () => new Map<string, Map<string, string[]>>());
  const policies = cached(repos, target.folder, () => findPolicyUsers(disk, target));
  return (policies.get(policyKey(name)) ?? []).some((folder) => folder !== agentFolder.folder);
}

function findPolicyUsers(disk: Disk, target: Target): Map<string, string[]> {
  const users = new Map<string, string[]>();
  const folders = [agentsFolder(target), ...allPackageFolders(target).map(({ folder }) => folder)];
  for (const folder of folders) {
    for (const { path } of walk(disk, folder, () => true)) {
      const loaded = path.endsWith('.md') ? loadAgent(disk.text(path) ?? '') : undefined;
      if (loaded?.loads) addToGroup(users, policyKey(loaded.name), folder);
    }
  }
  return users;
}

/** The words before the command, with what `adopt` would ask for first. */
function leadIn(agent: LoadedAgent, isInLock: boolean): string {
  const { file, agentFolder, disk } = agent;
  const target = targetOf(agent);
  if (agentFolder.scope === 'folder') return 'Once it is in .claude/agents, guard';
  if (isInLock || !agent.isLinked || !leadsOutside(disk, target, file)) return 'Guard';
  return 'Replace this link out of the project with a copy, then guard';
}

const namesInLock = oncePerFolder((agent): Set<string> => {
  try {
    return new Set(Object.keys(readLock(targetOf(agent).folder).agents));
  } catch (error) {
    // A broken lock is for `status` to report, and the hinted command would say so too.
    if (error instanceof UserError) return new Set();
    throw error;
  }
});

/** The flags that ask for each kind of guard. */
const FLAGS = {
  // `adopt` proposes a guard by itself, where `update` has to be told one.
  any: { adopt: [], update: ['--hook', 'read-only'] },
  'read-only': { adopt: ['--hook', 'read-only'], update: ['--hook', 'read-only'] },
  paths: { adopt: [], update: ['--hook', 'paths'] },
};

const USUAL_FOLDERS = ['src', 'lib', 'app', 'packages', 'docs'];

/** A folder of this project, as an example for `--allow-path`. */
export function suggestGlob(root: string): string | undefined {
  const isOwn = (name: string): boolean =>
    /^\w/.test(name) && !INSTALLED_FOLDERS.includes(name) && isFolder(join(root, name));
  const folder = [...USUAL_FOLDERS, ...namesIn(new Disk(), root).sort()].find(isOwn);
  return folder && `${folder}/**`;
}

/** The next step for an agent that needs a guard, with the exact command. */
export function adoptHint(agent: LoadedAgent, guard: keyof typeof FLAGS = 'any'): string {
  const { name, file, agentFolder, cwd } = agent;
  if (agentFolder.scope === 'plugin') {
    return "A plugin's agent can be guarded only by the plugin's hooks/hooks.json.";
  }
  const target = targetOf(agent);
  const isLoose = agentFolder.scope === 'folder';
  const isInPackage = !isLoose && findPackage(target, file) !== undefined;
  if (isInPackage && sharesPolicy(agent)) {
    return 'Another agent in this repo has its name. Give it one of its own, and it can be adopted.';
  }
  const isInLock = !isLoose && namesInLock(agent).has(name);
  const flags: string[] = [...FLAGS[guard][isInLock ? 'update' : 'adopt']];
  if (guard === 'paths') {
    const glob = agentFolder.scope === 'project' ? exampleGlob(agent) : undefined;
    flags.push('--allow-path', glob ?? 'GLOB');
  }
  if (agentFolder.scope === 'project' && !isFromHere(agent)) {
    flags.push('--dir', displayPath(agentFolder.root, cwd));
  }
  const command = guardingCommand({ name, target }, flags, isInLock);
  return `${leadIn(agent, isInLock)} it with: ${command}`;
}
