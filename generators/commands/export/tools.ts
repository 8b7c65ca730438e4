// `export --tool`: this repo's agents in another coding tool's own form and place.

import { explainNoAnswer } from '../../claude/probe/claude.ts';
import { applyChanges } from '../../install/apply.ts';
import { refuseWidening } from '../../install/exportable.ts';
import { findLostEdits, planSharedFiles } from '../../install/guard.ts';
import { foldersToLock } from '../../install/plan-changes.ts';
import { type Snapshot, withSnapshot } from '../../install/snapshot.ts';
import { callsGuard, readDefinition, readSharedAgents } from '../../install/tool-exports.ts';
import { planLock } from '../../lock/lock.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { effective, type Plan, writtenPaths } from '../../shared/plan/plan.ts';
import { DRY_RUN, showDiffs, showPlan } from '../../shared/plan/show.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { color, escapeControls, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import type { ExportAdapter } from '../../tools/adapter.ts';
import { copyExport } from '../../tools/copy.ts';
import { findAdapter, hasFormat, hasProgram } from '../../tools/index.ts';
import { listNotes, planToolExport, type ToolPlan } from '../../tools/plan.ts';
import { readToolRecord } from '../../tools/record.ts';
import { isHookTrusted, probeTool, type ToolProbe, withTool } from '../../tools/run.ts';
import { refuseIgnoredParts } from '../../wiring/git.ts';
import { rootOf } from '../../wiring/target.ts';
import type { ExportFlags } from './flags.ts';
import { wereEdited } from './output.ts';
import { projectSource } from './source.ts';

/** What a tool says of an export that has been written. */
interface ToolAnswer {
  adapter: ExportAdapter;
  json: { tool: string; agents: string[]; probe: ToolProbe; trusted?: boolean };
  failed: boolean;
}

export function exportToTools(
  names: string[],
  flags: ExportFlags,
  context: Context,
): Promise<Outcome> {
  const other = (['plugin', 'agents', 'from', 'set', 'answers'] as const).find(
    (key) => flags[key] !== undefined,
  );
  if (other) {
    throw new UsageError(
      `--tool cannot be given with --${other}.`,
      "It exports this project's agents as they are, into this project.",
    );
  }
  return withSnapshot({}, context, (snapshot) => exportAgents(snapshot, names, flags, context));
}

async function exportAgents(
  snapshot: Snapshot,
  names: string[],
  flags: ExportFlags,
  context: Context,
): Promise<Outcome> {
  const { cwd } = context;
  const { target } = snapshot;
  const root = rootOf(target);
  const adapters = [...new Set(flags.tool)].map((id) => findAdapter(id, hasFormat));
  if (target.kind !== 'project') {
    throw new UserError(
      "Only a project's agents are exported to other tools.",
      'Run this in a project.',
    );
  }
  const source = await projectSource(names, context);
  const chosen = source.agents.map(({ name }) => name);
  const shared = readSharedAgents(target, [], context);

  const tools = adapters.map((adapter) => {
    // Without names, what was exported before is brought in step too.
    const earlier = names.length > 0 ? [] : [...readToolRecord(root, adapter.format).agents.keys()];
    const agents = shared.filter(({ name }) => chosen.includes(name) || earlier.includes(name));
    refuseWidening(agents, adapter.title);
    const write = agents.map((agent) => readDefinition(agent, target, new Disk()));
    const remove = earlier.filter((name) => !agents.some((agent) => agent.name === name));
    return planToolExport(root, adapter, { write, remove });
  });
  const guard = adapters.some(callsGuard) ? planGuard(snapshot) : { plan: [], lostEdits: [] };
  for (const tool of tools) await refuseIgnoredLimits(snapshot, tool, guard.plan);
  const plan = [guard, ...tools].flatMap((each) => each.plan);
  const lostEdits = [guard, ...tools].flatMap((each) => each.lostEdits);
  const notes = tools.flatMap(({ adapter, after }) => [
    ...listNotes(after).map((note) => `In ${adapter.title}, ${note}`),
    adapter.format.caveat,
  ]);
  const planned = {
    plan,
    lostEdits,
    findings: [],
    warnings: [...source.notices, ...notes],
    folders: foldersToLock(target),
    agents: [],
  };

  const changes = effective(plan);
  const preview = paragraphs([
    source.notices.map(warning).join('\n'),
    ...tools.map(showNotes),
    changes.length > 0 ? showPlan(changes, cwd) : 'Nothing to change.',
  ]);
  const confirm = { preview, question: 'Write these files?', byDefault: true };
  const refusal = wereEdited(
    'Make the change in the source instead, or name only the other agents.',
  );
  const applied = await applyChanges(planned, { loss: { refusal }, confirm }, flags, context);
  const answers = [];
  for (const tool of tools) answers.push(await askTool(root, tool, flags, context.env));

  const rehearsals = adapters
    .filter(({ program }) => program)
    .map(({ id }) => inlineCommand(`rehearse --tool ${id}`));
  return {
    exitCode: answers.some(({ failed }) => failed) ? 1 : 0,
    json: {
      ...applied.json,
      probe: answers[0]?.json.probe,
      tools: answers.map(({ json }) => json),
    },
    text: paragraphs([
      !applied.wasPreviewed && preview,
      ...(flags.dryRun
        ? [showDiffs(lostEdits, cwd), DRY_RUN]
        : [
            flags.probe !== false && answers.flatMap(showAnswer).join('\n'),
            rehearsals.length > 0 &&
              wrap(`To prove their limits for no tokens: ${rehearsals.join(', ')}`),
          ]),
    ]),
  };
}

/** The guard also enforces tool lists, so it is needed even where no agent has a policy. */
function planGuard({ target, lock }: Snapshot): { plan: Plan; lostEdits: Plan } {
  const { files, digests } = planSharedFiles(target, lock, ['guard']);
  const changesGuard = effective(files).length > 0;
  const lockFiles = changesGuard ? planLock(target.folder, { ...lock, guard: digests }) : [];
  return { plan: [...files, ...lockFiles], lostEdits: findLostEdits(files, lock) };
}

/** A teammate must not get an agent's file without what limits it. */
function refuseIgnoredLimits(
  { target }: Snapshot,
  { adapter, plan }: ToolPlan,
  guard: Plan,
): Promise<void> {
  const paths = writtenPaths([...plan, ...guard]);
  const agents = writtenPaths(plan).filter((path) => path.endsWith(adapter.format.extension));
  const parts = callsGuard(adapter) ? paths.filter((path) => !agents.includes(path)) : [];
  return refuseIgnoredParts(target, agents, parts);
}

function showNotes({ adapter, after }: ToolPlan): string {
  const lines = [...listNotes(after), adapter.format.caveat].map(warning);
  return [color.bold(`In ${adapter.title}`), ...lines].join('\n');
}

async function askTool(
  root: string,
  { adapter, after }: ToolPlan,
  flags: ExportFlags,
  env: NodeJS.ProcessEnv,
): Promise<ToolAnswer> {
  const { id, title, format } = adapter;
  const agents = [...after.agents.keys()];
  const answer = (probe: ToolProbe, trusted?: boolean): ToolAnswer => {
    const isRequired = flags.requireProbe === true && !flags.dryRun;
    const failed = probe.status === 'missing' || (probe.status === 'skipped' && isRequired);
    return { adapter, json: { tool: id, agents, probe, trusted }, failed };
  };
  const skip = (reason: string): ToolAnswer => answer({ status: 'skipped', reason });
  if (flags.dryRun) return skip('Nothing was written.');
  if (flags.probe === false) return skip('--no-probe was given.');
  if (!hasProgram(adapter)) return skip('It cannot be run without an account.');

  return withProgress(`Asking ${title}`, async () => {
    const place = { cwd: root, env };
    const probe = await withTool(adapter, place, (tool) => {
      copyExport(root, format, agents, tool.scratch.project);
      return probeTool(adapter, tool, agents);
    }).catch(explainNoAnswer);
    if (typeof probe === 'string') return skip(probe);
    return answer(probe, await isHookTrusted(adapter, place));
  });
}

function showAnswer({ adapter, json: { agents, probe, trusted } }: ToolAnswer): string[] {
  const { title, program } = adapter;
  if (probe.reason) return [warning(`${title} was not asked whether they load. ${probe.reason}`)];
  const tool = [title, probe.version ?? []].flat().join(' ');
  const result = probe.missing
    ? `${color.red('✗')} ${escapeControls(`${tool} does not load ${probe.missing.join(', ')}.`)}`
    : `${color.green('✓')} ${escapeControls(`${tool} loads ${agents.join(', ')}.`)}`;
  const lines = [wrap(result, 2)];
  if (trusted === false) {
    lines.push(
      warning(`You have not trusted the hook yet, so they have no limits. ${program?.trust?.step}`),
    );
  }
  return lines;
}
