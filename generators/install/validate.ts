import { type Finding, findingsJson, type RuleId, type Severity } from '../check/finding.ts';
import { inspect } from '../check/inspect.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath, isFolder, isWithin } from '../shared/paths.ts';
import { effective, type Plan } from '../shared/plan/plan.ts';
import { packageFolders } from '../wiring/packages.ts';
import { targetOf } from '../wiring/target.ts';

// `check` only warns of these, since the agent still runs. A file that we write must not have them
// at all.
const REFUSED: RuleId[] = [
  'unknown-tool',
  'retired-tool',
  'never-given-tool',
  'tool-specifier',
  'bad-value',
  'unknown-model',
  'description-cut',
  'frontmatter-cut',
];
// Notes in `check`. They are warnings here, since the user may not know of them yet.
const WARNED: RuleId[] = ['shadows', 'replaces-built-in', 'no-trigger'];

/** What `check` would say of a plan's agents once they are written. */
export function findingsFor(planned: Plan, context: Context): Finding[] {
  const files = planned.map(({ path }) => path).filter((path) => path.endsWith('.md'));
  const lists = Array.from(findingsByAgent(files, planned, context).values());
  return [...new Set(lists.flat())];
}

/** What `check` would say of each of these agent files after a plan. */
export function findingsByAgent(
  files: string[],
  planned: Plan,
  { cwd, env }: Context,
): Map<string, Finding[]> {
  const byFile = new Map(files.map((file): [string, Finding[]] => [file, []]));
  const all = inspect({ cwd, env, planned }).findings;
  // Claude Code reads a package's agents only when it starts in that package.
  for (const { root, folder } of packageFolders(targetOf('project', cwd, env), files)) {
    if (isWithin(cwd, root) || !isFolder(folder)) continue;
    all.push(...inspect({ cwd, env, planned, paths: [folder] }).findings);
  }
  for (const finding of all) {
    // What the user's own settings do to an agent is reported in the settings file.
    const findings = byFile.get(finding.agentFile ?? finding.file);
    findings?.push({ ...finding, severity: severityOf(finding) });
  }
  return byFile;
}

/** As `findingsByAgent`, less what each file has already. */
export function newFindings(
  files: string[],
  planned: Plan,
  context: Context,
): Map<string, Finding[]> {
  if (effective(planned).length === 0) return new Map();
  const before = findingsByAgent(files, [], context);
  const after = findingsByAgent(files, planned, context);
  for (const [file, findings] of after) {
    after.set(file, withoutKnown(findings, before.get(file)));
  }
  return after;
}

/** Findings are compared by message, since a change moves their lines. */
export function withoutKnown(findings: Finding[], known: Finding[] = []): Finding[] {
  const messages = new Set(known.map(({ message }) => message));
  return findings.filter(({ message }) => !messages.has(message));
}

function severityOf({ rule, severity }: Finding): Severity {
  if (REFUSED.includes(rule)) return 'error';
  return WARNED.includes(rule) ? 'warning' : severity;
}

export function refuseErrors(findings: Finding[], cwd: string): void {
  if (findings.some(({ severity }) => severity === 'error')) throw validationError(findings, cwd);
}

export function validationError(findings: Finding[], cwd: string): UserError {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const causes = errors.map(({ file, message }) => `${displayPath(file, cwd)}: ${message}`);
  const hints = new Set(errors.map(({ hint }) => hint));
  if (errors.some(({ rule }) => rule.includes('tool'))) hints.add('--tools sets the list.');
  return new UserError(`Nothing was written. ${causes.join('\n')}`, [...hints].join('\n'), {
    findings: findingsJson(findings, cwd),
  });
}
