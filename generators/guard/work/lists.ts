// Whether a call is one that the policy's `run` or `deny` names.

import { opensEverything } from '../commands/breadth.ts';
import { type RunEntry, stepsOfEntry } from '../commands/entries.ts';
import { launcherLength } from '../commands/invocation.ts';
import { exactArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { isWriter } from './changes.ts';
import { isFormatter } from './formatters.ts';
import { withoutGitOptions } from './git.ts';
import { splitOptions } from './options.ts';
import { readManagerCall } from './project-scripts.ts';
import { baseName, commandWords, findCommand } from './tables.ts';
import type { Run } from './types.ts';
import { possibleValues } from './values.ts';

/** Other spellings of a command's start, and the one that they are compared as. */
const SPELLINGS: [RegExp, string][] = [
  [/^(python|pip)[\d.]+( |$)/, '$1$2'],
  [/^docker-compose( |$)/, 'docker compose$1'],
  [/^(npm|pnpm|yarn|bun) (run|run-script)(?= |$)/, '$1'],
  [/^(npm|pnpm|bun) i$/, '$1 install'],
  [/^npm add$/, 'npm install'],
  [/^(p?npm) t(?= |$)/, '$1 test'],
];

/** Forms of git that change files which their arguments do not name. */
const MOVES_CHECKOUT = 'git am|cherry-pick|merge|pull|rebase|reset|revert|switch';

interface Allowance {
  takesArguments: boolean;
  /** It also allows what the command goes on to run. `npm run ship` does, and `npx *` does not. */
  reachesInside: boolean;
}

/** How `run` allows the call, if it does. An entry without a `*` comes first. */
export function findAllowance({ words }: Run, entries: RunEntry[]): Allowance | undefined {
  const found = entries.flatMap((entry) =>
    stepsOfEntry(entry)
      .filter((step) => {
        const own = plainWords(step.words);
        const fits = step.takesArguments || own.length === words.length;
        return fits && own.every((word, index) => isSameWord(word, words[index], index));
      })
      .map(({ takesArguments }) => ({ takesArguments, reachesInside: !opensEverything(entry) })),
  );
  return found.find(({ takesArguments }) => !takesArguments) ?? found[0];
}

/**
 * Whether the call is this command, however its options are placed and whatever follows. A word that
 * is not known counts as a match.
 */
export function isDeniedBy(entry: RunEntry, { words }: Run): boolean {
  const own = plainWords(stepsOfEntry(entry)[0]?.words ?? []);
  const start = launcherLength(own);
  // `npx prisma migrate` is denied by whatever way prisma is started.
  const forms = start > 0 && start < own.length ? [own, own.slice(start)] : [own];
  return forms.some((form) => startsLike(respell(form), respell(words)));
}

/** Whether the entry is a pattern whose further arguments can make it change any file. */
export function canChangeFiles(entry: RunEntry): boolean {
  const last = stepsOfEntry(entry).at(-1);
  if (!last?.takesArguments) return false;
  const call = readManagerCall(baseName(last.words[0]), last.words.slice(1));
  const started = call?.words ?? last.words.slice(launcherLength(last.words));
  const words = commandWords(plainWords(started));
  if (findCommand('git stash list|show', words)) return false;
  return isWriter(words) || isFormatter(words) || findCommand(MOVES_CHECKOUT, words) !== undefined;
}

function startsLike([program, ...denied]: Arg[], [given, ...args]: Arg[]): boolean {
  if (program?.text !== given?.text) return false;
  const { options, operands } = splitOptions(denied);
  const givenOptions = splitOptions(args).options;
  const hasOptions = options.every(({ name, value }) =>
    givenOptions.some(
      (one) => one.name === name && (!value || !one.value || mayBe(one.value, value)),
    ),
  );
  let matched = 0;
  for (const [index, arg] of args.entries()) {
    const wanted = operands[matched];
    if (!wanted || arg.text.startsWith('-')) continue;
    // After an option, another word may be its value.
    const mayBeValue = /^-[^=]*$/.test(args[index - 1]?.text ?? '');
    if (mayBe(arg, wanted)) matched++;
    else if (!mayBeValue && !/[./]/.test(wanted.text)) return false;
  }
  return hasOptions && matched === operands.length;
}

function mayBe(arg: Arg, wanted: Arg): boolean {
  const plain = (text: string): string => text.replace(/^\.\/|(?<=.)\/$/g, '');
  const matches = (text: string): boolean =>
    wanted.exact ? plain(text) === plain(wanted.text) : plain(text).startsWith(plain(wanted.text));
  return possibleValues(arg)?.some(matches) ?? wanted.text.startsWith(arg.text);
}

function respell([program, ...args]: Arg[]): Arg[] {
  const verb = args[0]?.exact && /^[a-z][\w-]*$/.test(args[0].text) ? args[0].text : undefined;
  const typed = [baseName(program), verb ?? []].flat().join(' ');
  const start = SPELLINGS.reduce((line, spelling) => line.replace(...spelling), typed);
  return [...start.split(' ').map((word) => exactArg(word)), ...args.slice(verb ? 1 : 0)];
}

function plainWords(words: Arg[]): Arg[] {
  return withoutGitOptions({ words, folder: undefined }).words;
}

function isSameWord(own: Arg, given: Arg | undefined, index: number): boolean {
  if (!given || !own.exact || !given.exact) return own.source === given?.source;
  if (index > 0) return own.text === given.text;
  const isByName = !own.text.includes('/') && given.text.startsWith('/');
  return (
    own.text.replace(/^\.\//, '') === (isByName ? baseName(given) : given.text.replace(/^\.\//, ''))
  );
}
