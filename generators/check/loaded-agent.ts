import { buildPowers, type Guard, withGuard } from '../agent/powers/powers.ts';
import { IGNORED_IN_PLUGINS } from '../claude/fields.ts';
import { hookDefect } from '../claude/hook-shape.ts';
import { commandOf, hooksIn } from '../claude/hooks.ts';
import { behaviourOf } from '../claude/versions.ts';
import type { LoadedAgent } from './agent.ts';
import type { AgentSummary } from './checked-file.ts';
import { sessionAround } from './surroundings.ts';
import type { AgentFacts } from './verdict/agent.ts';
import { judgeProtection, type Protection } from './verdict/verdict.ts';

type Judged = 'fields' | 'hooks' | 'powers';

/**
 * Adds what Claude Code makes of an agent that loads, and how it is protected. It changes `source`
 * in place, because copying each of a thousand agents is slow.
 */
export function judgeAgent<Source extends Omit<AgentFacts, Judged>>(
  source: Source,
): Source & Pick<LoadedAgent, Judged | 'protection'> {
  const { name, agentFolder, version } = source;
  let { fields } = source.loaded;
  if (agentFolder.plugin) {
    const kept = Object.entries(fields).filter(([key]) => !IGNORED_IN_PLUGINS.includes(key));
    fields = Object.fromEntries(kept);
  }
  // A version that loads a file with malformed hooks drops them all.
  const hasHooks = fields.hooks && !hookDefect(fields, behaviourOf(version));
  const hooks = hasHooks ? hooksIn(fields.hooks) : [];
  const session = sessionAround(source);
  const facts = Object.assign(source, {
    fields,
    hooks,
    powers: buildPowers({ name, fields, version, hooks, session }),
  });
  const protection = judgeProtection(facts);
  const inSettings = protection.hooks.filter(({ settings, own }) => settings && !own);
  const powers = withGuard(facts.powers, guardFrom(protection), [...hooks, ...inSettings]);
  return Object.assign(facts, { protection, powers });
}

export function summarize(agent: LoadedAgent): AgentSummary {
  const { file, name, description, agentFolder, loaded, protection, powers } = agent;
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
