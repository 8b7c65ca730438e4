import { IGNORED_IN_PLUGINS, modelOf } from '../claude/fields.ts';
import { hookDefect } from '../claude/hook-shape.ts';
import { hooksIn } from '../claude/hooks.ts';
import type { LoadResult } from '../claude/loader.ts';
import type { Settings } from '../claude/settings.ts';
import { effectiveTools } from '../claude/tools.ts';
import { behaviourOf } from '../claude/versions.ts';
import type { AgentSource, LoadedAgent } from './agent.ts';
import type { AgentSummary } from './checked-file.ts';
import { guardLabel, guardsInSettings, ownWiring } from './guard.ts';
import type { Violation } from './rule.ts';

/** Works out what the rules need to know of an agent that loads. */
export function loadedAgent(
  source: AgentSource,
  loaded: LoadResult & { loads: true },
  settings: Settings,
): LoadedAgent {
  const { name, description } = loaded;
  const kept = ([key]: [string, unknown]): boolean => !IGNORED_IN_PLUGINS.includes(key);
  const fields = source.agentFolder.plugin
    ? Object.fromEntries(Object.entries(loaded.fields).filter(kept))
    : loaded.fields;
  const hooks =
    fields.hooks && !hookDefect(fields, behaviourOf(source.version)) ? hooksIn(fields.hooks) : [];
  const settingsGuards = guardsInSettings(settings, name, hooks, source);
  const powers = effectiveTools(fields, source.version);
  return { name, description, fields, powers, hooks, settings, settingsGuards, ...source };
}

export function summaryOf(agent: LoadedAgent, violations: Violation[]): AgentSummary {
  const { file, name, description, powers, agentFolder, loaded } = agent;
  return {
    file,
    name,
    scope: agentFolder.scope,
    folder: agentFolder.folder,
    active: true,
    description,
    model: modelOf(agent.fields),
    tools: powers.tools,
    allTools: powers.all,
    guard: guardLabel(agent, violations),
    wiring: ownWiring(agent),
    fields: loaded.fields,
  };
}
