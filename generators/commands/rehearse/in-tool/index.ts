import type { Context, Outcome } from '../../../shared/command.ts';
import { withProgress } from '../../../shared/terminal/progress.ts';
import { color, count, paragraphs, warning, wrap } from '../../../shared/terminal/text.ts';
import type { RunnableAdapter } from '../../../tools/adapter.ts';
import { findAdapter, hasProgram } from '../../../tools/index.ts';
import { line, showFindings, showHeading, showTotals } from '../output.ts';
import {
  type CallReport,
  rehearseInTool,
  type ToolAgentReport,
  type ToolRehearsal,
} from './rehearse.ts';

export async function runInTool(id: string, names: string[], context: Context): Promise<Outcome> {
  const adapter = findAdapter(id, hasProgram);
  const rehearsal = await withProgress(`Starting ${adapter.title}`, () =>
    rehearseInTool(adapter, names, context),
  );
  const exitCode = rehearsal.agents.some(({ status }) => status === 'failed') ? 1 : 0;
  return { exitCode, json: rehearsal, text: showRehearsal(adapter, rehearsal) };
}

function showRehearsal(
  { title, skipsHooks, program }: RunnableAdapter,
  { agents, version, trusted }: ToolRehearsal,
): string {
  const tool = [title, version ?? []].flat().join(' ');
  return paragraphs([
    ...agents.map(showAgent),
    skipsHooks && wrap(`This was a trusted folder. ${title} runs no guard ${skipsHooks.where}.`),
    trusted === false &&
      warning(
        `The hook ran here, but you have not trusted it in your checkout, so there the agents have no limits. ${program.trust?.step}`,
      ),
    wrap(`${count(agents.length, 'agent')} in ${tool}: ${showTotals(agents)}.`),
  ]);
}

function showAgent(agent: ToolAgentReport): string {
  return [showHeading(agent), ...agent.calls.map(showCall), ...showFindings(agent)].join('\n');
}

function showCall({ call, expected, outcome, reason }: CallReport): string {
  const paint = outcome === expected ? color.dim : color.red;
  return line(outcome, reason ? `${call} (${reason})` : call, paint);
}
