// Under an allowlist, the shell may make, move, copy, delete and format the files of `edit`.
import path from 'node:path';
import type { Context } from '../context.ts';
import { checkChange, type FileRules } from '../paths/changes.ts';
import { entriesBelow, exists, expandGlob, isLink, readSmallFile } from '../paths/disk.ts';
import { checkEditTarget } from '../paths/edits.ts';
import { parseOptions } from '../programs/options.ts';
import { isReader, programName } from '../programs/readers.ts';
import {
  foldersUpFrom,
  isFolder,
  joinAsTyped,
  nativePath,
  pathBelow,
  realPath,
} from '../project.ts';
import { quoted, type Refusal, refusalOf, refuse } from '../refusal.ts';
import { exactArg, exactText, sourceOf } from '../shell/args.ts';
import { checkSetting } from '../shell/variables.ts';
import type { Arg, Call } from '../types.ts';
import { findChanges } from '../work/changes.ts';
import { type Formatter, readFormatter } from '../work/formatters.ts';
import { texts } from '../work/tables.ts';
import type { Change } from '../work/types.ts';
import { nearestPackage, scriptLines } from './packages.ts';

/** With their accepted options, in the notation of options.ts. */
const FILE_COMMANDS: Record<string, string> = {
  cp: '-f -n -p -r -R -v --recursive',
  'git mv': '-f -v',
  'git rm': '-f -q -r',
  mkdir: '-p -v --parents',
  mv: '-f -n -v',
  rm: '-d -f -r -R -v --force --recursive',
  rmdir: '-v',
  touch: '',
};

const FORMATTER_LAUNCHER =
  /^(npx( --no(-install)?)?|bunx|(npm|pnpm|yarn|bundle) exec( --)?|pnpm|yarn|(uv|poetry) run) (?!-)/;
const INSTALLED_PROGRAM = /^(\.\/)?(node_modules\/\.bin|\.?venv\/bin)\/(?=[^/]+$)/;
const PLAIN_GLOB = /^[\w./@+][\w./@+*?-]*$/;

/**
 * Gives the check for the calls of one command line, in their order. It takes the refusal that the
 * call has met so far, and throws that again unless the call is an accepted file command.
 */
export function fileCommandCheck(context: Context): (call: Call, refusal?: Refusal) => void {
  const rules: FileRules = { context, reach: 'paths', made: new Set(), changed: new Set() };
  let hasNewFiles = false;
  return (call, refusal) => {
    const isFileCommand = refusal !== undefined && acceptsFileCommand(call, rules);
    if (refusal && !isFileCommand) throw refusal;
    const name = programName(call);
    // Other tools are accepted for what their settings on disk say, and those may be new by then.
    const loadsSettings = !isReader(name) && !Object.hasOwn(FILE_COMMANDS, name);
    if (hasNewFiles && loadsSettings && context.policy.run.length === 0) {
      refuse(
        `${name} could load a file that this command puts in place`,
        'Run it in a call of its own.',
      );
    }
    hasNewFiles ||= isFileCommand && /^(cp|mv|git)$/.test(name);
  };
}

/** Returns false for any other command. */
function acceptsFileCommand(call: Call, rules: FileRules): boolean {
  const { folder } = call;
  if (!call.words[0]?.exact) return false;
  const words = [exactArg(programName(call)), ...call.words.slice(1)];
  const command = readFileCommand(words) ?? readFormatCommand(words);
  if (!command) return false;
  if (folder === undefined) {
    refuse('the guard cannot tell in which folder this would run', 'Write the folder out.');
  }
  call.settings.forEach(checkSetting);
  const { name, args, options, formatter } = command;
  const { operands } = parseOptions(name, args, {
    options,
    way: `Run ${name} with only its files.`,
  });
  const files = operands.flatMap((operand) => namedFiles(operand, folder, name));
  if (formatter) checkFormatter(command, formatter, files, folder, rules.context);

  const changes: Change[] = formatter
    ? files.map((target) => ({ action: 'format', target, formats: formatter.formats }))
    : findFileChanges(name, files, call);
  for (const { text } of changes.flatMap(({ sources = [] }) => sources)) {
    checkSource(text, folder, rules.changed);
  }
  for (const change of changes) checkChange(change, folder, rules);
  return true;
}

function findFileChanges(name: string, files: Arg[], call: Call): Change[] {
  const words = [...`${name} --`.split(' ').map((word) => exactArg(word)), ...files];
  return findChanges({ ...call, words, stdin: undefined, variables: {} }, new Map());
}

interface FileCommand {
  name: string;
  args: Arg[];
  options: string;
  formatter?: Formatter;
  /** The words that start the formatter, such as `npx`. */
  launcher?: string;
}

function readFileCommand(words: Arg[]): FileCommand | undefined {
  const length = words[0]?.text === 'git' && words[1]?.exact ? 2 : 1;
  const name = texts(words.slice(0, length)).join(' ');
  if (!Object.hasOwn(FILE_COMMANDS, name)) return undefined;
  return { name, args: words.slice(length), options: FILE_COMMANDS[name] as string };
}

function readFormatCommand(words: Arg[]): FileCommand | undefined {
  const launcher = FORMATTER_LAUNCHER.exec(sourceOf(words))?.[1];
  const [program, ...rest] = words.slice(launcher?.split(' ').length ?? 0);
  const name = program?.exact ? program.text.replace(INSTALLED_PROGRAM, '') : '';
  if (!/^[a-z][\w-]*$/.test(name)) return undefined;
  const { formatter, args } = readFormatter([exactArg(name), ...rest]) ?? {};
  if (!args || formatter?.options === undefined) return undefined;
  return { name, args, options: formatter.options, formatter, launcher };
}

/** The files of an operand, which must be written out or be a plain glob. */
function namedFiles(operand: Arg, folder: string, program: string): Arg[] {
  const isGlob =
    !operand.exact && PLAIN_GLOB.test(operand.source) && !operand.source.includes('..');
  const names = isGlob ? expandGlob(operand.source, folder) : [exactText(operand)];
  // A later step could take such a name for an option. Git and formatters expand quoted globs.
  const expandsItself = !isGlob && !/^(mkdir|rmdir|touch|cp|mv|rm)$/.test(program);
  const odd = names.find(
    (name) => /(^|[/\s])[-:]/.test(name) || (expandsItself && /[*?{!]/.test(name)),
  );
  if (odd) refuse(`the name ${quoted(odd)} is not accepted`, 'Name each file by its plain path.');
  return names.map((name) => exactArg(name));
}

/** What is moved or copied is judged as it lies on disk, so it must be just that. */
function checkSource(name: string, folder: string, changed: Set<string>): void {
  const typed = joinAsTyped(folder, nativePath(name));
  const source = realPath(typed);
  const overlaps = (place: string): boolean =>
    pathBelow(source, place) !== undefined || pathBelow(place, source) !== undefined;
  if ([...changed].some(overlaps)) {
    refuse(`an earlier step changes ${quoted(name)}`, 'Move or copy it in a call of its own.');
  }
  // A later step could write through the link unseen.
  const holdsLink =
    isLink(path.resolve(typed)) || [...entriesBelow(source)].some((entry) => entry.isLink);
  if (holdsLink) refuse(`${quoted(name)} is or holds a symbolic link`, 'Name the real files.');
}

function checkFormatter(
  { name, launcher = '' }: FileCommand,
  { settings }: Formatter,
  files: Arg[],
  folder: string,
  context: Context,
): void {
  if (files.length === 0) refuse(`${name} would rewrite every file`, 'Name the files to format.');
  if (/^(npx|npm|bunx|pnpm|yarn)\b/.test(launcher) && !startsOwnCopy(name, launcher, folder)) {
    refuse(
      `${quoted(`${launcher} ${name}`)} would not start a formatter of this project`,
      'Leave the formatting to your caller.',
    );
  }
  // An agent that may run nothing could otherwise run code, through settings that it wrote itself.
  if (!settings || context.policy.run.length > 0) return;
  const { root } = context.project;
  const targets = files.map(({ text }) => realPath(path.resolve(folder, nativePath(text))));
  const above = [folder, ...targets].flatMap(foldersUpFrom).filter((at) => pathBelow(root, at));
  const nearby = [...new Set(above)].flatMap((at) => {
    const entries = entriesBelow(at, targets.includes(at) && isFolder(at) ? Infinity : 1);
    return [...entries].map((entry) => path.join(at, entry.name));
  });
  const own = nearby.find(
    (file) =>
      settings.test(path.basename(file)) && !refusalOf(() => checkEditTarget(file, context)),
  );
  if (own) {
    refuse(
      `${name} would load ${quoted(pathBelow(root, own) ?? own)}, which this agent can edit`,
      'Leave the formatting to your caller.',
    );
  }
}

/** npx downloads a program that the project lacks, and `pnpm NAME` prefers a script of that name. */
function startsOwnCopy(program: string, launcher: string, folder: string): boolean {
  const found = nearestPackage('npm', folder);
  const isScript = found && scriptLines('npm', found, program).length > 0;
  if (isScript && /^(pnpm|yarn)$/.test(launcher)) return false;
  const dependency = new RegExp(
    `"(@\\w+/)?${program}(-cli)?"\\s*:\\s*"([\\d^~*>]|latest|catalog:)`,
  );
  return foldersUpFrom(folder).some(
    (at) =>
      exists(path.join(at, 'node_modules/.bin', program)) ||
      dependency.test(readSmallFile(path.join(at, 'package.json')) ?? ''),
  );
}
