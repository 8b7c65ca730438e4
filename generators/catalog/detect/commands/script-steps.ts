// A package's script as the separate commands that it runs, and the same without its rewrites.

import picomatch from 'picomatch';
import type { Folder } from '../../../repo/folder.ts';
import { findManager } from '../../../repo/managers.ts';
import { rewritesNothing, UPDATES_SNAPSHOTS } from '../../../repo/rewrites.ts';
import { findTask, type Task, tasksIn } from '../../../repo/tasks.ts';
import { mapAt, splitAtSpaces } from '../../../shared/values.ts';

const MAX_DEPTH = 5;
const LAUNCHERS: Record<string, string> = { pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx' };
/** Programs from node_modules, which only a script or a launcher finds. */
const NODE_PROGRAM =
  /^(jest|vitest|mocha|ava|tap|jasmine|playwright|c8|nyc|cross-env|dotenv|tsc|vue-tsc|tsx|eslint|biome|prettier|react-scripts|craco|ng|turbo|nx|lerna)$/;
const RUNS_TESTS = /\b(jest|vitest|mocha|ava|tap|jasmine|uvu|tests?|unit|spec)\b(?![/.])/;
const CALLS_SCRIPT = /^(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)? ([\w:.-]+)$/;
const CALLS_SEVERAL = /^(?:run-[sp]|npm-run-all2?)(?: -[sp])? ([\w:.*'" -]+)$/;
/** A script with any of these does more than run one command after another. */
const SHELL_SYNTAX = /[|$`<>()]|(?<!&)&(?!&)|(^|[&;] *)(cd|export|source|\.) /;

/**
 * The commands of a script and its hooks, each as it is typed in the package's folder. A script
 * that it calls is replaced by its own steps where `expands` says so. Undefined if the script is
 * more than a list of commands.
 */
export function scriptSteps(
  script: Task,
  folder: Folder,
  expands: (called: Task) => boolean,
  depth = 0,
): string[] | undefined {
  if (depth > MAX_DEPTH || SHELL_SYNTAX.test(script.body)) return undefined;
  const findScripts = (name = ''): Task[] => [findTask(folder, 'package', name) ?? []].flat();
  const [before, after] = script.needs;
  const lines = script.body.split(/&&|;/).map((line) => line.trim());
  const parts = [
    ...findScripts(before),
    ...lines.filter(Boolean).flatMap((line) => resolveLine(line, folder)),
    ...findScripts(after),
  ];
  const steps = parts.map((part) => {
    if (typeof part === 'string') return [part];
    const isHook = script.needs.includes(part.name);
    return isHook || expands(part) ? scriptSteps(part, folder, expands, depth + 1) : [part.command];
  });
  return steps.every((step) => step !== undefined) ? steps.flat() : undefined;
}

/** The script's steps without its formatters, and without the option that updates snapshots. */
export function stepsWithoutRewrites(script: Task, folder: Folder): string[] | undefined {
  const steps = scriptSteps(script, folder, ({ command }) => !rewritesNothing(command, folder))
    ?.map((step) => step.replace(UPDATES_SNAPSHOTS, '').replace(/ --$/, ''))
    .filter((step) => rewritesNothing(step, folder));
  return steps?.some(runsTests) ? steps : undefined;
}

export function runsTests(step: string): boolean {
  return RUNS_TESTS.test(step) && !/\b(eslint|prettier|biome|tsc|lint|types?)\b/.test(step);
}

/** The scripts that a line calls, or else the line as it is typed outside a script. */
function resolveLine(line: string, folder: Folder): (Task | string)[] {
  const called = CALLS_SCRIPT.exec(line) ?? CALLS_SEVERAL.exec(line);
  const patterns = splitAtSpaces(called?.[1]?.replace(/['"]/g, '') ?? '');
  const scripts = patterns.flatMap((pattern) =>
    tasksIn(folder).filter(
      ({ runner, name }) => runner === 'package' && picomatch.isMatch(name, pattern),
    ),
  );
  const isBunRunner = line === 'bun test';
  return scripts.length > 0 && !isBunRunner ? scripts : [addLauncher(line, folder)];
}

function addLauncher(line: string, folder: Folder): string {
  const [, variables = '', program = ''] = /^((?:\w+=\S* +)*)(\S*)/.exec(line) ?? [];
  const isInstalled =
    NODE_PROGRAM.test(program) ||
    folder.has(`node_modules/.bin/${program}`) ||
    Object.hasOwn(mapAt(folder.json('package.json'), 'devDependencies'), program);
  if (!isInstalled || /^(npm|pnpm|yarn|bun|node)$/.test(program)) return line;
  return `${variables}${LAUNCHERS[findManager(folder)] ?? 'npx'} ${line.slice(variables.length)}`;
}
