import { Disk } from '../claude/disk.ts';
import { readSettings, type Settings } from '../claude/settings.ts';
import { type Home, userHome } from '../claude/tree.ts';
import { NEWEST_VERSION } from '../claude/versions.ts';
import { projectRoot } from '../files/scope.ts';
import type { Plan } from '../plan/plan.ts';
import { type AgentReport, type Examined, examine } from './examine.ts';
import { type Finding, toFinding } from './finding.ts';
import { settingsProblems } from './rules/settings.ts';
import { judgeTree } from './rules/tree.ts';
import type { World } from './subject.ts';
import { findTargets } from './targets.ts';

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
  const world: World = {
    disk: new Disk(planned),
    cwd,
    env,
    version: claudeVersion ?? NEWEST_VERSION,
  };
  const settingsByHome = new Map<string, Settings>();
  const settingsOf = ({ scope, root }: Home): Settings => {
    const key = scope === 'project' ? root : '';
    const settings =
      settingsByHome.get(key) ??
      readSettings(world.disk, key || projectRoot(cwd), userHome(env).root);
    settingsByHome.set(key, settings);
    return settings;
  };
  const files = findTargets(world, paths).flatMap(
    (target) => examine(world, target, settingsOf) ?? [],
  );
  judgeTree(files, cwd);
  const selected = files.filter(({ target }) => target.selected);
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

function findingsOf({ target, text, problems }: Examined): Finding[] {
  const findings = problems.map((problem) => toFinding(problem, { file: target.path, text }));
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
