import type { Finding, Severity } from '../../../lint/finding.ts';
import type { AgentSummary } from '../../../lint/inspect.ts';
import { PAINT } from '../../../lint/show.ts';
import { clipped, color, count, escapeControls, table } from '../../../shared/terminal/text.ts';

const NAME_WIDTH = 30;
const MODEL_WIDTH = 16;

export function showAgents(agents: AgentSummary[]): string {
  const rows = agents.flatMap(({ name, scope, active, model, guard, tools, allTools, fields }) => {
    if (name === null) return [];
    const notes = [scope === 'user' && 'user', !active && 'hidden'].filter(Boolean).join(', ');
    const isUnlimited = allTools && !('disallowedTools' in fields);
    const held = isUnlimited
      ? 'all'
      : escapeControls([...tools, ...(allTools ? ['MCP tools'] : [])].join(', ') || 'none');
    const label = clipped(name, NAME_WIDTH) + (notes && color.dim(` (${notes})`));
    return [
      [label, clipped(model, MODEL_WIDTH), guard === 'broken' ? color.red(guard) : guard, held],
    ];
  });
  return rows.length > 0 ? table(['Agent', 'Model', 'Guard', 'Tools'], rows) : '';
}

export function tally(findings: Finding[]): Record<Severity, number> {
  const counts = { error: 0, warning: 0, note: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}

export function showCount(agents: AgentSummary[], findings: Finding[]): string {
  const loading = agents.filter(({ name }) => name !== null).length;
  const kinds = Object.entries(tally(findings)).filter(([, amount]) => amount > 0);
  const problems = kinds
    .map(([severity, amount]) => PAINT[severity as Severity](count(amount, severity)))
    .join(', ');
  return `${loading} of ${count(agents.length, 'file')} ${loading === 1 || agents.length === 1 ? 'loads' : 'load'}: ${problems || color.green('no problems')}.`;
}
