import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { type Finding, quote, toFinding } from '../../check/finding.ts';
import { type AgentSummary, type InspectOptions, inspectAgents } from '../../check/inspect.ts';
import { settingsProblems } from '../../check/rules/settings.ts';
import { probeDiffers } from '../../check/rules/tree.ts';
import { pluginRootAbove, userFolder } from '../../claude/folders.ts';
import {
  explainNoAnswer,
  type IdentifiedClaude,
  identifyClaude,
} from '../../claude/probe/claude.ts';
import {
  complaintAbout,
  isListed,
  type Listing,
  listFolder,
  listPlugin,
} from '../../claude/probe/listing.ts';
import type { ProbeResult } from '../../claude/probe/probe.ts';
import { type ScratchSpace, withScratchSpace } from '../../claude/probe/scratch-space.ts';
import { confirmedSettings } from '../../claude/probe/settings.ts';
import { readSettings } from '../../claude/settings.ts';
import { Disk } from '../../shared/disk.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { count, escapeControls } from '../../shared/terminal/text.ts';
import { groupBy } from '../../shared/values.ts';

export interface Comparison {
  json: ProbeResult;
  text: string;
  findings: Finding[];
}

interface Probe {
  claude: IdentifiedClaude;
  /** With the installed version as `claudeVersion`. */
  options: InspectOptions;
}

const HINT = 'Trust Claude Code, and please report this file and that version to create-subagent.';

/** Compares what we expect of the installed Claude Code with what it says itself. */
export function compare(options: InspectOptions, program: string | undefined): Promise<Comparison> {
  const work = async (space: ScratchSpace): Promise<Comparison> => {
    const claude = await identifyClaude(space, options.cwd, program);
    return compareWith({ claude, options: { ...options, claudeVersion: claude.version } });
  };
  return withProgress('Asking Claude Code', () => withScratchSpace(options.env, work)).catch(skip);
}

async function compareWith(probe: Probe): Promise<Comparison> {
  const agents = inspectAgents(probe.options);
  const findings: Finding[] = [];
  for (const [folder, selected] of groupBy(agents, listedWith)) {
    findings.push(...(await agentDifferences(probe, folder, selected)));
  }
  const inProjects = agents.filter(({ scope }) => scope === 'project');
  for (const folder of new Set(inProjects.map((agent) => agent.folder))) {
    findings.push(...(await settingsDifferences(probe, join(folder, '..', '..'))));
  }

  const claudeVersion = probe.claude.version;
  if (findings.length > 0) {
    const text = `Claude Code ${claudeVersion} differs in ${count(findings.length, 'case')}.`;
    return { json: { status: 'missing', claudeVersion }, text, findings };
  }
  const text = `Claude Code ${claudeVersion} agrees on ${count(agents.length, 'file')}.`;
  return { json: { status: 'listed', claudeVersion }, text, findings };
}

/** The folder that Claude Code is shown for an agent. A plugin loads as a whole. */
function listedWith({ scope, folder }: AgentSummary): string {
  return (scope === 'plugin' && pluginRootAbove(folder)) || folder;
}

function skip(error: unknown): Comparison {
  const reason = explainNoAnswer(error);
  const text = `The probe did not run. ${escapeControls(reason)}`;
  return { json: { status: 'skipped', reason }, text, findings: [] };
}

function difference({ claude }: Probe, file: string, what: string): Finding {
  const message = `Claude Code ${claude.version} ${what}`.trim();
  return toFinding({ rule: probeDiffers, message, hint: HINT }, { file });
}

/** Claude Code is shown each folder alone, so a name that it lists cannot be another agent's. */
async function agentDifferences(
  probe: Probe,
  folder: string,
  selected: AgentSummary[],
): Promise<Finding[]> {
  const { claude, options } = probe;
  const isPlugin = selected[0]?.scope === 'plugin';
  const listing = await (isPlugin
    ? listPlugin(claude, folder)
    : listFolder(claude, asFolder(claude.space, folder)));

  const findings: Finding[] = [];
  for (const { file, name } of selected) {
    if (name === null || isListed(listing, name)) continue;
    const why = complaintAbout(listing, file) ?? '';
    const what = `does not list ${quote(name)}, which this check expects to load. ${why}`;
    findings.push(difference(probe, file, what));
  }
  const below = inspectAgents({ ...options, paths: [folder], packages: [] });
  const inFolder = below.filter(({ scope }) => !isPlugin || scope === 'plugin');
  const isWholeFolder = selected.length >= inFolder.length;
  for (const name of unexpectedNames(listing, inFolder)) {
    const suspect = selected.find((agent) => agent.name === null && agent.fields.name === name);
    if (!suspect && !isWholeFolder) continue;
    const what = `loads an agent ${quote(name)}, which this check did not expect.`;
    findings.push(difference(probe, suspect?.file ?? folder, what));
  }
  return findings;
}

/** The settings files on whose validity Claude Code and this check disagree. */
async function settingsDifferences(probe: Probe, root: string): Promise<Finding[]> {
  const { claude, options } = probe;
  const real = await confirmedSettings(claude, root);
  const modelled = readSettings(new Disk(), root, userFolder(options.env), claude.version);
  const skippedByModel = new Set(
    modelled.files.filter(({ error }) => error).map(({ file }) => file),
  );

  const missed = real.files.filter(({ file }) => !skippedByModel.has(file));
  // The rest of the check took this file to be in force, so what it says of guards may be wrong.
  const findings = settingsProblems({ ...real, files: missed }).map((violation) =>
    toFinding({ ...violation, severity: 'error' }),
  );
  for (const { file, error } of real.files) {
    if (error || !skippedByModel.has(file)) continue;
    findings.push(difference(probe, file, 'reads this file, which this check expects it to skip.'));
  }
  return findings;
}

/** A file that was named by itself gets a folder of its own. */
function asFolder(space: ScratchSpace, path: string): string {
  if (new Disk().kind(path) !== 'file') return path;
  const folder = fs.mkdtempSync(join(space.folder, 'agent-'));
  fs.copyFileSync(path, join(folder, basename(path)));
  return folder;
}

/** A name may hold a comma, so the known ones are taken out of the line before it is split. */
function unexpectedNames({ line }: Listing, agents: AgentSummary[]): string[] {
  const names = new Set(agents.map(({ name }) => name));
  let rest = `, ${line}, `;
  for (const name of names) {
    if (name?.includes(', ')) rest = rest.replace(`, ${name}, `, ', ');
  }
  return rest.split(', ').filter((name) => name && !names.has(name));
}
