import type { Expected, ProbeResult } from '../claude/probe/probe.ts';
import { settingsFiles } from '../claude/settings.ts';
import type { Context } from '../shared/command.ts';
import { displayPath, isWithin } from '../shared/paths.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { withProgress } from '../shared/terminal/progress.ts';
import { color, escapeControls, wrap } from '../shared/terminal/text.ts';
import { agentsFolder, targetOf } from '../wiring/target.ts';
import type { AgentChange } from './agent-change.ts';
import type { AgentFlags } from './flags.ts';

/** The probe's result as a command reports it. */
export interface ProbeReport {
  json: ProbeResult;
  text: string;
  failed: boolean;
}

export function notProbed(reason: string): ProbeReport {
  return { json: { status: 'skipped', reason }, text: '', failed: false };
}

export function expectedAgent({ name, agent, record }: AgentChange, context: Context): Expected {
  const settings = record?.hook && settingsFilesFor(agent.path, context.cwd, context.env);
  return { name, file: agent.path, settings };
}

export async function probeAgents(
  expected: Expected[],
  flags: AgentFlags,
  { cwd, env }: Pick<Context, 'cwd' | 'env'>,
): Promise<ProbeReport> {
  if (flags.probe === false) return notProbed('--no-probe was given.');
  const { probe } = await import('../claude/probe/probe.ts');
  const result = await withProgress('Asking Claude Code', () =>
    probe({ cwd, env, claude: flags.claude, expected }),
  );
  const missing = result.missing?.map((each) => ({ ...each, file: displayPath(each.file, cwd) }));
  const json = { ...result, missing };
  const names = expected.map(({ name }) => name);
  const lines = resultLines(json, names).map((line) => wrap(line, 2));
  const lacksProbe = result.status === 'skipped' && flags.requireProbe === true;
  return { json, text: lines.join('\n'), failed: result.status === 'missing' || lacksProbe };
}

function settingsFilesFor(agentFile: string, cwd: string, env: NodeJS.ProcessEnv): string[] {
  const user = targetOf('user', cwd, env);
  if (isWithin(agentFile, agentsFolder(user))) return [settingsFiles(user.folder).shared];
  return Object.values(settingsFiles(targetOf('project', cwd, env).folder));
}

function resultLines(result: ProbeResult, names: string[]): string[] {
  const { status, claudeVersion = '', reason = '', missing = [] } = result;
  const claude = `Claude Code ${escapeControls(claudeVersion)}`;
  if (status === 'listed') {
    return [`${color.green('✓')} ${claude} loads ${escapeControls(names.join(', '))}.`];
  }
  if (status === 'skipped') {
    return [`${color.yellow('!')} The probe did not run. ${escapeControls(reason)}`];
  }
  const lines = missing.map(
    (each) =>
      `${color.red('✗')} ${claude} does not load ${escapeControls(`${each.file}. ${each.reason}`)}`,
  );
  return [...lines, `${inlineCommand('check')} may say how to fix it.`];
}
