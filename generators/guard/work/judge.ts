// Follows a command into all that it starts, and refuses the accidents on the way. This is the whole
// of the `work` preset. For the other presets it enforces `deny`, and the limits of a pattern.

import path from 'node:path';
import { entryText, parseEntry } from '../commands/entries.ts';
import type { Context } from '../context.ts';
import { checkChange } from '../paths/changes.ts';
import { isTemporary } from '../paths/temporary.ts';
import { isFolder, pathBelow, realPath } from '../project.ts';
import { LEAVE_TO_CALLER, quoted, Refusal, refusalOf, refuse, refuseWrite } from '../refusal.ts';
import { exactArg, sourceOf } from '../shell/args.ts';
import type { Arg, State } from '../types.ts';
import { setVariable, withArguments } from './builtins.ts';
import { findChanges } from './changes.ts';
import { withoutGitOptions } from './git.ts';
import { findAllowance, isDeniedBy } from './lists.ts';
import type { WrittenFiles } from './outputs.ts';
import { findRisk } from './risks.ts';
import { findScriptFile, rememberChanges, rememberFile } from './script-files.ts';
import { findStarted, runsItsInput } from './starters.ts';
import { commandWords, findCommand } from './tables.ts';
import type { Change, Risk, Run, Started } from './types.ts';
import { possibleValues } from './values.ts';
import { followScript } from './walk.ts';

const MAX_DEPTH = 24;
const MAX_PROGRAMS = 50;
/** These change the folder that they run in, without naming a file. */
const CHANGES_ITS_FOLDER = `git add|bisect|checkout|stash|switch,
  npm|pnpm|yarn|bun|cargo|uv|poetry|bundle i|install|ci|add|remove|uninstall|update`;

interface Scope {
  context: Context;
  /**
   * - `work`: the preset's own refusals apply.
   * - `pattern`: a pattern allows this, so only the files that no wildcard opens are kept from it.
   * - `allowed`: only `deny` applies.
   */
  mode: 'work' | 'pattern' | 'allowed';
  /** The project's scripts that led here, each as a key. */
  trail: string[];
  depth: number;
  made: Set<string>;
  written: WrittenFiles;
}

export function checkForAccidents(command: string, context: Context): void {
  const { policy, project } = context;
  // However involved an entry is, it may run exactly as the user wrote it.
  const isAsWritten = policy.run.some((entry) => {
    const { line, takesArguments } = parseEntry(entry);
    return !takesArguments && line === command.trim();
  });
  const mode = policy.shell === 'work' && !isAsWritten ? 'work' : 'allowed';
  const scope: Scope = { context, mode, trail: [], depth: 0, made: new Set(), written: new Map() };
  judgeScript(command, { folder: project.cwd, variables: {} }, scope);
}

function judgeScript(source: string, state: State, scope: Scope, stdin?: Arg): void {
  const { written, made, trail } = scope;
  const observer = {
    written,
    isFile: trail.length > 0,
    hasFolder: (folder: string) => isFolder(folder) || willBeMade(folder, made),
    readCode: (code: Arg) => readCode(code, scope),
    onRun: (run: Run) => judgeCall(run, scope),
    onRedirect(file: Arg, folder: string | undefined, output: Arg) {
      judgeChanges([{ action: 'write', target: file }], folder, scope);
      rememberFile(file, folder, output, written);
    },
  };
  followScript(source, state, observer, stdin);
}

/** `mktemp -d` gives a name that ends in Xs here, and `mkdir -p` makes the folders above too. */
function willBeMade(folder: string, made: Set<string>): boolean {
  return folder.endsWith('XXX') || [...made].some((one) => pathBelow(folder, one) !== undefined);
}

/** With `isScript`, a shell is told to run the first word as a script. */
function judgeCall(given: Run, outer: Scope, isScript: boolean = false): void {
  const { context, written, depth } = outer;
  if (given.words.length === 0) return;
  if (depth > MAX_DEPTH) refuse('the commands start each other too deeply to follow');
  const run = withoutGitOptions(given);
  const denied = context.policy.deny.find((entry) => isDeniedBy(entry, run));
  if (denied) {
    const [command, entry] = [sourceOf(given.words), entryText(denied)].map(quoted);
    refuse(`${command} is denied to this agent by ${entry}`, LEAVE_TO_CALLER);
  }

  const allowance = findAllowance(run, context.policy.run);
  const isLifted = allowance && !(outer.mode === 'work' && isInOtherCheckout(run, context));
  const scope = { ...outer, depth: depth + 1 };
  if (isLifted) scope.mode = allowance.takesArguments ? 'pattern' : 'allowed';
  if (scope.mode === 'work') judgeRisks(run, context);
  const changes = findChanges(run, written);
  judgeChanges(changes, run.folder, scope);
  rememberChanges(run, changes, written);

  const keepsRefusals = outer.mode === 'work' && !allowance?.reachesInside;
  const inner = keepsRefusals ? { ...scope, mode: outer.mode } : scope;
  const started = [
    ...findStarted(run),
    ...findScriptFile(run, isScript, written, context),
    ...findPrograms(run, isScript),
  ];
  for (const one of started) judgeStarted(one, run, inner);
}

/** The calls that `"$f" --all` can be, as in a loop over `scripts/*.sh`. */
function findPrograms({ words: [program, ...args] }: Run, isShellScript: boolean): Started[] {
  const names = program?.values?.()?.slice(0, MAX_PROGRAMS) ?? [];
  return names.map((name) => ({ words: [exactArg(name), ...args], isShellScript }));
}

function judgeStarted(started: Started, run: Run, scope: Scope): void {
  const folder = 'folder' in started ? started.folder : run.folder;
  if ('words' in started) {
    const { words, isShellScript } = started;
    judgeCall({ ...run, words, folder, wrapped: true }, scope, isShellScript);
    return;
  }
  const { code, name, args: [own = exactArg('sh'), ...args] = [] } = started;
  const state = withArguments(setVariable({ folder, variables: run.variables }, '0', own), args);
  const stdin = code === run.stdin ? undefined : run.stdin;
  for (const source of readCode(code, scope)) {
    if (name === undefined) judgeScript(source, state, scope, stdin);
    else judgeProjectScript(name, source, state, scope, stdin);
  }
}

function judgeProjectScript(
  name: string,
  source: string,
  state: State,
  scope: Scope,
  stdin?: Arg,
): void {
  const key = JSON.stringify([state.folder, source]);
  if (scope.trail.includes(key)) return;
  // A pattern's limits are for the files that the agent names, and a script names its own.
  const mode = scope.mode === 'pattern' ? 'allowed' : scope.mode;
  const inScript: Scope = { ...scope, mode, trail: [...scope.trail, key] };
  const refusal = refusalOf(() => judgeScript(source, state, inScript, stdin));
  if (!refusal) return;
  if (scope.trail.length === 0)
    refusal.message = `in the script ${quoted(name)}, ${refusal.message}`;
  throw refusal;
}

function judgeRisks(run: Run, context: Context): void {
  const isDownload = run.words[0]?.downloaded || (run.stdin?.downloaded && runsItsInput(run));
  if (isDownload) refuseDownload();
  const risk = findRisk(run);
  if (risk) refuseRisk(risk, run);
  const command = findCommand(CHANGES_ITS_FOLDER, commandWords(run.words))?.join(' ');
  if (command && isInOtherCheckout(run, context)) {
    refuseWrite(`${quoted(command)} would change a folder outside the project`, LEAVE_TO_CALLER);
  }
}

function refuseRisk({ command, effect, instead }: Risk, run: Run): never {
  const way = instead ? `${instead} Otherwise, leave this step to your caller.` : LEAVE_TO_CALLER;
  const refusal = new Refusal(`${quoted(command)} ${effect}`, way);
  throw Object.assign(refusal, { writes: true, call: run, pattern: `${command} *` });
}

function refuseDownload(): never {
  refuse('this would run code straight from a download', LEAVE_TO_CALLER);
}

function isInOtherCheckout({ folder }: Run, context: Context): boolean {
  if (folder === undefined || !isFolder(folder)) return false;
  const place = realPath(folder);
  if (pathBelow(context.project.root, place) !== undefined) return false;
  return !isTemporary(path.join(place, 'package.json'), context);
}

function judgeChanges(changes: Change[], folder: string | undefined, scope: Scope): void {
  const { context, mode, made, trail } = scope;
  if (mode === 'allowed') return;
  const usual = mode === 'work' && trail.length > 0 ? 'script' : mode;
  const ownPaths = context.policy.shell === 'work' ? 'work' : 'paths';
  for (const change of changes) {
    const reach = mode === 'pattern' && change.isIncidental ? ownPaths : usual;
    const refusal = refusalOf(() =>
      checkChange(change, folder, { context, reach, made, changed: new Set() }),
    );
    if (refusal) throw Object.assign(refusal, { writes: true });
  }
}

/** The scripts that a text may be. Where the guard cannot read it, it could be any command. */
function readCode(code: Arg, { mode, trail }: Scope): string[] {
  if (code.downloaded && mode === 'work') refuseDownload();
  const sources = code.script === undefined ? possibleValues(code) : [code.script];
  if (sources || mode !== 'work' || trail.length > 0) return sources ?? [];
  refuse(
    `the shell would run ${quoted(code.source)}, which the guard cannot read`,
    'Write the commands out.',
  );
}
