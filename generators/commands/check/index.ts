import { join, resolve, sep } from 'node:path';
import { userFolder } from '../../claude/folders.ts';
import { NEWEST_VERSION } from '../../claude/versions.ts';
import { type Finding, findingsJson } from '../../lint/finding.ts';
import { type AgentSummary, type InspectOptions, inspect } from '../../lint/inspect.ts';
import { showFindings } from '../../lint/show.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { displayPath, isWithin } from '../../shared/paths.ts';
import { count, printableJson, wrap } from '../../shared/terminal/text.ts';
import { targetOf } from '../../wiring/target.ts';
import { githubAnnotations } from './formats/github.ts';
import { showAgents, showCount, tally } from './formats/human.ts';
import { sarifLog } from './formats/sarif.ts';

interface Flags {
  fix?: boolean;
  dryRun?: boolean;
  trust?: boolean;
  yes?: boolean;
  strict?: boolean;
  format?: 'github' | 'sarif';
  json?: boolean;
  claudeVersion?: string;
  probe?: boolean;
  requireProbe?: boolean;
  claude?: string;
}

export async function run(paths: string[], flags: Flags, context: Context): Promise<Outcome> {
  const { cwd, env } = context;
  refuseMisuse(flags);
  const options: InspectOptions = { cwd, env, paths, claudeVersion: flags.claudeVersion };
  const isCounted = countedBy(options);
  const first = inspect(options);
  const repairs = flags.fix
    ? await (await import('./fix.ts')).fix(
        { ...first, findings: first.findings.filter(isCounted) },
        flags,
        context,
      )
    : undefined;
  const { agents, findings: own } = repairs?.changed ? inspect(options) : first;
  const probed =
    flags.probe || flags.requireProbe
      ? await (await import('./compare.ts')).compare(options, flags.claude)
      : undefined;
  const findings = [...own, ...(probed?.findings ?? [])];
  const counted = findings.filter(isCounted);
  const { error, warning } = tally(counted);
  const fails =
    error > 0 ||
    (flags.strict && warning > 0) ||
    (flags.requireProbe && probed?.json.status === 'skipped');
  const forPeople = (): string[] => [
    repairs?.text ?? '',
    showAgents(agents),
    showFindings(findings, cwd),
    [closingLines(agents, findings, counted, flags), probed?.text]
      .flat()
      .filter(Boolean)
      .map((line) => wrap(line as string))
      .join('\n'),
  ];
  return {
    exitCode: fails ? 1 : 0,
    // Getters, because for thousands of files the form that is not printed would take as long as the check.
    get json() {
      return {
        claudeVersion: flags.claudeVersion ?? NEWEST_VERSION,
        agents: agents.map((agent) => agentJson(agent, cwd)),
        findings: findingsJson(findings, cwd),
        files: repairs?.json,
        probe: probed?.json,
      };
    },
    get text() {
      if (flags.format === 'sarif') return printableJson(sarifLog(counted, cwd));
      const parts = flags.format
        ? [githubAnnotations(counted, cwd), showCount(agents, counted), probed?.text]
        : forPeople();
      return parts.filter(Boolean).join(flags.format ? '\n' : '\n\n');
    },
  };
}

function refuseMisuse({ claudeVersion, json, format, dryRun, fix }: Flags): void {
  if (claudeVersion !== undefined && !/^\d+\.\d+\.\d+$/.test(claudeVersion)) {
    throw new UsageError(
      `"${claudeVersion}" is not a version.`,
      `Write it in full, as in --claude-version ${NEWEST_VERSION}.`,
    );
  }
  if (json && format)
    throw new UsageError('--json and --format are two different outputs.', 'Pass one of them.');
  if (dryRun && !fix)
    throw new UsageError('Without --fix, check writes nothing anyway.', 'Pass --fix --dry-run.');
}

/** A project does not answer for the user's own files, unless they were asked for or there is no project. */
function countedBy({ cwd, env, paths = [] }: InspectOptions): (finding: Finding) => boolean {
  const user = userFolder(env);
  const isAskedFor = (file: string): boolean =>
    paths.some((path) => isWithin(file, resolve(cwd, path)));
  const isInside = isWithin(cwd, user) || targetOf('project', cwd, env).kind === 'user';
  const isUsers = (file: string): boolean =>
    file.startsWith(join(user, 'agents') + sep) || file === join(user, 'settings.json');
  return ({ file }) => isInside || !isUsers(file) || isAskedFor(file);
}

function closingLines(
  agents: AgentSummary[],
  findings: Finding[],
  counted: Finding[],
  flags: Flags,
): string[] {
  if (agents.length === 0 && findings.length === 0) {
    return [
      'No agent files found. Create one with "npm create subagent", or name a folder or a plugin.',
    ];
  }
  const fixable = counted.filter((finding) => finding.fixable).length;
  const needConsent = counted.filter((finding) => finding.fixAdds).length;
  const others = findings.length - counted.length;
  return [
    showCount(agents, counted),
    others > 0 ? `Not counted: ${count(others, 'finding')} in your user-scope files.` : '',
    fixable > 0 && !flags.fix
      ? `--fix mends ${count(fixable, 'finding')}; add --dry-run to see the changes first.`
      : '',
    needConsent > 0
      ? `Mending ${count(needConsent, 'finding')} would add powers. That takes a yes at the prompt of --fix, or --fix --trust.`
      : '',
  ];
}

function agentJson(
  { file, name, scope, active, description, model, tools, allTools, guard }: AgentSummary,
  cwd: string,
): object {
  return {
    file: displayPath(file, cwd),
    name,
    scope,
    active,
    description,
    model,
    tools,
    allTools,
    guard,
  };
}
