import picomatch from 'picomatch';
import type { Folder } from './folder.ts';
import { type Task, tasksIn } from './tasks.ts';

const CALLS_TASKS =
  /(?:\b(?:npm|pnpm|yarn|bun|nr|run-[sp]|npm-run-all2?|concurrently|make|MAKE|just|task|composer|tox|nox|turbo)\b)([^&|;\n]*)/g;

const PUBLISHES = [
  /(?<![\w./-]|migrate )(publish|deploy)(?![\w./])/,
  /\/(publish|deploy|release)[\w-]*\.(sh|[cm]?[jt]s|py)\b/,
  /\b(semantic-release|release-it|goreleaser|gh-pages|gh-deploy|vercel|twine upload|gh release)(?![\w./-])/,
  /\b(git|docker|gem|helm|nuget) push\b|\b(kubectl|terraform) apply\b|\baws s3 (sync|cp)\b/,
];
const WATCHES = [
  /--watch(All|-all)?(?![\w-]|[= ]false)|--looponfail\b|--ui\b|--inspect-brk\b/,
  /(?<![\w./-])(watch|nodemon|watchexec|ptw|pytest-watch(er)?|entr|chokidar|onchange)(?![\w./=-])/,
  /\b(tsc|mocha|ava|vitest)\b[^&|;\n]* -w\b|\bcypress open\b|\bvitest dev\b|\btest\.watch\b/,
];
/** These runners watch unless they are told not to, even without a terminal. */
export const WATCHES_OUTSIDE_CI = /\b(react-scripts|craco|react-app-rewired) test\b/;
export const WATCHES_WITHOUT_FLAG = /\bng test\b/;
export const RUNS_ONCE = /watch(All)?[= ]false|--no-watch|\bCI=/;
const REWRITES = [
  /--(fix|write|apply(-unsafe)?|update-?[sS]napshots?|snapshot-update|autocorrect)(?![\w-]|=false)/,
  /\b(jest|vitest|playwright)\b[^&|;\n]* -u\b|\b(gofmt|gofumpt|goimports|prettier)\b[^&|;\n]* -w\b/,
  /(?<!--profile )\b(black|isort|ruff format|(cargo|deno|go) fmt|mix format|php-cs-fixer fix|pint)(?![\w-])(?![^&|;\n]*--(check|diff|dry-run|test))/,
  /\bpre-commit run\b|\blint-staged\b/,
];
const RUFF_AS_CONFIGURED = /\bruff check\b(?![^&|;\n]*--(no-fix|diff))/;

/** What running a command comes to, as far as the project's own files tell. */
export interface Effects {
  publishes: boolean;
  /** It waits for changes or for a person, and so never ends. */
  watches: boolean;
  rewrites: boolean;
  /** Its own line, and those of every task that it starts. */
  text: string;
}

export function effectsOf(command: string, folder: Folder): Effects {
  const tasks = tasksIn(folder);
  const own = tasks.filter((task) => task.command === command);
  const reached = new Set(own.length > 0 ? own : tasksCalled(command, tasks));
  for (const { runner, needs, body } of reached) {
    const needed = tasks.filter((task) => task.runner === runner && needs.includes(task.name));
    for (const task of [...needed, ...tasksCalled(withoutRemarks(body), tasks)]) reached.add(task);
  }
  const lines = [...reached].map(({ name, body }) => `${name}\n${withoutRemarks(body)}`);
  const text = [command, ...lines].join('\n');
  const matches = (patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(text));
  return {
    publishes: matches(PUBLISHES),
    watches:
      matches(WATCHES) ||
      (matches([WATCHES_OUTSIDE_CI, WATCHES_WITHOUT_FLAG]) && !RUNS_ONCE.test(text)),
    rewrites: matches(REWRITES) || (RUFF_AS_CONFIGURED.test(text) && ruffFixes(folder)),
    text,
  };
}

/** Whether the project's settings make a plain `ruff check` rewrite files. */
export function ruffFixes(start: Folder): boolean {
  const files = ['pyproject.toml', 'ruff.toml', '.ruff.toml'];
  return start.upward().some((folder) => folder.mentions(/^fix *= *true/m, ...files));
}

/** Any word after a task runner may name a task, or several as in `run-s test:*`. */
function tasksCalled(text: string, tasks: Task[]): Task[] {
  const words = [...text.matchAll(CALLS_TASKS)].flatMap(
    ([, rest = '']) => rest.replaceAll('npm:', '').match(/(?<![\w-])\w[\w:./*-]*/g) ?? [],
  );
  if (words.length === 0) return [];
  const isCalled = picomatch(words);
  return tasks.filter(({ name }) => isCalled(name));
}

export function withoutRemarks(body: string): string {
  return body.replace(/(^|\s)@?#.*|\becho [^&|;\n]*/g, '');
}
