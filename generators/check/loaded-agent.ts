import { buildPowers, type Guard } from '../agent/powers/powers.ts';
import { commandOf } from '../claude/hooks.ts';
import type { LoadResult } from '../claude/loader.ts';
import type { Settings } from '../claude/settings.ts';
import type { AgentSource, LoadedAgent } from './agent.ts';
import type { AgentSummary } from './checked-file.ts';
import { absentMcpTools } from './rules/references.ts';
import { effectiveParts } from './verdict/agent.ts';
import { type Protection, protectionOf } from './verdict/verdict.ts';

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
  const { file, name, description, agentFolder, loaded, protection, fields, version } = agent;
  const inSettings = protection.hooks.filter(({ settings, own }) => settings && !own);
  const powers = buildPowers({
    fields,
    version,
    guard: guardFrom(protection),
    hooks: [...agent.hooks, ...inSettings],
    absentTools: absentMcpTools(agent),
    project: agentFolder.scope === 'project' ? agentFolder.root : agent.cwd,
  });
  return {
    file,
    name,
    scope: agentFolder.scope,
    folder: agentFolder.folder,
    active: true,
    description,
    model: powers.model,
    tools: powers.toolsHere,
    allTools: powers.all,
    guard: protection.label,
    powers,
    protection,
    fields: loaded.fields,
  };
}

function guardFrom({ label, policy, wiring }: Protection): Guard {
  const entries = wiring?.entries.filter(({ own }) => own?.form !== 'altered');
  return {
    label,
    policy: label === 'broken' ? undefined : policy,
    script: wiring?.program?.kind === 'script' ? wiring.program.script : undefined,
    hasStartCheck: wiring?.startCheck,
    commands: entries?.map(commandOf),
  };
}
