// The entries in a settings file fire for every agent. This decides whose calls are judged.
import { refuse } from '../refusal.ts';
import { isReplacedInProject, namesGuard } from './definitions.ts';
import { pluginName } from './files.ts';
import { hasJudge, judge } from './judge.ts';
import type { TargetKind } from './names.ts';
import { isJudgedByFrontmatter, leaveProof, proofName } from './proofs.ts';
import type { HookCall } from './protocol.ts';
import { passedStartCheck, teammateType } from './transcripts.ts';

/** Throws a Refusal, or returns what to print. `source` and `folder` are those of the target. */
export function dispatch(call: HookCall, source: TargetKind, folder: string): string | undefined {
  if (call.tool === 'Agent') {
    if (source === 'plugin') refusePluginTeammate(call, folder);
    return undefined;
  }
  if (call.agent === undefined || isJudgedByFrontmatter(call)) return undefined;

  const agent = teammateType(call) ?? call.agent;
  // A plugin judges only its own agents, and no other source judges those.
  const isOurs =
    source === 'plugin' ? agent.startsWith(`${pluginName(folder)}:`) : !agent.includes(':');
  if (!isOurs) return undefined;
  // A renamed copy of a guarded agent names the guard, but has no policy.
  const isGuarded = hasJudge(agent, folder) || namesGuard(agent, folder);
  const proof = proofName(source, folder);
  if (call.tool === undefined) {
    // Only Claude Code runs the start check.
    if (isGuarded && !call.dialect) leaveProof(proof, call);
    return undefined;
  }
  // An agent from another folder (--add-dir) can pass the start check on a proof left for ours.
  if (!isGuarded && !passedStartCheck(call, proof)) return undefined;
  if (source === 'user' && isReplacedInProject(agent)) return undefined;
  return judge(call, agent, folder);
}

/** Some versions give a plugin's agent every tool, and no prompt, when it runs as a teammate. */
function refusePluginTeammate({ input }: HookCall, folder: string): void {
  const plugin = pluginName(folder);
  if (input?.name && String(input.subagent_type).startsWith(`${plugin}:`)) {
    refuse(`the agents of ${plugin} cannot be teammates`, 'Call it again without "name".');
  }
}
