// What only several files together show.

import { displayPath } from '../../shared/paths.ts';
import { groupBy } from '../../shared/values.ts';
import type { AgentSummary, CheckedFile } from '../checked-file.ts';
import { defineRule, quote } from '../rule.ts';

type LoadedFile = CheckedFile & { summary: AgentSummary & { name: string } };

const TOKEN_BUDGET = 15_000;
const BYTES_PER_TOKEN = 4;
const MAX_DUPLICATES_NAMED = 3;
const AT_NAME = { key: 'name' };

/**
 * Adds violations to `files`, which come in order of precedence, and marks the agents that lose.
 */
export function checkTree(files: CheckedFile[], cwd: string): void {
  const loaded = files.filter((file): file is LoadedFile => typeof file.summary?.name === 'string');
  for (const namesakes of groupBy(loaded, ({ summary }) => summary.name).values()) {
    if (namesakes.length === 1) continue;
    const byFolder = groupBy(namesakes, ({ summary }) => summary.folder);
    const winners = [...byFolder.values()].map((duplicates) => checkDuplicates(duplicates, cwd));
    const inReach = winners.filter(({ candidate }) => candidate.agentFolder.inReach);
    checkShadowing(inReach, cwd);
  }
  const inUse = loaded.filter(
    ({ summary, candidate }) => summary.active && candidate.selected && summary.scope !== 'folder',
  );
  // Each package and plugin is in other conversations than the rest.
  const byLaunch = groupBy(inUse, ({ candidate: { agentFolder } }) =>
    agentFolder.inReach ? '' : agentFolder.root,
  );
  for (const together of byLaunch.values()) checkBudget(together);
}

export const duplicateName = defineRule({
  id: 'duplicate-name',
  severity: 'error',
  summary: 'Two files in one folder tree have the same name',
});

/** Returns the file that the newest Claude Code picks: the last in sorted order. */
function checkDuplicates(files: LoadedFile[], cwd: string): LoadedFile {
  const winner = files.reduce((last, file) =>
    file.summary.file > last.summary.file ? file : last,
  );
  if (files.length === 1) return winner;
  const firstFew = files.slice(0, MAX_DUPLICATES_NAMED + 1);
  for (const file of files) {
    const others = firstFew.filter((other) => other !== file).slice(0, MAX_DUPLICATES_NAMED);
    const unnamed = files.length - 1 - others.length;
    let list = others.map(({ summary }) => displayPath(summary.file, cwd)).join(', ');
    if (unnamed > 0) list += ` and ${unnamed} more`;
    file.summary.active = file === winner;
    file.violations.push({
      rule: duplicateName,
      at: AT_NAME,
      message: `The name ${quote(file.summary.name)} is also used by ${list}. Only one of them loads, and which one differs by version.`,
      hint: 'Give each file its own name.',
    });
  }
  return winner;
}

export const shadowed = defineRule({
  id: 'shadowed',
  severity: 'warning',
  summary: 'An agent of the same name in another scope wins',
});

export const shadows = defineRule({
  id: 'shadows',
  severity: 'note',
  summary: 'The agent hides one of the same name in another scope',
});

function checkShadowing([winner, ...losers]: LoadedFile[], cwd: string): void {
  if (!winner) return;
  const hint = 'Rename one of them, unless that is what you want.';
  const describe = ({ summary }: LoadedFile): string =>
    `the ${summary.scope} agent ${displayPath(summary.file, cwd)}, which has the same name`;
  for (const loser of losers) {
    loser.summary.active = false;
    loser.violations.push({
      rule: shadowed,
      at: AT_NAME,
      message: `This agent is not used here, because it is shadowed by ${describe(winner)}.`,
      hint,
    });
    winner.violations.push({
      rule: shadows,
      at: AT_NAME,
      message: `This agent shadows ${describe(loser)}.`,
      hint,
    });
  }
}

export const descriptionBudget = defineRule({
  id: 'description-budget',
  severity: 'note',
  summary: 'The descriptions total over 15,000 tokens',
});

function checkBudget(files: LoadedFile[]): void {
  const sizeOf = ({ summary }: LoadedFile): number => Buffer.byteLength(summary.description);
  const bytes = files.reduce((sum, file) => sum + sizeOf(file), 0);
  const tokens = Math.round(bytes / BYTES_PER_TOKEN);
  if (tokens <= TOKEN_BUDGET) return;
  const longest = files.reduce((most, file) => (sizeOf(file) > sizeOf(most) ? file : most));
  longest.violations.push({
    rule: descriptionBudget,
    at: { key: 'description' },
    message: `The descriptions add about ${tokens} tokens to every conversation, and Claude Code warns above 15,000. This description is the longest.`,
    hint: 'Shorten them, and move details into the prompts, which load only when an agent runs.',
  });
}

/** `check --probe` reports this one, since it takes the installed Claude Code. */
export const probeDiffers = defineRule({
  id: 'probe-differs',
  severity: 'error',
  summary: 'The installed Claude Code and this check disagree',
});
