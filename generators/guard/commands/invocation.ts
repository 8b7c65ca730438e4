// Reads a simple command as a script or a known runner, behind whatever launches it.
import path from 'node:path';
import { BUILD_TOOLS } from '../runners/build-tools.ts';
import { CHECKERS } from '../runners/checkers.ts';
import { JAVASCRIPT_RUNNERS } from '../runners/javascript.ts';
import { OTHER_RUNNERS } from '../runners/others.ts';
import { PYTHON_RUNNERS } from '../runners/python.ts';
import type { Runner } from '../runners/runner.ts';
import type { Arg } from '../types.ts';
import { type ManagerCall, parseManagerCall } from './managers.ts';
import { scriptLines, selectedPackages } from './packages.ts';

const RUNNERS = [
  ...JAVASCRIPT_RUNNERS,
  ...PYTHON_RUNNERS,
  ...CHECKERS,
  ...BUILD_TOOLS,
  ...OTHER_RUNNERS,
];

/** Each starts the command after it, and hands on all its arguments. */
const LAUNCHERS = [
  /^(\w+=\S*|env|cross-env|time|timeout \d\S*) /,
  /^(dotenv|dotenvx run)( -\w [^- ]\S*| -[\w-]\S*)* -- /,
  /^env-cmd( -[fe] \S+)? /,
  /^(c8|nyc)( (-r|--reporter) \S+| -\S+)* /,
  /^(npx|bunx|bun x|uvx)( -y| --(yes|no|no-install|offline|bun|quiet))*( --)? /,
  /^(uv|poetry|pdm|pipenv|hatch) run( (-p|--(extra|group|package|project|directory|python|with|env-file)) \S+| -[qm]| --\S*)* /,
  /^(python[\d.]*|py)( -[WX] \S+| -[uBIbs3]\S*)* (-m |(?=\S*manage\.py ))/,
  /^coverage run( --\S+| -[pa])* -m /,
  /^(bundle exec|php( -d \S+)*) /,
  /^node( --\S+)* (?=\S*node_modules\/)/,
];

/** Where programs are installed, as against a project's own script that has a runner's name. */
const PROGRAM_FOLDER = /(^|\/)(\.?bin|Scripts)$|(^|\/)node_modules\//;
const PROJECT_WRAPPER = /^(gradlew|mvnw|manage\.py|artisan)$/;

interface Launched {
  /** The words before the script's manager or the runner. */
  launcher: Arg[];
  /** The folder that it works in. */
  folder: string;
  /** The arguments that reach the script or the runner. */
  args: Arg[];
}

export interface ScriptInvocation extends Launched {
  call: ManagerCall;
  script: string;
  runner?: undefined;
}

export interface RunnerInvocation extends Launched {
  /** The package manager that starts it, if one does. */
  call: ManagerCall | undefined;
  runner: Runner;
  /** The words that name it, such as `.venv/bin/pytest` or `cargo test`. */
  head: Arg[];
  /** The same without a folder. */
  name: string;
  script?: undefined;
}

export type Invocation = ScriptInvocation | RunnerInvocation;

/** Undefined for a program that the guard knows nothing about. */
export function readInvocation(words: Arg[], from: string): Invocation | undefined {
  const start = launcherLength(words);
  const launcher = words.slice(0, start);
  const call = parseManagerCall(words.slice(start));
  if (!call) return readRunner(words, from, undefined);
  const folder = path.resolve(from, ...call.moves);
  const [first, ...args] = call.words;
  // Managers differ on which of several folders counts.
  if (!first?.exact || call.moves.length > 1) return undefined;
  const script = { launcher, call, folder, script: first.text, args };
  if (call.verb === 'run') return script;
  const runner = readRunner([...launcher, ...call.words], folder, call);
  if (!runner || call.verb === 'exec') return runner;
  const isScript = selectedPackages(call, folder).some(
    (found) => scriptLines(call.manager, found, first.text).length > 0,
  );
  if (isScript) return script;
  return runner.runner.family === 'node' ? runner : undefined;
}

/** The folders in which the script or runner starts. */
export function workingFolders({ call, folder }: Invocation): string[] {
  const isSelecting = call && (call.allPackages || call.selectors.length > 0);
  const packages = isSelecting ? selectedPackages(call, folder) : [];
  return packages.length > 0 ? packages.map((found) => found.folder) : [folder];
}

/** Equal for two commands that are told to work in the same packages. */
export function selectionOf({ call, folder }: Invocation): string {
  return JSON.stringify([folder, call?.allPackages ?? false, call?.selectors ?? []]);
}

/** The words as one line for patterns, in which a space only ever parts two words. */
export function lineOf(words: Arg[]): string {
  const texts = words.map(({ text, exact }) => (exact && text ? text : `${text}?`));
  return texts.map((text) => text.replace(/\s/g, '?')).join(' ');
}

/** `jest` for `node_modules/.bin/jest.cmd` or `jest@29`. */
export function installedName(program: Arg): string {
  const text = lineOf([program]);
  if (/^-|^\w+=/.test(text)) return text;
  const name = path.posix.basename(text).replace(/\.(cmd|bat|exe|[cm]?js)$|(?<=.)@.*/, '');
  const isProgram =
    !text.includes('/') ||
    PROGRAM_FOLDER.test(path.posix.dirname(text)) ||
    PROJECT_WRAPPER.test(name);
  const isFile = /\.[cm]?js$/.test(text) && !text.includes('node_modules/');
  return isProgram && !isFile ? name : text;
}

function readRunner(
  words: Arg[],
  from: string,
  call: ManagerCall | undefined,
): RunnerInvocation | undefined {
  const start = launcherLength(words);
  const launcher = words.slice(0, start);
  const line = commandLineOf(words.slice(start));
  const runner = RUNNERS.find((candidate) => candidate.start.test(line));
  const name = runner?.start.exec(line)?.[0].trim();
  if (!runner || !name) return undefined;
  const end = start + name.split(' ').length;
  const directory = / --directory[ =](\S+)/.exec(lineOf(launcher))?.[1] ?? '';
  const folder = path.resolve(from, directory);
  return {
    launcher,
    call,
    folder,
    runner,
    name,
    head: words.slice(start, end),
    args: words.slice(end),
  };
}

/** How many of the first words only start the command after them. */
export function launcherLength(words: Arg[]): number {
  let length = 0;
  for (;;) {
    const line = commandLineOf(words.slice(length, length + 20));
    const launcher = LAUNCHERS.map((pattern) => pattern.exec(line)?.[0]).find(Boolean);
    if (!launcher) return length;
    length += launcher.trim().split(' ').length;
  }
}

function commandLineOf([program, ...args]: Arg[]): string {
  if (!program) return '';
  return `${installedName(program)} ${lineOf(args)}`.trim();
}
