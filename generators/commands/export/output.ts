import type { Finding } from '../../check/finding.ts';
import type { LossRefusal } from '../../install/apply.ts';
import { NEEDS_CONSENT } from '../../install/grants.ts';
import type { ProbeReport } from '../../install/probe.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath } from '../../shared/paths.ts';
import { effective } from '../../shared/plan/plan.ts';
import { DRY_RUN, showDiffs, showPlan } from '../../shared/plan/show.ts';
import { shellWord } from '../../shared/terminal/command-line.ts';
import { count, escapeControls, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { canRunStartCheck } from '../../wiring/start-check.ts';
import type { ExportTarget } from '../../wiring/target.ts';
import type { PortableAgent } from './agent.ts';
import type { ExportFlags } from './flags.ts';
import type { ExportPlan } from './plan.ts';
import { installCommands } from './render.ts';
import type { ExportSource } from './source.ts';

/** The longest single argument that Linux passes to a program. */
const MAX_ARGUMENT_BYTES = 128 * 1024;

export interface Export extends ExportPlan {
  target: ExportTarget;
  source: ExportSource;
  agents: PortableAgent[];
  findings: Finding[];
  /** What needs consent, as it is shown. */
  grants: string;
}

export function exportJson({ target, source, version }: Export, cwd: string): object {
  const prefix = target.jsonFile ? '' : `${target.plugin}:`;
  return {
    plugin: { name: target.plugin, version, folder: target.folder },
    agents: source.agents.map(({ name, guard }) => ({ name: prefix + name, guard })),
    commands: commandsFor(target, cwd),
  };
}

export function exportText(
  result: Export,
  probe: ProbeReport,
  flags: ExportFlags,
  cwd: string,
): string {
  const { target, agents, plan, conflicts, findings, grants, version } = result;
  const problems = findings
    .filter(({ severity }) => severity === 'warning')
    .map(({ file, message, hint }) => `${displayPath(file, cwd)}: ${message} ${hint}`);
  const warnings = [...listNotices(result), ...problems].map(warning).join('\n');
  const changes = effective(plan);
  const shown = changes.length > 0 ? showPlan(changes, cwd) : 'Nothing to change.';
  if (flags.dryRun) {
    return paragraphs([
      shown,
      warnings,
      grants !== '' && !flags.trust && `${grants}\n${NEEDS_CONSENT}`,
      showDiffs(conflicts, cwd),
      conflicts.length > 0 && !flags.force && 'Losing this needs a yes at the prompt, or --force.',
      DRY_RUN,
    ]);
  }
  const amount = count(agents.length, 'agent');
  const heading = target.jsonFile
    ? `Exported ${amount}. --plugin-dir brings their skills, and stops them where hooks do not run:`
    : `${escapeControls(`${target.plugin} ${version}`)} holds ${amount}. To install it:`;
  const commands = commandsFor(target, cwd).map((command) => `  ${command}`);
  return paragraphs([shown, warnings, probe.text, [wrap(heading), ...commands].join('\n')]);
}

export function listNotices({
  target,
  source,
  agents,
  plan,
  lacksInstallCommands,
}: Export): string[] {
  const notices = [...source.notices];
  for (const agent of agents) {
    notices.push(...agent.notices.map((notice) => `${agent.name}: ${notice}`));
  }
  if (lacksInstallCommands) {
    notices.push('README.md is yours and stays, so add the install commands to it.');
  }
  if (!target.jsonFile) return notices;

  if (agents.some(({ guard }) => guard?.startCheck) && !canRunStartCheck(target.folder)) {
    notices.push(
      'The start check cannot run from a path with $, ` or " in it, and is left out. ' +
        'Where hooks are turned off, these agents run without their guard.',
    );
  }
  const json = plan.find(({ path }) => path === target.jsonFile)?.after ?? '';
  if (Buffer.byteLength(json) >= MAX_ARGUMENT_BYTES) {
    notices.push('The JSON is too long for a command line on Linux. Export fewer agents for that.');
  }
  return notices;
}

function commandsFor(
  { folder, plugin, marketplace, jsonFile }: ExportTarget,
  cwd: string,
): string[] {
  if (jsonFile) {
    return [`claude --agents "$(cat ${shellWord(jsonFile)})" --plugin-dir ${shellWord(folder)}`];
  }
  // Without a leading dot, the path would be taken for a GitHub repo.
  const path = displayPath(folder, cwd);
  const local = /^\.\.?(\/|$)/.test(path) ? `${path}/` : `./${path}`;
  return installCommands(shellWord(`${plugin}@${marketplace}`), shellWord(local));
}

/** The refusal of files that an export would overwrite. */
export function wereEdited(remedy: string): LossRefusal {
  return (names) =>
    new UserError(
      `Nothing was written. These files were edited, or no export wrote them: ${names}.`,
      `${remedy} --dry-run shows what would be lost, and --force goes ahead.`,
    );
}
