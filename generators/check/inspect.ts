import { buildPowers } from '../agent/powers/powers.ts';
import { type AgentFolder, userFolder } from '../claude/folders.ts';
import { splitFrontmatter } from '../claude/frontmatter.ts';
import { readSettings, type Settings } from '../claude/settings.ts';
import { NEWEST_VERSION } from '../claude/versions.ts';
import { Disk } from '../shared/disk.ts';
import { projectRoot } from '../shared/paths.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { cached, distinctBy } from '../shared/values.ts';
import type { LintContext } from './agent.ts';
import { findCandidates } from './candidates.ts';
import { checkFile } from './check-file.ts';
import { checkNames } from './check-names.ts';
import type { AgentSummary, CheckedFile } from './checked-file.ts';
import { type Finding, toFinding } from './finding.ts';
import { mergeItems } from './merge.ts';
import { type FileRepair, isTextFix } from './repairs.ts';
import type { Violation } from './rule.ts';
import { checkObservers } from './rules/escapes.ts';
import { RULES } from './rules/index.ts';
import { checkManifest } from './rules/plugins.ts';
import { settingsProblems } from './rules/settings.ts';
import { applyIgnoreComments } from './rules/team.ts';
import { checkTree } from './rules/tree.ts';

export type { AgentSummary };

export interface InspectOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Files, folders, projects or plugins. By default, all that Claude Code reads from `cwd`. */
  paths?: string[];
  /** Further projects and plugins to check. */
  packages?: string[];
  claudeVersion?: string;
  /** The tree is judged as if this had been applied. */
  planned?: Plan;
  /** As `check` does: runs every rule, resolves the names of agents, and merges like findings. */
  audit?: boolean;
  /** Set by `inspectAgents`. */
  skipsRules?: boolean;
  /** Lets a comment in a frontmatter silence a rule. What we install must pass without that. */
  readsIgnoreComments?: boolean;
}

export interface Inspection {
  agents: AgentSummary[];
  findings: Finding[];
  /** What `--fix` can do to the files' text. */
  repairs: FileRepair[];
}

const SEVERITY_ORDER = ['error', 'warning', 'note'];

/** Reads agents as Claude Code would, and judges them. It writes nothing and runs nothing. */
export function inspect(options: InspectOptions): Inspection {
  const { cwd, env, paths = [], claudeVersion = NEWEST_VERSION } = options;
  const context: LintContext = {
    ...options,
    disk: new Disk(options.planned),
    version: claudeVersion,
  };

  // The key is a project's root, or '' for agents that belong to no project.
  const settingsByRoot = new Map<string, Settings>();
  const settingsOf = ({ scope, root }: AgentFolder): Settings => {
    const key = scope === 'project' ? root : '';
    return cached(settingsByRoot, key, () =>
      readSettings(context.disk, key || projectRoot(cwd), userFolder(env), claudeVersion),
    );
  };

  const { candidates, pluginRoots, places } = findCandidates(context, paths);
  const files = candidates.flatMap((candidate) => checkFile(context, candidate, settingsOf) ?? []);
  const aboutManifests = pluginRoots.flatMap((root) => checkPlugin(context, root, files));
  checkTree(files, cwd);
  checkObservers(files);
  withdrawClashingRepairs(files);
  const aboutNames = options.audit ? checkNames(context, files, places, settingsOf) : [];

  const selected = files.filter(({ candidate }) => candidate.selected);
  const findings = [...aboutManifests];
  for (const { candidate, text, violations } of selected) {
    findings.push(...findingsIn({ file: candidate.path, text }, violations, options));
  }
  for (const [file, violations] of aboutNames) {
    findings.push(
      ...findingsIn({ file, text: violations[0]?.elsewhere?.text }, violations, options),
    );
  }
  for (const [root, settings] of settingsByRoot) {
    if (!root && paths.length > 0) continue;
    findings.push(...settingsProblems(settings).map((violation) => toFinding(violation)));
  }
  return {
    agents: selected.flatMap(({ summary }) => summary ?? []),
    findings: withoutRepeats(findings),
    repairs: selected.flatMap(({ repair }) => repair ?? []),
  };
}

/** The agents of `inspect`, without the cost of running the rules. */
export function inspectAgents(options: InspectOptions): AgentSummary[] {
  return inspect({ ...options, audit: false, skipsRules: true }).agents;
}

/** Reports on a plugin's manifest, and marks its agents as not loading if that is rejected. */
function checkPlugin(context: LintContext, root: string, files: CheckedFile[]): Finding[] {
  const { isRejected, violations } = checkManifest(context, root);
  for (const { candidate, summary } of isRejected ? files : []) {
    if (summary?.scope !== 'plugin' || candidate.agentFolder.root !== root) continue;
    const powers = buildPowers({ fields: { tools: [] } });
    Object.assign(summary, { name: null, active: false, tools: [], allTools: false, powers });
  }
  return violations.map((violation) => toFinding(violation));
}

/** A repair must not give a file the name of another in its folder, which would push that aside. */
function withdrawClashingRepairs(files: CheckedFile[]): void {
  const renamed = new Map<CheckedFile, string>();
  const uses = new Map<string, number>();
  for (const file of files) {
    const name = file.repair?.trusted().agent?.name ?? file.summary?.name;
    if (typeof name !== 'string') continue;
    const key = `${file.candidate.agentFolder.folder}\0${name}`;
    uses.set(key, (uses.get(key) ?? 0) + 1);
    if (name !== file.summary?.name) renamed.set(file, key);
  }
  for (const [file, key] of renamed) {
    if (uses.get(key) === 1) continue;
    file.repair = undefined;
    for (const violation of file.violations) {
      if (isTextFix(violation)) violation.fixable = false;
      violation.fixAdds = undefined;
    }
  }
}

function findingsIn(
  source: { file: string; text?: string },
  violations: Violation[],
  { readsIgnoreComments, audit }: InspectOptions,
): Finding[] {
  let kept = violations;
  if (readsIgnoreComments && source.text?.includes('create-subagent-ignore')) {
    const frontmatter = splitFrontmatter(source.text)?.frontmatter ?? '';
    const ruleIds = RULES.map(({ id }) => id);
    kept = applyIgnoreComments(violations, frontmatter, ruleIds);
  }
  // The commands that write compare findings before and after a change, so they need each item.
  return (audit ? mergeItems(kept) : kept)
    .map((violation) => toFinding(violation, source))
    .sort(byPosition);
}

function byPosition(left: Finding, right: Finding): number {
  return (
    left.line - right.line ||
    left.column - right.column ||
    SEVERITY_ORDER.indexOf(left.severity) - SEVERITY_ORDER.indexOf(right.severity)
  );
}

/** Several projects, or several hooks of one agent, can lead to the same finding. */
function withoutRepeats(findings: Finding[]): Finding[] {
  return distinctBy(findings, ({ file, line, message }) => `${file}:${line}:${message}`);
}
