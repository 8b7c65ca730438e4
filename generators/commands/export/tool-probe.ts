import { explainNoAnswer } from '../../claude/probe/claude.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { color, escapeControls, warning, wrap } from '../../shared/terminal/text.ts';
import type { ExportAdapter } from '../../tools/adapter.ts';
import { copyExport } from '../../tools/copy.ts';
import { hasProgram } from '../../tools/index.ts';
import type { ToolPlan } from '../../tools/plan.ts';
import { probeTool, type ToolProbe } from '../../tools/probe.ts';
import { isHookTrusted, withTool } from '../../tools/run.ts';
import type { ExportFlags } from './flags.ts';

/** What a tool says of an export that has been written. */
export interface ToolAnswer {
  adapter: ExportAdapter;
  json: { tool: string; agents: string[]; probe: ToolProbe; trusted?: boolean };
  failed: boolean;
}

export async function askTool(
  root: string,
  { adapter, after }: ToolPlan,
  flags: ExportFlags,
  env: NodeJS.ProcessEnv,
): Promise<ToolAnswer> {
  const { id, title, format } = adapter;
  const agents = [...after.agents.keys()];
  const answer = (probe: ToolProbe, trusted?: boolean): ToolAnswer => {
    const isRequired = flags.requireProbe === true && !flags.dryRun;
    const failed = probe.status === 'missing' || (probe.status === 'skipped' && isRequired);
    return { adapter, json: { tool: id, agents, probe, trusted }, failed };
  };
  const skip = (reason: string): ToolAnswer => answer({ status: 'skipped', reason });
  if (flags.dryRun) return skip('Nothing was written.');
  if (flags.probe === false) return skip('--no-probe was given.');
  if (!hasProgram(adapter)) return skip('It cannot be run without an account.');

  return withProgress(`Asking ${title}`, async () => {
    const place = { cwd: root, env };
    const probe = await withTool(adapter, place, (tool) => {
      copyExport(root, format, agents, tool.scratch.project);
      return probeTool(adapter, tool, agents);
    }).catch(explainNoAnswer);
    if (typeof probe === 'string') return skip(probe);
    return answer(probe, await isHookTrusted(adapter, place));
  });
}

export function showAnswer({ adapter, json: { agents, probe, trusted } }: ToolAnswer): string[] {
  const { title, program } = adapter;
  if (probe.reason) return [warning(`${title} was not asked whether they load. ${probe.reason}`)];
  const tool = [title, probe.version ?? []].flat().join(' ');
  const result = probe.missing
    ? `${color.red('✗')} ${escapeControls(`${tool} does not load ${probe.missing.join(', ')}.`)}`
    : `${color.green('✓')} ${escapeControls(`${tool} loads ${agents.join(', ')}.`)}`;
  const lines = [wrap(result, 2)];
  if (trusted === false) {
    lines.push(
      warning(`You have not trusted the hook yet, so they have no limits. ${program?.trust?.step}`),
    );
  }
  return lines;
}
