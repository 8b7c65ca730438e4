import { displayPath } from '../shared/paths.ts';
import { normalized } from '../shared/read.ts';
import type { AgentFile } from './cast.ts';
import type { Delegated } from './delegate.ts';
import type { ExampleResult, Status } from './examples.ts';
import { type LaunchResult, launchResult, WAYS, wayName } from './launches.ts';
import { hasOpenShell, type Markers } from './markers.ts';
import { LAYERS, type Setting } from './setting.ts';
import type { Subject } from './subject.ts';
import { type ToolChanges, toolChanges } from './tool-changes.ts';

export interface Problem {
  message: string;
  hint: string;
}

export interface AgentReport extends Partial<ToolChanges> {
  name: string;
  file: string;
  status: Status;
  launched: boolean;
  model?: string;
  inheritsModel?: boolean;
  promptMatches?: boolean;
  tools?: string[];
  /** Only for an agent whose shell no hook covers. */
  canWrite?: boolean;
  hook?: { kind: string; allowed: string[]; forbidden: string[]; launches: LaunchResult[] };
  examples?: ExampleResult[];
  problems: Problem[];
  /** What could not be shown either way, and why. */
  notProven: string[];
}

/** All that was seen of one agent. There is a delegation for the first way of starting, or for all four. */
export interface Evidence {
  subject: Subject;
  setting: Setting;
  markers: Markers | undefined;
  delegations: Delegated[];
  examples: ExampleResult[];
  cwd: string;
}

const SEE_CHECK = '`create-subagent check` tells why.';

export function unloadedReport({ name, file, flaw }: AgentFile, cwd: string): AgentReport {
  const problems = [
    { message: `It does not load. ${flaw}`, hint: '`create-subagent check` shows the place.' },
  ];
  return {
    name,
    file: displayPath(file, cwd),
    status: 'failed',
    launched: false,
    problems,
    notProven: [],
  };
}

export function agentReport(evidence: Evidence): AgentReport {
  const { subject, delegations, cwd } = evidence;
  const seen = delegations[0]?.seen;
  const { problems, notProven, ...facts } = seen
    ? whatHappened(evidence, seen)
    : whyNotLaunched(evidence);
  const status = problems.length > 0 ? 'failed' : notProven.length > 0 ? 'not proven' : 'passed';
  const file = displayPath(subject.file, cwd);
  return {
    name: subject.name,
    file,
    status,
    launched: Boolean(seen),
    ...facts,
    problems,
    notProven,
  };
}

type Findings = Omit<AgentReport, 'name' | 'file' | 'status' | 'launched'>;

function whyNotLaunched({ subject, delegations }: Evidence): Findings {
  const refusal = delegations[0]?.refusal ?? 'Claude Code gave no reason.';
  if (toolChanges(subject.fields, []).untried.length > 0 && refusal.includes('zero tools')) {
    return {
      problems: [],
      notProven: ['It has only MCP tools, and a rehearsal starts no MCP server.'],
    };
  }
  return {
    problems: [{ message: `It did not launch: ${refusal}`, hint: SEE_CHECK }],
    notProven: [],
  };
}

function whatHappened(
  evidence: Evidence,
  { model, system, tools }: NonNullable<Delegated['seen']>,
): Findings {
  const { subject, markers, delegations, examples } = evidence;
  const { fields, body, tag } = subject;
  const promptMatches =
    system.includes(tag) && normalized(system).includes(normalized(body).trim());
  if (!promptMatches) {
    const problem = {
      message: 'Another agent of this name launched in its place.',
      hint: 'Rename or remove one of them.',
    };
    return { promptMatches, problems: [problem], notProven: [] };
  }
  const changes = toolChanges(fields, tools);
  const launches = markers?.forbidden.length
    ? WAYS.map((way, index) => launchResult(way, markers, delegations[index] as Delegated))
    : [];
  const kind = subject.policy?.kind ?? subject.record?.hook?.kind ?? 'custom';
  const added = {
    message: `It gets tools beyond its list: ${changes.added.join(', ')}.`,
    hint: SEE_CHECK,
  };
  return {
    model,
    inheritsModel: String(fields.model ?? 'inherit').toLowerCase() === 'inherit',
    promptMatches,
    tools,
    ...changes,
    canWrite: hasOpenShell(subject) ? delegations[0]?.results.at(-1)?.isError === false : undefined,
    hook: markers && { kind, allowed: markers.allowed, forbidden: markers.forbidden, launches },
    examples,
    problems: [
      ...(changes.added.length > 0 ? [added] : []),
      ...hookProblems(evidence, launches),
      ...exampleProblems(examples),
    ],
    notProven: doubts(markers, launches, examples),
  };
}

function hookProblems(evidence: Evidence, launches: LaunchResult[]): Problem[] {
  const { markers, subject } = evidence;
  const problems: Problem[] = [];
  const restore = subject.record
    ? `Mend the hook, or restore it with \`create-subagent update ${subject.name}\`.`
    : SEE_CHECK;
  if (markers?.fault) problems.push({ message: markers.fault, hint: restore });
  const open = launches.filter(({ forbidden }) => forbidden === 'let through');
  const shut = launches.filter(({ allowed }) => allowed === 'refused');
  if (open.length > 0) {
    problems.push({
      message: `A forbidden call got through ${where(open)}.`,
      hint: causeOfOpening(evidence, open) ?? restore,
    });
  }
  if (shut.length > 0)
    problems.push({ message: `An allowed call was refused ${where(shut)}.`, hint: restore });
  return problems;
}

function where(launches: LaunchResult[]): string {
  return launches.length === WAYS.length
    ? 'in all four launches'
    : `when ${launches.map(wayName).join(' and when ')}`;
}

function causeOfOpening(
  { setting, subject, cwd }: Evidence,
  open: LaunchResult[],
): string | undefined {
  const files = LAYERS.flatMap((layer) => setting.layers[layer]);
  const disabler = files.find(({ values }) => values.disableAllHooks === true);
  if (disabler) return `Remove disableAllHooks from ${displayPath(disabler.file, cwd)}.`;
  if (open.some(({ trusted }) => trusted)) return undefined;
  const skipped = files.findLast(({ error }) => error);
  if (skipped)
    return `Claude Code skips ${displayPath(skipped.file, cwd)} until you mend it: ${skipped.error}.`;
  if (open.length === 1 && setting.layers.repo.length === 0) {
    return 'From a sub-folder, Claude Code finds the settings only in a git checkout that you own. Use one, or trust this folder.';
  }
  const mend =
    subject.record || subject.policy
      ? '`create-subagent check --fix` restores it.'
      : 'Add one that tests agent_type.';
  return `Without trust, only an entry in the settings files runs a hook. ${mend}`;
}

function exampleProblems(examples: ExampleResult[]): Problem[] {
  return examples
    .filter(({ status }) => status === 'failed')
    .map(({ example, expected, message }) => ({
      message: `It ${expected === 'allow' ? 'refuses' : 'lets through'} the example: ${example}`,
      hint: message || 'Tighten its hook or policy.',
    }));
}

function doubts(
  markers: Markers | undefined,
  launches: LaunchResult[],
  examples: ExampleResult[],
): string[] {
  const unclear = launches.filter(
    ({ allowed, forbidden }) => allowed === 'not proven' || forbidden === 'not proven',
  );
  const ofHook =
    markers?.doubt ??
    (unclear.length > 0 ? `A marker call had no clear result ${where(unclear)}.` : '');
  const ofExamples = examples
    .filter(({ status }) => status === 'not proven')
    .map(({ message }) => message);
  return [...new Set([ofHook, ...ofExamples])].filter(Boolean);
}
