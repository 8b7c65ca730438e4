import { loadAgent } from '../claude/loader.ts';
import { readLock } from '../lock/lock.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath, projectRoot } from '../shared/paths.ts';
import { walk } from '../shared/walk.ts';
import { policyKey } from '../wiring/files.ts';
import { allPackageFolders, packageOf } from '../wiring/packages.ts';
import {
  agentsFolder,
  leadsOutside,
  projectTarget,
  rootOf,
  type Target,
} from '../wiring/target.ts';
import type { AgentSource, LoadedAgent } from './agent.ts';
import { oncePerFolder } from './surroundings.ts';
import { guardingCommand } from './verdict/allow-command.ts';

function targetOf({ agentFolder: { scope, root } }: AgentSource): Target {
  return scope === 'user' ? { kind: 'user', folder: root } : projectTarget(projectRoot(root));
}

/** The keys of the policies that the agents of the repo's other folders have, or would have. */
const keysElsewhere = oncePerFolder((agent): Set<string> => {
  const { disk, agentFolder } = agent;
  const target = targetOf(agent);
  const folders = [agentsFolder(target), ...allPackageFolders(target).map(({ folder }) => folder)];
  const names = folders
    .filter((folder) => folder !== agentFolder.folder)
    .flatMap((folder) => walk(disk, folder, () => true))
    .filter(({ path }) => path.endsWith('.md'))
    .map(({ path }) => loadAgent(disk.text(path) ?? ''))
    .flatMap((loaded) => (loaded.loads ? loaded.name : []));
  return new Set(names.map(policyKey));
});

/** The words before the command, with what `adopt` would ask for first. */
function leadIn(agent: LoadedAgent, isInLock: boolean): string {
  const { file, agentFolder, disk } = agent;
  const target = targetOf(agent);
  if (agentFolder.scope === 'folder') return 'Once it is in .claude/agents, guard';
  if (isInLock || !leadsOutside(disk, target, file)) return 'Guard';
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
  paths: {
    adopt: ['--allow-path', 'src/**'],
    update: ['--hook', 'paths', '--allow-path', 'src/**'],
  },
};

/** The next step for an agent that needs a guard, with the exact command. */
export function adoptHint(agent: LoadedAgent, guard: keyof typeof FLAGS = 'any'): string {
  const { name, file, agentFolder, cwd } = agent;
  if (agentFolder.scope === 'plugin') {
    return "A plugin's agent can be guarded only by the plugin's hooks/hooks.json.";
  }
  const target = targetOf(agent);
  const isLoose = agentFolder.scope === 'folder';
  const isInPackage = !isLoose && packageOf(target, file) !== undefined;
  if (isInPackage && keysElsewhere(agent).has(policyKey(name))) {
    return 'Another agent in this repo has its name. Give it one of its own, and it can be adopted.';
  }
  const isInLock = !isLoose && namesInLock(agent).has(name);
  const flags = [...FLAGS[guard][isInLock ? 'update' : 'adopt']];
  const isFromHere = agentFolder.inReach && projectRoot(cwd) === rootOf(target);
  if (agentFolder.scope === 'project' && !isFromHere) {
    flags.push('--dir', displayPath(agentFolder.root, cwd));
  }
  const command = guardingCommand({ name, target }, flags, isInLock);
  return `${leadIn(agent, isInLock)} it with: ${command}`;
}
