// `check NAME --allow CMD --deny CMD`: asks one agent's guard, and runs nothing.

import { resolve } from 'node:path';
import {
  allowedToolsFlag,
  describeOverride,
  explainRule,
} from '../../agent/powers/describe-settings.ts';
import { findStoppingRule, listApprovalsFor } from '../../agent/powers/permissions.ts';
import { type AgentSummary, inspectAgents } from '../../check/inspect.ts';
import { allowingCommand } from '../../check/verdict/allow-command.ts';
import { covers } from '../../check/verdict/verdict.ts';
import { parseCall } from '../../claude/ask-hook.ts';
import { NEWEST_VERSION } from '../../claude/versions.ts';
import { askGuard } from '../../guard/index.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { commandLine, inlineCommand, shellWord } from '../../shared/terminal/command-line.ts';
import { didYouMean } from '../../shared/terminal/suggest.ts';
import { color, escapeControls, warning, wrap } from '../../shared/terminal/text.ts';
import { rootOf } from '../../wiring/target.ts';
import type { CheckFlags } from './flags.ts';
import { listAgentsHere } from './packages.ts';

type Agent = AgentSummary & { name: string };

interface GuardAnswer {
  allowed: boolean;
  reason?: string;
  /** The command that would let it through. */
  allowWith?: string;
  /** What `--allowedTools` must hold for it in a headless run, unless it only reads. */
  approvals?: string[];
}

interface AskedCommand extends GuardAnswer {
  command: string;
  expected: 'allow' | 'deny';
}

export async function askAboutCommands(
  operands: string[],
  flags: CheckFlags,
  context: Context,
): Promise<Outcome> {
  const [operand] = operands;
  if (operand === undefined || operands.length > 1) {
    const hint = `Name it or its file, as in ${inlineCommand('check reviewer --allow "git diff"')}.`;
    throw new UsageError('--allow and --deny ask about one agent.', hint);
  }
  const agent = await findAgent(operand, flags, context);
  const calls: AskedCommand[] = [];
  for (const expected of ['allow', 'deny'] as const) {
    for (const command of flags[expected] ?? []) {
      calls.push({
        command,
        expected,
        ...withPermission(answerFor(agent, command, context), agent, command),
      });
    }
  }
  const { name, guard } = agent;
  const warnings = describeSkippedSettings(agent, context.cwd);
  return {
    exitCode: calls.every(isAsExpected) ? 0 : 1,
    json: { agent: name, file: displayPath(agent.file, context.cwd), guard, calls, warnings },
    text: [...calls.flatMap(showCall), ...warnings.map(warning)].join('\n'),
  };
}

/** A deny rule in such a file does not count, which its author would not expect. */
function describeSkippedSettings({ powers }: Agent, cwd: string): string[] {
  const skipped = (powers.session?.files ?? []).filter(({ error }) => error);
  return skipped.map(
    ({ file, error }) =>
      `Claude Code skips ${displayPath(file, cwd)}, with its permission rules: ${error}.`,
  );
}

/** A name comes first, since a repo may well have a folder called `test` or `docs`. */
async function findAgent(operand: string, flags: CheckFlags, context: Context): Promise<Agent> {
  const { cwd, env } = context;
  const { claudeVersion = NEWEST_VERSION } = flags;
  const known = await listAgentsHere(claudeVersion, context);
  const paths = known.filter(({ name }) => name === operand).map(({ file }) => file);
  if (paths.length === 0 && new Disk().kind(resolve(cwd, operand)) === 'file') paths.push(operand);
  const agents = paths.length > 0 ? inspectAgents({ cwd, env, claudeVersion, paths }) : [];
  const agent = agents.find(({ active }) => active) ?? agents[0];
  if (!agent) {
    const names = known.map(({ name }) => name);
    const hint = didYouMean(operand, names, `${inlineCommand('check')} lists those that load.`);
    throw new UserError(`No agent "${operand}" loads here.`, hint);
  }
  const { name } = agent;
  if (name === null) throw new UserError(`${operand} does not load.`, seeCheck(agent, cwd));
  return { ...agent, name };
}

function seeCheck({ file }: AgentSummary, cwd: string): string {
  return `See why with: ${commandLine(`check ${shellWord(displayPath(file, cwd))}`)}`;
}

function answerFor(agent: Agent, command: string, { cwd }: Context): GuardAnswer {
  const { name, protection, tools } = agent;
  const { tool } = parseCall(command, cwd);
  if (!tools.includes(tool)) {
    const removal = agent.powers.overrides.find(({ values }) => values.includes(tool));
    const fact = removal ? describeOverride(removal) : `does not hold ${tool}`;
    return { allowed: false, reason: `The agent ${fact}.` };
  }
  if (agent.guard === 'broken') {
    throw new UserError(
      `The guard of ${name} is broken, so it cannot be asked.`,
      seeCheck(agent, cwd),
    );
  }
  if (!protection || !covers(protection, tool)) {
    return { allowed: true, reason: `The agent has no guard on ${tool}.` };
  }
  const { policy, wiring } = protection;
  if (!policy || !wiring) {
    throw new UserError(
      `${name} is guarded by a hook of its own, and check runs nothing from the project.`,
      `Ask it through Claude Code: ${commandLine(`rehearse ${shellWord(name)}`)}`,
    );
  }
  const folder = wiring.target.kind === 'project' ? rootOf(wiring.target) : cwd;
  const refusal = askGuard({ policy, agent: name, folder, ...parseCall(command, folder) });
  if (!refusal) return { allowed: true };
  const { reason, way, allowWith } = refusal;
  const isExported = wiring.target.kind === 'plugin';
  return {
    allowed: false,
    reason: `${reason}. ${way}`.trim(),
    allowWith:
      allowWith && !isExported
        ? allowingCommand({ name, target: wiring.target }, allowWith)
        : undefined,
  };
}

/** Claude Code asks its permission rules once the guard has let a call pass. */
function withPermission(answer: GuardAnswer, { powers }: Agent, command: string): GuardAnswer {
  if (!answer.allowed) return answer;
  const call = parseCall(command, powers.session?.root ?? '');
  const rule = findStoppingRule(powers, call);
  if (rule) return { allowed: rule.list !== 'deny', reason: explainRule(rule) };
  const approvals = listApprovalsFor(powers, call);
  return approvals.length > 0 ? { ...answer, approvals } : answer;
}

function isAsExpected({ allowed, expected }: AskedCommand): boolean {
  return allowed === (expected === 'allow');
}

function showCall(call: AskedCommand): string[] {
  const { command, allowed, reason, allowWith, approvals } = call;
  const mark = isAsExpected(call) ? color.green('✓') : color.red('✗');
  const lines = [`${mark} ${allowed ? 'allowed' : 'refused'}  ${escapeControls(command)}`];
  if (reason) lines.push(wrap(`  ${escapeControls(reason)}`, 2));
  if (approvals)
    lines.push(escapeControls(`  A headless run needs ${allowedToolsFlag(approvals)}`));
  if (allowWith && call.expected === 'allow') lines.push('  To allow it:', `    ${allowWith}`);
  return lines;
}
