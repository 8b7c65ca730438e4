import fs from 'node:fs';
import path from 'node:path';
import { type Parsed, parseOptions } from '../programs/options.ts';
import { isFolder } from '../project.ts';
import { quoted, refusalOf, refuse } from '../refusal.ts';
import { exactArg, exactText, isWord, mayStartWith, sourceOf } from '../shell/args.ts';
import type { Arg, Place } from '../types.ts';
import { isSureToRun } from './expand.ts';
import { checkImpliedOperand, checkOperand, type Run, readOperand } from './operands.ts';
import { type Runner, runsTests } from './runner.ts';
import type { Search } from './searches.ts';

/** Options of an allowed command that the agent may leave out: they limit nothing. */
const OPTIONAL =
  /^(-[qvxs]+|-race|-cover|-count=1|--(quiet|verbose|silent|workspace|all|all-targets|all-features|no-fail-fast|run|ci|coverage|passWithNoTests|no-color|(tb|colors?|reporter|cov|cov-report)(=.*)?))$/;
/** Options that choose the environment, and so perhaps the database. */
const CHOOSES_ENVIRONMENT = /^--(env-file|mode|ds|settings)\b/;
/** Options that keep a runner from executing some files. */
const EXCLUDES_FILES = /^--(ignore|exclude|extension)\b/;
const AWAITS_OUTPUT_PATH = /^--[\w.-]*(destination|dir|directory|file|output|temp|xml)$/i;
const COVERAGE_REPORT = /^(lcov\.info|lcov-report|clover\.xml|coverage-(final|summary)\.json)$/;
const LOOKS_UP_TESTS = /^(--findRelatedTests|related)$/;

/** A runner's arguments as the user allowed them. */
export interface AllowedRun {
  runner: Runner;
  /** The runner's name, for refusals. */
  name: string;
  args: Arg[];
  /** They come from a script, so the user did not choose them to limit the agent. */
  inScript?: boolean | undefined;
}

/** An option of the allowed command with its value, or one of its operands. */
interface OwnPart {
  words: Arg[];
  isOperand: boolean;
  required: boolean;
}

/** How and where the allowed command looks for files. */
interface OwnSearch {
  search: Search;
  starts: Arg[];
}

/** Accepts the allowed arguments in any order, with filters among them. */
export function checkFilters(allowed: AllowedRun, args: Arg[], place: Place): void {
  const { runner, name } = allowed;
  const writing = allowed.args.find((arg) => runner.writingOptions?.test(arg.text));
  if (writing)
    refuse(
      `${quoted(name)} changes files because of ${quoted(writing.source)}, so nothing may be added to it`,
    );
  const last = allowed.args.at(-1)?.text ?? '';
  if (AWAITS_OUTPUT_PATH.test(last) && !last.startsWith('--no-')) {
    refuse(`an added path would be the value of ${quoted(last)}, and could be overwritten`);
  }
  // Several runners read more arguments from a file named with `@`.
  const fromFile = args.find(
    (arg) =>
      arg.text.startsWith('@') && fs.existsSync(path.resolve(place.folder, arg.text.slice(1))),
  );
  if (fromFile)
    refuse(`${quoted(fromFile.source)} would make the runner read more arguments from a file`);

  const [ownBefore, ownAfter] = splitAtDashes(allowed.args);
  const [before, after] = splitAtDashes(args);
  if (after.length + ownAfter.length === 0) {
    checkArguments({ ...allowed, args: ownBefore }, before, place);
  } else if (runner.passesTo) {
    checkArguments({ ...allowed, args: ownBefore }, before, place);
    const next = runner.passesTo(place.folder, before);
    if (!next) refuse(`the guard cannot tell where ${quoted(name)} puts what follows \`--\``);
    checkArguments({ ...allowed, runner: next, args: ownAfter }, after, place);
  } else if (runner.operands === 'none') {
    checkArguments({ ...allowed, args: ownBefore }, before, place);
    if (after.length !== ownAfter.length || !startsWithWords(after, ownAfter)) {
      refuse(`the guard cannot tell where ${quoted(name)} puts what follows \`--\``);
    }
  } else {
    // Some runners ignore `--`. Others take every word after it as a file, so both are checked.
    checkArguments({ ...allowed, args: [...ownBefore, ...ownAfter] }, [...before, ...after], place);
    const added = after.filter((arg) => !ownAfter.some((own) => sameWord(own, arg)));
    const files = runner.operands === 'names' ? [] : added.filter((arg) => !mayStartWith(arg, '-'));
    const run = describeRun(allowed, args, place, allowedSearch(allowed, place));
    for (const file of files) checkOperand(file, run);
  }
}

export function sameWord(own: Arg | undefined, word: Arg | undefined): boolean {
  return own?.exact ? isWord(word, own.text) : own?.source === word?.source;
}

export function startsWithWords(words: Arg[], start: Arg[]): boolean {
  return start.every((word, index) => sameWord(word, words[index]));
}

function splitAtDashes(args: Arg[]): [Arg[], Arg[]] {
  const at = args.findIndex((arg) => isWord(arg, '--'));
  return at < 0 ? [args, []] : [args.slice(0, at), args.slice(at + 1)];
}

function checkArguments(allowed: AllowedRun, args: Arg[], place: Place): void {
  const { runner, name } = allowed;
  const parts = ownParts(allowed, place);
  const unused = [...parts];
  const ownSearch = allowedSearch(allowed, place);
  const run = describeRun(allowed, args, place, ownSearch);
  const keptOperands: Arg[] = [];
  let hasOperand = false;
  let openList: Arg | undefined;
  for (let index = 0; index < args.length; ) {
    const arg = args[index] as Arg;
    const upcoming = args.slice(index, index + 2);
    const own = takeOwnPart(unused, upcoming, runner);
    const isOperand = own ? own.isOperand : !mayStartWith(arg, '-');
    if (own) {
      if (isOperand) keptOperands.push(arg);
      index += own.words.length;
    } else if (isOperand && isPartOfOwnTask(arg, allowed)) {
      index += 1;
    } else if (isOperand) {
      if (openList)
        refuse(
          `${quoted(name)} would take ${quoted(arg.source)} as one more value of ${quoted(openList.text)}`,
        );
      checkOperand(arg, run);
      index += 1;
    } else {
      index += checkOption(upcoming, allowed, place);
    }
    if (!own && !isOperand && hasOperand && runner.inOrder) {
      refuse(
        `${quoted(name)} takes options only before the files, and ${quoted(arg.source)} comes after one`,
      );
    }
    hasOperand ||= isOperand;
    if (!isOperand) openList = runner.listOptions?.test(arg.text) ? arg : undefined;
  }
  const missing = unused.find((part) => part.required);
  if (missing)
    refuse(`this command is allowed only if it keeps ${quoted(sourceOf(missing.words))}`);
  if (runner.operands === 'scripts' && !hasOperand && parts.some((part) => part.isOperand)) {
    refuse(`without a file, ${quoted(name)} would run more than the allowed command does`);
  }
  checkWiderSearch(ownSearch, run, hasOperand ? keptOperands : undefined);
}

function describeRun(
  { runner }: AllowedRun,
  args: Arg[],
  place: Place,
  own: OwnSearch | undefined,
): Run {
  return {
    runner,
    place,
    takesSources: args.some((arg) => LOOKS_UP_TESTS.test(arg.text)),
    search: runner.search?.(joinTexts(args), place.folder),
    runsAnyway: (file) =>
      own?.starts.some((start) => isSureToRun(start, place.folder, file, own.search)) ?? false,
  };
}

function allowedSearch(allowed: AllowedRun, place: Place): OwnSearch | undefined {
  const search = allowed.runner.search?.(joinTexts(allowed.args), place.folder);
  if (!search) return undefined;
  const operands = ownParts(allowed, place).flatMap((part) => (part.isOperand ? part.words : []));
  const starts = operands.length > 0 ? operands : search.defaults.map((name) => exactArg(name));
  return { search, starts };
}

/**
 * An added `--recursive`, or an operand or option that is left out, can make a runner take more
 * files than the allowed command does. `kept` is undefined if the call has no operand at all.
 */
function checkWiderSearch(own: OwnSearch | undefined, run: Run, kept: Arg[] | undefined): void {
  if (!run.search) return;
  const searchesAlike = own?.search.takes.source === run.search.takes.source;
  for (const start of kept ?? run.search.defaults.map((name) => exactArg(name))) {
    const isOwnStart = own?.starts.some((other) => sameWord(other, start));
    if (!searchesAlike || !isOwnStart) checkImpliedOperand(start, run);
  }
}

function joinTexts(args: Arg[]): string {
  return args.map((arg) => arg.text).join(' ');
}

/** Removes and returns the part that these words start with. Operands keep their order. */
function takeOwnPart(unused: OwnPart[], upcoming: Arg[], runner: Runner): OwnPart | undefined {
  const nextOperand = unused.find((part) => part.isOperand && part.required);
  const task = wholeTask(upcoming[0], runner);
  const part = unused.find((candidate) => {
    if (candidate.isOperand && candidate.required && candidate !== nextOperand) return false;
    if (task && isWord(candidate.words[0], task)) return true;
    return startsWithWords(upcoming, candidate.words);
  });
  if (part) unused.splice(unused.indexOf(part), 1);
  return part;
}

/** The task of which a word names a part: `test` for `:app:testDebugUnitTest`. */
function wholeTask(word: Arg | undefined, { taskPart }: Runner): string | undefined {
  return word?.exact && taskPart ? word.text.replace(taskPart, '') : undefined;
}

function isPartOfOwnTask(word: Arg, { runner, args }: AllowedRun): boolean {
  const task = wholeTask(word, runner);
  return (
    task !== undefined &&
    args.some((own, index) => isWord(own, task) && !args[index - 1]?.text.startsWith('-'))
  );
}

/** Parts the allowed arguments into the files and folders that it runs, and the rest. */
export function splitOwnArguments(
  allowed: AllowedRun,
  place: Place,
): { targets: Arg[]; kept: Arg[] } {
  const parts = ownParts(allowed, place);
  const targets = parts.flatMap((part) => (part.isOperand && !part.required ? part.words : []));
  return { targets, kept: allowed.args.filter((arg) => !targets.includes(arg)) };
}

function ownParts({ runner, args, inScript }: AllowedRun, place: Place): OwnPart[] {
  const parts: OwnPart[] = [];
  const isLoose = inScript && runsTests(runner);
  for (let index = 0; index < args.length; ) {
    const [arg, next] = args.slice(index, index + 2) as [Arg, Arg?];
    const isOperand = !arg.text.startsWith('-');
    const takesNext = !isOperand && next && !next.text.startsWith('-') && !standsAlone(arg, runner);
    const words = takesNext ? [arg, next] : [arg];
    let required: boolean;
    if (runner.optional?.test(arg.text)) required = false;
    else if (isOperand) required = !isLoose && !isTarget(arg, runner, place);
    else if (isLoose) required = limitsRun(arg, runner);
    else required = runner.operands === 'none' || !OPTIONAL.test(arg.text);
    parts.push({ words, isOperand, required });
    index += words.length;
  }
  return parts;
}

/** Whether a script's option must stay when the agent starts the script's runner directly. */
function limitsRun({ text }: Arg, runner: Runner): boolean {
  return (
    CHOOSES_ENVIRONMENT.test(text) || (runner.operands === 'scripts' && EXCLUDES_FILES.test(text))
  );
}

/** An option that the guard does not know is taken to have a value, so the two stay together. */
function standsAlone(option: Arg, runner: Runner): boolean {
  if (option.text.includes('=')) return true;
  if (runner.optionsWithValue) return !runner.optionsWithValue.test(option.text);
  return !refusalOf(() => parseOptions('', [option], runner));
}

/** `go test ./...` also stands for `go test ./pkg`, and `vale docs` for `vale docs/a.md`. */
function isTarget(operand: Arg, runner: Runner, { folder }: Place): boolean {
  if (runner.operands === 'none') return false;
  return (
    !operand.exact ||
    /\*|\.\.\.$/.test(operand.text) ||
    isFolder(path.resolve(folder, operand.text))
  );
}

/** Judges the option that `upcoming` starts with, and tells how many words it has. */
function checkOption(upcoming: Arg[], { runner, name }: AllowedRun, place: Place): number {
  const [option, next] = upcoming as [Arg, Arg?];
  if (runner.reportsCoverage && isWord(option, '--coverage')) {
    checkCoverageFolder(place);
    return 1;
  }
  const lacksValue = !next || next.text.startsWith('-');
  if (option.exact && runner.optionalValues?.test(option.text) && lacksValue) return 1;
  if (option.exact && runner.words?.test(option.text)) return 1;
  if (option.exact && runsTests(runner) && /^--(help|version)$/.test(option.text)) return 1;
  if (/^--?$/.test(option.text))
    refuse(`${quoted(option.source)} is not a filter, and only filters may be added`);
  const count = refusalOf(() => parseOptions('', [option], runner)) ? 2 : 1;
  const parsed = parseOptions(quoted(name), upcoming.slice(0, count), runner);
  checkValues(parsed, runner, place);
  return count;
}

function checkCoverageFolder({ folder }: Place): void {
  const target = path.join(folder, 'coverage');
  const names = isFolder(target) ? fs.readdirSync(target) : [];
  if (names.length > 0 && !names.some((name) => COVERAGE_REPORT.test(name))) {
    refuse('`--coverage` could overwrite the folder `coverage`, which holds no report');
  }
}

function checkValues({ options }: Parsed, runner: Runner, place: Place): void {
  for (const { name, value } of options) {
    if (!value) continue;
    const text = exactText(value);
    if (runner.values?.[name]?.test(text, place.folder) === false) {
      refuse(`${quoted(text)} is not an accepted value of ${name}`);
    }
    if (runner.pathOptions?.includes(name)) readOperand(value, place);
  }
}
