import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Expected } from '../../claude/probe/probe.ts';
import { applyChanges } from '../../install/apply.ts';
import { type Grant, newGrants, showGrants } from '../../install/grants.ts';
import { givenAnswers } from '../../install/overrides.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { homeFolder } from '../../shared/paths.ts';
import { retryIfStale } from '../../shared/plan/commit.ts';
import { effective, type Plan } from '../../shared/plan/plan.ts';
import { isEncoded } from '../../shared/read.ts';
import { paragraphs } from '../../shared/terminal/text.ts';
import { pointerFile, policyFile } from '../../wiring/files.ts';
import type { ExportTarget } from '../../wiring/target.ts';
import type { PortableAgent } from './agent.ts';
import { type ExportFlags, targetFrom } from './flags.ts';
import { type Export, exportJson, exportText, listNotices, wereEdited } from './output.ts';
import { planExport, refuseIgnoredGuard } from './plan.ts';
import { portableAgents } from './portable.ts';
import { agentPath } from './render.ts';
import { type ExportSource, projectSource, templateSource } from './source.ts';
import { refuseMachinePaths } from './ties.ts';
import { exportToTools } from './tools.ts';
import { refuseOverlap, validateExport } from './validate.ts';

export function run(names: string[], flags: ExportFlags, context: Context): Promise<Outcome> {
  if (flags.tool) return exportToTools(names, flags, context);
  return retryIfStale(() => exportAgents(names, flags, context), context.interactive);
}

async function exportAgents(
  names: string[],
  flags: ExportFlags,
  context: Context,
): Promise<Outcome> {
  const target = targetFrom(flags, context);
  const source = await openSource(names, flags, context);
  const agents = await portableAgents(source, target.kind);
  refuseOverlap(target, source, agents, context);
  if (target.kind === 'plugin') {
    refuseMachinePaths(agents, [source.root, target.folder, homeFolder(context.env)]);
  }
  const exported = planExport(target, agents, flags.force === true);
  const { plan } = exported;
  await refuseIgnoredGuard(target, plan);
  const findings = validateExport(target, agents, plan, context);
  const grants = grantsText(source, agents, target, plan);
  const result: Export = { ...exported, target, source, agents, findings, grants };
  const planned = {
    plan,
    findings,
    warnings: listNotices(result),
    lostEdits: exported.conflicts,
    folders: [target.folder],
    agents: agents.map((agent) => expectedAgent(agent, target)),
  };
  const refusal = wereEdited('Make the change in the source instead.');
  const questions = { grants, loss: { refusal } };
  const { json, probe } = await applyChanges(planned, questions, flags, context);
  return {
    exitCode: probe.failed ? 1 : 0,
    json: { ...exportJson(result, context.cwd), ...json },
    text: exportText(result, probe, flags, context.cwd),
  };
}

async function openSource(
  names: string[],
  flags: ExportFlags,
  context: Context,
): Promise<ExportSource> {
  if (flags.from === undefined) return projectSource(names, context);
  const given = givenAnswers(flags, context.cwd);
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'subagent-')));
  try {
    fs.ensureDirSync(join(scratch, '.git'));
    return await templateSource(flags.from, names, given, scratch, context);
  } finally {
    fs.removeSync(scratch);
  }
}

function expectedAgent(agent: PortableAgent, { folder, plugin, jsonFile }: ExportTarget): Expected {
  if (jsonFile) return { name: agent.name, file: jsonFile, via: { json: jsonFile } };
  const file = join(folder, agentPath(agent));
  return { name: `${plugin}:${agent.name}`, file, via: { plugin: folder } };
}

/**
 * What the templates of `--from` would run on their users' machines, and the last export did not
 * hold.
 */
function grantsText(
  source: ExportSource,
  agents: PortableAgent[],
  target: ExportTarget,
  plan: Plan,
): string {
  if (!source.needsConsent) return '';
  const changed = new Set(effective(plan).map(({ path }) => path));
  const texts = agents.map(({ name, files }) => {
    const record = source.agents.find((agent) => agent.name === name)?.record;
    if (!record) return '';
    const grants: Grant[] = [];
    for (const [path, { text }] of Object.entries(files)) {
      const isOurs = path === policyFile(name) || path === pointerFile(name);
      if (isOurs || !changed.has(join(target.folder, path))) continue;
      grants.push({ what: `the file ${path}`, content: isEncoded(text) ? '(binary)' : text });
    }
    // Only JSON carries servers and a permission mode.
    if (target.jsonFile && changed.has(target.jsonFile)) {
      grants.push(...newGrants({ ...record, files: {} }, undefined));
    }
    return showGrants({ name, record }, grants);
  });
  return paragraphs(texts);
}
