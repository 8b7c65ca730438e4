import { dirname } from 'node:path';
import type { AgentFolder } from '../claude/folders.ts';
import { readLock } from '../lock/lock.ts';
import type { ProbeOptions } from '../probe/probe.ts';
import { allEnded } from '../probe/sandbox.ts';
import { Disk } from '../shared/disk.ts';
import { type AgentFile, findCast } from './cast.ts';
import { type Delegated, delegate } from './delegate.ts';
import { asker, type Examples, tryExamples } from './examples.ts';
import { callOf, type HookContext } from './judge.ts';
import { WAYS, type Way } from './launches.ts';
import { chooseMarkers, hasOpenShell, type Markers } from './markers.ts';
import { buildScratch } from './scratch.ts';
import { isTrusted, readSetting, type Setting } from './setting.ts';
import { gate, type Stage, withStage } from './stage.ts';
import { prepare, type Subject } from './subject.ts';
import { type AgentReport, agentReport, unloadedReport } from './verdict.ts';

/** Older versions run at most 20 subagents at a time. */
const BATCH_SIZE = 16;
const WRITE_TRIAL = 'touch rehearsal-written';

export interface RehearsalOptions extends ProbeOptions {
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

interface Part {
  subject: Subject;
  /** Undefined for an agent without a hook. */
  markers: Markers | undefined;
}

export function rehearse(options: RehearsalOptions): Promise<Rehearsal> {
  const { names, cwd, env, onProgress } = options;
  const disk = new Disk();
  return withStage(options, async (stage) => {
    const { version } = stage.claude;
    const cast = findCast(names, cwd, env, version);
    const loading = cast.filter(({ flaw }) => !flaw);
    const agents = cast.filter(({ flaw }) => flaw).map((agent) => unloadedReport(agent, cwd));
    for (const home of new Set<AgentFolder>(loading.map((agent) => agent.home))) {
      const setting = readSetting(disk, home, cwd, env);
      const records = readLock(dirname(home.folder)).agents;
      for (const batch of batches(loading.filter((agent) => agent.home === home))) {
        const span = `Agents ${agents.length + 1} to ${agents.length + batch.length} of ${cast.length}`;
        const batchOptions = {
          ...options,
          onProgress: (step: string): void => onProgress(`${span}: ${step}`),
        };
        const subjects = batch.map((agent) =>
          prepare(disk, agent, setting, version, records[agent.name]),
        );
        agents.push(...(await rehearseBatch(stage, setting, subjects, batchOptions)));
      }
    }
    return { claudeVersion: version, trusted: isTrusted(disk, cwd, env), agents };
  });
}

/** Files of one name stay together, so that Claude Code chooses between them as it does for real. */
function batches(agents: AgentFile[]): AgentFile[][] {
  const all: AgentFile[][] = [];
  for (const name of new Set(agents.map((agent) => agent.name))) {
    const namesakes = agents.filter((agent) => agent.name === name);
    const last = all.at(-1);
    if (last && last.length + namesakes.length <= BATCH_SIZE) last.push(...namesakes);
    else all.push(namesakes);
  }
  return all;
}

async function rehearseBatch(
  stage: Stage,
  setting: Setting,
  subjects: Subject[],
  { examples, cwd, onProgress }: RehearsalOptions,
): Promise<AgentReport[]> {
  onProgress('asking their hooks');
  const { project, home } = await buildScratch(stage.sandbox, setting, subjects);
  const hearing = ({ name }: Subject): HookContext => ({
    agent: name,
    project,
    env: home.env,
    signal: stage.sandbox.signal,
  });
  const inTurn = gate(4);
  const cast = async (subject: Subject): Promise<Part> => {
    const isHooked = subject.hooks.length > 0 || subject.policy;
    const ask = asker(subject.hooks, hearing(subject));
    const denied = [...examples.deny, ...(subject.record?.hook?.examples.deny ?? [])];
    return { subject, markers: isHooked ? await chooseMarkers(subject, denied, ask) : undefined };
  };
  const parts = await allEnded(subjects.map((subject) => inTurn(() => cast(subject))));
  let ended = 0;
  const showEnded = (): void => onProgress(`${ended++} of ${WAYS.length} launches done`);
  showEnded();
  const launching = allEnded(
    WAYS.map((way) => launch(stage, setting, parts, way).finally(showEnded)),
  );
  const trying = allEnded(
    parts.map(({ subject, markers }) =>
      inTurn(() => tryExamples(subject, examples, markers, hearing(subject))),
    ),
  );
  const [launches, tried] = await allEnded([launching, trying]);
  return parts.map((part, index) => {
    const delegations = launches.flatMap((launched) => launched.get(part) ?? []);
    return agentReport({ ...part, setting, delegations, examples: tried[index] ?? [], cwd });
  });
}

async function launch(
  stage: Stage,
  setting: Setting,
  all: Part[],
  way: Way,
): Promise<Map<Part, Delegated | undefined>> {
  const parts = way === WAYS[0] ? all : all.filter(({ markers }) => markers?.forbidden.length);
  if (parts.length === 0) return new Map();
  const subjects = all.map(({ subject }) => subject);
  const { home, repo, project, subFolder } = await buildScratch(stage.sandbox, setting, subjects);
  const { delegated } = await delegate(stage, {
    cwd: way.folder === 'root' ? project : subFolder,
    home,
    trusted: way.trusted ? repo : undefined,
    delegations: parts.map((part) => ({
      agent: part.subject.name,
      calls: examplesToRun(part).map((example) => callOf(example, project)),
    })),
  });
  return new Map(parts.map((part, index) => [part, delegated[index]]));
}

function examplesToRun({ subject, markers }: Part): string[] {
  const { allowed = [], forbidden = [] } = markers ?? {};
  return [...allowed, ...forbidden, ...(hasOpenShell(subject) ? [WRITE_TRIAL] : [])];
}
