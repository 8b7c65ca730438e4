// Which forms of git lose work, change history or reach a remote.
import path from 'node:path';
import { exists } from '../paths/disk.ts';
import { checkGit } from '../programs/git.ts';
import { GIT_READERS } from '../programs/git-options.ts';
import { hasOption, type Parsed, valuesOf } from '../programs/options.ts';
import { refusalOf } from '../refusal.ts';
import { exactArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { resolveFolder } from './builtins.ts';
import { splitOptions } from './options.ts';
import { baseName, findRow, isOneOf, texts } from './tables.ts';
import type { Risk, Run } from './types.ts';

const HISTORY = 'changes history';
const LOSES = 'can lose work';
const OVERWRITES = 'would overwrite changes in this form';
const REPOSITORY = 'changes the repository in .git';

/** Beside the readers, these change at most the index, or files that are judged by their paths. */
const HARMLESS = `add|apply|archive|bisect|bundle|check-ref-format|clone|fetch|format-patch|hash-object|\
help|init|ls-remote|merge-tree|mv|patch-id|rm|stage|verify-commit|verify-tag`;

/** For each subcommand, what it does. A function gives nothing for the harmless forms. */
const EFFECTS: Record<string, string | ((parsed: Parsed, run: Run) => string | false)> = {
  'commit|merge|pull|rebase|cherry-pick|revert|am|filter-branch|filter-repo|replace': HISTORY,
  'update-ref|symbolic-ref|notes|subtree': HISTORY,
  'push|send-email|send-pack': 'changes a remote repository',
  'reset|read-tree|checkout-index|gc|prune': LOSES,
  clean: (parsed) => !hasOption(parsed, '-n', '--dry-run') && LOSES,
  checkout: (parsed, run) => (isForced(parsed) || namesFiles(parsed, run)) && OVERWRITES,
  switch: (parsed) => isForced(parsed) && OVERWRITES,
  restore: (parsed) =>
    (!hasOption(parsed, '-S', '--staged') || hasOption(parsed, '-W', '--worktree')) && LOSES,
  stash: (parsed) => {
    const takesUntracked = hasOption(parsed, '-a', '-u', '--all', '--include-untracked');
    if (takesUntracked) return 'would take away untracked files, which those in .claude may be';
    return hasVerb(parsed, 'drop|clear') && LOSES;
  },
  reflog: (parsed) => hasVerb(parsed, 'expire|delete|drop') && LOSES,
  branch: (parsed) =>
    hasOption(parsed, '-d', '-D', '-f', '-m', '-M', '-C', '--delete', '--force', '--move') && LOSES,
  tag: (parsed) =>
    parsed.operands.length > 0 && !hasOption(parsed, '-l', '--list', '-n') && HISTORY,
  worktree: (parsed) => !hasVerb(parsed, 'list|add') && LOSES,
  submodule: (parsed) =>
    (hasVerb(parsed, 'deinit|foreach') || hasOption(parsed, '-f', '--force')) && LOSES,
  lfs: (parsed) => hasVerb(parsed, 'push|migrate|prune') && HISTORY,
  remote: (parsed) =>
    parsed.operands.length > 0 && !hasVerb(parsed, 'show|get-url|update') && REPOSITORY,
  config: (parsed) =>
    !hasOption(parsed, '-l', '--list', '--get', '--get-all', '--get-regexp') && REPOSITORY,
  'sparse-checkout|update-index|maintenance|repack': REPOSITORY,
};

const INSTEAD: Record<string, string> = {
  checkout: 'To undo an edit of your own, edit the file back.',
  reset: 'To unstage a file, use git restore --staged.',
  restore: 'To undo an edit of your own, edit the file back.',
};

/** `git -C web -c a=b push` is `git push` in the folder web. Any other call stays as it is. */
export function withoutGitOptions<Given extends Pick<Run, 'words' | 'folder'>>(run: Given): Given {
  const [program, ...args] = run.words;
  if (!program || baseName(program) !== 'git') return run;
  const withValue = '-C -c --git-dir --work-tree --namespace --config-env';
  const parsed = splitOptions(args, withValue, true);
  let { folder } = run;
  for (const move of valuesOf(parsed, '-C', '--work-tree')) {
    folder = resolveFolder(move.exact ? move.text : undefined, folder);
  }
  return { ...run, folder, words: [exactArg('git', program.source), ...parsed.operands] };
}

export function findGitRisk([subcommand, ...args]: Arg[], run: Run): Risk | undefined {
  const name = subcommand?.text ?? 'help';
  if (subcommand?.exact === false) {
    return { command: 'git', effect: 'is given a subcommand that is not known until it runs' };
  }
  if (Object.hasOwn(GIT_READERS, name) || isOneOf(name, HARMLESS)) return undefined;
  if (!refusalOf(() => checkGit(run.words.slice(1)))) return undefined;
  const row = findRow(EFFECTS, [name])?.row;
  const parsed = splitOptions(args, name === 'stash' ? '-m --message' : '-b --orphan --sort');
  const effect = typeof row === 'function' ? row(parsed, run) : row;
  if (effect === false) return undefined;
  const verb = isOneOf(name, 'stash|worktree|remote|reflog|submodule') ? texts(args)[0] : undefined;
  return {
    command: ['git', name, verb ?? []].flat().join(' '),
    effect: effect ?? 'is no command that the guard knows, and may be an alias for any',
    instead: INSTEAD[name],
  };
}

function hasVerb({ operands }: Parsed, verbs: string): boolean {
  return isOneOf(operands[0]?.text, verbs);
}

function isForced(parsed: Parsed): boolean {
  const options = '-f -B -C -p --force --force-create --discard-changes --patch --ours --theirs';
  return hasOption(parsed, ...options.split(' '));
}

/** Going to a branch loses nothing, since git refuses where it would. Checking out files does. */
function namesFiles(parsed: Parsed, { words, folder }: Run): boolean {
  const [first, ...others] = parsed.operands;
  if (!first || hasOption(parsed, '-b', '--orphan')) return false;
  if (others.length > 0 || texts(words).includes('--')) return true;
  if (!first.exact || folder === undefined) return true;
  return /^[.:]|\*|\.[a-z]\w*$/i.test(first.text) || exists(path.resolve(folder, first.text));
}
