// Which of the project's own files a command changes, as far as its scripts tell.
import { distinctBy } from '../shared/values.ts';
import { traceEffects } from './effects.ts';
import { type Folder, splitLeadingCd } from './folder.ts';
import { repoAt } from './repo.ts';
import { packagesReached } from './workspace.ts';

/** One step of a command that changes the project's files. */
export interface Rewrite {
  /** As its script has it, such as `eslint --fix .`. */
  step: string;
  files: 'source files' | 'snapshots';
}

/** What makes a test runner replace its snapshots. Without it, the step only runs the tests. */
export const UPDATES_SNAPSHOTS = new RegExp(
  [
    / --(test-)?update-?([sS]napshots?|goldens)(=(?!false|none)\w+)?(?![\w=-])| --snapshot-update\b/,
    /(?<=\b(?:jest|vitest|ava|playwright|(?:p?npm|yarn|bun|deno|go|[\w-]+-(?:scripts|service)|craco)\b.* (?:test|unit))\b.*) (-u|--?update(=true)?)(?!\S)/,
    /\b(UPDATE_(SNAPSHOTS?|SNAPS|GOLDENS?|EXPECT)|TAP_SNAPSHOT|INSTA_UPDATE)=(1|true|always) /,
    /(?<=\binsta test\b.*) --accept\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

const FIXING_FORMS = [
  /--(fix|write|apply(-unsafe)?|auto-?correct(-all)?|in-place)(?![\w-]|=false)/,
  /\b(gofmt|gofumpt|goimports|prettier|shfmt|codespell|typos)\b.* -[a-z]*w\b/,
  /\brubocop\b.* -[aAx]\b|\b(autopep8|yapf|clang-format)\b.* -i\b|\bktlint\b.* -F\b/,
  /\b(pre-commit run|lint-staged|phpcbf|spotless:?[aA]pply|ktlintFormat|cargo fix|go mod tidy)\b/,
];
/** These rewrite files unless they are told only to check. */
const FORMATTERS =
  /(?<!--profile |[\w.-])(black|isort|(ruff|mix|dart|dotnet) format|(cargo|deno|go|dprint) fmt|php-cs-fixer fix|pint|rector|swiftformat|oxfmt)(?![\w.-])/;
const ONLY_CHECKS = /--(check|diff|dry-run|test|lint|verify-no-changes)|(-o|--output)[ =]none/;
const RUFF_AS_CONFIGURED = /\bruff check\b(?!.*--(no-fix|diff))/;

/** For a command that is run in `folder`. It follows tasks, into workspace packages too. */
export function findRewrites(command: string, folder: Folder): Rewrite[] {
  return folder.repo.remember(`rewrites ${folder.path}\n${command}`, () =>
    traceRewrites(command, folder),
  );
}

function traceRewrites(command: string, folder: Folder): Rewrite[] {
  const { text } = traceEffects(command, folder);
  const callsIntoPackages = [...new Set(text.split('\n'))].flatMap((line) =>
    packagesReached(folder, line).map((inner) => ({ line, inner })),
  );
  const rewrites = [
    ...rewritesIn(text, folder),
    ...callsIntoPackages.flatMap(({ line, inner }) =>
      rewritesIn(traceEffects(line, inner).text, inner),
    ),
  ];
  return distinctBy(rewrites, ({ step, files }) => `${files} ${step}`);
}

/** For a command of a policy, which starts from the project root. */
export function findRewritesFromRoot(command: string, root: string): Rewrite[] {
  const { folder, command: rest } = splitLeadingCd(command, repoAt(root));
  return findRewrites(rest, folder);
}

export function rewritesNothing(command: string, folder: Folder): boolean {
  return findRewrites(command, folder).length === 0;
}

/** The first command that rewrites nothing or, if they all do, the first. */
export function preferNoRewrites(
  commands: (string | undefined)[],
  folder: Folder,
): string | undefined {
  const found = commands.filter((command) => command !== undefined);
  return found.find((command) => rewritesNothing(command, folder)) ?? found[0];
}

/** Whether the project's settings make a plain `ruff check` rewrite files. */
export function ruffFixes(start: Folder): boolean {
  const files = ['pyproject.toml', 'ruff.toml', '.ruff.toml'];
  return start.upward().some((folder) => folder.mentions(/^fix *= *true/m, ...files));
}

function rewritesIn(text: string, folder: Folder): Rewrite[] {
  const rewrites: Rewrite[] = [];
  for (const part of text.split(/[&|;\n]/)) {
    const step = part.trim().replace(/^(commands *= *|@)/, '');
    if (fixesSources(step, folder)) rewrites.push({ step, files: 'source files' });
    if (UPDATES_SNAPSHOTS.test(step)) rewrites.push({ step, files: 'snapshots' });
  }
  return rewrites;
}

function fixesSources(step: string, folder: Folder): boolean {
  if (FIXING_FORMS.some((form) => form.test(step))) return true;
  if (FORMATTERS.test(step)) return !ONLY_CHECKS.test(step) && !/\binstall\b/.test(step);
  return RUFF_AS_CONFIGURED.test(step) && ruffFixes(folder);
}
