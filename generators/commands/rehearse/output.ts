import { launchName } from '../../protection/launches.ts';
import type { ExampleResult, RehearsalStatus } from '../../rehearsal/examples.ts';
import type { Rehearsal } from '../../rehearsal/rehearse.ts';
import type { AgentReport } from '../../rehearsal/report.ts';
import { color, count, escapeControls, table, wrap } from '../../shared/terminal/text.ts';

const LABEL_WIDTH = 12;
const INDENT = ' '.repeat(2 + LABEL_WIDTH);
const STATUSES: RehearsalStatus[] = ['passed', 'failed', 'not proven'];

export function showRehearsal({ agents, claudeVersion, trusted }: Rehearsal): string {
  const totals = STATUSES.map((status) => [
    agents.filter((agent) => agent.status === status).length,
    status,
  ]);
  const tally = totals.filter(([amount]) => amount).map((total) => total.join(' '));
  const trust = trusted
    ? 'is trusted'
    : 'is not trusted, so the untrusted launches are the ones that apply';
  const summary = `${count(agents.length, 'agent')} in Claude Code ${claudeVersion}: ${tally.join(', ')}.`;
  return [...agents.map(showAgent), `${wrap(`This checkout ${trust}.`)}\n${wrap(summary)}`].join(
    '\n\n',
  );
}

function showAgent(agent: AgentReport): string {
  const { name, file, status, problems, notProven } = agent;
  return [
    wrap(
      `${color.bold(escapeControls(name))}  ${painted(status)}  ${color.dim(escapeControls(file))}`,
      2,
    ),
    ...(agent.tools
      ? [...launchLines(agent), ...hookLines(agent), ...exampleLines(agent.examples ?? [])]
      : []),
    ...notProven.map((reason) => line('not proven', reason, color.yellow)),
    ...problems.flatMap(({ message, hint }) => [
      line('failed', message, color.red),
      line('', hint),
    ]),
  ].join('\n');
}

function launchLines(agent: AgentReport): string[] {
  const {
    model,
    inheritsModel,
    tools = [],
    added = [],
    dropped = [],
    untried = [],
    canWrite,
  } = agent;
  const searchesInShell =
    tools.includes('Bash') && dropped.some((tool) => tool === 'Grep' || tool === 'Glob');
  const listed = (label: string, names: string[], note: string = ''): string[] =>
    names.length > 0 ? [line(label, names.join(', ') + note)] : [];
  const shell = canWrite
    ? 'can write: no hook of its own stopped `touch`'
    : 'has no hook of its own; a trial write did not run';
  return [
    line('launched', `on ${model}${inheritsModel ? ' (inherited)' : ''}, with this file's prompt`),
    line('tools', tools.join(', ') || 'none'),
    ...listed('added', added),
    ...listed('dropped', dropped, searchesInShell ? ' (it searches through Bash)' : ''),
    ...listed('not tried', untried, ' (no MCP server is started)'),
    ...(canWrite === undefined ? [] : [line('shell', shell)]),
  ];
}

function hookLines({ hook }: AgentReport): string[] {
  if (!hook) return [];
  if (hook.launches.length === 0) return [line('hook', hook.kind)];
  const rows = hook.launches.map((launch) => [
    INDENT + launchName(launch),
    painted(launch.allowed),
    painted(launch.forbidden),
  ]);
  return [
    line('hook', hook.kind),
    ...hook.allowed.map((call) => line('must pass', call)),
    ...hook.forbidden.map((call) => line('must stop', call)),
    table([`${INDENT}launch`, 'allowed', 'forbidden'], rows),
    ...(hook.startCheck === 'stopped'
      ? [line('start check', 'without hooks it does not start')]
      : []),
  ];
}

/** The user's examples get a line each; the template's are only counted, unless they need a word. */
function exampleLines(examples: ExampleResult[]): string[] {
  const isQuiet = ({ from, status }: ExampleResult): boolean =>
    from === 'template' && status === 'passed';
  const quiet = examples.filter(isQuiet).length;
  return [
    ...(quiet > 0 ? [line('examples', `${quiet} of the template's came out right`)] : []),
    ...examples
      .filter((result) => !isQuiet(result) && result.status !== 'failed')
      .map(({ example, expected, status, message }) => {
        const done = expected === 'allow' ? 'allowed' : 'blocked';
        return line(
          'example',
          `${status === 'passed' ? done : status}: ${example}${status === 'skipped' ? ` (${message})` : ''}`,
        );
      }),
  ];
}

function line(label: string, text: string, paint: (text: string) => string = color.dim): string {
  return wrap(`  ${paint(label.padEnd(LABEL_WIDTH))}${escapeControls(text)}`, INDENT.length);
}

function painted(word: string): string {
  if (word === 'not proven' || word === 'not started') return color.yellow(word);
  return word === 'passed' || word === 'stopped' ? color.green(word) : color.red(word);
}
