import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { givenAnswers } from '../../install/overrides.ts';
import { notProbed, type ProbeReport, probeExpected } from '../../install/probe.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { homeFolder } from '../../shared/paths.ts';
import { commitPlan, retryIfStale } from '../../shared/plan/commit.ts';
import { effective } from '../../shared/plan/plan.ts';
import { askForConsent, grantsText } from './consent.ts';
import { type ExportFlags, targetFrom } from './flags.ts';
import { type Export, exportJson, exportText } from './output.ts';
import { planExport, refuseIgnoredGuard } from './plan.ts';
import { portableAgents } from './portable.ts';
import { agentPath } from './render.ts';
import { type ExportSource, projectSource, templateSource } from './source.ts';
import { refuseMachinePaths } from './ties.ts';
import { refuseOverlap, validateExport } from './validate.ts';

export function run(names: string[], flags: ExportFlags, context: Context): Promise<Outcome> {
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
  const planned = planExport(target, agents, flags.force === true);
  await refuseIgnoredGuard(target, planned.plan);
  const findings = validateExport(target, agents, planned.plan, context);
  const grants = grantsText(source, agents, target, planned.plan);
  const result: Export = { ...planned, target, source, agents, findings, grants };

  let probe = notProbed('Nothing was written.');
  if (!flags.dryRun) {
    if (effective(planned.plan).length > 0) await askForConsent(result, flags, context);
    await commitPlan(planned.plan, { folders: [target.folder] });
    probe = await probeExport(result, flags, context);
  }
  return {
    exitCode: probe.failed ? 1 : 0,
    json: exportJson(result, probe, context.cwd),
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

function probeExport(
  { target, agents }: Export,
  flags: ExportFlags,
  context: Context,
): Promise<ProbeReport> {
  const { folder, plugin, jsonFile } = target;
  const expected = agents.map((agent) => {
    if (jsonFile) return { name: agent.name, file: jsonFile, via: { json: jsonFile } };
    const file = join(folder, agentPath(agent));
    return { name: `${plugin}:${agent.name}`, file, via: { plugin: folder } };
  });
  return probeExpected(expected, flags, context);
}
