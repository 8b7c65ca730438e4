import { join } from 'node:path';
import { inspect } from '../../check/inspect.ts';
import { userFolder } from '../../claude/folders.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UsageError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/package-manager.ts';
import { didYouMean } from '../../shared/terminal/suggest.ts';
import { escapeControls } from '../../shared/terminal/text.ts';
import { adviceFor } from './advice.ts';
import { type AgentUsage, usageByAgent } from './agents.ts';
import { periodOf } from './period.ts';
import { projectAt } from './project.ts';
import { type Report, reportJson } from './report.ts';
import { reportText } from './text.ts';
import { readHistory } from './transcripts/history.ts';
import { summarize } from './transcripts/summary.ts';

interface UsageFlags {
  since?: string;
  allProjects?: boolean;
}

export function run(names: string[], flags: UsageFlags, { cwd, env }: Context): Outcome {
  const { since = '30d', allProjects = false } = flags;
  const period = periodOf(since, Date.now());
  const project = projectAt(cwd, env);
  const { root, checkouts } = project;
  const folder = join(userFolder(env), 'projects');
  const history = readHistory({ folder, checkouts, allProjects, since: period.since });
  const chosen = named(usageByAgent(inspect({ cwd, env }).agents, history, project), names);

  const isOwn = ({ file, origin }: AgentUsage): boolean =>
    file !== undefined || (allProjects && origin === 'elsewhere');
  const nameless = history.runs.filter(({ agent }) => agent === undefined);
  const report: Report = {
    period,
    folder,
    root: allProjects ? undefined : root,
    history,
    agents: chosen.filter(isOwn),
    others: chosen.filter((agent) => !isOwn(agent)),
    unattributed: summarize(nameless, undefined),
    advice: adviceFor(chosen, { ...project, cwd, history, allProjects }),
  };
  return { exitCode: 0, json: reportJson(report), text: reportText(report, names.length > 0) };
}

function named(agents: AgentUsage[], names: string[]): AgentUsage[] {
  if (names.length === 0) return agents;
  const known = agents.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return agents.filter(({ name }) => names.includes(name));
  const otherwise = `See ${inlineCommand('usage')} for the names, or look further back with --since.`;
  throw new UsageError(
    `No agent "${escapeControls(unknown)}" is in this project or ran in that time.`,
    escapeControls(didYouMean(unknown, known, otherwise)),
  );
}
