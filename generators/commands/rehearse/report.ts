import { describeRemarks } from '../../agent/powers/describe.ts';
import { listApprovals } from '../../agent/powers/permissions.ts';
import type { Powers } from '../../agent/powers/powers.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { misspeltKey } from '../../claude/spelling.ts';
import {
  currentName,
  serverNames,
  toolList,
  toolOf,
  toolPrefixOf,
  toolsNamedIn,
} from '../../claude/tools.ts';
import { displayPath } from '../../shared/paths.ts';
import { normalized } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { NOT_STARTED } from '../../wiring/start-check.ts';
import type { AgentFile } from './agent-files.ts';
import type { Delegated } from './delegate.ts';
import type { ExampleResult, RehearsalStatus } from './examples.ts';
import {
  doubts,
  exampleFailures,
  hookFailures,
  judgeStatus,
  permissionFailures,
  type RehearsalFailure,
  SEE_CHECK,
  skillFailures,
  toolFailures,
  verdictFailures,
} from './failures.ts';
import { hasOpenShell } from './markers.ts';
import { type HookReport, hookReport, type Observations } from './observations.ts';
import type { SkillReport } from './skill-trial.ts';

interface ToolChanges {
  /**
   * Received, though the file does not give them or gives only a part, as in `Bash(git diff:*)`.
   */
  added: string[];
  dropped: string[];
  /** MCP tools and servers of the file. A rehearsal starts no server, so it cannot see these. */
  untried: string[];
}

/** What a report holds in every tool. */
export interface Verdict {
  name: string;
  file: string;
  status: RehearsalStatus;
  launched: boolean;
  problems: RehearsalFailure[];
  /** What could not be shown either way, and why. */
  notProven: string[];
}

export interface AgentReport extends Verdict, Partial<ToolChanges> {
  model?: string;
  inheritsModel?: boolean;
  effort?: string;
  promptMatches?: boolean;
  tools?: string[];
  /** Only for an agent whose shell no hook covers. */
  canWrite?: boolean;
  hook?: HookReport;
  skills?: SkillReport;
  /** What the settings change, and the powers that a rehearsal does not start. */
  remarks?: string[];
  /** For `--allowedTools`, where nobody answers prompts. */
  approvals?: string[];
  examples?: ExampleResult[];
}

type ReportBody = Omit<AgentReport, 'name' | 'file' | 'status' | 'launched'>;

export function unloadedReport({ name, file, loadError }: AgentFile, cwd: string): AgentReport {
  const problems = [
    { message: `${loadError}`, hint: `${inlineCommand('check')} shows the place.` },
  ];
  const shown = displayPath(file, cwd);
  return { name, file: shown, status: 'failed', launched: false, problems, notProven: [] };
}

export function agentReport(observations: Observations, cwd: string): AgentReport {
  const { agent, delegations } = observations;
  const seen = delegations[0]?.seen;
  const body = seen ? launchedBody(observations, seen) : notLaunchedBody(observations);
  body.problems.push(...verdictFailures(agent), ...permissionFailures(agent));
  body.remarks = describeRemarks(agent.powers);
  const status = judgeStatus(body.problems, body.notProven);
  const file = displayPath(agent.file, cwd);
  return { name: agent.name, file, status, launched: Boolean(seen), ...body };
}

function notLaunchedBody({ agent, delegations }: Observations): ReportBody {
  const refusal = delegations[0]?.refusal ?? 'Claude Code gave no reason.';
  const hasMcpTools = toolChanges(agent.powers, []).untried.length > 0 && !agent.powers.refused;
  if (hasMcpTools && refusal.includes('zero tools')) {
    const doubt = 'It has only MCP tools, and a rehearsal starts no MCP server.';
    return { problems: [], notProven: [doubt] };
  }
  // Around the start check's cause stand its command line and advice that is meant for the parent.
  const lines = refusal.split('\n');
  const cause = lines.find((line) => line.startsWith(NOT_STARTED));
  const problem = { message: cause ?? `It did not launch: ${refusal}`, hint: SEE_CHECK };
  return { problems: [problem], notProven: [] };
}

function launchedBody(
  observations: Observations,
  { model, effort, system, tools }: NonNullable<Delegated['seen']>,
): ReportBody {
  const { agent, markers, delegations, examples, skills } = observations;
  const { powers, body, tag } = agent;
  const promptMatches =
    system.includes(tag) && normalized(system).includes(normalized(body).trim());
  if (!promptMatches) {
    const message = 'Another agent of this name launched in its place.';
    const problem = { message, hint: 'Rename or remove one of them.' };
    return { promptMatches, problems: [problem], notProven: [] };
  }
  const changes = toolChanges(powers, tools);
  const hook = markers && hookReport(observations, markers);
  const problems = toolFailures(agent, changes.added);
  if (hook) problems.push(...hookFailures(observations, hook));
  problems.push(...skillFailures(observations), ...exampleFailures(examples));
  return {
    model,
    inheritsModel: powers.model === 'inherit',
    effort,
    promptMatches,
    tools,
    ...changes,
    canWrite: hasOpenShell(agent) ? delegations[0]?.results.at(-1)?.isError === false : undefined,
    hook,
    skills,
    approvals: listApprovals(powers),
    examples,
    problems,
    notProven: doubts(observations, hook),
  };
}

/** Compares with what the file appears to say, which includes a list under a misspelt key. */
function toolChanges({ fields, startable }: Powers, received: string[]): ToolChanges {
  // An empty `tools:` is null, and gives no tool.
  const allowlist = fields.tools === undefined ? underMisspeltKey(fields, 'tools') : fields.tools;
  const entries = toolList(allowlist).map(currentName);
  if (startable) entries.push('Agent');
  const denied = toolsNamedIn(
    fields.disallowedTools ?? underMisspeltKey(fields, 'disallowedTools'),
  );
  const givesAll = allowlist === undefined || entries.includes('*');
  const isGiven = (tool: string): boolean =>
    (givesAll || entries.includes(tool)) && !denied.includes(tool);

  const expected = [...new Set(entries.map(toolOf))].filter(
    (tool) => tool !== '*' && !denied.includes(tool),
  );
  const absent = expected.filter((tool) => !received.includes(tool));
  const untried = new Set(absent.filter(isMcp));
  for (const server of serverNames(fields)) untried.add(toolPrefixOf(server));
  return {
    added: received.filter((tool) => !isGiven(tool)),
    dropped: absent.filter((tool) => !isMcp(tool)),
    untried: [...untried],
  };
}

function underMisspeltKey(fields: Fields, field: string): unknown {
  const key = misspeltKey(fields, field);
  return key && fields[key];
}

function isMcp(tool: string): boolean {
  return tool.startsWith('mcp__');
}
