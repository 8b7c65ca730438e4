// Forms of the allowed test commands for the prompts: one that runs all tests, and one that runs few.

import { posix } from 'node:path';
import { type Policy, presetPolicy, suggestFilters } from '../../../guard/index.ts';
import { type Folder, splitLeadingCd } from '../../../repo/folder.ts';
import type { Repo } from '../../../repo/repo.ts';
import { findTask, type Task, tasksIn } from '../../../repo/tasks.ts';
import { packagesReached } from '../../../repo/workspace.ts';
import { shellWord } from '../../../shared/terminal/command-line.ts';
import type { Candidate } from '../detector.ts';
import { fromRoot, isAccepted } from './candidate.ts';
import { runsTests, scriptSteps } from './script-steps.ts';

const MAX_FILTERS = 8;
const MAX_YARN_PACKAGES = 12;
const YARN_WORKSPACES =
  /^yarn workspaces (?:foreach(?: -[Aptvi]+| --(?:all|parallel|topological(?:-dev)?|verbose))* )?run ([\w:-]+)$/;

/**
 * Tools that stop at the first package, module or file that fails, and the option that makes each
 * go on. It is put after the match. npm, Bun, Nx, Go and dotnet go on by themselves.
 */
const KEEP_GOING: { start: RegExp; option: string; isNeeded?(folder: Folder): boolean }[] = [
  {
    start: /^(\w+=\S* )*pnpm(?! exec )(?= (.* )?(-r|--recursive|--filter|-F)\b)/,
    option: '--no-bail',
  },
  { start: /\bturbo( run)?( [\w:#-]+)*?(?= -|$)/, option: '--continue' },
  { start: /\blerna run [\w:-]+/, option: '--no-bail' },
  { start: /\bcargo (test|nextest run)\b/, option: '--no-fail-fast' },
  { start: /\bgradlew?( [\w:]+)+/, option: '--continue' },
  { start: /\bpytest(?= |$)/, option: '--continue-on-collection-errors' },
  {
    // With --fail-at-end, Maven would still skip the modules that depend on a failed one.
    start: /\bmvnw?( [\w:]+)+/,
    option: '-Dmaven.test.failure.ignore=true',
    isNeeded: (folder) => folder.mentions(/<module>/, 'pom.xml'),
  },
  {
    start: /^make(?= test$)/,
    option: '-k',
    isNeeded: (folder) =>
      (findTask(folder, 'make', 'test')?.needs.filter(runsTests).length ?? 0) > 1,
  },
];

/** Commands that run every test, even after one fails. Empty if the allowed ones do so already. */
export function completeRuns(repo: Repo, commands: string[]): Candidate[] {
  const policy = presetPolicy('commands', commands);
  const runs = commands.flatMap((command) => completeRun(command, repo, policy));
  if (runs.join('\n') === commands.join('\n')) return [];
  return [...new Set(runs)].map((value) => ({ value, reason: 'runs every test', selected: true }));
}

/** Example commands that run one file or test. */
export function testFilters(repo: Repo, commands: string[]): Candidate[] {
  const examples = new Set(commands.flatMap((command) => suggestFilters(command, repo.root)));
  return [...examples]
    .slice(0, MAX_FILTERS)
    .map((value) => ({ value, reason: 'runs some tests', selected: true }));
}

function completeRun(entry: string, repo: Repo, policy: Policy): string[] {
  const { folder, command } = splitLeadingCd(entry, repo);
  const script = tasksIn(folder).find(
    (task) => task.runner === 'package' && task.command === command,
  );
  const startsPackages = ({ name, body }: Task): boolean =>
    runsTests(name) && packagesReached(folder, body).length > 0;
  const steps = (script && scriptSteps(script, folder, startsPackages)) ?? [command];
  const runs = steps.flatMap((step) =>
    runsTests(step) || !script ? keepGoing(step, folder) : step,
  );
  const isUnchanged = runs.join('\n') === steps.join('\n');
  if (isUnchanged && steps.filter(runsTests).length < 2) return [entry];

  const lines = runs.map((run) => fromRoot(run, folder));
  if (lines.every((line) => isAccepted(policy, line, repo))) return lines;
  // The script has steps that may not run alone, so it runs first, and then its tests again.
  return [entry, ...lines.filter((line) => runsTests(line) && isAccepted(policy, line, repo))];
}

function keepGoing(step: string, folder: Folder): string[] {
  const row = KEEP_GOING.find(
    ({ start, isNeeded }) => start.test(step) && (isNeeded?.(folder) ?? true),
  );
  if (row && !step.includes(row.option)) return [step.replace(row.start, `$& ${row.option}`)];

  // Yarn has no such option, so each package gets a command of its own.
  const script = YARN_WORKSPACES.exec(step)?.[1];
  if (!script) return [step];
  const packages = packagesReached(folder, step).filter((inner) =>
    findTask(inner, 'package', script),
  );
  if (packages.length === 0 || packages.length > MAX_YARN_PACKAGES) return [step];
  return packages.map(
    ({ path }) => `yarn --cwd ${shellWord(posix.relative(folder.path, path))} run ${script}`,
  );
}
