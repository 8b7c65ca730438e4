import type { Context } from '../cli/command.ts';
import type { AgentFlags } from '../cli/flags.ts';
import { displayPath } from '../files/paths.ts';
import type { Revision } from '../lock/revision.ts';
import type { ProbeResult } from '../probe/probe.ts';
import { withProgress } from '../terminal/progress.ts';
import { color, plain, wrap } from '../terminal/text.ts';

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
  revisions: Revision[],
  flags: AgentFlags,
  { cwd, env }: Context,
): Promise<ProbeReport> {
  if (flags.dryRun || revisions.length === 0) return notProbed('Nothing was written.');
  if (flags.probe === false) return notProbed('--no-probe was given.');
  const { probe } = await import('../probe/probe.ts');
  const expected = revisions.map(({ name, agent }) => ({ name, file: agent.path }));
  const result = await withProgress('Asking Claude Code', () =>
    probe({ cwd, env, claude: flags.claude, expected }),
  );
  const claude = `Claude Code ${plain(result.claudeVersion ?? '')}`;
  const missing = result.missing?.map((agent) => ({
    ...agent,
    file: displayPath(agent.file, cwd),
  }));
  const lines = {
    listed: [`${color.green('✓')} ${claude} loads ${expected.map(({ name }) => name).join(', ')}.`],
    missing: (missing ?? []).map(
      ({ file, reason }) =>
        `${color.red('✗')} ${claude} does not load ${plain(file)}. ${plain(reason)}`,
    ),
    skipped: [`${color.yellow('!')} The probe did not run. ${plain(result.reason ?? '')}`],
  }[result.status];
  if (missing) lines.push('`create-subagent check` may say how to mend it.');
  return {
    json: { ...result, missing },
    text: lines.map((line) => wrap(line, 2)).join('\n'),
    failed:
      result.status === 'missing' || (result.status === 'skipped' && flags.requireProbe === true),
  };
}
