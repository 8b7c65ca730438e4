import { displayPath } from '../../shared/paths.ts';
import type { AgentReport, Examined } from '../examine.ts';
import { quote } from '../finding.ts';

type Loadable = Examined & { report: AgentReport & { name: string } };

const TOKEN_BUDGET = 15_000;
const BYTES_PER_TOKEN = 4;
const AT_NAME = { key: 'name' };

/** Adds what only the files together show, and marks the agents that lose to another. `files` is in order of precedence. */
export function judgeTree(files: Examined[], cwd: string): void {
  const loadable = files.filter((file): file is Loadable => typeof file.report?.name === 'string');
  for (const namesakes of groups(loadable, ({ report }) => report.name)) {
    if (namesakes.length === 1) continue;
    const winners = groups(namesakes, ({ candidate }) => candidate.home.folder).map((twins) =>
      judgeTwins(twins, cwd),
    );
    judgeShadowing(
      winners.filter(({ candidate }) => candidate.home.inReach),
      cwd,
    );
  }
  judgeBudget(
    loadable.filter(
      ({ report, candidate }) => report.active && candidate.selected && report.scope !== 'folder',
    ),
  );
}

function groups(files: Loadable[], keyOf: (file: Loadable) => string): Loadable[][] {
  const byKey = new Map<string, Loadable[]>();
  for (const file of files) {
    const group = byKey.get(keyOf(file));
    if (group) group.push(file);
    else byKey.set(keyOf(file), [file]);
  }
  return [...byKey.values()];
}

/** Returns the file that the newest Claude Code picks: the last in sorted order. */
function judgeTwins(twins: Loadable[], cwd: string): Loadable {
  const winner = twins.reduce((last, file) =>
    file.candidate.path > last.candidate.path ? file : last,
  );
  for (const file of twins.length > 1 ? twins : []) {
    const others = twins
      .slice(0, 4)
      .filter((other) => other !== file)
      .slice(0, 3);
    const more = twins.length - 1 - others.length;
    const list =
      others.map(({ candidate }) => displayPath(candidate.path, cwd)).join(', ') +
      (more > 0 ? ` and ${more} more` : '');
    file.report.active = file === winner;
    file.problems.push({
      rule: 'duplicate-name',
      at: AT_NAME,
      message: `The name ${quote(file.report.name)} is also used by ${list}. Only one of them loads, and which one differs by version.`,
      hint: 'Give each file its own name.',
    });
  }
  return winner;
}

function judgeShadowing([winner, ...losers]: Loadable[], cwd: string): void {
  if (!winner) return;
  const hint = 'Rename one of them, unless that is what you want.';
  const shown = ({ candidate }: Loadable): string =>
    `the ${candidate.home.scope} agent ${displayPath(candidate.path, cwd)}`;
  for (const loser of losers) {
    loser.report.active = false;
    const message = `It is shadowed here by ${shown(winner)}, which has the same name.`;
    loser.problems.push({ rule: 'shadowed', at: AT_NAME, message, hint });
    winner.problems.push({
      rule: 'shadows',
      at: AT_NAME,
      message: `It shadows ${shown(loser)}, which has the same name.`,
      hint,
    });
  }
}

function judgeBudget(agents: Loadable[]): void {
  const sizeOf = ({ report }: Loadable): number => Buffer.byteLength(report.description);
  const tokens = Math.round(
    agents.reduce((sum, agent) => sum + sizeOf(agent), 0) / BYTES_PER_TOKEN,
  );
  if (tokens <= TOKEN_BUDGET) return;
  const longest = agents.reduce((most, agent) => (sizeOf(agent) > sizeOf(most) ? agent : most));
  longest.problems.push({
    rule: 'description-budget',
    at: { key: 'description' },
    message: `The descriptions add about ${tokens} tokens to every conversation, over the budget of 15,000. This is the longest.`,
    hint: 'Shorten them, and move details into the prompts, which load only when an agent runs.',
  });
}
