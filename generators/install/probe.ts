import type { ProbeResult } from '../probe/probe.ts';
import type { Context } from '../shared/command.ts';
import { displayPath } from '../shared/paths.ts';
import { withProgress } from '../shared/terminal/progress.ts';
import { color, escapeControls, wrap } from '../shared/terminal/text.ts';
import type { AgentFlags } from './flags.ts';
import type { AgentChange } from './plan.ts';

/** The probe's result as a command reports it. */
export interface ProbeReport {
  json: ProbeResult;
  text: string;
  failed: boolean;
}

export function notProbed(reason: string): ProbeReport {
  return { json: { status: 'skipped', reason }, text: '', failed: false };
}

export async function probeWritten(
  agentChanges: AgentChange[],
  flags: AgentFlags,
  { cwd, env }: Context,
): Promise<ProbeReport> {
  if (flags.dryRun || agentChanges.length === 0) return notProbed('Nothing was written.');
  if (flags.probe === false) return notProbed('--no-probe was given.');
  const { probe } = await import('../probe/probe.ts');
  const expected = agentChanges.map(({ name, agent }) => ({ name, file: agent.path }));
  const result = await withProgress('Asking Claude Code', () =>
    probe({ cwd, env, claude: flags.claude, expected }),
  );
  const claude = `Claude Code ${escapeControls(result.claudeVersion ?? '')}`;
  const missing = result.missing?.map((agent) => ({
    ...agent,
    file: displayPath(agent.file, cwd),
  }));
  const lines = {
    listed: [`${color.green('✓')} ${claude} loads ${expected.map(({ name }) => name).join(', ')}.`],
    missing: (missing ?? []).map(
      ({ file, reason }) =>
        `${color.red('✗')} ${claude} does not load ${escapeControls(file)}. ${escapeControls(reason)}`,
    ),
    skipped: [`${color.yellow('!')} The probe did not run. ${escapeControls(result.reason ?? '')}`],
  }[result.status];
  if (missing) lines.push('`create-subagent check` may say how to mend it.');
  return {
    json: { ...result, missing },
    text: lines.map((line) => wrap(line, 2)).join('\n'),
    failed:
      result.status === 'missing' || (result.status === 'skipped' && flags.requireProbe === true),
  };
}
