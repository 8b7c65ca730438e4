import { allowedToolsFlag } from '../../agent/powers/describe-settings.ts';
import { launchName } from '../../check/verdict/launches.ts';
import {
  color,
  count,
  escapeControls,
  paragraphs,
  table,
  wrap,
} from '../../shared/terminal/text.ts';
import type { ExampleResult, RehearsalStatus } from './examples.ts';
import type { Rehearsal } from './rehearse.ts';
import type { AgentReport, Verdict } from './report.ts';

const LABEL_WIDTH = 12;
const INDENT = ' '.repeat(2 + LABEL_WIDTH);
const STATUSES: RehearsalStatus[] = ['passed', 'failed', 'not proven'];

export function showRehearsal({ agents, claudeVersion, trusted }: Rehearsal): string {
  const trust = trusted
    ? 'This checkout is trusted.'
    : 'This checkout is not trusted, so the untrusted launches are the ones that apply.';
  const summary = `${count(agents.length, 'agent')} in Claude Code ${claudeVersion}: ${showTotals(agents)}.`;
  return paragraphs([...agents.map(showAgent), `${wrap(trust)}\n${wrap(summary)}`]);
}

export function showTotals(agents: Verdict[]): string {
  const totals: string[] = [];
  for (const status of STATUSES) {
    const amount = agents.filter((agent) => agent.status === status).length;
    if (amount > 0) totals.push(`${amount} ${status}`);
  }
  return totals.join(', ');
}

function showAgent(agent: AgentReport): string {
  const lines = [showHeading(agent)];
  if (agent.tools) lines.push(...launchLines(agent), ...hookLines(agent), ...exampleLines(agent));
  for (const remark of agent.remarks ?? []) lines.push(line('also', remark));
  if (agent.approvals?.length) {
    lines.push(line('headless', `needs ${allowedToolsFlag(agent.approvals)}`));
  }
  return [...lines, ...showFindings(agent)].join('\n');
}

export function showHeading({ name, status, file }: Verdict): string {
  const shownName = color.bold(escapeControls(name));
  return wrap(`${shownName}  ${painted(status)}  ${color.dim(escapeControls(file))}`, 2);
}

export function showFindings({ notProven, problems }: Verdict): string[] {
  const lines = notProven.map((reason) => line('not proven', reason, color.yellow));
  for (const { message, hint } of problems) {
    lines.push(line('failed', message, color.red), line('', hint));
  }
  return lines;
}

function launchLines(agent: AgentReport): string[] {
  const { tools = [], added = [], dropped = [], untried = [] } = agent;
  const model = agent.inheritsModel ? `${agent.model} (inherited)` : agent.model;
  const effort = agent.effort ? ` at ${agent.effort} effort` : '';
  const lines = [
    line('launched', `on ${model}${effort}, with this file's prompt`),
    line('tools', tools.join(', ') || 'none'),
  ];
  if (added.length > 0) lines.push(line('added', added.join(', ')));
  if (dropped.length > 0) {
    const losesSearch = dropped.includes('Grep') || dropped.includes('Glob');
    const note = losesSearch && tools.includes('Bash') ? ' (it searches through Bash)' : '';
    lines.push(line('dropped', dropped.join(', ') + note));
  }
  if (untried.length > 0) {
    lines.push(line('not tried', `${untried.join(', ')} (no MCP server is started)`));
  }
  if (agent.canWrite) {
    lines.push(line('shell', 'can write: no hook of its own stopped `touch`'));
  } else if (agent.canWrite === false) {
    lines.push(line('shell', 'has no hook of its own; a trial write did not run'));
  }
  if (agent.skills?.inline) lines.push(line('skills', "can write: a skill's inline `touch` ran"));
  return lines;
}

function hookLines({ hook }: AgentReport): string[] {
  if (!hook) return [];
  const lines = [line('hook', hook.kind)];
  if (hook.launches.length === 0) return lines;
  for (const call of hook.allowed) lines.push(line('must pass', call));
  for (const call of hook.forbidden) lines.push(line('must stop', call));
  const rows = hook.launches.map((launch) => [
    INDENT + launchName(launch),
    painted(launch.allowed),
    painted(launch.forbidden),
  ]);
  lines.push(table([`${INDENT}launch`, 'allowed', 'forbidden'], rows));
  if (hook.startCheck === 'stopped') {
    lines.push(line('start check', 'keeps the agent from starting where hooks are off'));
  }
  return lines;
}

/**
 * The template's examples that passed are only counted. Those that failed are among the problems.
 */
function exampleLines({ examples = [] }: AgentReport): string[] {
  const lines: string[] = [];
  let counted = 0;
  for (const result of examples) {
    if (result.from === 'template' && result.status === 'passed') counted++;
    else if (result.status !== 'failed') lines.push(line('example', exampleText(result)));
  }
  if (counted > 0) lines.unshift(line('examples', `${counted} of the template's came out right`));
  return lines;
}

function exampleText({ example, expected, status, message }: ExampleResult): string {
  if (status === 'skipped') return `skipped: ${example} (${message})`;
  if (status !== 'passed') return `${status}: ${example}`;
  return expected === 'allow' ? `allowed: ${example}` : `blocked: ${example}`;
}

export function line(
  label: string,
  text: string,
  paint: (text: string) => string = color.dim,
): string {
  return wrap(`  ${paint(label.padEnd(LABEL_WIDTH))}${escapeControls(text)}`, INDENT.length);
}

function painted(word: string): string {
  if (word === 'not proven' || word === 'not started') return color.yellow(word);
  return word === 'passed' || word === 'stopped' ? color.green(word) : color.red(word);
}
