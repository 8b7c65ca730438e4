import { join, resolve } from 'node:path';
import type { Finding } from '../../check/finding.ts';
import { type Inspection, type InspectOptions, inspect } from '../../check/inspect.ts';
import { mergeUnguardedNotes } from '../../check/merge.ts';
import { userAgentFolder } from '../../claude/folders.ts';
import { NEWEST_VERSION } from '../../claude/versions.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { isFolder, isWithin } from '../../shared/paths.ts';
import { targetOf } from '../../wiring/target.ts';
import { findTeamRules } from './find-rules.ts';
import { type CheckFlags, refuseMisuse } from './flags.ts';
import { githubAnnotations } from './formats/github.ts';
import { humanReport } from './formats/human.ts';
import { jsonReport } from './formats/json.ts';
import { markdownReport } from './formats/markdown.ts';
import { sarifLog } from './formats/sarif.ts';
import { checkOtherTools } from './other-tools.ts';
import { findPackages, listAgentsHere } from './packages.ts';
import { type CheckReport, countBySeverity } from './report.ts';

const FORMATS = {
  human: humanReport,
  github: githubAnnotations,
  sarif: sarifLog,
  markdown: markdownReport,
};

interface AppliedRules {
  apply: (inspection: Inspection) => Inspection;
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
  const report = await check(operands, flags, context);
  const { error, warning } = countBySeverity(report.counted);
  const lacksProbe = flags.requireProbe && report.probe?.json.status === 'skipped';
  const fails = error > 0 || (flags.strict && warning > 0) || lacksProbe || report.base?.fails;
  const exitCode = fails ? 1 : 0;
  // For thousands of files, the form that is not printed would take as long as the check.
  if (flags.json) return { exitCode, json: jsonReport(report), text: '' };
  return { exitCode, json: {}, text: FORMATS[flags.format ?? 'human'](report) };
}

async function check(
  operands: string[],
  flags: CheckFlags,
  context: Context,
): Promise<CheckReport> {
  const { cwd, env } = context;
  const { claudeVersion = NEWEST_VERSION } = flags;
  const paths = await resolveOperands(operands, claudeVersion, context);
  const options: InspectOptions = {
    cwd,
    env,
    paths,
    packages: await packagesBelow(paths, context),
    claudeVersion,
    audit: true,
    // Under --config, nothing in the repo may relax the check.
    readsIgnoreComments: flags.config === undefined,
  };
  const rules = await readTeamRules(options, flags, context);
  const isCounted = countedBy(paths, context);

  const inspectAll = async (): Promise<Inspection> => {
    const found = inspect(options);
    const elsewhere = await checkOtherTools(found.agents, context);
    return { ...found, findings: [...found.findings, ...elsewhere] };
  };

  let whole = await inspectAll();
  let inspection = rules.apply(whole);
  let repairs: CheckReport['repairs'];
  if (flags.fix) {
    const { fix } = await import('./fix.ts');
    const findings = inspection.findings.filter(isCounted);
    repairs = await fix({ ...inspection, findings }, flags, context);
    if (repairs.changed) {
      whole = await inspectAll();
      inspection = rules.apply(whole);
    }
  }
  let probe: CheckReport['probe'];
  if (flags.probe || flags.requireProbe) {
    const { compare } = await import('./compare.ts');
    probe = await compare(options, flags.claude);
  }
  let base: CheckReport['base'];
  if (flags.base !== undefined) {
    const { changesSince } = await import('./base.ts');
    // Claude Code loads the agents that the team's rules ignore, so they are compared too.
    const changes = await changesSince(flags.base, whole.agents, options, context);
    const fails = flags.strict === true && !flags.trust && changes.some(({ wider }) => wider);
    base = { ref: flags.base, changes, fails };
  }
  const { agents } = inspection;
  const { notices } = rules;
  const isCi = Boolean(env.CI) || (flags.format ?? 'human') !== 'human';
  const own = inspection.findings.filter((finding) => !(isCi && isAboutThisCheckout(finding)));
  const findings = [...mergeUnguardedNotes(own), ...(probe?.findings ?? [])];
  const counted = findings.filter(isCounted);
  return { cwd, claudeVersion, agents, findings, counted, notices, base, repairs, probe };
}

/** Local settings are never committed, so every CI checkout lacks them. */
function isAboutThisCheckout({ rule, severity }: Finding): boolean {
  return rule === 'local-entry-missing' && severity === 'note';
}

/** The paths to check. An operand that is no path may be an agent's name, as in other commands. */
async function resolveOperands(
  operands: string[],
  version: string,
  context: Context,
): Promise<string[]> {
  const disk = new Disk();
  const isPath = (operand: string): boolean => Boolean(disk.kind(resolve(context.cwd, operand)));
  if (operands.every(isPath)) return operands;
  const agents = await listAgentsHere(version, context);
  return operands.flatMap((operand) => {
    const named = isPath(operand) ? [] : agents.filter(({ name }) => name === operand);
    return named.length > 0 ? named.map(({ file }) => file) : operand;
  });
}

async function packagesBelow(paths: string[], context: Context): Promise<string[]> {
  const tops = paths.length > 0 ? paths.map((path) => resolve(context.cwd, path)) : [context.cwd];
  const packages: string[] = [];
  for (const top of tops.filter(isFolder)) packages.push(...(await findPackages(top, context)));
  return packages;
}

async function readTeamRules(
  options: InspectOptions,
  flags: CheckFlags,
  context: Context,
): Promise<AppliedRules> {
  const location = findTeamRules(options.paths ?? [], flags.config, context);
  if (!location) return { apply: (inspection) => inspection, notices: [] };
  const { applyTeamRules, loadTeamRules } = await import('./team-rules.ts');
  const { rules, notices } = await loadTeamRules(location, context);
  const apply = (inspection: Inspection): Inspection =>
    applyTeamRules(rules, location.root, options, inspection);
  return { apply, notices };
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
