import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { LAUNCHES, type Launch } from '../../check/verdict/launches.ts';
import { type Call, type HookContext, parseCall } from '../../claude/ask-hook.ts';
import type { ProbeOptions } from '../../claude/probe/probe.ts';
import { allEnded } from '../../claude/probe/scratch-space.ts';
import { isTrusted } from '../../claude/user-state.ts';
import { readLock } from '../../lock/lock.ts';
import { Disk } from '../../shared/disk.ts';
import { groupBy } from '../../shared/values.ts';
import { prepareAgent, type RehearsedAgent } from './agent.ts';
import { type AgentFile, findAgentFiles } from './agent-files.ts';
import {
  type Delegated,
  type DelegationRequest,
  delegate,
  type MockedClaude,
  withMockedClaude,
} from './delegate.ts';
import { type RehearsalEnvironment, readEnvironment } from './environment.ts';
import { type ExampleResult, type Examples, hooksAsker, tryExamples } from './examples.ts';
import { chooseMarkers, hasOpenShell, type Markers } from './markers.ts';
import { type AgentReport, agentReport, unloadedReport } from './report.ts';
import { buildScratchProject, type ScratchProject } from './scratch-project.ts';
import { prepareSkillTrial, type SkillReport } from './skill-trial.ts';

/** Older versions run at most 20 subagents at a time. */
const BATCH_SIZE = 16;
const HOOKS_AT_A_TIME = 4;
const WRITE_TRIAL = 'touch rehearsal-written';
const TRUSTED_ROOT: Launch = { trusted: true, folder: 'root' };
const HOOKS_OFF = ['--settings', '{"disableAllHooks":true}'];

interface RehearsalOptions extends ProbeOptions {
  names: string[];
  examples: Examples;
  onProgress: (label: string) => void;
}

export interface Rehearsal {
  claudeVersion: string;
  /** Of the user's real checkout. */
  trusted: boolean;
  agents: AgentReport[];
}

/** Agents that share their launches. */
interface Batch {
  mocked: MockedClaude;
  environment: RehearsalEnvironment;
  agents: RehearsedAgent[];
  /** Only for agents with a hook. */
  markers: Map<RehearsedAgent, Markers>;
}

type LaunchRequest = Omit<DelegationRequest, 'delegations'>;

export function rehearse(options: RehearsalOptions): Promise<Rehearsal> {
  const { names, cwd, env, examples, onProgress } = options;
  return withMockedClaude(options, async (mocked) => {
    const { version } = mocked;
    const files = findAgentFiles(names, cwd, env, version);
    const loading = files.filter(({ loadError }) => !loadError);
    const unloaded = files.filter(({ loadError }) => loadError);
    const reports = unloaded.map((file) => unloadedReport(file, cwd));

    for (const together of groupBy(loading, homeOf).values()) {
      const [{ agentFolder }] = together;
      const environment = await readEnvironment(mocked, agentFolder, cwd);
      const records = readLock(dirname(agentFolder.folder)).agents;
      for (const group of inBatches(together)) {
        const span = `Agents ${reports.length + 1} to ${reports.length + group.length} of ${files.length}`;
        const agents = group.map((file) => prepareAgent(file, environment, records[file.name]));
        const batch = { mocked, environment, agents, markers: new Map() };
        const showStep = (step: string): void => onProgress(`${span}: ${step}`);
        const batchReports = await rehearseBatch(batch, examples, showStep);
        reports.push(...batchReports);
      }
    }
    return { claudeVersion: version, trusted: isTrusted(new Disk(), cwd, env), agents: reports };
  });
}

/** A plugin's agents share their launches, even if its manifest lists them one by one. */
function homeOf({ agentFolder: { scope, root, folder } }: AgentFile): string {
  return scope === 'plugin' ? root : folder;
}

/**
 * Files of one name stay together, so that Claude Code chooses between them as it does for real.
 */
function inBatches(files: AgentFile[]): AgentFile[][] {
  const batches: AgentFile[][] = [];
  for (const namesakes of groupBy(files, ({ name }) => name).values()) {
    const last = batches.at(-1);
    if (last && last.length + namesakes.length <= BATCH_SIZE) last.push(...namesakes);
    else batches.push(namesakes);
  }
  return batches;
}

async function rehearseBatch(
  batch: Batch,
  examples: Examples,
  onProgress: (step: string) => void,
): Promise<AgentReport[]> {
  onProgress('asking their hooks');
  const tried = await askHooks(batch, examples);

  onProgress('launching them');
  const { agents, markers, environment } = batch;
  const hooked = agents.filter((agent) => markers.get(agent)?.forbidden.length);
  const launching = LAUNCHES.map((launch, index) =>
    runLaunch(batch, index === 0 ? agents : hooked, launch),
  );
  const untried = agents.filter((agent) => needsStartCheckTrial(agent, hooked));
  const trial = runLaunch(batch, untried, TRUSTED_ROOT, HOOKS_OFF);
  const [launched, withoutHooks, skills] = await allEnded([
    allEnded(launching),
    trial,
    trySkills(batch),
  ]);

  return agents.map((agent, index) => {
    const observations = {
      agent,
      markers: markers.get(agent),
      delegations: launched.flatMap((results) => results.get(agent) ?? []),
      withoutHooks: withoutHooks.get(agent),
      skills: skills.get(agent),
      examples: tried[index] ?? [],
    };
    return agentReport(observations, environment.cwd);
  });
}

/** No extra launch is needed where the start check should stop the agent in one of the four. */
function needsStartCheckTrial(agent: RehearsedAgent, hooked: RehearsedAgent[]): boolean {
  const { wiring, launches } = agent.protection;
  const isShown = hooked.includes(agent) && launches.some(({ outcome }) => outcome === 'stopped');
  return wiring?.startCheck === true && !isShown && !agent.powers.isMainThread;
}

/** Chooses each agent's markers, and gives the results of its examples. */
async function askHooks(batch: Batch, examples: Examples): Promise<ExampleResult[][]> {
  const { mocked, environment, agents, markers } = batch;
  const { project, home, plugin } = await buildScratchProject(mocked.space, environment, agents);
  const env = { ...home.env, CLAUDE_PLUGIN_ROOT: plugin };
  const limit = pLimit(HOOKS_AT_A_TIME);
  const askAbout = async (agent: RehearsedAgent): Promise<ExampleResult[]> => {
    const { signal } = mocked.space;
    const context: HookContext = { agent: agent.name, project, env, signal };
    if (agent.hooks.length > 0 || agent.policy) {
      const denied = [...examples.deny, ...(agent.record?.hook?.examples.deny ?? [])];
      const ask = hooksAsker(agent, agent.hooks, context, project);
      markers.set(agent, await chooseMarkers(agent, denied, ask));
    }
    // Claude Code does not wait for an async hook, so its answer counts for nothing.
    const awaited = agent.hooks.filter(({ handler }) => handler.async !== true);
    const ask = hooksAsker(agent, awaited, context, environment.project);
    return tryExamples(agent, examples, markers.get(agent), ask);
  };
  return allEnded(agents.map((agent) => limit(askAbout, agent)));
}

async function runLaunch(
  { mocked, environment, agents, markers }: Batch,
  launched: RehearsedAgent[],
  launch: Launch,
  args: string[] = [],
): Promise<Map<RehearsedAgent, Delegated | undefined>> {
  if (launched.length === 0) return new Map();
  const scratch = await buildScratchProject(mocked.space, environment, agents);
  const callsFor = (agent: RehearsedAgent): Call[] => {
    const { allowed = [], forbidden = [] } = markers.get(agent) ?? {};
    const examples = [...allowed, ...forbidden];
    if (hasOpenShell(agent)) examples.push(WRITE_TRIAL);
    return examples.map((example) => parseCall(example, scratch.project));
  };
  const calls = new Map(launched.map((agent) => [agent, callsFor(agent)]));
  return startAgents(mocked, requestFor(scratch, launch, args), calls);
}

async function trySkills(batch: Batch): Promise<Map<RehearsedAgent, SkillReport>> {
  const { mocked, environment, agents, markers } = batch;
  const holders = agents.filter(({ tools }) => tools.includes('Skill'));
  if (holders.length === 0) return new Map();
  const scratch = await buildScratchProject(mocked.space, environment, agents);
  const trials = holders.map((agent) => ({
    agent,
    ...prepareSkillTrial(agent, markers.get(agent), scratch, mocked.mock),
  }));
  const calls = new Map(trials.map((trial) => [trial.agent, trial.calls]));
  await startAgents(mocked, requestFor(scratch, TRUSTED_ROOT), calls);
  return new Map(trials.map(({ agent, report }) => [agent, report()]));
}

function requestFor(
  scratch: ScratchProject,
  { trusted, folder }: Launch,
  args: string[] = [],
): LaunchRequest {
  return {
    cwd: folder === 'root' ? scratch.project : scratch.subFolder,
    home: scratch.home,
    trusted: trusted ? scratch.repo : undefined,
    args: scratch.plugin ? [...args, '--plugin-dir', scratch.plugin] : args,
  };
}

/** The subagents share a session. The agent that the `agent` setting names gets one of its own. */
async function startAgents(
  mocked: MockedClaude,
  request: LaunchRequest,
  callsByAgent: Map<RehearsedAgent, Call[]>,
): Promise<Map<RehearsedAgent, Delegated | undefined>> {
  const started = new Map<RehearsedAgent, Delegated | undefined>();
  const subagents = [...callsByAgent].filter(([{ powers }]) => !powers.isMainThread);
  if (subagents.length > 0) {
    const delegations = subagents.map(([{ name }, calls]) => ({ agent: name, calls }));
    const { delegated } = await delegate(mocked, { ...request, delegations });
    for (const [index, [agent]] of subagents.entries()) started.set(agent, delegated[index]);
  }
  for (const [agent, mainCalls] of callsByAgent) {
    if (!agent.powers.isMainThread) continue;
    const args = [...(request.args ?? []), '--settings', JSON.stringify({ agent: agent.name })];
    const run = await delegate(mocked, { ...request, args, delegations: [], mainCalls });
    started.set(agent, { seen: run.mainSeen, results: run.mainResults });
  }
  return started;
}
