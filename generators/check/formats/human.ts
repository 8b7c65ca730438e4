import { clipped, color, count, plain, table, wrap } from '../../terminal/text.ts';
import type { AgentReport } from '../examine.ts';
import { type Finding, pathShower, type Severity } from '../finding.ts';

const PAINT = { error: color.red, warning: color.yellow, note: color.cyan };
const EXCERPT_WIDTH = 68;
const NAME_WIDTH = 30;
const MODEL_WIDTH = 16;

export function showAgents(agents: AgentReport[]): string {
  const rows = agents.flatMap(({ name, scope, active, model, guard, tools, allTools, fields }) => {
    if (name === null) return [];
    const notes = [scope === 'user' && 'user', !active && 'hidden'].filter(Boolean).join(', ');
    const isUnlimited = allTools && !('disallowedTools' in fields);
    const held = isUnlimited
      ? 'all'
      : plain([...tools, ...(allTools ? ['MCP tools'] : [])].join(', ') || 'none');
    const label = clipped(name, NAME_WIDTH) + (notes && color.dim(` (${notes})`));
    return [
      [label, clipped(model, MODEL_WIDTH), guard === 'broken' ? color.red(guard) : guard, held],
    ];
  });
  return rows.length > 0 ? table(['Agent', 'Model', 'Guard', 'Tools'], rows) : '';
}

export function showFindings(findings: Finding[], cwd: string): string {
  const shown = pathShower(cwd);
  return findings.map((finding) => showFinding(finding, plain(shown(finding.file)))).join('\n\n');
}

function showFinding(finding: Finding, path: string): string {
  const { rule, severity, line, column, message, hint, fixable } = finding;
  const tag = color.dim(fixable ? `${rule} (fixable)` : rule);
  return [
    wrap(`${color.bold(`${path}:${line}:${column}`)} ${PAINT[severity](severity)} ${tag}`, 2),
    wrap(`  ${plain(message)}`, 2),
    ...excerpt(finding),
    wrap(`  ${color.dim('Hint:')} ${plain(hint)}`, 2),
  ].join('\n');
}

/** The offending line, cut down to the part around the column. */
function excerpt({ source, line, column, severity }: Finding): string[] {
  if (!source) return [];
  const safe = (text: string): string => plain(text.replaceAll('\t', ' '));
  const lead = safe(source.slice(Math.max(0, column - 1 - EXCERPT_WIDTH), column - 1));
  const before = lead.length > EXCERPT_WIDTH * 0.6 ? `…${lead.slice(-EXCERPT_WIDTH / 2)}` : lead;
  const after = clipped(
    safe(source.slice(column - 1, column + EXCERPT_WIDTH)),
    EXCERPT_WIDTH - before.length,
  );
  const gutter = `  ${line} | `;
  const text = color.dim(gutter) + before + after;
  return column > 1
    ? [text, ' '.repeat(gutter.length + before.length) + PAINT[severity]('^')]
    : [text];
}

export function tally(findings: Finding[]): Record<Severity, number> {
  const counts = { error: 0, warning: 0, note: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}

export function showCount(agents: AgentReport[], findings: Finding[]): string {
  const loading = agents.filter(({ name }) => name !== null).length;
  const kinds = Object.entries(tally(findings)).filter(([, amount]) => amount > 0);
  const problems = kinds
    .map(([severity, amount]) => PAINT[severity as Severity](count(amount, severity)))
    .join(', ');
  return `${loading} of ${count(agents.length, 'file')} ${loading === 1 || agents.length === 1 ? 'loads' : 'load'}: ${problems || color.green('no problems')}.`;
}
