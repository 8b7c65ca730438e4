// Whether a simple command is one step of an allowed entry, as written or spelt otherwise.
import path from 'node:path';
import { ownPath, pathBelow, realPath } from '../project.ts';
import { quoted, refusalOf, refuse } from '../refusal.ts';
import { startsWithWords } from '../runners/filters.ts';
import { sourceOf } from '../shell/args.ts';
import type { Arg, Call, Place, Project } from '../types.ts';
import type { Step } from './entries.ts';
import {
  type Invocation,
  readInvocation,
  type ScriptInvocation,
  selectionOf,
  workingFolders,
} from './invocation.ts';
import { readsPackageJson, runsSameScripts } from './managers.ts';
import { selectsByRelation } from './packages.ts';
import { checkPrefixes, neededSettings } from './prefixes.ts';
import {
  checkAdded,
  isTestScript,
  loadsEnvironment,
  type Reached,
  reachedBy,
  settingsIn,
} from './scripts.ts';
import { checkSpelling } from './spellings.ts';

const WRONG_FOLDER = 'this command may not run in that folder or package';

/**
 * Returns false if the call is another command, and throws if it is this one with too much added.
 */
export function acceptsCall(step: Step, call: Call, project: Project): boolean {
  const homes = [project.root, project.start].map((base) => path.resolve(base, ...step.moves));
  const folder = realPath(call.folder ?? project.root);
  // An entry may lead out of the project with `cd`.
  const root = pathBelow(project.root, folder) === undefined ? folder : project.root;
  const own = readInvocation(step.words, folder);
  const asWritten = startsWithWords(call.words, step.words);
  const backToRoot = `Run it from the project root: cd "${project.root}" && ${step.entry}`;
  if (asWritten && (call.words.length === step.words.length || step.takesArguments)) {
    checkPrefixes(step.settings, call, own, { root, folder });
    if (!isAtHome(call.folder, homes, own !== undefined || worksAnywhere(step))) {
      refuse(WRONG_FOLDER, backToRoot);
    }
    return true;
  }

  const given = own && readInvocation(call.words, folder);
  if (!own || !given) {
    if (!asWritten) return false;
    refuse(`the guard does not know what ${quoted(sourceOf(step.words))} does with more arguments`);
  }
  const settings = [...step.settings, ...settingsIn(own)];
  const matches = matchesOf(own, given, settings);
  if (matches.length === 0) return false;

  const ownAtHome = homes.flatMap((home) => readInvocation(step.words, home) ?? []);
  if (call.folder === undefined || !ownAtHome.some((allowed) => staysWithin(allowed, given))) {
    refuse(WRONG_FOLDER, backToRoot);
  }
  const refusals = matches.map((match) =>
    refusalOf(() => {
      const inScript = match.invocation !== own;
      checkStart(match, given, call, { root, folder }, inScript);
      checkAdded(match.invocation, given, { root, inScript });
    }),
  );
  if (!refusals.includes(undefined)) throw refusals[0];
  return true;
}

/**
 * The allowed command if `given` starts the same, or else the like commands that its script runs.
 */
function matchesOf(own: Invocation, given: Invocation, settings: Arg[]): Reached[] {
  if (startsTheSame(own, given)) return [{ invocation: own, settings }];
  const mayRunAnywhere = runsTestsOrChecks(given);
  if (own.runner || !(mayRunAnywhere || isTestScript(own.script))) return [];
  // The script may also run in each package that `given` works in.
  const unselected = { ...own.call, selectors: [], allPackages: false };
  const inPackages = workingFolders(given).map((folder) => ({ ...own, call: unselected, folder }));
  return [...inPackages, own]
    .flatMap((start) => reachedBy(start, settings))
    .filter(({ invocation }) => startsTheSame(withManager(invocation, own), given))
    .filter(({ invocation }) => mayRunAnywhere || repeatsStep(invocation, given));
}

/** A script may say `npm run lint` in a project whose manager is another. */
function withManager(step: Invocation, { call }: ScriptInvocation): Invocation {
  if (step.call?.manager !== 'npm' || !readsPackageJson(call)) return step;
  return { ...step, call: { ...step.call, manager: call.manager } };
}

/** Tests, and checks that take files, may run wherever the allowed command may. */
function runsTestsOrChecks({ runner, script }: Invocation): boolean {
  return runner ? runner.operands !== 'none' : isTestScript(script);
}

/** Any other step of a test script, such as `pnpm lint`, may run alone where the script runs it. */
function repeatsStep(step: Invocation, given: Invocation): boolean {
  // Such a step is meant to run only after the tests have passed.
  if (/deploy|publish|release/.test(given.script ?? '')) return false;
  const folders = workingFolders(step);
  return workingFolders(given).every((folder) => folders.includes(folder));
}

function startsTheSame(own: Invocation, given: Invocation): boolean {
  if (own.runner && given.runner) {
    return own.runner === given.runner && plainName(own.name) === plainName(given.name);
  }
  if (own.runner || given.runner) return false;
  return own.script === given.script && runsSameScripts(own.call, given.call);
}

/** `vitest run` is `vitest`, `gradlew` is `gradle`, and `py.test` is `pytest`. */
function plainName(name: string): string {
  return name.replace(/ (run|r|discover)$|(?<=^mvn|^gradle)w|(?<=^py)\./, '');
}

/** Judges what stands before the arguments: the variables, the launcher and the program. */
function checkStart(
  match: Reached,
  given: Invocation,
  call: Call,
  place: Place,
  inScript: boolean,
): void {
  const own = match.invocation;
  const startsAlike =
    own.call?.manager === given.call?.manager &&
    startOf(own).length === startOf(given).length &&
    startsWithWords(startOf(given), startOf(own));
  // With the same launcher, the variables that it sets are there too.
  const settings = match.settings.filter((one) => !startsAlike || !own.launcher.includes(one));
  checkPrefixes(inScript ? neededSettings(settings, call, place) : settings, call, own, place);
  if (startsAlike) return;
  if (loadsEnvironment(own)) {
    refuse(`the command is allowed only with ${quoted(sourceOf(own.launcher))}`);
  }
  if (own.runner && given.runner) checkSpelling(given, own, place);
  else if (given.launcher.length > 0) {
    refuse(`${quoted(sourceOf(given.launcher))} is not an accepted way to start it`);
  }
}

function startOf(invocation: Invocation): Arg[] {
  return invocation.runner ? [...invocation.launcher, ...invocation.head] : invocation.launcher;
}

/**
 * Whether `given` works only in the folder of `own` or below it, and in no package that `own`
 * leaves out.
 */
function staysWithin(own: Invocation, given: Invocation): boolean {
  if (selectionOf(own) === selectionOf(given)) return true;
  const selectors = own.call?.selectors ?? [];
  if (selectors.length === 0) {
    return workingFolders(given).every((folder) => isAtHome(folder, [own.folder], true));
  }
  const repeats = given.call?.selectors.every((selector) => selectors.includes(selector));
  const isPlain = !selectors.some(selectsByRelation);
  if (isPlain && repeats && given.call?.selectors.length && given.folder === own.folder) {
    return true;
  }
  const allowed = workingFolders(own).filter((folder) => folder !== own.folder);
  return isPlain && workingFolders(given).every((folder) => isAtHome(folder, allowed, true));
}

/** `gh pr view *` means the same in any folder, and `./deploy.sh *` does not. */
function worksAnywhere({ takesArguments, words }: Step): boolean {
  return takesArguments && words.every((word) => word.exact && !/[./]/.test(word.text));
}

function isAtHome(folder: string | undefined, homes: string[], orBelow: boolean): boolean {
  if (folder === undefined) return false;
  return homes.some((home) => {
    const below = ownPath(realPath(home), folder);
    return below === '' || (orBelow && below !== undefined);
  });
}
