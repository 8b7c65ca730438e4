import picomatch from 'picomatch';
import type { Folder } from './folder.ts';
import { type Task, tasksIn } from './tasks.ts';

const CALLS_TASKS =
  /\b(npm|pnpm|yarn|bun|nr|run-[sp]|npm-run-all2?|concurrently|turbo|nx|lerna|make|MAKE|just|(?:deno )?task|composer|tox|nox)\b([^&|;\n]*)/g;
/** The other programs run the scripts of package.json. */
const OWN_TASKS = /^(make|MAKE|just|(deno )?task|composer|tox|nox)$/;

const CALLS_OTHER_PACKAGE =
  /\b(npm\b[^&|;\n]* (-w|--workspace|--prefix)|(pnpm|bun)\b[^&|;\n]* --filter)[ =]\S+[^&|;\n]*/g;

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

/** What running a command comes to, as far as the project's own files tell. */
interface Effects {
  publishes: boolean;
  /** It waits for changes or for a person, and so never ends. */
  watches: boolean;
  /** Its own line, and those of every task that it starts. */
  text: string;
}

export function traceEffects(command: string, folder: Folder): Effects {
  return folder.repo.remember(`effects ${folder.path}\n${command}`, () =>
    followTasks(command, folder),
  );
}

function followTasks(command: string, folder: Folder): Effects {
  const tasks = tasksIn(folder);
  const own = tasks.filter((task) => task.command === command);
  const reached = new Set(own.length > 0 ? own : tasksCalled(command, tasks));
  for (const { runner, needs, body } of reached) {
    const needed = tasks.filter((task) => task.runner === runner && needs.includes(task.name));
    const calls = withoutRemarks(body).replace(CALLS_OTHER_PACKAGE, '');
    for (const task of [...needed, ...tasksCalled(calls, tasks)]) reached.add(task);
  }
  const text = [command, ...[...reached].map(({ body }) => withoutRemarks(body))].join('\n');
  const names = [...reached].map(({ name }) => name).join('\n');
  const matches = (patterns: RegExp[]): boolean =>
    patterns.some((pattern) => pattern.test(text) || pattern.test(names));
  return {
    publishes: matches(PUBLISHES),
    watches:
      matches(WATCHES) ||
      (matches([WATCHES_OUTSIDE_CI, WATCHES_WITHOUT_FLAG]) && !RUNS_ONCE.test(text)),
    text,
  };
}

/** Any word after a task runner may name a task, or several as in `run-s test:*`. */
function tasksCalled(text: string, tasks: Task[]): Task[] {
  const called = tasks.filter(({ runner, name }) => runner === 'shell' && text.includes(name));
  for (const [, program = '', rest = ''] of text.matchAll(CALLS_TASKS)) {
    const runner = OWN_TASKS.test(program) ? program.toLowerCase().split(' ')[0] : 'package';
    const words = rest.replaceAll('npm:', '').match(/(?<![\w-])\w[\w:./*-]*/g) ?? [];
    const names = words.map((word) => (word === 't' ? 'test' : word));
    const isMatch = picomatch(names.filter((name) => name.includes('*')));
    const isCalled = (name: string): boolean => names.includes(name) || isMatch(name);
    called.push(...tasks.filter((task) => task.runner === runner && isCalled(task.name)));
  }
  return called;
}

export function withoutRemarks(body: string): string {
  return body.replace(/(^|\s)@?#.*|\becho [^&|;\n]*/g, '');
}
