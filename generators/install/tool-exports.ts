// Keeps a repo's exports to other coding tools in step with its agents.
import { splitFrontmatter } from '../claude/frontmatter.ts';
import { commandOf, hooksIn } from '../claude/hooks.ts';
import { permissionRules, readJson, settingsFiles } from '../claude/settings.ts';
import type { Context } from '../shared/command.ts';
import { Disk } from '../shared/disk.ts';
import { displayPath } from '../shared/paths.ts';
import { effective, type Plan } from '../shared/plan/plan.ts';
import { normalized } from '../shared/read.ts';
import { commandLine, inlineCommand } from '../shared/terminal/command-line.ts';
import { listed } from '../shared/terminal/text.ts';
import type { AgentDefinition, ExportAdapter } from '../tools/adapter.ts';
import { ADAPTERS, findSign, hasFormat } from '../tools/index.ts';
import { listNotes, planToolExport, type ToolPlan } from '../tools/plan.ts';
import { readToolRecord } from '../tools/record.ts';
import { identifyCommand } from '../wiring/identify.ts';
import { rootOf, type Target } from '../wiring/target.ts';
import type { AgentChange } from './agent-change.ts';
import { findObstacle, readProjectAgents, type SourceAgent } from './exportable.ts';

interface ToolExport {
  adapter: ExportAdapter;
  names: string[];
}

export interface SyncedExport extends ToolPlan {
  /** The agents whose export stays as it is, since none can be made now, each with the cause. */
  held: Map<string, string>;
}

export function findToolExports(target: Target): ToolExport[] {
  if (target.kind !== 'project') return [];
  const all = ADAPTERS.filter(hasFormat).map((adapter) => {
    const { agents } = readToolRecord(rootOf(target), adapter.format);
    return { adapter, names: [...agents.keys()] };
  });
  return all.filter(({ names }) => names.length > 0);
}

export function callsGuard({ format }: ExportAdapter): boolean {
  return format.hook !== undefined || format.plugin !== undefined;
}

/** The names that an export has after these changes. */
export function namesAfter({ names }: ToolExport, changes: AgentChange[]): string[] {
  const removed = changes.filter(({ record }) => !record).map(({ name }) => name);
  const renamed = changes.filter(({ former }) => former && names.includes(former.name));
  const gone = [...removed, ...renamed.map(({ former }) => former?.name)];
  return [...names.filter((name) => !gone.includes(name)), ...renamed.map(({ name }) => name)];
}

/** An export is committed, so the local settings have no say in it, as the user's have none. */
export function readSharedAgents(target: Target, planned: Plan, context: Context): SourceAgent[] {
  const local = { path: settingsFiles(target.folder).local, before: undefined, after: undefined };
  return readProjectAgents(target, [...planned, local], {}, context);
}

export function readDefinition(agent: SourceAgent, target: Target, disk: Disk): AgentDefinition {
  const { name, file, description, powers } = agent;
  const prompt = splitFrontmatter(normalized(disk.text(file) ?? ''))?.body.trim() ?? '';
  const settings = readJson(disk, settingsFiles(target.folder).shared);
  const limiting = {
    'deny rules': permissionRules(settings, 'deny').length > 0,
    'ask rules': permissionRules(settings, 'ask').length > 0,
    hooks: hooksIn(settings.values.hooks).some(
      (hook) => hook.event === 'PreToolUse' && !identifyCommand(commandOf(hook)),
    ),
    sandbox: settings.values.sandbox !== undefined,
  };
  const projectLimits = Object.entries(limiting).flatMap(([part, isSet]) => (isSet ? part : []));
  return { name, description: description ?? '', prompt, powers, projectLimits };
}

/** Plans each export for the tree that `planned` leaves. Edited files stay, unless their agent goes. */
export function planSync(
  target: Target,
  exports: ToolExport[],
  { changes, planned }: { changes: AgentChange[]; planned: Plan },
  context: Context,
): SyncedExport[] {
  if (exports.length === 0) return [];
  const disk = new Disk(planned);
  const sources = new Map(
    readSharedAgents(target, planned, context).map((each) => [each.name, each]),
  );
  return exports.map((each) => {
    const names = namesAfter(each, changes);
    const write: AgentDefinition[] = [];
    const held = new Map<string, string>();
    for (const name of names) {
      const source = sources.get(name);
      const cause = source ? findObstacle(source, each.adapter.title)?.message : SOURCE_IS_GONE;
      if (cause) held.set(name, cause);
      else if (source) write.push(readDefinition(source, target, disk));
    }
    const remove = each.names.filter((name) => !names.includes(name));
    const request = { write, remove, keepsEdits: true };
    return { ...planToolExport(rootOf(target), each.adapter, request), held };
  });
}

const SOURCE_IS_GONE = 'Its source is gone, or does not load.';

/** What the user must hear before these are written. */
export function describeSync(
  { adapter, wiring, held, kept, before, after }: SyncedExport,
  cwd: string,
): string[] {
  const { id, title, format } = adapter;
  const isWiredAnew = after.agents.size > 0 && effective(wiring).length > 0;
  const force = inlineCommand(`export --tool ${id} --force`);
  return [
    ...(isWiredAnew ? [`${title}: ${format.caveat}`] : []),
    ...listNotes(after, before).map((note) => `In ${title}, ${note}`),
    ...[...held].map(([name, cause]) => `The ${title} export of ${name} stays as it is. ${cause}`),
    ...kept.map(
      (file) =>
        `${displayPath(file, cwd)} is out of date, but was edited and stays. ${force} replaces it.`,
    ),
  ];
}

/** For a repo that shows signs of a tool which does not have these agents yet. */
export function suggestExport(target: Target, names: string[]): string[] {
  if (target.kind !== 'project') return [];
  const exports = findToolExports(target);
  const lacksSome = (adapter: ExportAdapter): boolean => {
    const exported = exports.find((each) => each.adapter === adapter)?.names ?? [];
    return names.some((name) => !exported.includes(name));
  };
  const used = ADAPTERS.filter(hasFormat).filter((adapter) =>
    findSign(new Disk(), rootOf(target), adapter),
  );
  const tools = used.filter(lacksSome);
  if (tools.length === 0) return [];
  const flags = tools.map(({ id }) => `--tool ${id}`).join(' ');
  const titles = listed(tools.map(({ title }) => title));
  return [
    `This repo also uses ${titles}. To have the agents there too:`,
    `  ${commandLine(`export ${flags}`)}`,
  ];
}
