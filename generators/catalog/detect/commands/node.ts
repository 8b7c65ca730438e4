import picomatch from 'picomatch';
import {
  effectsOf,
  RUNS_ONCE,
  WATCHES_OUTSIDE_CI,
  WATCHES_WITHOUT_FLAG,
} from '../../../repo/effects.ts';
import { type Folder, stringsAt } from '../../../repo/folder.ts';
import { managerOf } from '../../../repo/managers.ts';
import { tasksIn } from '../../../repo/tasks.ts';
import { UserError } from '../../../shared/errors.ts';
import { normalized, readText } from '../../../shared/read.ts';
import { isCheckName } from './checks.ts';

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
// These need a browser or a service, or run no tests.
const NEEDS_MORE = /\b(e2e|integration|browser|visual|(es)?lint|types|format)\b/;
const PICKS_PACKAGES =
  /(?:\s(?:-w|--workspace|--filter|-F|--prefix|-C|--dir|--cwd)[ =]|\b(?:cd|workspace) )['"]?([^\s'"]+)/g;

export function nodeTests(folder: Folder): string | undefined {
  if (!folder.has('package.json')) return undefined;
  const manager = managerOf(folder);
  const scripts = tasksIn(folder).filter(({ runner }) => runner === 'package');
  const usual = MAIN_SCRIPTS.flatMap((name) => scripts.filter((script) => script.name === name));
  const others = scripts.filter(({ name }) => name.startsWith('test:') && !NEEDS_MORE.test(name));
  for (const { name, command, body } of usual.concat(others)) {
    if (!isCheckName(name) || /no test specified/i.test(body)) continue;
    const once = runningOnce(command, body, manager);
    const { watches, publishes } = effectsOf(once, folder);
    if (!watches && !publishes) return once;
  }
  const hasBunTests = manager === 'bun' && folder.find(/^bun\.lockb?$/).length > 0;
  return hasBunTests && workspaceGlobs(folder).length === 0 ? 'bun test' : undefined;
}

function runningOnce(command: string, body: string, manager: string): string {
  if (RUNS_ONCE.test(body)) return command;
  if (WATCHES_OUTSIDE_CI.test(body)) return `CI=true ${command}`;
  if (!WATCHES_WITHOUT_FLAG.test(body)) return command;
  return manager === 'npm' ? `${command} -- --watch=false` : `${command} --watch=false`;
}

/** Whether the test command of `outer` also runs the tests of the package in `inner`. */
export function nodeCovers(outer: Folder, command: string, inner: Folder): boolean {
  const path = outer.path === '' ? inner.path : inner.path.slice(outer.path.length + 1);
  const picked = [...effectsOf(command, outer).text.matchAll(PICKS_PACKAGES)]
    .map(([, name = '']) => name.replace(/^\.\/|\/$|\.\.\.$|[{}]/g, ''))
    .filter((name) => /^[^\d!-]/.test(name));
  if (picked.length > 0) {
    const names = [path, ...stringsAt(inner.json('package.json'), 'name')];
    return names.some((name) => picomatch.isMatch(name, picked, { bash: true }));
  }
  const globs = workspaceGlobs(outer);
  return globs.length > 0 && picomatch.isMatch(path, globs);
}

function workspaceGlobs(folder: Folder): string[] {
  const manifest = folder.json('package.json');
  const globs = [
    ...stringsAt(manifest, 'workspaces'),
    ...stringsAt(manifest, 'workspaces', 'packages'),
    ...stringsAt(folder.yaml('pnpm-workspace.yaml'), 'packages'),
    ...stringsAt(folder.json('lerna.json'), 'packages'),
  ];
  return globs.map((glob) => glob.replace(/^\.\/|\/$/g, '')).filter((glob) => /^[^!]/.test(glob));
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
  return commands[managerOf(folder)];
}

/** The package manager could run nothing here, so passing over the file would hide the cause. */
export function refuseBrokenManifest(file: string): void {
  const text = readText(file);
  try {
    if (text !== undefined) JSON.parse(normalized(text));
  } catch (error) {
    const cause = text?.trim() ? `is not valid JSON: ${(error as Error).message}` : 'is empty';
    throw new UserError(
      `${file} ${cause}.`,
      'Mend it, or name the test command yourself with --set testCommand="…".',
    );
  }
}
