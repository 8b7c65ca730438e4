import { modelOf } from '../claude/fields.ts';
import type { LoadResult } from '../claude/loader.ts';
import type { Settings } from '../claude/settings.ts';
import { hostShell } from '../claude/shell.ts';
import { toolsHere } from '../claude/tools.ts';
import type { AgentSource, LoadedAgent } from './agent.ts';
import type { AgentSummary } from './checked-file.ts';
import { absentMcpTools } from './rules/references.ts';
import { effectiveParts } from './verdict/agent.ts';
import { protectionOf } from './verdict/verdict.ts';

/** Works out what the rules need to know of an agent that loads. */
export function loadedAgent(
  source: AgentSource,
  loaded: LoadResult & { loads: true },
  settings: Settings,
): LoadedAgent {
  const { name, description } = loaded;
  const { fields, hooks, powers } = effectiveParts(
    loaded.fields,
    source.agentFolder,
    source.version,
  );
  const facts = { name, description, fields, hooks, powers, settings, ...source };
  return Object.assign(facts, { protection: protectionOf(facts) });
}

export function summaryOf(agent: LoadedAgent): AgentSummary {
  const { file, name, description, powers, agentFolder, loaded, protection } = agent;
  const absentTools = absentMcpTools(agent);
  const tools = hostShell() === 'posix' ? powers.tools : toolsHere(agent.fields, agent.version);
  return {
    file,
    name,
    scope: agentFolder.scope,
    folder: agentFolder.folder,
    active: true,
    description,
    model: modelOf(agent.fields),
    tools: tools.filter((tool) => !absentTools.includes(tool)),
    absentTools,
    allTools: powers.all,
    guard: protection.label,
    protection,
    fields: loaded.fields,
  };
}
