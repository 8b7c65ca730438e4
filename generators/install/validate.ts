import { type Finding, findingsJson, quote, type RuleId, type Severity } from '../lint/finding.ts';
import { inspect } from '../lint/inspect.ts';
import type { Plan } from '../plan/plan.ts';
import type { Context } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath } from '../shared/paths.ts';

// `check` only warns of these, since the agent still runs. A file that we write must not have them at all.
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
// Notes in `check`, where they are settled choices. Here they may well be news to the user.
const WARNED: RuleId[] = ['shadows', 'replaces-built-in', 'no-trigger'];

/** What `check` would say of a plan's agents once they are written. */
export function findingsFor(planned: Plan, { cwd, env }: Context): Finding[] {
  const files = new Set(planned.map(({ path }) => path).filter((path) => path.endsWith('.md')));
  const { agents, findings } = inspect({ cwd, env, planned });
  const names = agents.filter(({ file }) => files.has(file)).map(({ name }) => quote(name));
  // What the user's own settings do to an agent is reported in those, with the agent's name.
  const isInSettings = ({ file, message }: Finding): boolean =>
    file.endsWith('.json') && names.some((name) => message.includes(name));
  return findings
    .filter((finding) => files.has(finding.file) || isInSettings(finding))
    .map((finding) => ({ ...finding, severity: severityOf(finding) }));
}

function severityOf({ rule, severity }: Finding): Severity {
  return REFUSED.includes(rule) ? 'error' : WARNED.includes(rule) ? 'warning' : severity;
}

export function refuseErrors(findings: Finding[], cwd: string): void {
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return;
  const causes = errors.map(({ file, message }) => `${displayPath(file, cwd)}: ${message}`);
  const hints = new Set(errors.map(({ hint }) => hint));
  if (errors.some(({ rule }) => rule.includes('tool'))) hints.add('--tools sets the list.');
  throw new UserError(`Nothing was written. ${causes.join('\n')}`, [...hints].join('\n'), {
    findings: findingsJson(findings, cwd),
  });
}
