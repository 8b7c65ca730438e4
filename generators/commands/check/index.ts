import { join, resolve } from 'node:path';
import type { Finding } from '../../check/finding.ts';
import { type Inspection, type InspectOptions, inspect } from '../../check/inspect.ts';
import { userAgentFolder } from '../../claude/folders.ts';
import { NEWEST_VERSION } from '../../claude/versions.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { isWithin } from '../../shared/paths.ts';
import { targetOf } from '../../wiring/target.ts';
import { findTeamRules } from './find-rules.ts';
import { type CheckFlags, refuseMisuse } from './flags.ts';
import { githubAnnotations } from './formats/github.ts';
import { humanReport } from './formats/human.ts';
import { jsonReport } from './formats/json.ts';
import { markdownReport } from './formats/markdown.ts';
import { sarifLog } from './formats/sarif.ts';
import { pathsOf } from './operands.ts';
import { type CheckReport, countBySeverity } from './report.ts';

const FORMATS = {
  human: humanReport,
  github: githubAnnotations,
  sarif: sarifLog,
  markdown: markdownReport,
};

interface Inspector {
  inspect: (options: InspectOptions) => Inspection;
  notices: string[];
}

export async function run(
  operands: string[],
  flags: CheckFlags,
  context: Context,
): Promise<Outcome> {
  refuseMisuse(flags);
  if (flags.allow || flags.deny) {
    const { askAboutCommands } = await import('./ask-guard.ts');
    return askAboutCommands(operands, flags, context);
  }
  const report = await check(pathsOf(operands, context), flags, context);
  const { error, warning } = countBySeverity(report.counted);
  const lacksProbe = flags.requireProbe && report.probe?.json.status === 'skipped';
  const fails = error > 0 || (flags.strict && warning > 0) || lacksProbe;
  const exitCode = fails ? 1 : 0;
  // For thousands of files, the form that is not printed would take as long as the check.
  if (flags.json) return { exitCode, json: jsonReport(report), text: '' };
  return { exitCode, json: {}, text: FORMATS[flags.format ?? 'human'](report) };
}

async function check(paths: string[], flags: CheckFlags, context: Context): Promise<CheckReport> {
  const { cwd, env } = context;
  const { claudeVersion = NEWEST_VERSION } = flags;
  // Under --config, nothing in the repo may relax the check.
  const readsIgnoreComments = flags.config === undefined;
  const options: InspectOptions = {
    cwd,
    env,
    paths,
    claudeVersion,
    audit: true,
    readsIgnoreComments,
  };
  const inspector = await inspectorFor(paths, flags, context);
  const isCounted = countedBy(paths, context);

  let inspection = inspector.inspect(options);
  let repairs: CheckReport['repairs'];
  if (flags.fix) {
    const { fix } = await import('./fix.ts');
    const findings = inspection.findings.filter(isCounted);
    repairs = await fix({ ...inspection, findings }, flags, context);
    if (repairs.changed) inspection = inspector.inspect(options);
  }
  let probe: CheckReport['probe'];
  if (flags.probe || flags.requireProbe) {
    const { compare } = await import('./compare.ts');
    probe = await compare(options, flags.claude);
  }
  const { agents } = inspection;
  let base: CheckReport['base'];
  if (flags.base !== undefined) {
    const { changesSince } = await import('./base.ts');
    const changes = await changesSince(flags.base, agents, inspector.inspect, options, context);
    base = { ref: flags.base, changes };
  }
  const findings = [...inspection.findings, ...(probe?.findings ?? [])];
  const counted = findings.filter(isCounted);
  return {
    cwd,
    claudeVersion,
    agents,
    findings,
    counted,
    notices: inspector.notices,
    base,
    repairs,
    probe,
  };
}

async function inspectorFor(
  paths: string[],
  flags: CheckFlags,
  context: Context,
): Promise<Inspector> {
  const location = findTeamRules(paths, flags.config, context);
  if (!location) return { inspect, notices: [] };
  const { loadTeamRules } = await import('./load-rules.ts');
  const { inspectUnder } = await import('./apply-rules.ts');
  const { rules, notices } = await loadTeamRules(location, context);
  return { inspect: (options) => inspectUnder(rules, location.root, options), notices };
}

/** Findings in the user's own files count only if those were named, or there is no project. */
function countedBy(paths: string[], { cwd, env }: Context): (finding: Finding) => boolean {
  const user = userAgentFolder(env);
  if (isWithin(cwd, user.root) || targetOf('project', cwd, env).kind === 'user') return () => true;
  const userSettings = join(user.root, 'settings.json');
  const named = paths.map((path) => resolve(cwd, path));
  return ({ file }) => {
    const isUsers = isWithin(file, user.folder) || file === userSettings;
    return !isUsers || named.some((path) => isWithin(file, path));
  };
}
