import fs from 'node:fs';
import path from 'node:path';
import { parseOptions } from '../programs/options.ts';
import { joinAsTyped, nativePath, pathBelow, realPath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import { exactArg, exactText, isWord } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import type { Runner } from './runners.ts';

/** Words that a test runner takes for a command of its own. */
const RUNNER_VERBS = /^(watch|dev|init|bench|update|install|debug|sync)$/;
const CODE_FILE = /\.([cm]?[jt]sx?|py|rb|php|sh)$/;

export interface Place {
  root: string;
  folder: string;
  /** An accepted use, for the refusal. */
  way: string;
}

/** Judges the arguments added to an allowed command, whose own words are `given`. */
export function checkFilters(given: Arg[], added: Arg[], runner: Runner, place: Place): void {
  const program = quoted(given.map((word) => word.source).join(' '));
  const isDashes = (arg: Arg): boolean => isWord(arg, '--');
  const all = runner.passedOn && given.some(isDashes) ? [exactArg('--'), ...added] : added;
  const dashes = all.findIndex(isDashes);
  const groups = dashes < 0 ? [all] : [all.slice(0, dashes), all.slice(dashes + 1)];
  // To vitest `--run` means "once", but `node --test --run build` would run that script.
  const script = added.find(
    (arg, index) => isWord(added[index - 1], '--run') && !/^-|[./]/.test(arg.text),
  );
  if (script)
    refuse(`${quoted(`--run ${script.source}`)} could run another script`, 'Put --run last.');
  for (const [index, args] of groups.entries()) {
    const options = index === 0 ? runner.options : (runner.passedOn ?? '');
    const parsed = parseOptions(program, args, { ...runner, options, way: place.way });
    // Several runners read more arguments from a file named with `@`.
    const fromFile = args.find(
      (arg) =>
        arg.text.startsWith('@') && fs.existsSync(path.resolve(place.folder, arg.text.slice(1))),
    );
    if (fromFile) refuse(`${quoted(fromFile.source)} would read arguments from a file`, place.way);
    for (const { value } of parsed.options) if (value) exactText(value);
    for (const operand of parsed.operands) checkOperand(operand, runner, place);
  }
}

/** Where a path lies in the project, unless that is outside it or among other people's code. */
export function ownPath(root: string, target: string): string | undefined {
  const file = pathBelow(root, realPath(target));
  return file === undefined || /(^|\/)(node_modules|\.git|\.?venv)(\/|$)/i.test(file)
    ? undefined
    : file;
}

function checkOperand(operand: Arg, runner: Runner, { root, folder, way }: Place): void {
  const { source, exact } = operand;
  const text =
    exact || /\$|\.\.|\.[*?[]/.test(source) || !/[*?[]/.test(source)
      ? exactText(operand)
      : operand.text;
  if (runner.operands === 'none' || /^(-|$)/.test(text) || RUNNER_VERBS.test(text)) {
    refuse(`${quoted(source)} is more than a filter`, way);
  }
  // What follows the path picks tests inside it: `a.py::name`, `a_spec.rb:12`, `./pkg/...`, `docs/**`.
  const named = text.replace(/::.*|(:\d+)+$|\[[\d:,]+\]$|\.\.\.$|[^/]*[*{].*/s, '');
  const target = joinAsTyped(folder, nativePath(named));
  const file = ownPath(root, target);
  if (file === undefined || /(^|[/{,])\.\.([/,}]|$)|[{,]\//.test(text.slice(named.length))) {
    refuse(`${quoted(source)} is not among the project's own files`, way);
  }
  const exists = fs.existsSync(target);
  // A bare word may be a subcommand, as in `vale sync`, even if a folder has that name.
  const isPath = !exact || (exists && (/[./*]/.test(text) || runner.narrows === true));
  if (runner.operands === 'paths' && !isPath)
    refuse(`${quoted(source)} is not a path in the project, like ./docs`, way);
  // Some runners execute whichever file they are given.
  const pattern = exact && named === text ? file : source;
  const isCode = CODE_FILE.test(file) ? exists : /[*?[{]/.test(pattern) && pattern.includes('/');
  if (
    runner.operands === 'tests' &&
    isCode &&
    !/test|spec|e2e/i.test(CODE_FILE.test(file) ? file : pattern)
  ) {
    refuse(`${quoted(source)} is not a test file`, way);
  }
}
