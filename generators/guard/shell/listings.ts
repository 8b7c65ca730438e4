// Recognises commands that print only hashes, or names of files which the guard can see for itself.
import type { Command, PipelineNode } from 'unbash';
import { listedStarts } from '../programs/find.ts';
import { hasOption, parseOptions } from '../programs/options.ts';
import { unlessRefused } from '../refusal.ts';
import type { Arg, Listing, State } from '../types.ts';
import { exactText, isWord, unknownArg } from './args.ts';
import { wordsOf } from './simple.ts';

/** With these options and no file, each passes on whole lines of its input. */
const LINE_FILTERS: Record<string, string> = {
  grep: '-E -F -i -v -w',
  head: '-# -n=',
  sort: '-r -u -V -z',
  tail: '-# -n=',
  uniq: '',
};

const GREP_LISTING = '-E -F -i -I -l -n -r -s -w --include= --exclude= --exclude-dir=';
const RIPGREP_LISTING = '-F -i -l -w -g= -t= --glob= --type=';
const COMMIT_LISTING = `-# -n= --all --first-parent --no-merges --reverse --since= --format?%h|%H`;

/** Where the names come from, if the steps of a pipe print nothing else. */
export function listingOf(steps: readonly PipelineNode[], state: State): Listing | undefined {
  const { folder } = state;
  if (folder === undefined || steps.length === 0 || !steps.every(isUndisturbed)) return undefined;
  return unlessRefused(() => {
    const expander = { state, substitute: () => unknownArg('$(...)') };
    const [first = [], ...filters] = steps.map((step) => wordsOf(step, expander).words);
    const source = sourceOfNames(first);
    return source && filters.every(passesLines) ? { folder, ...source } : undefined;
  });
}

/** None if `|&` sends errors down the pipe too. */
export function stepsOfPipe(node: PipelineNode): readonly PipelineNode[] {
  if (node.type !== 'Pipeline') return [node];
  return node.operators.includes('|&') ? [] : node.commands;
}

/** No redirection changes its input or output, and no substitution takes a part of its input. */
export function isUndisturbed(node: PipelineNode): node is Command {
  if (node.type !== 'Command' || !node.name || node.prefix.length > 0) return false;
  const onlyDropsErrors = node.redirects.every(
    (redirect) =>
      redirect.operator === '>' &&
      redirect.descriptor?.type === 'FileDescriptor' &&
      redirect.descriptor.value === 2,
  );
  return onlyDropsErrors && ![node.name, ...node.args].some((word) => /[$<]\(/.test(word.text));
}

function sourceOfNames([program, ...args]: Arg[]): Omit<Listing, 'folder'> | undefined {
  if (isWord(program, 'git')) return sourceInGit(args);
  let starts: Arg[] | undefined;
  if (isWord(program, 'find')) starts = listedStarts(args);
  if (isWord(program, 'grep')) starts = searchedBy(args, GREP_LISTING);
  if (isWord(program, 'rg')) starts = searchedBy(args, RIPGREP_LISTING);
  return starts && { tracked: false, searched: starts.length > 0 ? starts.map(exactText) : ['.'] };
}

function searchedBy(args: Arg[], options: string): Arg[] | undefined {
  const parsed = parseOptions('grep', args, { options });
  const [pattern, ...starts] = parsed.operands;
  return hasOption(parsed, '-l') && !pattern?.several ? starts : undefined;
}

/** A diff against a commit can name a file that is gone, so only that against the index counts. */
function sourceInGit([subcommand, ...args]: Arg[]): Omit<Listing, 'folder'> | undefined {
  if (isWord(subcommand, 'log') || isWord(subcommand, 'rev-list')) {
    const parsed = parseOptions('git', args, { options: COMMIT_LISTING });
    const printsHashes = isWord(subcommand, 'rev-list') || hasOption(parsed, '--format');
    return printsHashes ? { tracked: false, searched: [] } : undefined;
  }
  const dashes = args.findIndex((arg) => isWord(arg, '--'));
  if (isWord(subcommand, 'ls-files')) {
    parseOptions('git', args, { options: '-c -m -z --cached --modified' });
  } else if (isWord(subcommand, 'diff')) {
    const options = '-z --name-only --diff-filter=';
    const parsed = parseOptions('git', dashes < 0 ? args : args.slice(0, dashes), { options });
    if (!hasOption(parsed, '--name-only') || parsed.operands.length > 0) return undefined;
    // Given a path outside the repository, git compares two folders instead.
    if (args.some((arg) => /^[/\\]|^\w:|\.\./.test(exactText(arg)))) return undefined;
  } else {
    return undefined;
  }
  return { tracked: true, searched: [] };
}

function passesLines([program, ...args]: Arg[]): boolean {
  const name = program ? exactText(program) : '';
  if (!Object.hasOwn(LINE_FILTERS, name)) return false;
  const { operands } = parseOptions(name, args, { options: LINE_FILTERS[name] as string });
  return operands.length === (name === 'grep' ? 1 : 0) && operands.every((arg) => !arg.several);
}
