import { type AgentFolder, userAgentFolder } from '../claude/folders.ts';
import { readSettings, type Settings } from '../claude/settings.ts';
import { NEWEST_VERSION } from '../claude/versions.ts';
import type { Plan } from '../plan/plan.ts';
import { Disk } from '../shared/disk.ts';
import { projectRoot } from '../shared/paths.ts';
import type { LintContext } from './agent.ts';
import { findCandidates } from './candidates.ts';
import { type AgentReport, type Examined, examine } from './examine.ts';
import { type Finding, toFinding } from './finding.ts';
import { settingsProblems } from './rules/settings.ts';
import { judgeTree } from './rules/tree.ts';

export type { AgentReport };

export interface InspectOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Files, folders, projects or plugins. By default, all that Claude Code would read from `cwd`. */
  paths?: string[];
  claudeVersion?: string;
  /** The tree is judged as if this had been applied. */
  planned?: Plan;
}

export interface Inspection {
  agents: AgentReport[];
  findings: Finding[];
}

/** Reads agents as Claude Code would, and judges them. It writes nothing and runs nothing. */
export function inspect({
  cwd,
  env,
  paths = [],
  claudeVersion,
  planned,
}: InspectOptions): Inspection {
  const context: LintContext = {
    disk: new Disk(planned),
    cwd,
    env,
    version: claudeVersion ?? NEWEST_VERSION,
  };
  const settingsByHome = new Map<string, Settings>();
  const settingsOf = ({ scope, root }: AgentFolder): Settings => {
    const key = scope === 'project' ? root : '';
    const settings =
      settingsByHome.get(key) ??
      readSettings(context.disk, key || projectRoot(cwd), userAgentFolder(env).root);
    settingsByHome.set(key, settings);
    return settings;
  };
  const files = findCandidates(context, paths).flatMap(
    (candidate) => examine(context, candidate, settingsOf) ?? [],
  );
  judgeTree(files, cwd);
  const selected = files.filter(({ candidate }) => candidate.selected);
  const aboutSettings = [...settingsByHome].flatMap(([root, settings]) =>
    root || paths.length === 0 ? settingsProblems(settings) : [],
  );
  const findings = [
    ...selected.flatMap(findingsOf),
    ...aboutSettings.map((problem) => toFinding(problem, { file: cwd })),
  ];
  return {
    agents: selected.flatMap(({ report }) => report ?? []),
    findings: withoutRepeats(findings),
  };
}

function findingsOf({ candidate, text, problems }: Examined): Finding[] {
  const findings = problems.map((problem) => toFinding(problem, { file: candidate.path, text }));
  return findings.sort((left, right) => left.line - right.line || left.column - right.column);
}

/** Several agents can lead to one finding in a settings file, and several hooks to one in an agent. */
function withoutRepeats(findings: Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter(({ file, line, message }) => {
    const key = `${file}:${line}:${message}`;
    return !seen.has(key) && seen.add(key);
  });
}
