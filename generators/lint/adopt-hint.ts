import { shellLine } from '../shared/terminal/shell.ts';
import type { LoadedAgent } from './agent.ts';

/** The next step for an agent that needs a guard. `flags` are those of `adopt`. */
export function adoptHint({ name, agentFolder }: LoadedAgent, flags: string[] = []): string {
  if (agentFolder.scope === 'plugin') {
    return "A plugin's agent can be guarded only by the plugin's hooks/hooks.json.";
  }
  const words = ['npx', 'create-subagent', 'adopt', name, ...flags];
  if (agentFolder.scope === 'user') words.push('--user');
  const lead = agentFolder.scope === 'folder' ? 'Once it is in .claude/agents, guard' : 'Guard';
  return `${lead} it with: ${shellLine(words)}`;
}
