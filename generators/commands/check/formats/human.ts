import { dirname } from 'node:path';
import { describeRemarks, guardText, toolsText } from '../../../agent/powers/describe.ts';
import type { Severity } from '../../../check/finding.ts';
import type { AgentSummary } from '../../../check/inspect.ts';
import { PAINT, showFindings } from '../../../check/show.ts';
import { displayPath, isWithin } from '../../../shared/paths.ts';
import { createLine } from '../../../shared/terminal/command-line.ts';
import {
  clipped,
  color,
  count,
  escapeControls,
  listed,
  paragraphs,
  table,
  wrap,
} from '../../../shared/terminal/text.ts';
import { groupBy } from '../../../shared/values.ts';
import { type CheckReport, countBySeverity } from '../report.ts';

const NAME_WIDTH = 30;
const MODEL_WIDTH = 16;
const FILES_NAMED = 3;

export function humanReport(report: CheckReport): string {
  return paragraphs([
    report.repairs?.text,
    agentTable(report),
    remarkList(report),
    changeList(report),
    showFindings(report.findings, report.cwd),
    [...closingLines(report), ...noticeLines(report)].map((line) => wrap(line)).join('\n'),
  ]);
}

function agentTable({ agents, cwd }: CheckReport): string {
  const rows: string[][] = [];
  for (const agent of agents) {
    if (agent.name === null) continue;
    const remarks = [];
    if (agent.scope === 'user') remarks.push('user');
    const home = dirname(dirname(agent.folder));
    const isInPackage = agent.scope === 'project' && !isWithin(cwd, home);
    if (isInPackage) remarks.push(clipped(displayPath(home, cwd), NAME_WIDTH));
    if (!agent.active) remarks.push('hidden');
    let label = clipped(agent.name, NAME_WIDTH);
    if (remarks.length > 0) label += color.dim(` (${remarks.join(', ')})`);
    const tools = escapeControls(toolsText(agent.powers));
    const guard = agent.guard === 'broken' ? color.red(agent.guard) : guardText(agent.powers);
    rows.push([label, clipped(agent.model, MODEL_WIDTH), guard, tools]);
  }
  return rows.length > 0 ? table(['Agent', 'Model', 'Guard', 'Tools'], rows) : '';
}

/** What the table cannot show, once for all the agents that it holds for. */
function remarkList({ agents }: CheckReport): string {
  const remarks = agents.flatMap(({ name, powers }) =>
    describeRemarks(powers).map((text) => ({ name: name ?? '', text })),
  );
  const lines = [...groupBy(remarks, ({ text }) => text)].map(([text, group]) => {
    const names = group.slice(0, FILES_NAMED).map(({ name }) => name);
    if (group.length > FILES_NAMED) names.push(`${group.length - FILES_NAMED} more`);
    return wrap(escapeControls(`${names.join(', ')}: ${text}`), 2);
  });
  return lines.join('\n');
}

function changeList({ base }: CheckReport): string {
  if (!base) return '';
  const ref = escapeControls(base.ref);
  if (base.changes.length === 0) return `No agent's powers have changed since ${ref}.`;
  const lines = base.changes.map(({ agent, text, wider }) => {
    const line = escapeControls(`${agent}: ${text}`);
    return wrap(wider ? color.yellow(`  ! ${line}`) : `    ${line}`, 4);
  });
  return [`Powers changed since ${ref} (! is more power):`, ...lines].join('\n');
}

export function countLine({ agents, counted, cwd }: CheckReport): string {
  const loading = agents.filter(({ name }) => name !== null).length;
  const verb = loading === 1 || agents.length === 1 ? 'loads' : 'load';
  const amounts = Object.entries(countBySeverity(counted))
    .filter(([, amount]) => amount > 0)
    .map(([severity, amount]) => PAINT[severity as Severity](count(amount, severity)));
  const problems = amounts.join(', ') || color.green('no problems');
  return `${loading} of ${count(agents.length, 'file')} ${verb}: ${problems}.${notLoading(agents, cwd)}`;
}

function notLoading(agents: AgentSummary[], cwd: string): string {
  const files = agents.filter(({ name }) => name === null).map(({ file }) => file);
  if (files.length === 0) return '';
  const named = files.slice(0, FILES_NAMED).map((file) => escapeControls(displayPath(file, cwd)));
  if (files.length > FILES_NAMED) named.push(`${files.length - FILES_NAMED} more`);
  return ` ${listed(named)} ${files.length === 1 ? 'does' : 'do'} not load.`;
}

export function noticeLines({ notices, probe, base }: CheckReport): string[] {
  const lines = notices.map(escapeControls);
  if (probe) lines.push(probe.text);
  if (base?.fails)
    lines.push('An agent has gained power, so --strict fails. If that is meant, pass --trust.');
  return lines;
}

function closingLines(report: CheckReport): string[] {
  const { agents, findings, counted } = report;
  if (agents.length === 0 && findings.length === 0 && !report.base?.changes.length) {
    return [
      `No agent files were found. Create one with \`${createLine()}\`, or name a folder or a plugin.`,
    ];
  }
  const lines = [countLine(report)];
  const uncounted = findings.length - counted.length;
  if (uncounted > 0) {
    lines.push(`The count leaves out ${count(uncounted, 'finding')} in your user-scope files.`);
  }
  const fixable = counted.filter((finding) => finding.fixable).length;
  if (fixable > 0 && !report.repairs) {
    lines.push(
      `--fix repairs ${count(fixable, 'finding')}. Add --dry-run to see the changes first.`,
    );
  }
  const needingConsent = counted.filter((finding) => finding.fixAdds).length;
  if (needingConsent > 0) {
    lines.push(
      `Repairing ${count(needingConsent, 'finding')} would add powers. --fix asks before it does that, and --fix --trust does not ask.`,
    );
  }
  return lines;
}
