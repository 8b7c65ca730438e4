import fs from 'node:fs';
import path from 'node:path';
import { isFolder, joinAsTyped, nativePath, ownPath, realPath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import type { Arg, Place } from '../types.ts';
import { findMatches, searchFolder, splitGlob } from './expand.ts';
import type { Runner } from './runner.ts';
import type { Search } from './searches.ts';

/** Words that a runner takes for a command of its own. */
const RUNNER_VERBS = /^(watch|dev|init|bench|benchmark|update|install|debug|inspect|sync)$/;
const CODE_FILE = /\.([cm]?[jt]sx?|py|rb|php|sh|exs?|dart)$/;
const JAVASCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const TEST_FILE_NAME =
  /([._](test|spec)|\.(e2e|cy|e2e-spec))\.\w+$|^test_[^/]*\.\w+$|^tests?\.(py|[cm]?[jt]s)$|_tests\.py$|Test\.php$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)(\/|$)/i;
const SUPPORT_FOLDER =
  /(^|\/)_*(fixtures?|helpers?|support|utils?|scripts|setup|bin|mocks)_*(\/|$)/i;
/** `t.test('name'` declares a test, and `pattern.test(text)` does not. */
const DECLARES_TESTS =
  /(?<![\w.])(describe|it|test|suite)(\.\w+)*\s*\(|\.(describe|it|test|suite)\s*\(\s*['"`{]|\bassert\b|node:test/;
/**
 * A module, then perhaps a class and a method. unittest would call any other function that is
 * named.
 */
const PYTHON_TEST_NAME = /^(\w+\.)*(test_\w+|\w+_tests?|tests?)(\.[A-Z]\w*(\.test\w*)?)?$/;

/** Runners read these as a pattern, a URI, a list or a variable, and so reach another file. */
const SPECIAL_IN_NAME = /[[\]()!\\%#:;=|,]/;
const SPECIAL_IN_GLOB = /[[\]()!\\%#:;=|]|\.\./;
/** For a runner that only compares an operand with the tests that it found itself. */
const ANY_SELECTOR = /::.*|(:\d+)+$|\[[\d:,]+\]$/s;

/** A runner as the agent starts it. */
export interface Run {
  runner: Runner;
  place: Place;
  /** It only looks up the tests of the files that it is given. */
  takesSources: boolean;
  search: Search | undefined;
  /** Whether the allowed command, with nothing added, executes this file too. */
  runsAnyway(file: string): boolean;
}

/** A word given to a runner, read as a path. */
interface Operand {
  source: string;
  /** As typed, with its wildcards, but without what picks tests inside the file. */
  text: string;
  /** The part before any wildcard, as an absolute path and as one from the project root. */
  target: string;
  file: string;
  /** The rest, if it is a glob. */
  pattern: string;
}

/** Judges a word that is no option. */
export function checkOperand(arg: Arg, run: Run): void {
  const { runner, place } = run;
  if (runner.operands === 'none' || RUNNER_VERBS.test(arg.text)) {
    refuse(`${quoted(arg.source)} would start another task, and only filters may be added`);
  }
  const selector = runner.operands === 'names' ? ANY_SELECTOR : runner.selector;
  const operand = readOperand(arg, place, selector);
  const { source, text, target, pattern } = operand;
  if (runner.operands === 'packages') {
    if (!/^\.(\/|$)|\.go$/.test(text) && !path.isAbsolute(text) && !isFolder(target)) {
      refuse(`${quoted(source)} is not a package of the project, such as ./pkg/...`);
    }
  } else if (runner.operands === 'paths') {
    // A bare word may be a subcommand, as in `vale ls-config`.
    if (!pattern && !fs.existsSync(target)) {
      refuse(`${quoted(source)} is not a file or folder of the project`);
    }
  } else if (runner.operands === 'names') {
    // Such a runner would only find no test, but the agent learns more from a refusal.
    if (!run.takesSources && isSourceFile(operand)) refuse(`${quoted(source)} is not a test file`);
  } else {
    if (!isTestOperand(operand, runner)) refuse(`${quoted(source)} is not a test file`);
    checkExpansion(operand, run);
  }
}

/** Judges a folder or glob that the runner takes although the agent did not name it. */
export function checkImpliedOperand(arg: Arg, run: Run): void {
  checkExpansion(readOperand(arg, run.place), run);
}

/** Refuses a path that leaves the project's own files. `selector` picks tests inside a file. */
export function readOperand(arg: Arg, { root, folder }: Place, selector?: RegExp): Operand {
  const { source } = arg;
  const isPlainGlob = /^[\w./@+*?{},-]+$/.test(source) && /[*?]/.test(source);
  const typed = !arg.exact && isPlainGlob && !selector?.test(source) ? source : exactText(arg);
  if (/^(-|$)/.test(typed)) refuse(`${quoted(source)} is not the name of a test or a file`);
  const text = selector ? typed.replace(selector, '') : typed;
  const { base, pattern } = splitGlob(text);
  const target = realPath(joinAsTyped(folder, nativePath(base)));
  const file = ownPath(root, target);
  const climbs = /(^|[/{,])\.(\.|[*?])([/,}]|$)|[{,]\//.test(pattern);
  // After a symbolic link, `..` means one folder to the system and another to most runners.
  const isAmbiguous = target !== realPath(path.resolve(folder, nativePath(base)));
  const isRemote = /^[a-z][\w+]+:\/\/|^(npm|jsr|data):/i.test(text);
  if (file === undefined || climbs || isAmbiguous || isRemote) {
    refuse(`${quoted(source)} is not among the project's own files`);
  }
  return { source, text, target, file, pattern };
}

function isSourceFile({ target, file, pattern }: Operand): boolean {
  const isCode = !pattern && CODE_FILE.test(file) && fs.existsSync(target) && !isFolder(target);
  return isCode && !TEST_FOLDER.test(file) && !TEST_FILE_NAME.test(path.basename(file));
}

/** Whether the operand names tests. What a folder or glob holds is judged afterwards. */
function isTestOperand(operand: Operand, runner: Runner): boolean {
  const { text, target, file, pattern } = operand;
  const exists = fs.existsSync(target);
  if (SPECIAL_IN_GLOB.test(pattern) || (!exists && SPECIAL_IN_NAME.test(file))) return false;
  if (pattern) {
    if (matchesOnlyTestNames(pattern)) return true;
    // unittest searches every folder for its pattern, so the files here say nothing.
    return runner.operands !== 'modules' && isInTestFolder(file) && !SUPPORT_FOLDER.test(pattern);
  }
  if (runner.operands === 'modules' && !CODE_FILE.test(text)) {
    if (PYTHON_TEST_NAME.test(text) || isDottedPackage(operand)) return true;
    return isFolder(target) && !fs.existsSync(`${target}.py`);
  }
  if (isFolder(target)) {
    // Since version 22, Node runs `test/db.js` for the folder `test/db`.
    return (
      runner.operands !== 'scripts' || (isInTestFolder(file) && !fs.existsSync(`${target}.js`))
    );
  }
  if (exists) return isTestFile(target, file);
  if (hasNamesake(target)) return false;
  const couldBeCode = runner.operands === 'scripts' || CODE_FILE.test(file);
  return !couldBeCode || isInTestFolder(file) || TEST_FILE_NAME.test(path.basename(file));
}

/** Refuses a folder or glob from which the runner would take a file that is no test. */
function checkExpansion({ source, target, pattern }: Operand, run: Run): void {
  if (matchesOnlyTestNames(pattern)) return;
  const { search, place } = run;
  const matches = pattern ? findMatches(target, pattern) : [target].filter(isFolder);
  const files = matches.flatMap((match) => {
    if (!isFolder(match)) return [match];
    return search ? searchFolder(match, search) : [];
  });
  for (const file of files) {
    const name = ownPath(place.root, file);
    if (run.runsAnyway(file) || (name !== undefined && isTestFile(file, name))) continue;
    refuse(
      `${quoted(source)} would also run ${quoted(name ?? file)}, which is not a test file`,
      'Name the test files, or use a glob that matches only those.',
    );
  }
}

function matchesOnlyTestNames(pattern: string): boolean {
  const name = path.basename(pattern);
  return !pattern.includes('{') && TEST_FILE_NAME.test(name) && CODE_FILE.test(name);
}

/** As Django's `shop.orders`. Each part must be a package, or the last could be a function. */
function isDottedPackage({ text, target }: Operand): boolean {
  if (!/^\w+(\.\w+)+$/.test(text)) return false;
  let folder = path.dirname(target);
  for (const name of text.split('.')) {
    folder = path.join(folder, name);
    if (!fs.existsSync(path.join(folder, '__init__.py'))) return false;
  }
  return true;
}

function isTestFile(target: string, file: string): boolean {
  if (TEST_FILE_NAME.test(path.basename(file))) return CODE_FILE.test(file);
  // JavaScript projects often give the files in `test/` plain names, beside helpers.
  if (!JAVASCRIPT_FILE.test(file) || !isInTestFolder(file) || !fs.existsSync(target)) return false;
  const code = fs.readFileSync(target, 'utf8');
  return code === '' || DECLARES_TESTS.test(code);
}

function isInTestFolder(file: string): boolean {
  const at = file.search(TEST_FOLDER);
  return at >= 0 && !SUPPORT_FOLDER.test(file.slice(at));
}

/** Several runners try extensions on a path, so `reset` could start `reset.js`. */
function hasNamesake(target: string): boolean {
  const folder = path.dirname(target);
  const start = `${path.basename(target)}.`;
  const isOther = (name: string): boolean => name.startsWith(start) && !TEST_FILE_NAME.test(name);
  return isFolder(folder) && fs.readdirSync(folder).some(isOther);
}
