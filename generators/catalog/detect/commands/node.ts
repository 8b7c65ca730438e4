import {
  RUNS_ONCE,
  traceEffects,
  WATCHES_OUTSIDE_CI,
  WATCHES_WITHOUT_FLAG,
} from '../../../repo/effects.ts';
import type { Folder } from '../../../repo/folder.ts';
import { findManager } from '../../../repo/managers.ts';
import { preferNoRewrites, rewritesNothing } from '../../../repo/rewrites.ts';
import { tasksIn } from '../../../repo/tasks.ts';
import { packageMatcher, workspaceGlobs } from '../../../repo/workspace.ts';
import { UserError } from '../../../shared/errors.ts';
import { normalized, readText } from '../../../shared/read.ts';
import { isCheckName } from './checks.ts';
import { runsTests, stepsWithoutRewrites } from './script-steps.ts';

/** In order of preference. The later ones stand in where `test` is missing or watches. */
const MAIN_SCRIPTS = [
  'test',
  'test:run',
  'test:once',
  'test:ci',
  'test:unit',
  'test-unit',
  'tests',
  'unit',
  'test:all',
];
/** Scripts with such a name need a browser or a service, or run no tests. */
const NEEDS_MORE = /\b(e2e|integration|browser|visual|(es)?lint|types|format)\b/;

export function nodeTests(folder: Folder): string | undefined {
  if (!folder.has('package.json')) return undefined;
  const manager = findManager(folder);
  const scripts = tasksIn(folder).filter(({ runner }) => runner === 'package');
  const usual = MAIN_SCRIPTS.flatMap((name) => scripts.filter((script) => script.name === name));
  const others = scripts.filter(({ name }) => name.startsWith('test:') && !NEEDS_MORE.test(name));
  const testScripts = usual
    .concat(others)
    .filter(({ name, body }) => isCheckName(name) && !/no test specified/i.test(body));
  const commands = testScripts
    .map((script) => ({ script, once: runningOnce(script.command, script.body) }))
    .filter(({ once }) => {
      const { watches, publishes } = traceEffects(once, folder);
      return !watches && !publishes;
    });
  const [first] = commands;
  if (first && rewritesNothing(first.once, folder)) return first.once;
  if (first) {
    const steps = stepsWithoutRewrites(first.script, folder) ?? [];
    const alone = steps.map((step) => runningOnce(step, step)).join(' && ') || undefined;
    // One script is the plainer choice, but it may hold only some of the tests.
    const whole = steps.filter(runsTests).length > 1 ? alone : undefined;
    const named = commands.filter(({ script }) => usual.includes(script)).map(({ once }) => once);
    const rest = commands.map(({ once }) => once);
    return preferNoRewrites([first.once, whole, ...named, alone, ...rest], folder);
  }
  const hasBunTests = manager === 'bun' && folder.find(/^bun\.lockb?$/).length > 0;
  return hasBunTests && workspaceGlobs(folder).length === 0 ? 'bun test' : undefined;
}

function runningOnce(command: string, body: string): string {
  if (RUNS_ONCE.test(body)) return command;
  if (WATCHES_OUTSIDE_CI.test(body)) return `CI=true ${command}`;
  if (!WATCHES_WITHOUT_FLAG.test(body)) return command;
  return command.startsWith('npm ') ? `${command} -- --watch=false` : `${command} --watch=false`;
}

/** Whether the test command of `outer` also runs the tests of the package in `inner`. */
export function nodeCovers(outer: Folder, command: string, inner: Folder): boolean {
  return packageMatcher(outer, traceEffects(command, outer).text)(inner);
}

/**
 * One command for all the packages of a workspace, where the manager has one that skips those
 * without tests.
 */
export function workspaceTests(folder: Folder): string | undefined {
  if (workspaceGlobs(folder).length === 0) return undefined;
  const commands: Record<string, string> = {
    npm: 'npm test --workspaces --if-present',
    pnpm: 'pnpm -r test',
  };
  return commands[findManager(folder)];
}

/** No script can run with a broken package.json, so the user is told instead of being offered none. */
export function refuseBrokenManifest(file: string): void {
  const text = readText(file);
  try {
    if (text !== undefined) JSON.parse(normalized(text));
  } catch (error) {
    const cause = text?.trim() ? `is not valid JSON: ${(error as Error).message}` : 'is empty';
    throw new UserError(
      `${file} ${cause}.`,
      'Fix it, or name the test command yourself with --set testCommand="…".',
    );
  }
}
