// Groups the calls that a hook refused, and asks today's guard what would allow each.

import { isAbsolute, join } from 'node:path';
import type { AgentSummary } from '../../check/inspect.ts';
import { allowFlags, guardingCommand } from '../../check/verdict/allow-command.ts';
import { EDIT_TOOLS, SHELL_TOOLS } from '../../claude/tools.ts';
import { askGuard, type GuardRefusal, opensEverything } from '../../guard/index.ts';
import { escapeControls } from '../../shared/terminal/text.ts';
import type { Project } from './project.ts';
import { placeIn } from './transcripts/files.ts';
import { masked } from './transcripts/mask.ts';
import type { AgentRun } from './transcripts/run.ts';
import type { ToolCall } from './transcripts/transcript.ts';

/** An agent's own worktree is removed when it ends, and mirrors the project's root. */
const AGENT_WORKTREE = /^\.claude[/\\]worktrees[/\\][^/\\]+[/\\]?/;

export interface Refusal {
  /** As it may be shown. For an edit, the tool and its path. */
  command: string;
  count: number;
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

export function groupRefusals(
  name: string,
  file: AgentSummary | undefined,
  runs: AgentRun[],
  project: Project,
): Refusal[] {
  const answers = new Map<string, TodaysAnswer>();
  const groups = new Map<string, Refusal & { entries?: string[] }>();
  for (const run of runs) {
    for (const call of run.refused) {
      const key = JSON.stringify([run.isHere, call.tool, call.cwd, call.subject]);
      const answer =
        answers.get(key) ?? todaysAnswer(call, name, run.isHere ? file : undefined, project);
      answers.set(key, answer);

      const { command, today, entries } = answer;
      const group = groups.get(command) ?? { command, count: 0, today, helps: noHelp() };
      groups.set(command, group);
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
  return [...groups.values()].sort(
    (left, right) => right.count - left.count || (left.command < right.command ? -1 : 1),
  );
}

function noHelp(): Refusal['helps'] {
  return { calls: 0, runs: new Set() };
}

function todaysAnswer(
  { tool, subject = '', cwd = '' }: ToolCall,
  agent: string,
  file: AgentSummary | undefined,
  { root, checkouts }: Project,
): TodaysAnswer {
  const placeOf = (path: string): string | undefined =>
    placeIn(checkouts, path)?.replace(AGENT_WORKTREE, '');
  if (EDIT_TOOLS.includes(tool)) {
    const path = isAbsolute(subject) ? (placeOf(subject) ?? subject) : subject;
    return { command: masked(`${tool} ${path}`), today: 'writes' };
  }
  if (!SHELL_TOOLS.includes(tool)) return { command: tool, today: 'unknown' };

  const policy = file?.protection?.policy;
  const place = placeOf(cwd);
  if (!policy || place === undefined) return { command: masked(subject), today: 'unknown' };
  const input = { command: subject };
  const refusal = askGuard({ policy, agent, folder: root, cwd: join(root, place), tool, input });
  if (!refusal) return { command: masked(subject), today: 'accepted' };
  if (refusal.writes) return { command: masked(subject), today: 'writes' };
  // `make lint` and `make lint | tail` are one refusal.
  const isOneCommand = refusal.allowWith?.run.length === 1;
  const command = masked((isOneCommand && refusal.command) || subject);
  return { command, today: 'refused', entries: safeEntries(refusal) };
}

/** Only entries that can be printed as they are, and that open nothing but themselves. */
function safeEntries({ allowWith }: GuardRefusal): string[] | undefined {
  const isSafe = (entry: string): boolean =>
    escapeControls(masked(entry)) === entry && !opensEverything(entry);
  if (!allowWith || allowWith.edit.length > 0) return undefined;
  return allowWith.run.every(isSafe) ? allowWith.run : undefined;
}
