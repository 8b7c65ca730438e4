// Follows a command into all that it starts, and refuses the accidents on the way. This is the whole
// of the `work` preset. For the other presets it enforces `deny`, and the limits of a pattern.
import path from 'node:path';
import { entryText, parseEntry } from '../commands/entries.ts';
import type { Context } from '../context.ts';
import { checkChange, isTemporary } from '../paths/changes.ts';
import { INSTALLED } from '../paths/disk.ts';
import { isFolder, nativePath, pathBelow, realPath } from '../project.ts';
import { LEAVE_TO_CALLER, quoted, Refusal, refusalOf, refuse } from '../refusal.ts';
import { exactArg, sourceOf, unknownArg } from '../shell/args.ts';
import type { Arg, State } from '../types.ts';
import { setVariable, withArguments } from './builtins.ts';
import { changesOfCall } from './changes.ts';
import { changesCheckout, withoutGitOptions } from './git.ts';
import { findAllowance, isDeniedBy } from './lists.ts';
import { baseName } from './options.ts';
import { fileContents, type WrittenFiles } from './outputs.ts';
import { riskOfCall } from './risks.ts';
import { isShellScript, runsItsInput, startedBy } from './starters.ts';
import type { Change, Risk, Run, Started } from './types.ts';
import { possibleValues } from './values.ts';
import { followScript } from './walk.ts';

const MAX_DEPTH = 24;
const CHANGES_PACKAGES =
  /^(npm|pnpm|yarn|bun|cargo|uv|poetry|bundle) (i|install|ci|add|remove|uninstall|update)$/;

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
    hasFolder: (folder: string) => made.has(folder) || isFolder(folder),
    readCode: (code: Arg) => readCode(code, scope),
    onRun: (run: Run) => judgeCall(run, scope),
    onRedirect(file: Arg, folder: string | undefined, output: Arg) {
      judgeChanges([{ action: 'write', target: file }], folder, scope);
      remember(file, folder, output, scope);
    },
  };
  followScript(source, state, observer, stdin);
}

function judgeCall(given: Run, outer: Scope, isScript: boolean = false): void {
  if (given.words.length === 0) return;
  if (outer.depth > MAX_DEPTH) refuse('the commands start each other too deeply to follow');
  const run = withoutGitOptions(given);
  const { policy } = outer.context;
  const denied = policy.deny.find((entry) => isDeniedBy(entry, run));
  if (denied) {
    const why = `${quoted(sourceOf(given.words))} is denied to this agent by ${quoted(entryText(denied))}`;
    refuse(why, LEAVE_TO_CALLER);
  }

  const allowance = findAllowance(run, policy.run);
  const isLifted = allowance && !(outer.mode === 'work' && isInOtherCheckout(run, outer.context));
  const scope = { ...outer, depth: outer.depth + 1 };
  if (isLifted) scope.mode = allowance.takesArguments ? 'pattern' : 'allowed';
  if (scope.mode === 'work') judgeRisks(run, scope);
  const changes = changesOfCall(run, scope.written);
  judgeChanges(changes, run.folder, scope);
  rememberFiles(run, changes, scope);

  const keepsRefusals = outer.mode === 'work' && !allowance?.reachesInside;
  const inner = keepsRefusals ? { ...scope, mode: outer.mode } : scope;
  for (const started of [...startedBy(run), ...scriptFile(run, isScript, scope)]) {
    judgeStarted(started, run, inner);
  }
}

function judgeStarted(started: Started, run: Run, scope: Scope): void {
  const folder = 'folder' in started ? started.folder : run.folder;
  if ('words' in started) {
    judgeCall(
      { ...run, words: started.words, folder, wrapped: true },
      scope,
      started.isShellScript,
    );
    return;
  }
  const { code, name, args: [own = exactArg('sh'), ...args] = [] } = started;
  const state = withArguments(setVariable({ folder, variables: run.variables }, '0', own), args);
  const stdin = code === run.stdin ? undefined : run.stdin;
  for (const source of readCode(code, scope)) {
    if (name === undefined) {
      judgeScript(source, state, scope, stdin);
      continue;
    }
    const key = JSON.stringify([folder, source]);
    if (scope.trail.includes(key)) continue;
    const mode = scope.mode === 'pattern' ? 'allowed' : scope.mode;
    const inScript: Scope = { ...scope, mode, trail: [...scope.trail, key] };
    const refusal = refusalOf(() => judgeScript(source, state, inScript, stdin));
    if (!refusal) continue;
    if (scope.trail.length === 0)
      refusal.message = `in the script ${quoted(name)}, ${refusal.message}`;
    refusal.call = run;
    throw refusal;
  }
}

function judgeRisks(run: Run, { context }: Scope): void {
  if (run.stdin?.downloaded && runsItsInput(run)) refuseDownload();
  const start = [baseName(run.words[0]), run.words[1]?.text].join(' ');
  const writesHere = start.startsWith('git ')
    ? changesCheckout(run.words.slice(1))
    : CHANGES_PACKAGES.test(start);
  const elsewhere = { command: start, effect: 'would change a folder outside the project' };
  const risk = riskOfCall(run) ?? (writesHere && isInOtherCheckout(run, context) && elsewhere);
  if (risk) refuseRisk(risk, run);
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
    const refusal = refusalOf(() => checkChange(change, folder, { context, made, reach }));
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

/** The script that a path names, if it is one of the project's or the agent's own. */
function scriptFile({ words, folder }: Run, isScript: boolean, scope: Scope): Started[] {
  const [program] = words;
  if (program?.contents) return [{ code: program.contents }];
  if (!program?.exact || folder === undefined || !(isScript || program.text.includes('/')))
    return [];
  const file = path.resolve(folder, nativePath(program.text));
  const place = realPath(file);
  const own = pathBelow(scope.context.project.root, place);
  const isInstalled = own === undefined ? !isTemporary(place, scope.context) : INSTALLED.test(own);
  if (isInstalled || /^(gradlew|mvnw|configure|activate)$/.test(baseName(program))) return [];
  const code = fileContents(program, folder, scope.written);
  if (code.downloaded) return isScript || file.endsWith('.sh') ? [{ code }] : [];
  const text = code.script ?? possibleValues(code)?.join('\n');
  if (text === undefined || !(isScript || isShellScript(file, text))) return [];
  return [{ code: exactArg(text), args: words, name: program.text }];
}

/** A later step may run what curl or tee writes. */
function rememberFiles({ words, folder, stdin }: Run, changes: Change[], scope: Scope): void {
  const name = baseName(words[0]);
  const download = /^(curl|wget)$/.test(name) && unknownArg(name, { downloaded: true });
  const contents = download || (name === 'tee' && stdin);
  if (!contents) return;
  for (const { target, sources } of changes) {
    const files = sources?.map(({ text }) => exactArg(target.text + path.posix.basename(text)));
    for (const file of files ?? [target]) remember(file, folder, contents, scope);
  }
}

function remember(file: Arg, folder: string | undefined, contents: Arg, { written }: Scope): void {
  if (!file.exact || folder === undefined) return;
  written.set(path.resolve(folder, nativePath(file.text)), contents);
}
