import { type Finding, findingsJson, type RuleId, type Severity } from '../check/finding.ts';
import { inspect } from '../check/inspect.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath, isFolder, isWithin } from '../shared/paths.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { packageFolders } from '../wiring/packages.ts';
import { targetOf } from '../wiring/target.ts';
import { type AgentChange, changesFiles } from './agent-change.ts';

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
  'worktree-hides-changes',
];
// Notes in `check`. They are warnings here, since the user may not know of them yet.
const WARNED: RuleId[] = ['shadows', 'replaces-built-in', 'no-trigger'];

/**
 * What `check` would say of the changed agents after the plan, and the error for each agent that
 * must not be written. What was wrong with a file before is its user's own, and blocks nothing.
 */
export function validateChanges(
  changes: AgentChange[],
  plan: Plan,
  context: Context,
): { findings: Finding[]; errors: Map<string, UserError> } {
  const checked = changes.filter(
    (change) => change.record && (change.replaces || changesFiles(change)),
  );
  const files = checked.map(({ agent }) => agent.path);
  const after = findingsByAgent(files, plan, context);
  let before: Map<string, Finding[]> | undefined;
  const findings = new Set<Finding>();
  const errors = new Map<string, UserError>();
  for (const { name, agent, record, replaces, former } of checked) {
    const all = after.get(agent.path) ?? [];
    let fresh = all;
    if (!replaces && all.length > 0 && (record?.adopted || all.some(isError))) {
      before ??= findingsByAgent(
        [...files, ...checked.flatMap((each) => each.former?.file ?? [])],
        [],
        context,
      );
      // Findings are compared by message, since a change moves their lines.
      const old = [...(before.get(agent.path) ?? []), ...(before.get(former?.file ?? '') ?? [])];
      const known = old.map(({ message }) => message);
      fresh = all.filter(({ message }) => !known.includes(message));
    }
    if (fresh.some(isError)) errors.set(name, validationError(fresh, context.cwd));
    for (const finding of record?.adopted ? fresh : all) findings.add(finding);
  }
  return { findings: [...findings], errors };
}

function isError({ severity }: Finding): boolean {
  return severity === 'error';
}

/** What `check` would say of each of these agent files after a plan. */
function findingsByAgent(
  files: string[],
  planned: Plan,
  { cwd, env }: Context,
): Map<string, Finding[]> {
  const byFile = new Map(files.map((file): [string, Finding[]] => [file, []]));
  if (files.length === 0) return byFile;
  const all = inspect({ cwd, env, planned }).findings;
  // Claude Code reads a package's agents only when it starts in that package.
  for (const { root, folder } of packageFolders(targetOf('project', cwd, env), files)) {
    if (isWithin(cwd, root) || !isFolder(folder)) continue;
    all.push(...inspect({ cwd, env, planned, paths: [folder] }).findings);
  }
  for (const finding of all) {
    // What the user's own settings do to an agent is reported in the settings file.
    const findings = byFile.get(finding.agentFile ?? finding.file);
    findings?.push({ ...finding, severity: installSeverity(finding) });
  }
  return byFile;
}

function installSeverity({ rule, severity }: Finding): Severity {
  if (REFUSED.includes(rule)) return 'error';
  return WARNED.includes(rule) ? 'warning' : severity;
}

export function refuseErrors(findings: Finding[], cwd: string): void {
  if (findings.some(isError)) throw validationError(findings, cwd);
}

function validationError(findings: Finding[], cwd: string): UserError {
  const errors = findings.filter(isError);
  const causes = errors.map(({ file, message }) => `${displayPath(file, cwd)}: ${message}`);
  const hints = new Set(errors.map(({ hint }) => hint));
  if (errors.some(({ rule }) => rule.includes('tool'))) hints.add('--tools sets the list.');
  return new UserError(`Nothing was written. ${causes.join('\n')}`, [...hints].join('\n'), {
    findings: findingsJson(findings, cwd),
  });
}
