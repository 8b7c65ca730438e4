// Follows a package's scripts: to where added arguments land, and to the runners that they start.
import path from 'node:path';
import { matchesGlob } from '../paths/globs.ts';
import { quoted, refuse } from '../refusal.ts';
import { checkFilters, startsWithWords } from '../runners/filters.ts';
import { MISSING_TEST_SCRIPT } from '../runners/javascript.ts';
import { exactArg, isWord, sourceOf } from '../shell/args.ts';
import type { Arg, Place } from '../types.ts';
import { lastStepOf, type Step, stepsOf } from './entries.ts';
import {
  type Invocation,
  lineOf,
  readInvocation,
  type ScriptInvocation,
  selectionOf,
  workingFolders,
} from './invocation.ts';
import { type ManagerCall, needsDashes } from './managers.ts';
import { nearestPackage, type Package, scriptLines, selectedPackages } from './packages.ts';

const MAX_SCRIPT_DEPTH = 8;
/** These load variables from a file, which a command spelt otherwise would lack. */
const LOADS_ENVIRONMENT = /dotenv|env-cmd|env-file|hatch|pipenv/;
const WORKSPACE_TASKS =
  /^(?:(?:turbo|lerna) |nx .*?(?:-t|--targets?)[ =])(\w[\w:,-]*(?: \w[\w:-]*)*)/;

/** A command that an allowed script runs, and the variables that it is given on the way. */
export interface Reached {
  invocation: Invocation;
  settings: Arg[];
}

interface Following {
  root: string;
  /** The allowed command stands in a script, and the agent starts its runner directly. */
  inScript?: boolean;
  /** The scripts that the arguments have passed through. */
  trail?: string[];
}

export function isTestScript(name: string): boolean {
  return /^([\w.-]+[:_-])*(tests?|spec|e2e|unit)([:_-][\w:.-]*)?$/.test(name);
}

export function loadsEnvironment({ launcher }: Invocation): boolean {
  return LOADS_ENVIRONMENT.test(lineOf(launcher));
}

/** Judges the arguments that `given` has beyond those of `own`, which starts the same thing. */
export function checkAdded(
  own: Invocation,
  given: Invocation,
  { root, inScript, trail = [] }: Following,
): void {
  const known = own.call?.unknownOptions ?? [];
  const unknown = given.call?.unknownOptions ?? [];
  const extra = unknown.find((option) => !known.includes(option));
  if (extra) refuse(`${quoted(extra)} is not an accepted option of ${given.call?.manager}`);
  const dropped = known.find((option) => !unknown.includes(option));
  if (dropped) refuse(`the command is allowed only with ${quoted(dropped)}`);

  if (own.runner) {
    const allowed = { runner: own.runner, name: own.name, args: own.args, inScript };
    for (const folder of workingFolders(given)) checkFilters(allowed, given.args, { root, folder });
    return;
  }
  if (given.runner || !startsWithWords(given.args, own.args)) {
    refuse(`the command is allowed only with ${quoted(sourceOf(own.args))}`);
  }
  const added = given.args.slice(own.args.length);
  for (const args of readingsOf(given.call, added)) {
    checkLanding(given, own.args, args, root, trail);
  }
}

/** The scripts and runners that a script starts, however deep, in its plain steps. */
export function reachedBy(
  start: ScriptInvocation,
  settings: Arg[],
  seen = new Set<string>(),
  selections = new Map<string, Package[]>(),
): Reached[] {
  const { call, script } = start;
  if (loadsEnvironment(start)) return [];
  const reached: Reached[] = [];
  // Reading a large workspace is slow, and a script may start several tasks in all of it.
  const selection = call.manager + selectionOf(start);
  const packages = selections.get(selection) ?? selectedPackages(call, start.folder);
  selections.set(selection, packages);
  for (const found of packages) {
    const key = `${found.folder} ${script}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const lines = [`pre${script}`, script, `post${script}`].flatMap((name) =>
      scriptLines(call.manager, found, name),
    );
    const steps = lines.flatMap(stepsOf).flatMap((step) => expandRunAll(step, call.manager, found));
    for (const step of steps) {
      // The steps after it depend on variables that the guard cannot see.
      if (/^(source|\.) /.test(lineOf(step.words))) break;
      const invocation = readInvocation(step.words, path.resolve(found.folder, ...step.moves));
      if (!invocation || loadsEnvironment(invocation)) continue;
      const all = [...settings, ...step.settings, ...settingsIn(invocation)];
      reached.push({ invocation, settings: all });
      if (!invocation.runner) reached.push(...reachedBy(invocation, all, seen, selections));
      for (const task of findTestTasks(invocation, call)) {
        reached.push(
          { invocation: task, settings: all },
          ...reachedBy(task, all, seen, selections),
        );
      }
    }
  }
  return reached;
}

/** `turbo run test:unit` starts that script in the packages of the workspace. */
function findTestTasks(invocation: Invocation, { manager }: ManagerCall): ScriptInvocation[] {
  if (!invocation.runner) return [];
  const line = `${invocation.name} ${lineOf(invocation.args)}`;
  const names = WORKSPACE_TASKS.exec(line)?.[1]?.split(/[ ,]/) ?? [];
  return names.filter(isTestScript).flatMap((name) => {
    const words = [manager, 'run', name].map((word) => exactArg(word));
    const task = readInvocation(words, invocation.folder);
    return task?.script ? { ...task, call: { ...task.call, allPackages: true } } : [];
  });
}

/** `run-s lint test:*` stands for a step that runs each of those scripts. */
function expandRunAll(step: Step, manager: string, { manifest }: Package): Step[] {
  if (!/^(run-[sp]|npm-run-all2?) /.test(lineOf(step.words))) return [step];
  const patterns = step.words.slice(1).map((word) => (word.exact ? word.text : word.source));
  // In these patterns a colon parts a name as a slash parts a path.
  const asPath = (name: string): string => name.replaceAll(':', '/');
  const isNamed = (name: string): boolean =>
    patterns.some((pattern) =>
      pattern.includes('*') ? matchesGlob(asPath(pattern), asPath(name)) : pattern === name,
    );
  return Object.keys(manifest.scripts ?? {})
    .filter(isNamed)
    .map((name) => ({ ...step, words: [manager, 'run', name].map((word) => exactArg(word)) }));
}

/** The variables that a launcher such as cross-env sets. */
export function settingsIn({ launcher }: Invocation): Arg[] {
  return launcher.filter((word) => /^\w+=/.test(word.text));
}

/** What the script may be handed. pnpm passes a first `--` on, and yarn and bun drop it. */
function readingsOf({ manager }: ManagerCall, added: Arg[]): Arg[][] {
  const dashes = added.findLastIndex((arg) => isWord(arg, '--'));
  if (dashes < 0 || needsDashes(manager)) return [added];
  // Yarn 1 keeps for itself the options before a later `--`.
  if (dashes > 0) refuse('`--` is accepted only straight after the name of the script');
  return manager === 'bun' ? [added.slice(1)] : [added.slice(1), added];
}

/** A script's arguments are appended to its text, so they reach only its last command. */
function checkLanding(
  { call, script, folder }: ScriptInvocation,
  own: Arg[],
  added: Arg[],
  root: string,
  trail: string[],
): void {
  if (added.length === 0) return;
  if (trail.length > MAX_SCRIPT_DEPTH) refuse('the scripts call each other too deeply to follow');
  let exists = false;
  for (const found of selectedPackages(call, folder)) {
    const lines = scriptLines(call.manager, found, script);
    exists ||= lines.length > 0;
    // A script at the root that runs its namesake in every package does not start itself again.
    const key = `${found.folder} ${script}`;
    if (trail.includes(key)) continue;
    for (const line of lines) {
      checkLine(line, own, added, { root, folder: found.folder }, [...trail, key]);
    }
  }
  if (exists) return;
  // Without such a script npm and pnpm only fail. The others look for a file or a program instead.
  const onlyFails = /^p?npm$/.test(call.manager) || !nearestPackage(call.manager, folder);
  if (!onlyFails || !isTestScript(script)) {
    refuse(`there is no script ${quoted(script)} here to take arguments`);
  }
  const allowed = { runner: MISSING_TEST_SCRIPT, name: script, args: [] };
  checkFilters(allowed, added, { root, folder });
}

function checkLine(line: string, own: Arg[], added: Arg[], place: Place, trail: string[]): void {
  const last = lastStepOf(line);
  if (!last) refuse(`the guard cannot tell where arguments land in the script ${quoted(line)}`);
  const folder = path.resolve(place.folder, ...last.moves);
  const before = readInvocation([...last.words, ...own], folder);
  const after = readInvocation([...last.words, ...own, ...added], folder);
  if (!before || !after || before.runner !== after.runner) {
    refuse(`arguments would go to ${quoted(sourceOf(last.words))}, which is no known test runner`);
  }
  if (selectionOf(before) !== selectionOf(after)) {
    refuse(`the arguments would send ${quoted(sourceOf(last.words))} to another package`);
  }
  checkAdded(before, after, { root: place.root, trail });
}
