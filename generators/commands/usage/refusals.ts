// Groups the calls that were refused or denied, and asks today's guard what would allow each.

import { isAbsolute, join, resolve } from 'node:path';
import fs from 'fs-extra';
import type { AgentSummary } from '../../check/inspect.ts';
import { allowFlags, guardingCommand } from '../../check/verdict/allow-command.ts';
import { EDIT_TOOLS, SHELL_TOOLS } from '../../claude/tools.ts';
import { askGuard, type GuardRefusal, opensEverything } from '../../guard/index.ts';
import { escapeControls } from '../../shared/terminal/text.ts';
import { cached } from '../../shared/values.ts';
import { MASK, maskCommand } from './mask.ts';
import type { Project } from './project.ts';
import { placeIn } from './transcripts/files.ts';
import { type AgentRun, addCount } from './transcripts/run.ts';
import type { ToolCall } from './transcripts/transcript.ts';

/** An agent's own worktree is removed when it ends, and mirrors the project's root. */
const AGENT_WORKTREE = /^\.claude[/\\]worktrees[/\\][^/\\]+[/\\]?/;

export interface Denial {
  /** As it may be shown. For an edit, the tool and its path. */
  command: string;
  count: number;
}

export interface Refusal extends Denial {
  /** How often, and in how many runs, `allowWith` would have helped in this project. */
  helps: { calls: number; runs: Set<AgentRun> };
  /** What today's guard says. `unknown` if it is not ours, or the run was another project's. */
  today: 'accepted' | 'writes' | 'refused' | 'unknown';
  /** The command that would allow it. */
  allowWith?: string;
}

interface TodaysAnswer {
  command: string;
  today: Refusal['today'];
  entries?: string[];
}

type RefusalGroup = Refusal & { entries?: string[] };

export function groupRefusals(
  name: string,
  file: AgentSummary | undefined,
  runs: AgentRun[],
  project: Project,
): Refusal[] {
  const answers = new Map<string, TodaysAnswer>();
  const groups = new Map<string, RefusalGroup>();
  for (const run of runs) {
    for (const call of run.refused) {
      const key = JSON.stringify([run.isHere, call.tool, call.cwd, call.subject]);
      const { command, today, entries } = cached(answers, key, () =>
        askTodaysGuard(call, name, run.isHere ? file : undefined, project),
      );
      const helps = { calls: 0, runs: new Set<AgentRun>() };
      const group = cached(
        groups,
        command,
        (): RefusalGroup => ({ command, count: 0, today, helps }),
      );
      group.count++;
      if (group.today === 'unknown') group.today = today;
      group.entries ??= entries;
      if (entries && entries.join('\n') === group.entries?.join('\n')) {
        group.today = today;
        group.helps.calls++;
        group.helps.runs.add(run);
      }
    }
  }
  for (const group of groups.values()) {
    if (!file || !group.entries) continue;
    const agent = { name, target: project.targetFor(file) };
    const flags = allowFlags(group.entries);
    group.allowWith = guardingCommand(agent, flags, project.recordOf(file) !== undefined);
  }
  return [...groups.values()].sort(mostFirst);
}

/** How often Claude Code's permissions denied each call, the most frequent first. */
export function countDenials(runs: AgentRun[], project: Project): Denial[] {
  const counts = new Map<string, number>();
  for (const call of runs.flatMap((run) => run.denied)) addCount(counts, showCall(call, project));
  return [...counts].map(([command, count]) => ({ command, count })).sort(mostFirst);
}

function mostFirst(left: Denial, right: Denial): number {
  return right.count - left.count || (left.command < right.command ? -1 : 1);
}

function askTodaysGuard(
  call: ToolCall,
  agent: string,
  file: AgentSummary | undefined,
  project: Project,
): TodaysAnswer {
  const { tool, subject = '', cwd = '' } = call;
  const command = showCall(call, project);
  if (EDIT_TOOLS.includes(tool)) return { command, today: 'writes' };
  const policy = file?.protection?.policy;
  const place = placeInProject(cwd, project);
  if (!SHELL_TOOLS.includes(tool) || !policy || place === undefined) {
    return { command, today: 'unknown' };
  }

  const { root } = project;
  const input = { command: subject };
  const refusal = askGuard({ policy, agent, folder: root, cwd: join(root, place), tool, input });
  if (!refusal) return { command, today: 'accepted' };
  if (refusal.writes) return { command, today: 'writes' };
  // `make lint` and `make lint | tail` are one refusal.
  const isOneCommand = refusal.allowWith?.run.length === 1;
  const refusedPart = (isOneCommand && refusal.command) || subject;
  return {
    command: showCommand(refusedPart, cwd, project),
    today: 'refused',
    entries: safeEntries(refusal, project),
  };
}

/** Only entries that can be shown whole, and that open nothing but themselves. */
function safeEntries({ allowWith }: GuardRefusal, project: Project): string[] | undefined {
  const isSafe = (entry: string): boolean =>
    escapeControls(showCommand(entry, project.root, project)) === entry && !opensEverything(entry);
  if (!allowWith || allowWith.edit.length > 0) return undefined;
  return allowWith.run.every(isSafe) ? allowWith.run : undefined;
}

function showCall({ tool, subject = '', cwd = '' }: ToolCall, project: Project): string {
  if (SHELL_TOOLS.includes(tool)) return showCommand(subject, cwd, project);
  if (subject === '') return tool;
  const path = isAbsolute(subject) ? subject : join(cwd, subject);
  return `${tool} ${placeInProject(path, project) ?? MASK}`;
}

function showCommand(command: string, cwd: string, project: Project): string {
  const isProjectFile = (path: string): boolean => {
    const place = placeInProject(resolve(cwd || '/', path), project);
    if (path === '' || place === undefined) return false;
    // The folders in `secret/../src` need not exist.
    return !/[^./]\/\.\./.test(path) && fs.existsSync(join(project.root, place));
  };
  return maskCommand(command, isProjectFile);
}

function placeInProject(path: string, { checkouts }: Project): string | undefined {
  return placeIn(checkouts, path)?.replace(AGENT_WORKTREE, '');
}
