import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { exactText, isWord, mayStartWith } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { GIT_LOG, GIT_READERS, GIT_REF_LISTING } from './git-options.ts';
import { hasOption, type Parsed, parseOptions, refuseUnknownValue, valuesOf } from './options.ts';
import { refuseSubcommand } from './writers.ts';

const GIT_WAY =
  'Use a reading form, such as git status, git diff main...HEAD, git log -p or git show REV:path.';
const GIT_GLOBALS =
  '-P -C= -c= --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects';
const DISPLAY_CONFIG = /^(color\.\w+=\w+|core\.quotepath=\w+|core\.pager=(cat)?)$/i;

/**
 * These take what follows `--` as paths. Others, such as `git stash list`, take it as options.
 */
const HONOURS_DASHES = ['diff', 'log', 'show', 'grep', 'status', 'ls-files', 'check-ignore'];

/** Subcommands that read in some forms and write in others. */
const GIT_MIXED: Record<string, (args: Arg[]) => void> = {
  branch: (args) =>
    checkListing(
      'branch',
      args,
      '-a -r -v --all --remotes --verbose --show-current --no-color --abbrev? --no-abbrev',
    ),
  tag: (args) => checkListing('tag', args, '-n?'),
  stash: (args) =>
    checkVerb('stash', args, { list: GIT_LOG, show: `${GIT_LOG} --include-untracked` }),
  worktree: (args) => checkVerb('worktree', args, { list: '-v -z --porcelain --verbose' }),
  notes: (args) => checkVerb('notes', args, { list: '', show: '' }),
  submodule: (args) => {
    if (args.length > 0) checkVerb('submodule', args, { status: '--cached --recursive' });
  },
  'sparse-checkout': (args) => checkVerb('sparse-checkout', args, { list: '' }),
  apply: (args) => checkDryRun('apply', args, '--check --numstat --stat --summary', '-R -v -p='),
  clean: (args) => checkDryRun('clean', args, '-n --dry-run', '-d -x -X'),
  config: checkGitConfig,
  reflog: (args) => {
    const [first] = parseGit('reflog', args, GIT_LOG).operands;
    // Any other word may be a verb of a later git, as `drop` became one.
    if (
      first &&
      !/^(show|list|HEAD|main|master|stash)$|[/@]/.test(exactText(first)) &&
      !isWord(args[0], 'show')
    ) {
      refuse(
        `${quoted(`git reflog ${first.text}`)} may change the reflog`,
        'Use a form such as: git reflog show <branch>',
      );
    }
  },
  remote: (args) => {
    if (args.every((arg) => isWord(arg, '-v') || isWord(arg, '--verbose'))) return;
    const { operands } = checkVerb('remote', args, { 'get-url': '--all --push', show: '-n' });
    operands.forEach(checkRemoteName);
  },
  'ls-remote': (args) => {
    const options = '-h -q -t --branches --exit-code --heads --refs --sort= --symref --tags';
    parseGit('ls-remote', args, options).operands.slice(0, 1).forEach(checkRemoteName);
  },
  'symbolic-ref': (args) => {
    const { operands } = parseGit('symbolic-ref', args, '-q --quiet --short');
    if (!isAtMostOne(operands)) {
      refuseWrite(
        'git symbolic-ref changes a ref when it is given two names',
        'Use a form such as: git symbolic-ref --short HEAD',
      );
    }
  },
};

export function checkGit(args: Arg[]): void {
  const globals = parseOptions('git', args, { options: GIT_GLOBALS, way: GIT_WAY, inOrder: true });
  const config = valuesOf(globals, '-c').find((value) => !DISPLAY_CONFIG.test(exactText(value)));
  if (config) {
    refuse(`${quoted(`git -c ${config.text}`)} could make git run a program`, 'Run it without -c.');
  }
  const [subcommand, ...rest] = globals.operands;
  const name = subcommand ? exactText(subcommand) : '';
  if (Object.hasOwn(GIT_READERS, name)) parseGit(name, rest, GIT_READERS[name] as string);
  else if (Object.hasOwn(GIT_MIXED, name)) {
    GIT_MIXED[name]?.(rest);
  } else {
    refuseSubcommand(
      name,
      `this agent may use git only to read, and ${quoted(`git ${name}`)} may do more`,
      GIT_WAY,
    );
  }
}

function parseGit(name: string, args: Arg[], options: string): Parsed {
  const parsed = parseOptions(`git ${name}`, args, {
    options,
    way: `Run git ${name} without that option.`,
    writes: /^--output(=|$)/,
  });
  // `git blame -- file x` takes x for a revision or an option.
  const honoursDashes =
    HONOURS_DASHES.includes(name) || (name === 'blame' && isAtMostOne(parsed.operands));
  const risky = honoursDashes ? undefined : parsed.operands.find((arg) => mayStartWith(arg, '-'));
  if (risky) refuseUnknownValue(`git ${name}`, risky);
  return parsed;
}

/** With a name and nothing that asks for a list, `branch` and `tag` create one. */
function checkListing(name: string, args: Arg[], own: string): void {
  const way = `List them instead, as in: git ${name} --list 'pattern'`;
  const parsed = parseOptions(`git ${name}`, args, {
    options: `${GIT_REF_LISTING} ${own} -l --list`,
    writes: /^-[acCdDfmMsu]$|^--(copy|delete|force|move|set-upstream)/,
    way,
  });
  const lists = hasOption(
    parsed,
    '-l',
    '-n',
    '--list',
    '--contains',
    '--no-contains',
    '--merged',
    '--no-merged',
    '--points-at',
  );
  if (parsed.operands.length > 0 && !lists) refuseWrite(`this would create a ${name}`, way);
  if (parsed.operands.some((arg) => mayStartWith(arg, '-'))) {
    refuse('git could take this pattern for an option', way);
  }
}

/** A subcommand that only reports what it would do, given one of the options in `dry`. */
function checkDryRun(name: string, args: Arg[], dry: string, others: string): void {
  const dryOptions = dry.split(' ');
  if (hasOption(parseGit(name, args, `${dry} ${others}`), ...dryOptions)) return;
  refuseWrite(`git ${name} would change files`, `Use a form such as: git ${name} ${dryOptions[0]}`);
}

function checkVerb(name: string, [verb, ...args]: Arg[], verbs: Record<string, string>): Parsed {
  const word = verb ? exactText(verb) : '';
  if (!Object.hasOwn(verbs, word)) {
    const forms = Object.keys(verbs).map((form) => `git ${name} ${form}`);
    refuseWrite(
      `${quoted(`git ${name} ${word}`.trim())} can change the repository`,
      `Use ${forms.join(' or ')}, or git diff.`,
    );
  }
  return parseGit(`${name} ${word}`, args, verbs[word] as string);
}

/** A URL could name any host, or a program to run. */
function checkRemoteName(remote: Arg): void {
  if (/^\w[\w.-]*$/.test(exactText(remote))) return;
  refuse(
    `${quoted(remote.source)} is not the name of a remote`,
    'Use a form such as: git ls-remote origin',
  );
}

function checkGitConfig(args: Arg[]): void {
  const way = 'Use git config --get <key> or git config --list.';
  const options = `-l -z -f= --list --get --get-all --get-regexp --local --global --system
    --worktree --file= --null --show-origin --show-scope --name-only --bool --int --type= --default=
    --all`;
  const hasVerb = isWord(args[0], 'get') || isWord(args[0], 'list');
  // git config takes all that follows its first operand as values: `git config a.b --get` sets a.b.
  const parsed = parseOptions('git config', args.slice(hasVerb ? 1 : 0), {
    options,
    way,
    inOrder: true,
  });
  const reads = hasOption(parsed, '-l', '--list', '--get', '--get-all', '--get-regexp');
  const oneKey =
    isAtMostOne(parsed.operands) &&
    parsed.operands.every((key) => key.exact && key.text.includes('.'));
  if (!(reads || oneKey) || parsed.operands.some((arg) => mayStartWith(arg, '-'))) {
    refuseWrite("this could change git's configuration", way);
  }
}

function isAtMostOne(operands: Arg[]): boolean {
  return operands.length <= 1 && !operands[0]?.several;
}
