// The few things worth doing. Each needs enough runs behind it, and comes with its next step.

import fs from 'fs-extra';
import type { AgentSummary } from '../../check/inspect.ts';
import { commandAbout } from '../../check/verdict/allow-command.ts';
import { EDIT_TOOLS, effectiveTools, toolList, toolOf } from '../../claude/tools.ts';
import { displayPath } from '../../shared/paths.ts';
import { commandLine } from '../../shared/terminal/command-line.ts';
import { count } from '../../shared/terminal/text.ts';
import { type AgentUsage, definitionOf } from './agents.ts';
import type { Project } from './project.ts';
import type { History } from './transcripts/history.ts';
import type { AgentRun } from './transcripts/run.ts';
import { stoppedAt, summarize } from './transcripts/summary.ts';

const ENOUGH = {
  refusals: 3,
  runsWithRefusal: 2,
  runsCutShort: 3,
  shareCutShort: 0.1,
  runsWithoutTool: 10,
  sessionsWithoutAgent: 10,
  expensiveExploreRuns: 5,
};
const EXPENSIVE_MODEL = /sonnet|opus|fable/i;

export interface Advice {
  kind:
    | 'stopped-start'
    | 'denied-permission'
    | 'allow-command'
    | 'raise-max-turns'
    | 'explore-haiku'
    | 'drop-tools'
    | 'never-picked';
  agent: string;
  /** Holds other people's text: print it through `escapeControls`. */
  message: string;
  /** Null where the message says what to edit instead. */
  command: string | null;
}

interface AdviceContext extends Project {
  cwd: string;
  history: History;
  allProjects: boolean;
}

/** An agent with a file, and the runs that were surely its own. */
interface AgentWithFile extends AgentUsage {
  file: AgentSummary;
}

/** The most pressing first. */
export function adviceFor(agents: AgentUsage[], context: AdviceContext): Advice[] {
  const subjects = agents.flatMap((agent): AgentWithFile[] => {
    if (!agent.file) return [];
    // Another project's agent of the same name says nothing about this one.
    const runs = agent.runs.filter((run) => run.isHere || agent.origin === 'user');
    return [{ ...agent, file: agent.file, runs }];
  });
  // A user's agent may be picked, and use its tools, in projects that were not read.
  const whollySeen = subjects.filter(({ origin }) => origin === 'project' || context.allProjects);
  return [
    ...subjects.flatMap((subject) => stoppedStart(subject, context)),
    ...subjects.flatMap(allowCommands),
    ...subjects.flatMap(deniedPermission),
    ...subjects.flatMap((subject) => raiseMaxTurns(subject, context)),
    ...agents.flatMap(exploreOnHaiku),
    ...whollySeen.flatMap((subject) => dropTools(subject, context)),
    ...whollySeen.flatMap((subject) => neverPicked(subject, context)),
  ];
}

function stoppedStart({ name, origin }: AgentWithFile, { history }: AdviceContext): Advice[] {
  const isOwn = ({ agent, isHere }: { agent: string; isHere: boolean }): boolean =>
    agent === name && (isHere || origin === 'user');
  const stops = [...history.stoppedStarts.values()].filter(isOwn).length;
  if (stops === 0) return [];
  const message = `Claude picked ${name}, but the start check stopped it ${count(stops, 'time')}. To see why:`;
  return [{ kind: 'stopped-start', agent: name, message, command: commandLine('check') }];
}

function deniedPermission({ name, runs, denials: [first] }: AgentWithFile): Advice[] {
  const affected = runs.filter(({ denied }) => denied.length > 0).length;
  if (!first || first.count < ENOUGH.refusals || affected < ENOUGH.runsWithRefusal) return [];
  const message =
    `Claude Code's permissions denied ${name} \`${first.command}\` ${first.count} times. ` +
    'If it should do that, look for a deny rule in your settings, or approve it there.';
  return [{ kind: 'denied-permission', agent: name, message, command: null }];
}

function allowCommands({ name, refusals }: AgentWithFile): Advice[] {
  return refusals.flatMap(({ command, helps, allowWith }): Advice[] => {
    const isOften = helps.calls >= ENOUGH.refusals && helps.runs.size >= ENOUGH.runsWithRefusal;
    if (!allowWith || !isOften) return [];
    const message = `${name} was refused \`${command}\` ${helps.calls} times. If it should run that:`;
    return [{ kind: 'allow-command', agent: name, message, command: allowWith }];
  });
}

function raiseMaxTurns(subject: AgentWithFile, context: AdviceContext): Advice[] {
  const { name, file, runs } = subject;
  const { maxTurns } = definitionOf(file);
  const cut = runs.filter((run) => stoppedAt(run, maxTurns)).length;
  if (!maxTurns || cut < ENOUGH.runsCutShort || cut < runs.length * ENOUGH.shareCutShort) return [];
  const finding = `${name} hit its limit of ${count(maxTurns, 'turn')} in ${cut} of ${runs.length} runs.`;
  const change = { field: 'maxTurns', flag: '--max-turns', value: String(2 * maxTurns) };
  return [fieldAdvice('raise-max-turns', subject, finding, change, context)];
}

function exploreOnHaiku({ name, origin, runs }: AgentUsage): Advice[] {
  if (name !== 'Explore' || origin !== 'built-in') return [];
  const isExpensive = (run: AgentRun): boolean =>
    run.models.some((model) => EXPENSIVE_MODEL.test(model));
  const here = runs.filter((run) => run.isHere);
  const expensive = here.filter(isExpensive).length;
  if (expensive < ENOUGH.expensiveExploreRuns || expensive < here.length / 2) return [];
  const message = `Explore searched on an expensive model ${expensive} times. To have it use Haiku:`;
  const command = commandLine('explore-haiku');
  return [{ kind: 'explore-haiku', agent: name, message, command }];
}

function dropTools(subject: AgentWithFile, context: AdviceContext): Advice[] {
  const { name, file } = subject;
  // A tool may have been added since the earlier runs.
  const runs = sinceLastEdit(file, subject.runs);
  if (runs.filter((run) => run.tools.size > 0).length < ENOUGH.runsWithoutTool) return [];
  const { tools: used, unusedTools } = summarize(subject.runs, definitionOf(file));
  if (file.allTools) {
    const finding = `${name} holds every tool, and used ${used.size} in ${runs.length} runs.`;
    const tools = new Set([...used.keys(), ...neededBeside(file, used)]);
    const change = { field: 'tools', flag: '--tools', value: [...tools].join(',') };
    return [fieldAdvice('drop-tools', subject, finding, change, context)];
  }
  const listed = toolList(file.fields.tools);
  const needed = neededBeside(file, used);
  const dropped = listed
    .map(toolOf)
    .filter((tool) => unusedTools.includes(tool) && !needed.includes(tool));
  const kept = listed.filter((entry) => !dropped.includes(toolOf(entry)));
  if (dropped.length === 0 || kept.length === 0) return [];
  const finding = `${name} never used ${dropped.join(', ')} in ${runs.length} runs.`;
  const change = { field: 'tools', flag: '--tools', value: kept.join(',') };
  return [fieldAdvice('drop-tools', subject, finding, change, context)];
}

/** Memory brings its tools back whatever the list says, and a file must be read to be edited. */
function neededBeside({ fields }: AgentSummary, used: Map<string, number>): string[] {
  const { tools } = effectiveTools({ tools: [], memory: fields.memory });
  return EDIT_TOOLS.some((tool) => used.has(tool)) ? [...tools, 'Read'] : tools;
}

function neverPicked(subject: AgentWithFile, context: AdviceContext): Advice[] {
  const { name, origin, file, runs, stoppedStarts } = subject;
  if (stoppedStarts > 0) return [];
  const isInReach = ({ isHere }: { isHere: boolean }): boolean => isHere || origin === 'user';
  const { sessions, runs: allRuns } = context.history;
  if (runs.length > 0 || allRuns.some((run) => isInReach(run) && !run.agent)) return [];
  const missed = sinceLastEdit(file, sessions).filter(isInReach);
  if (missed.length < ENOUGH.sessionsWithoutAgent) return [];
  const path = displayPath(file.file, context.cwd);
  const finding = `${name} was never picked in ${missed.length} sessions.`;
  const reword = `${finding} Say when to use it in its description, in ${path}`;
  const advice = { kind: 'never-picked', agent: name } as const;
  const record = context.recordOf(file);
  if (!record) return [{ ...advice, message: `${reword}, or delete that file.`, command: null }];
  const removal = record.adopted ? 'delete that file and remove its guard' : 'remove it';
  const command = commandAbout({ name, target: context.targetFor(file) }, 'remove');
  return [{ ...advice, message: `${reword}, or ${removal}:`, command }];
}

/** The runs or sessions that met the agent as it is today. */
function sinceLastEdit<Item extends { changed: number }>(
  file: AgentSummary,
  items: Item[],
): Item[] {
  const edited = fs.statSync(file.file).mtimeMs;
  return items.filter(({ changed }) => changed >= edited);
}

/**
 * `update` changes a generated agent, and the tools of an adopted one. All else is edited by hand.
 */
function fieldAdvice(
  kind: Advice['kind'],
  subject: AgentWithFile,
  finding: string,
  { field, flag, value }: { field: string; flag: string; value: string },
  context: AdviceContext,
): Advice {
  const { name: agent, file } = subject;
  const record = context.recordOf(file);
  if (record && (!record.adopted || field === 'tools')) {
    const target = context.targetFor(file);
    const command = commandAbout({ name: agent, target }, 'update', [flag, value]);
    return { kind, agent, message: finding, command };
  }
  const message = `${finding} Set \`${field}: ${value}\` in ${displayPath(file.file, context.cwd)}.`;
  return { kind, agent, message, command: null };
}
