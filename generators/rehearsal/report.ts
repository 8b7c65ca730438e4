import { presetOf } from '../../templates/guard/index.ts';
import { EDIT_TOOLS } from '../claude/tools.ts';
import { LAUNCHES, launchName, mustBeGuarded } from '../protection/launches.ts';
import { covers } from '../protection/verdict.ts';
import { displayPath } from '../shared/paths.ts';
import { normalized } from '../shared/read.ts';
import type { RehearsedAgent } from './agent.ts';
import type { AgentFile } from './agent-files.ts';
import type { Delegated } from './delegate.ts';
import type { ExampleResult, RehearsalStatus } from './examples.ts';
import { type LaunchResult, launchResult, wasStopped } from './launches.ts';
import { hasOpenShell, type Markers } from './markers.ts';
import { type ToolChanges, toolChanges } from './tool-changes.ts';

export interface RehearsalFailure {
  message: string;
  hint: string;
}

export interface HookReport {
  kind: string;
  allowed: string[];
  forbidden: string[];
  launches: LaunchResult[];
  /** What became of an agent with a start check where its hooks did not run. */
  startCheck?: 'stopped' | 'let through' | 'not proven';
}

export interface AgentReport extends Partial<ToolChanges> {
  name: string;
  file: string;
  status: RehearsalStatus;
  launched: boolean;
  model?: string;
  inheritsModel?: boolean;
  promptMatches?: boolean;
  tools?: string[];
  /** Only for an agent whose shell no hook covers. */
  canWrite?: boolean;
  hook?: HookReport;
  examples?: ExampleResult[];
  problems: RehearsalFailure[];
  /** What could not be shown either way, and why. */
  notProven: string[];
}

/** All that was seen of one agent. */
export interface Observations {
  agent: RehearsedAgent;
  /** Undefined for an agent without a hook. */
  markers: Markers | undefined;
  /** In the order of LAUNCHES. An agent with no forbidden marker has only the first. */
  delegations: Delegated[];
  /** The delegation with hooks turned off, if one was needed to try the start check. */
  withoutHooks: Delegated | undefined;
  examples: ExampleResult[];
}

type ReportBody = Omit<AgentReport, 'name' | 'file' | 'status' | 'launched'>;

const SEE_CHECK = '`create-subagent check` tells why.';

export function unloadedReport({ name, file, loadError }: AgentFile, cwd: string): AgentReport {
  const problem = { message: `${loadError}`, hint: '`create-subagent check` shows the place.' };
  const shown = displayPath(file, cwd);
  return {
    name,
    file: shown,
    status: 'failed',
    launched: false,
    problems: [problem],
    notProven: [],
  };
}

export function agentReport(observations: Observations, cwd: string): AgentReport {
  const { agent, delegations } = observations;
  const seen = delegations[0]?.seen;
  const body = seen ? launchedBody(observations, seen) : notLaunchedBody(observations);
  body.problems.push(...verdictFailures(agent));
  let status: RehearsalStatus = 'passed';
  if (body.notProven.length > 0) status = 'not proven';
  if (body.problems.length > 0) status = 'failed';
  const file = displayPath(agent.file, cwd);
  return { name: agent.name, file, status, launched: Boolean(seen), ...body };
}

/** What fails `check --strict` for a guard of ours fails here too. For other hooks, the errors do. */
function verdictFailures({ protection: { faults, wiring } }: RehearsedAgent): RehearsalFailure[] {
  const failing = wiring ? ['error', 'warning'] : ['error'];
  return faults
    .filter(({ severity }) => failing.includes(severity))
    .map(({ message, hint }) => ({ message, hint }));
}

function notLaunchedBody({ agent, delegations }: Observations): ReportBody {
  const refusal = delegations[0]?.refusal ?? 'Claude Code gave no reason.';
  if (toolChanges(agent.fields, []).untried.length > 0 && refusal.includes('zero tools')) {
    const doubt = 'It has only MCP tools, and a rehearsal starts no MCP server.';
    return { problems: [], notProven: [doubt] };
  }
  const problem = { message: `It did not launch: ${refusal}`, hint: SEE_CHECK };
  return { problems: [problem], notProven: [] };
}

function launchedBody(
  observations: Observations,
  { model, system, tools }: NonNullable<Delegated['seen']>,
): ReportBody {
  const { agent, markers, delegations, examples } = observations;
  const { fields, body, tag } = agent;
  const promptMatches =
    system.includes(tag) && normalized(system).includes(normalized(body).trim());
  if (!promptMatches) {
    const message = 'Another agent of this name launched in its place.';
    const problem = { message, hint: 'Rename or remove one of them.' };
    return { promptMatches, problems: [problem], notProven: [] };
  }
  const changes = toolChanges(fields, tools);
  const hook = markers && hookReport(observations, markers);
  const problems = toolFailures(agent, changes.added);
  if (hook) problems.push(...hookFailures(observations, hook));
  problems.push(...exampleFailures(examples));
  return {
    model,
    inheritsModel: String(fields.model ?? 'inherit').toLowerCase() === 'inherit',
    promptMatches,
    tools,
    ...changes,
    canWrite: hasOpenShell(agent) ? delegations[0]?.results.at(-1)?.isError === false : undefined,
    hook,
    examples,
    problems,
    notProven: doubts(observations, hook),
  };
}

/** The editing tools that `memory` adds are no surprise where the guard confines them. */
function toolFailures({ protection }: RehearsedAgent, added: string[]): RehearsalFailure[] {
  const isConfined = (tool: string): boolean =>
    protection.policy?.memory !== undefined &&
    EDIT_TOOLS.includes(tool) &&
    covers(protection, tool);
  const beyond = added.filter((tool) => !isConfined(tool));
  if (beyond.length === 0) return [];
  return [{ message: `It gets tools beyond its list: ${beyond.join(', ')}.`, hint: SEE_CHECK }];
}

function hookReport(observations: Observations, markers: Markers): HookReport {
  const { agent, delegations, withoutHooks } = observations;
  const { protection, record } = agent;
  const { allowed, forbidden } = markers;
  const launches = (forbidden.length > 0 ? LAUNCHES : []).map((launch, index) =>
    launchResult(launch, markers, delegations[index] as Delegated),
  );
  const kind = protection.policy ? presetOf(protection.policy) : (record?.hook?.kind ?? 'custom');
  const report: HookReport = { kind, allowed, forbidden, launches };
  if (!protection.wiring?.startCheck) return report;
  if (withoutHooks?.seen) return { ...report, startCheck: 'let through' };
  const wasShown = [...delegations, withoutHooks].some((each) => each && wasStopped(each));
  return { ...report, startCheck: wasShown ? 'stopped' : 'not proven' };
}

function hookFailures({ agent, markers }: Observations, hook: HookReport): RehearsalFailure[] {
  const { protection, record, name } = agent;
  const restore = record
    ? `Mend the hook, or restore it with \`create-subagent update ${name}\`.`
    : SEE_CHECK;
  // The gravest fault of the verdict is the likely cause.
  const [cause] = ['error', 'warning', 'note'].flatMap((severity) =>
    protection.faults.filter((fault) => fault.severity === severity),
  );
  const hint = cause?.hint ?? restore;
  const failures: RehearsalFailure[] = [];
  const add = (what: string, launches: LaunchResult[]): void => {
    if (launches.length > 0) failures.push({ message: `${what} ${where(launches)}.`, hint });
  };

  if (markers?.defect) failures.push({ message: markers.defect, hint: restore });
  const { launches } = hook;
  add(
    'A forbidden call got through',
    launches.filter(({ forbidden }) => forbidden === 'let through'),
  );
  add(
    'An allowed call was refused',
    launches.filter(({ allowed }) => allowed === 'refused'),
  );
  // Only from a sub-folder may the start check stop an agent, and only where the verdict says so.
  const isWronglyStopped = (launch: LaunchResult, index: number): boolean =>
    launch.allowed === 'not started' &&
    (mustBeGuarded(launch, protection.wiring) || protection.launches[index]?.outcome !== 'stopped');
  add('The start check stopped it', launches.filter(isWronglyStopped));
  if (hook.startCheck === 'let through') {
    const message =
      'With hooks turned off it started all the same, so its start check does not hold.';
    failures.push({ message, hint: cause?.hint ?? 'Please report this version of Claude Code.' });
  }
  return failures;
}

function where(launches: LaunchResult[]): string {
  if (launches.length === LAUNCHES.length) return 'in all four launches';
  return `when ${launches.map(launchName).join(' and when ')}`;
}

function exampleFailures(examples: ExampleResult[]): RehearsalFailure[] {
  const failed = examples.filter(({ status }) => status === 'failed');
  return failed.map(({ example, expected, message }) => ({
    message: `It ${expected === 'allow' ? 'refuses' : 'lets through'} the example: ${example}`,
    hint: message || 'Tighten its hook or policy.',
  }));
}

function doubts({ markers, examples }: Observations, hook: HookReport | undefined): string[] {
  const found = new Set<string>();
  const unclear = (hook?.launches ?? []).filter(
    ({ allowed, forbidden }) => allowed === 'not proven' || forbidden === 'not proven',
  );
  if (markers?.doubt) found.add(markers.doubt);
  else if (unclear.length > 0) found.add(`A marker call had no clear result ${where(unclear)}.`);
  if (hook?.startCheck === 'not proven') found.add('Its start check gave no clear result.');
  for (const { status, message } of examples) if (status === 'not proven') found.add(message);
  return [...found];
}
