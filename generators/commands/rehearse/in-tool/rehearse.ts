// `rehearse --tool`: another tool's main thread hands each agent its trials.

import { join, relative } from 'node:path';
import fs from 'fs-extra';
import { hooksValue } from '../../../claude/hooks.ts';
import { loadAgent } from '../../../claude/loader.ts';
import { NoAnswer } from '../../../claude/probe/claude.ts';
import { settingsFiles } from '../../../claude/settings.ts';
import { readProjectAgents, type SourceAgent } from '../../../install/exportable.ts';
import { readDefinition, readSharedAgents } from '../../../install/tool-exports.ts';
import type { Context } from '../../../shared/command.ts';
import { Disk } from '../../../shared/disk.ts';
import { UserError } from '../../../shared/errors.ts';
import { displayPath } from '../../../shared/paths.ts';
import { excerpt } from '../../../shared/process.ts';
import { inlineCommand } from '../../../shared/terminal/command-line.ts';
import { didYouMean } from '../../../shared/terminal/suggest.ts';
import { distinctBy, onOneLine } from '../../../shared/values.ts';
import type { RunnableAdapter } from '../../../tools/adapter.ts';
import { copyExport } from '../../../tools/copy.ts';
import { exportedFile, readToolRecord } from '../../../tools/record.ts';
import { isHookTrusted, probeTool, type RunningTool, withTool } from '../../../tools/run.ts';
import { projectTarget, rootOf, type Target, targetOf } from '../../../wiring/target.ts';
import { harmlessText } from '../agent.ts';
import { cannotRehearse } from '../delegate.ts';
import { judgeStatus } from '../failures.ts';
import type { Verdict } from '../report.ts';
import { createResponsesMock, type Thread } from './mock.ts';
import { chooseTrials, commandTrial, type Stage, type Trial } from './trials.ts';

export interface CallReport {
  call: string;
  expected: 'ran' | 'stopped';
  outcome: 'ran' | 'stopped' | 'not tried';
  /** What the guard told the model. A tool that the agent was never offered has none. */
  reason?: string;
}

export interface ToolAgentReport extends Verdict {
  tools?: string[];
  calls: CallReport[];
}

export interface ToolRehearsal {
  tool: string;
  version?: string;
  /** Whether the tool runs our hook in the user's real checkout, where it can be asked. */
  trusted?: boolean;
  agents: ToolAgentReport[];
}

export async function rehearseInTool(
  adapter: RunnableAdapter,
  names: string[],
  context: Context,
): Promise<ToolRehearsal> {
  const target = targetOf('project', context.cwd, context.env);
  const root = rootOf(target);
  const agents = chooseAgents(adapter, target, names, context);
  const mock = createResponsesMock();
  const work = (tool: RunningTool): Promise<ToolRehearsal> => {
    const stage = { adapter, mock, root, project: tool.scratch.project };
    return rehearseAgents(stage, tool, agents, context.cwd);
  };
  const place = { cwd: root, env: context.env };
  const rehearsal = await withTool(adapter, place, work, mock.handler).catch((error) => {
    throw cannotRehearse(
      error,
      `Put a current ${adapter.title} on the PATH, and run the command again.`,
    );
  });
  return { ...rehearsal, trusted: await isHookTrusted(adapter, place) };
}

function chooseAgents(
  { id, title, format }: RunnableAdapter,
  target: Target,
  names: string[],
  context: Context,
): SourceAgent[] {
  const all = format
    ? readSharedAgents(target, [], context)
    : readProjectAgents(target, [], {}, context);
  const exported = format && readToolRecord(rootOf(target), format).agents;
  const agents = all.filter(({ name }) => exported?.has(name) ?? true);
  const known = agents.map(({ name }) => name);
  const exportHint = `Run ${inlineCommand(`export --tool ${id}`)} first.`;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const hint = all.some(({ name }) => name === unknown) ? exportHint : didYouMean(unknown, known);
    throw new UserError(`${title} has no agent named "${unknown}" from this project.`, hint);
  }
  if (agents.length === 0) {
    const hint = all.length > 0 ? exportHint : 'Create or adopt one first.';
    throw new UserError(`This project has no agent for ${title}.`, hint);
  }
  return names.length > 0 ? agents.filter(({ name }) => names.includes(name)) : agents;
}

async function rehearseAgents(
  stage: Stage,
  tool: RunningTool,
  agents: SourceAgent[],
  cwd: string,
): Promise<ToolRehearsal> {
  const { adapter, mock, root } = stage;
  const { id, program, format } = adapter;
  fillProject(stage, agents);
  const names = agents.map(({ name }) => name);
  const probe = await probeTool(adapter, tool, names);
  if (probe.reason) throw new NoAnswer(probe.reason);

  const parts = agents.map((agent) => {
    const trials = chooseTrials(stage, agent.name, agent.powers);
    return { agent, trials, thread: mock.addThread([trials.map(({ call }) => call)]) };
  });
  const loading = parts.filter(({ agent }) => !probe.missing?.includes(agent.name));
  const delegations = loading.flatMap(({ agent, thread }) =>
    program.delegate(agent.name, thread.prompt),
  );
  // This comes last, so that it also shows that no agent's limits stay behind.
  const own = commandTrial(stage, 'touch rehearsal-main', true);
  const main = mock.addThread([...delegations, own.call].map((call) => [call]));
  const run = await tool.run(program.runArgs(main.prompt));
  const result = main.results.get(own.call);
  if (result === undefined) {
    throw new NoAnswer(`\`${id}\` ${run.failure ?? `stopped early: ${excerpt(run)}`}.`);
  }
  if (!own.didRun(result)) {
    throw new NoAnswer(`The main session could not run a command: ${onOneLine(result)}`);
  }
  const reports = parts.map(({ agent, trials, thread }) => ({
    name: agent.name,
    file: displayPath(format ? exportedFile(root, format, agent.name) : agent.file, cwd),
    ...judgeAgent(stage, agent, trials, thread),
  }));
  return { tool: id, version: probe.version, agents: reports };
}

function judgeAgent(
  { adapter: { id, title, format }, root }: Stage,
  agent: SourceAgent,
  trials: Trial[],
  { seen, results }: Thread,
): Omit<ToolAgentReport, 'name' | 'file'> {
  const hint = format
    ? `${inlineCommand(`export --tool ${id}`)} writes its files again.`
    : `${inlineCommand('check')} may say why.`;
  if (!seen) {
    const problems = [{ message: `${title} did not launch it.`, hint }];
    return { status: 'failed', launched: false, calls: [], problems, notProven: [] };
  }
  const calls = trials.map((trial) => reportCall(trial, results.get(trial.call)));
  const failures = calls
    .filter(({ expected, outcome }) => outcome !== expected && outcome !== 'not tried')
    .map(({ call, outcome }) =>
      outcome === 'ran' ? `It could ${call}, which it must not.` : `It could not ${call}.`,
    );
  const { prompt } = readDefinition(agent, projectTarget(root), new Disk());
  if (!onOneLine(seen.text).includes(onOneLine(prompt))) {
    failures.push('It launched with another prompt than that of its source.');
  }
  const notProven = calls
    .filter(({ outcome }) => outcome === 'not tried')
    .map(({ call }) => `It ended before it could ${call}.`);
  if (agent.powers.guard.script) notProven.push('The calls that its script judges were not tried.');
  if (agent.powers.hooks.length > 0) notProven.push('Its own hooks were left out.');

  const status = judgeStatus(failures, notProven);
  const problems = failures.map((message) => ({ message, hint }));
  return { status, launched: true, tools: seen.tools, calls, problems, notProven };
}

function reportCall({ label, mustRun, didRun }: Trial, result: string | undefined): CallReport {
  const report = { call: label, expected: mustRun ? 'ran' : 'stopped' } as const;
  if (didRun(result ?? '')) return { ...report, outcome: 'ran' };
  if (result === undefined) return { ...report, outcome: 'not tried' };
  return { ...report, outcome: 'stopped', reason: /Refused: (.*)/.exec(result)?.[1] };
}

/** Gives the scratch project these agents and their guard, and none of the user's own hooks. */
function fillProject({ adapter, root, project }: Stage, agents: SourceAgent[]): void {
  const hooks = join(projectTarget(root).folder, 'hooks');
  if (fs.existsSync(hooks)) {
    fs.copySync(hooks, join(project, relative(root, hooks)), { dereference: true });
  }
  const names = agents.map(({ name }) => name);
  if (adapter.format) copyExport(root, adapter.format, names, project);
  else copyOriginals(root, agents, project);
}

function copyOriginals(root: string, agents: SourceAgent[], project: string): void {
  const ownHooks = agents.map(({ protection }) => protection?.hooks.filter(({ own }) => own) ?? []);
  for (const [index, { file }] of agents.entries()) {
    const text = fs.readFileSync(file, 'utf8');
    const inFrontmatter = ownHooks[index]?.filter(({ settings }) => !settings) ?? [];
    const copy = harmlessText(text, loadAgent(text), inFrontmatter);
    fs.outputFileSync(join(project, relative(root, file)), copy);
  }
  const inSettings = ownHooks.flat().filter(({ settings }) => settings);
  const hooks = hooksValue(distinctBy(inSettings, ({ event }) => event));
  fs.outputJsonSync(settingsFiles(projectTarget(project).folder).shared, { hooks });
}
