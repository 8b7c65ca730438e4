import fs from 'node:fs';
import path from 'node:path';
import { isFolder, joinAsTyped, nativePath, ownPath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import type { Arg, Place } from '../types.ts';
import type { Runner } from './runner.ts';

/** Words that a runner takes for a command of its own. */
const RUNNER_VERBS = /^(watch|dev|init|bench|benchmark|update|install|debug|inspect|sync)$/;
const CODE_FILE = /\.([cm]?[jt]sx?|py|rb|php|sh|exs?|dart)$/;
const JAVASCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const TEST_FILE_NAME =
  /([._](test|spec)|\.(e2e|cy|e2e-spec))\.\w+$|^test_[^/]*\.\w+$|^tests?\.(py|[cm]?[jt]s)$|_tests\.py$|Test\.php$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)(\/|$)/i;
const SUPPORT_FOLDER =
  /(^|\/)_*(fixtures?|helpers?|support|utils?|scripts|setup|bin|mocks)_*(\/|$)/i;
const DECLARES_TESTS = /\b(describe|it|test|suite)(\.\w+)*\s*\(|\bassert\b/;
/**
 * A module, then perhaps a class and a method. unittest would call any other function that is
 * named.
 */
const PYTHON_TEST_NAME = /^(\w+\.)*(test_\w+|\w+_tests?|tests?)(\.[A-Z]\w*(\.test\w*)?)?$/;

/** A word given to a runner, read as a path. */
interface Operand {
  source: string;
  /** As typed, with its wildcards, but without what picks tests inside the file. */
  text: string;
  /** The part before any wildcard, as an absolute path and as one from the project root. */
  target: string;
  file: string;
  isGlob: boolean;
}

/**
 * Judges a word that is no option. `takesSources`: the runner only looks up the tests of a file.
 */
export function checkOperand(arg: Arg, runner: Runner, place: Place, takesSources = false): void {
  if (runner.operands === 'none' || RUNNER_VERBS.test(arg.text)) {
    refuse(`${quoted(arg.source)} is more than a filter`);
  }
  const operand = readOperand(arg, place);
  const { source, text, target, isGlob } = operand;
  if (runner.operands === 'packages') {
    if (!/^\.(\/|$)|\.go$/.test(text) && !path.isAbsolute(text) && !isFolder(target)) {
      refuse(`${quoted(source)} is not a package of the project, like ./pkg/...`);
    }
  } else if (runner.operands === 'paths') {
    // A bare word may be a subcommand, as in `vale ls-config`.
    if (!isGlob && !fs.existsSync(target)) {
      refuse(`${quoted(source)} is not a path in the project, like ./docs`);
    }
  } else if (!takesSources && !isTestOperand(operand, runner)) {
    refuse(`${quoted(source)} is not a test file`);
  }
}

/** Refuses a path that leaves the project's own files. */
export function readOperand(arg: Arg, { root, folder }: Place): Operand {
  const { source } = arg;
  const isPlainGlob = !arg.exact && /^[\w./@+*?{},-]+$/.test(source) && /[*?]/.test(source);
  const typed = isPlainGlob ? source : exactText(arg);
  if (/^(-|$)/.test(typed)) refuse(`${quoted(source)} is more than a filter`);
  // What follows the path picks tests inside it: `a.py::name`, `a_spec.rb:12`, `./pkg/...`.
  const text = typed.replace(/::.*|(:\d+)+$|\[[\d:,]+\]$|\.\.\.$/s, '');
  const fixed = text.replace(/[^/]*[*?{].*/s, '');
  const target = joinAsTyped(folder, nativePath(fixed));
  const file = ownPath(root, target);
  const climbs = /(^|[/{,])\.(\.|[*?])([/,}]|$)|[{,]\//.test(text.slice(fixed.length));
  if (file === undefined || climbs || /^[a-z][\w+]+:\/\/|^(npm|jsr|data):/i.test(text)) {
    refuse(`${quoted(source)} is not among the project's own files`);
  }
  return { source, text, target, file, isGlob: fixed !== text };
}

function isTestOperand(operand: Operand, runner: Runner): boolean {
  const { text, target, file, isGlob } = operand;
  const exists = fs.existsSync(target);
  if (runner.operands === 'names') {
    // Such a runner would only find no test, but it is told plainly.
    const isSource = !isGlob && exists && CODE_FILE.test(file) && !isFolder(target);
    return !isSource || TEST_FOLDER.test(file) || TEST_FILE_NAME.test(path.basename(file));
  }
  if (isGlob) return isTestGlob(operand, runner);
  if (runner.operands === 'modules' && !CODE_FILE.test(text)) {
    if (PYTHON_TEST_NAME.test(text) || isDottedPackage(operand)) return true;
    return isFolder(target) && !fs.existsSync(`${target}.py`);
  }
  if (isFolder(target)) return runner.operands !== 'scripts' || isInTestFolder(file);
  if (exists) return isTestFile(operand);
  // Several runners try extensions on a path that does not exist.
  if (hasNamesake(target)) return false;
  const couldBeCode = runner.operands === 'scripts' || CODE_FILE.test(file);
  return !couldBeCode || isInTestFolder(file) || TEST_FILE_NAME.test(path.basename(file));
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

function isTestFile({ target, file }: Operand): boolean {
  if (TEST_FILE_NAME.test(path.basename(file))) return CODE_FILE.test(file);
  // JavaScript projects often give the files in `test/` plain names, beside helpers.
  if (!JAVASCRIPT_FILE.test(file) || !isInTestFolder(file)) return false;
  const code = fs.readFileSync(target, 'utf8');
  return code === '' || DECLARES_TESTS.test(code);
}

function isTestGlob({ text, file }: Operand, runner: Runner): boolean {
  if (!text.includes('{') && TEST_FILE_NAME.test(path.basename(text))) return true;
  return runner.operands === 'scripts' && isInTestFolder(file) && !SUPPORT_FOLDER.test(text);
}

function isInTestFolder(file: string): boolean {
  const at = file.search(TEST_FOLDER);
  return at >= 0 && !SUPPORT_FOLDER.test(file.slice(at));
}

function hasNamesake(target: string): boolean {
  const folder = path.dirname(target);
  const start = `${path.basename(target)}.`;
  const isOther = (name: string): boolean => name.startsWith(start) && !TEST_FILE_NAME.test(name);
  return isFolder(folder) && fs.readdirSync(folder).some(isOther);
}
