import { dirname } from 'node:path';
import { readLock } from '../lock/lock.ts';
import { guardingCommand } from '../protection/allow-command.ts';
import { UserError } from '../shared/errors.ts';
import type { Target } from '../wiring/target.ts';
import type { AgentSource, LoadedAgent } from './agent.ts';
import { oncePerFolder } from './surroundings.ts';

function targetOf({ agentFolder }: AgentSource): Target {
  const kind = agentFolder.scope === 'user' ? 'user' : 'project';
  return { kind, folder: dirname(agentFolder.folder) };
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
  const { name, agentFolder } = agent;
  if (agentFolder.scope === 'plugin') {
    return "A plugin's agent can be guarded only by the plugin's hooks/hooks.json.";
  }
  const isLoose = agentFolder.scope === 'folder';
  const isInLock = !isLoose && namesInLock(agent).has(name);
  const flags = FLAGS[guard][isInLock ? 'update' : 'adopt'];
  const command = guardingCommand({ name, target: targetOf(agent) }, flags, isInLock);
  return `${isLoose ? 'Once it is in .claude/agents, guard' : 'Guard'} it with: ${command}`;
}
