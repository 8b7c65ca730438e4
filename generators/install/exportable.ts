// The agents that an export starts from, and what keeps one from being exported.
import { join } from 'node:path';
import type { Finding } from '../check/finding.ts';
import { type AgentSummary, inspect } from '../check/inspect.ts';
import { isOld } from '../check/verdict/wiring.ts';
import { GUARD_EVENTS } from '../claude/hook-shape.ts';
import { hooksIn } from '../claude/hooks.ts';
import type { AgentRecord } from '../lock/lock.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { identifyCommand } from '../wiring/identify.ts';
import { agentsFolder, rootOf, type Target } from '../wiring/target.ts';

const RESTRICTING_MODES = ['plan', 'dontAsk'];

export interface SourceAgent extends AgentSummary {
  name: string;
  record: AgentRecord | undefined;
  /** What `check` calls an error in it. */
  errors: Finding[];
}

/** An export is for other people, so the exporting user's own agents and settings have no say. */
export function withoutUserScope(env: NodeJS.ProcessEnv, emptyFolder: string): NodeJS.ProcessEnv {
  return { ...env, CLAUDE_CONFIG_DIR: join(emptyFolder, 'no-user-scope') };
}

export function readProjectAgents(
  target: Target,
  planned: Plan,
  records: Record<string, AgentRecord>,
  context: Context,
): SourceAgent[] {
  const env = withoutUserScope(context.env, target.folder);
  const { agents, findings } = inspect({ cwd: rootOf(target), env, planned });
  const errors = findings.filter(({ severity }) => severity === 'error');
  return agents.flatMap((agent) => {
    const { name, file, folder, active } = agent;
    if (name === null || !active || folder !== agentsFolder(target)) return [];
    const record = Object.hasOwn(records, name) ? records[name] : undefined;
    return { ...agent, name, record, errors: errors.filter((error) => error.file === file) };
  });
}

/** `withoutModes` names the destination, if that has no permission modes. */
export function refuseWidening(agents: SourceAgent[], withoutModes?: string): void {
  const causes: string[] = [];
  const hints = new Set<string>();
  const fit: string[] = [];
  for (const agent of agents) {
    const obstacle = findObstacle(agent, withoutModes);
    if (obstacle) {
      causes.push(`${agent.name}: ${obstacle.message}`);
      hints.add(obstacle.hint);
    } else {
      fit.push(agent.name);
    }
  }
  if (causes.length === 0) return;
  if (fit.length > 0) hints.add(`Or name the agents that can be exported: ${fit.join(' ')}`);
  throw new UserError(`Nothing was written.\n${causes.join('\n')}`, [...hints].join('\n'));
}

/** Why an export of this agent could do more than the agent is meant to. */
export function findObstacle(
  { protection, guard, errors, fields }: SourceAgent,
  withoutModes?: string,
): { message: string; hint: string } | undefined {
  if (guard === 'broken') {
    const [cause] = [...errors, ...(protection?.faults ?? [])];
    const message = `Its guard is broken. ${cause?.message ?? ''}`.trim();
    return { message, hint: cause?.hint ?? `${inlineCommand('check')} tells why.` };
  }
  if (protection?.wiring && isOld(protection.wiring)) {
    const message = 'Its guard is from an earlier release of create-subagent.';
    return { message, hint: `Run ${inlineCommand('update')} first.` };
  }
  const hooks = [...hooksIn(fields.hooks), ...(protection?.hooks ?? [])];
  const handWritten = hooks.find(
    ({ event, handler }) => GUARD_EVENTS.includes(event) && !identifyCommand(handler.command),
  );
  if (handWritten) {
    return {
      message: `Its hand-written ${handWritten.event} hook cannot come along, and without those "hooks" it could do more.`,
      hint: 'Put a guard in its place with `adopt`, or move its code into the script of `--hook stub`.',
    };
  }
  const mode = String(fields.permissionMode);
  if (withoutModes && RESTRICTING_MODES.includes(mode)) {
    return {
      message: `${withoutModes} cannot carry "permissionMode: ${mode}", and without it the agent could do more.`,
      hint: 'Remove that field and let a guard limit the agent, or use --agents, which keeps it.',
    };
  }
  return errors[0];
}
