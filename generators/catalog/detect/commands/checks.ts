import type { Folder } from '../../../repo/folder.ts';
import { tasksIn } from '../../../repo/tasks.ts';
import { splitAtSpaces } from '../../../shared/values.ts';

const CHECK_WORDS = new Set(
  splitAtSpaces(`test tests spec specs unit e2e integration cover coverage ci check verify validate
  lint eslint clippy vet flake8 phpcs types typing typecheck tsc mypy pyright phpstan psalm phpunit pytest`),
);
const OTHER_WORDS = new Set(
  splitAtSpaces(`watch dev debug open serve server start stop up down fix write update create generate gen clean
  refresh reset seed migrate install setup prepare deps build publish deploy release upload`),
);

const LAUNCHER =
  /^(\w+=\S* )*((uv|poetry|pdm|pipenv) run( --\S+)* |(bundle|pnpm) exec |npx |bunx |uvx |python3? -m )*/;
const CHECK_PROGRAMS = [
  /^(pytest|unittest|mypy|pyright|flake8|ruff check|python3? manage\.py test)( |$)/,
  /^(jest|vitest|mocha|eslint|tsc .*--noEmit|playwright test|bun test|deno (test|lint|check))( |$)/,
  /^(cargo (test|nextest run|clippy|check)|go (test|vet)|golangci-lint run)( |$)/,
  /^(rspec|rubocop|(bin\/)?rails test|rake test|mix (test|credo|dialyzer))( |$)/,
  /^((\.\/)?vendor\/bin\/(phpunit|pest|phpstan|psalm)|php artisan test)( |$)/,
  /^(swift|dotnet|flutter|dart) test( |$)/,
  /^((cargo|deno) fmt|(mix|ruff) format|black|prettier)( .*)? --check/,
  /^(\.\/)?(gradlew?|mvnw?|xcodebuild)( .*)? (test|check|verify)( |$)/,
];
const PICKS_ELSEWHERE = / (--prefix|--workspace|--filter|-w|-C|-e)[ =]/;

/** Whether a task's name says that it tests, lints or checks types. */
export function isCheckName(name: string): boolean {
  const words = name.split(/[:_./-]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const isLifecycleHook = /^(pre|post)(test|lint)/.test(name);
  const doesOtherWork = words.some((word) => OTHER_WORDS.has(word));
  return !isLifecycleHook && !doesOtherWork && words.some((word) => CHECK_WORDS.has(word));
}

/**
 * The command to offer for a line of CI, if that is a check. A task is offered without the line's
 * further arguments, since those could name other tasks or folders.
 */
export function checkCommand(line: string, folder: Folder): string | undefined {
  const bare = line.replace(LAUNCHER, '');
  if (CHECK_PROGRAMS.some((program) => program.test(bare))) return line;
  const task = tasksIn(folder).find(({ command }) =>
    `${shortSpelling(line)} `.startsWith(`${shortSpelling(command)} `),
  );
  if (!task || !isCheckName(task.name)) return undefined;
  const furtherArguments = bare.slice(task.command.length);
  return PICKS_ELSEWHERE.test(furtherArguments) ? undefined : task.command;
}

/** `pnpm run lint` is `pnpm lint`. npm has that form only for `test`: `npm ci` is no script. */
function shortSpelling(command: string): string {
  return command.replace(LAUNCHER, '').replace(/^(pnpm|yarn|bun|npm(?= run test$)) run /, '$1 ');
}
