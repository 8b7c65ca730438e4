import type { Launch } from '../../check/verdict/launches.ts';
import type { RehearsedAgent } from '../../rehearsal/agent.ts';
import type { Call } from '../../rehearsal/ask-hook.ts';
import type { MockedClaude } from '../../rehearsal/mocked-claude.ts';
import { type Delegated, type DelegationRequest, delegate } from './delegate.ts';
import type { ScratchProject } from './scratch-project.ts';

type LaunchRequest = Omit<DelegationRequest, 'delegations'>;

export function requestFor(
  scratch: ScratchProject,
  { trusted, folder }: Launch,
  args: string[] = [],
): LaunchRequest {
  return {
    cwd: folder === 'root' ? scratch.project : scratch.subFolder,
    home: scratch.home,
    trusted: trusted ? scratch.repo : undefined,
    args: scratch.plugin ? [...args, '--plugin-dir', scratch.plugin] : args,
  };
}

/** The subagents share a session. The agent that the `agent` setting names gets one of its own. */
export async function startAgents(
  mocked: MockedClaude,
  request: LaunchRequest,
  callsByAgent: Map<RehearsedAgent, Call[]>,
): Promise<Map<RehearsedAgent, Delegated | undefined>> {
  const started = new Map<RehearsedAgent, Delegated | undefined>();
  const subagents = [...callsByAgent].filter(([{ powers }]) => !powers.isMainThread);
  if (subagents.length > 0) {
    const delegations = subagents.map(([{ name }, calls]) => ({ agent: name, calls }));
    const { delegated } = await delegate(mocked, { ...request, delegations });
    for (const [index, [agent]] of subagents.entries()) started.set(agent, delegated[index]);
  }
  for (const [agent, mainCalls] of callsByAgent) {
    if (!agent.powers.isMainThread) continue;
    const args = [...(request.args ?? []), '--settings', JSON.stringify({ agent: agent.name })];
    const run = await delegate(mocked, { ...request, args, delegations: [], mainCalls });
    started.set(agent, { seen: run.mainSeen, results: run.mainResults });
  }
  return started;
}
