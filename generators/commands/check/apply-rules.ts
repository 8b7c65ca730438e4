import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { type Finding, toFinding } from '../../check/finding.ts';
import { type Inspection, type InspectOptions, inspect } from '../../check/inspect.ts';
import { requiredAgentViolation } from '../../check/rules/team.ts';
import type { TeamRules } from '../../check/team-rules.ts';
import { projectAgentFolder } from '../../claude/folders.ts';
import { displayPath, isFolder } from '../../shared/paths.ts';

type FileTest = (file: string) => boolean;

/** What is left of an inspection under the team rules of the project at `root`. */
export function applyTeamRules(
  rules: TeamRules,
  root: string,
  options: InspectOptions,
  inspection: Inspection,
): Inspection {
  const isIgnored = ignoredBy(rules, root);
  const found = inspection.findings.filter(
    ({ file, agentFile = file }) => !isIgnored(file) && !isIgnored(agentFile),
  );
  const findings: Finding[] = [];
  for (const finding of [...found, ...missingAgents(rules, root, options, inspection)]) {
    const level = rules.levels.get(finding.rule) ?? finding.severity;
    if (level !== 'off') findings.push({ ...finding, severity: level });
  }
  return {
    agents: inspection.agents.filter(({ file }) => !isIgnored(file)),
    findings,
    repairs: inspection.repairs.filter(({ source }) => !isIgnored(source.file)),
  };
}

function ignoredBy({ ignore }: TeamRules, root: string): FileTest {
  if (ignore.length === 0) return () => false;
  const withContents = ignore.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
  const matches = picomatch(withContents, { dot: true });
  return (file) => matches(displayPath(file, root));
}

function missingAgents(
  rules: TeamRules,
  root: string,
  options: InspectOptions,
  inspection: Inspection,
): Finding[] {
  const { cwd, paths = [] } = options;
  if (rules.required.size === 0) return [];
  let { agents } = inspection;
  if (paths.length > 0) {
    // A check of single files says nothing of the others.
    if (!paths.some((path) => isFolder(resolve(cwd, path)))) return [];
    agents = [...agents, ...inspect({ ...options, cwd: root, paths: [], packages: [] }).agents];
  }
  // The user's agents and a package's are not there for everyone. An ignored one is not checked.
  const isIgnored = ignoredBy(rules, root);
  const inPackages = (options.packages ?? []).map((folder) => projectAgentFolder(folder).folder);
  const present = agents.filter(
    ({ scope, active, file, folder }) =>
      scope === 'project' && active && !isIgnored(file) && !inPackages.includes(folder),
  );
  const missing = [...rules.required].filter(
    ([name]) => !present.some((agent) => agent.name === name),
  );
  return missing.map(([name, askedAt]) => {
    const file = join(projectAgentFolder(root).folder, `${name}.md`);
    return toFinding(requiredAgentViolation(name, askedAt), { file });
  });
}
