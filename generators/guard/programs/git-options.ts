// Left out on purpose: --output writes a file; --ext-diff, --textconv and --show-signature start
// programs.
// No value here may look like an option: git removes some options before it reads the others.
const GIT_DIFF = `
  -a -b -p -R -s -u -w -W -z -B? -C? -M? -U? -G= -S= -I= --patch --no-patch --raw --stat?
  --stat-width= --stat-count= --stat-name-width= --numstat --shortstat --dirstat? --summary
  --compact-summary --patch-with-stat --name-only --name-status --unified? --inter-hunk-context=
  --function-context --color? --no-color --color-moved? --color-moved-ws= --color-words?
  --word-diff? --word-diff-regex= --check --binary --full-index --abbrev? --text --find-renames?
  --find-copies? --find-copies-harder --no-renames --diff-filter= --diff-algorithm= --minimal
  --patience --histogram --pickaxe-all --pickaxe-regex --relative? --ignore-all-space
  --ignore-space-change --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines
  --ignore-matching-lines= --ignore-submodules? --submodule? --exit-code --quiet --no-ext-diff
  --no-textconv --no-prefix --src-prefix= --dst-prefix= --cc --output-indicator-new=
  --output-indicator-old= --output-indicator-context=`;

const GIT_HISTORY = `
  -# -i -E -F -P -n= --max-count= --skip= --since= --after= --until= --before= --author=
  --committer= --grep= --all-match --invert-grep --regexp-ignore-case --extended-regexp
  --fixed-strings --perl-regexp --all --not --branches? --tags? --remotes? --exclude= --merges
  --no-merges --min-parents= --max-parents= --first-parent --left-right --left-only --right-only
  --cherry --cherry-pick --cherry-mark --boundary --ancestry-path? --full-history
  --simplify-by-decoration --simplify-merges --reverse --topo-order --date-order --author-date-order
  --no-walk? --parents --children --graph --oneline --pretty? --format? --abbrev-commit
  --no-abbrev-commit --no-abbrev --date= --relative-date`;

export const GIT_LOG = `${GIT_DIFF} ${GIT_HISTORY} -c -g -m -q -L= --follow --decorate?
  --no-decorate --source --full-diff --diff-merges= --walk-reflogs --notes? --no-notes --use-mailmap
  --mailmap --root --merge --count --show-notes?`;

export const GIT_REF_LISTING = `
  -i --contains? --no-contains? --merged? --no-merged? --points-at= --sort= --format= --color?
  --ignore-case`;

/** Subcommands that only read, whatever their operands are. */
export const GIT_READERS: Record<string, string> = {
  diff: `${GIT_DIFF} --cached --staged --merge-base --no-index --ours --theirs --base`,
  'diff-tree': `${GIT_DIFF} -c -m -r -t --root --no-commit-id --pretty? --format?`,
  'diff-index': `${GIT_DIFF} --cached`,
  'diff-files': GIT_DIFF,
  'range-diff': '-s --no-patch --stat? --no-color --creation-factor= --left-only --right-only',
  log: GIT_LOG,
  show: GIT_LOG,
  whatchanged: GIT_LOG,
  'rev-list': `${GIT_HISTORY} --count --objects --quiet`,
  shortlog: `${GIT_HISTORY.replace('-n=', '')} -c -e -n -s --summary --numbered --email --group=`,
  status: `-b -s -v -z -u? --short --branch --long --verbose --porcelain? --untracked-files?
    --ignored? --show-stash --no-column --ignore-submodules? --ahead-behind --no-ahead-behind
    --renames --no-renames`,
  blame: `-b -c -e -f -l -n -p -s -t -w -C? -M? -L= --porcelain --line-porcelain --date= --since=
    --show-email --show-name --show-number --root --abbrev? --first-parent --ignore-rev=
    --ignore-revs-file=`,
  grep: `-# -a -c -E -F -G -h -H -i -I -l -L -n -o -p -P -q -r -v -w -W -z -A= -B= -C= -m= -f= -e:
    --and --or --not --all-match --cached --untracked --no-index --exclude-standard
    --recurse-submodules --line-number --column --count --ignore-case --word-regexp --invert-match
    --extended-regexp --fixed-strings --perl-regexp --name-only --full-name --files-with-matches
    --files-without-match --only-matching --show-function --function-context --heading --break
    --context= --after-context= --before-context= --max-depth= --max-count= --color? --no-color
    --quiet`,
  'ls-files': `-c -d -i -k -m -o -s -t -u -v -z -x= --cached --deleted --modified --others --ignored
    --stage --unmerged --directory --no-empty-directory --exclude= --exclude-standard
    --error-unmatch --full-name --eol --deduplicate --recurse-submodules --format=`,
  'ls-tree':
    '-d -l -r -t -z --long --name-only --name-status --full-name --full-tree --abbrev? --format=',
  'cat-file': '-e -p -s -t --batch? --batch-check? --batch-all-objects',
  'rev-parse': `-q --quiet --verify --short? --abbrev-ref? --symbolic --symbolic-full-name --all
    --branches? --tags? --show-toplevel --show-prefix --show-cdup --git-dir --git-common-dir
    --absolute-git-dir --git-path= --is-inside-work-tree --is-inside-git-dir --is-bare-repository
    --is-shallow-repository --show-superproject-working-tree`,
  'merge-base': '-a --all --is-ancestor --fork-point --octopus --independent',
  describe:
    '--all --tags --always --long --contains --dirty? --abbrev? --exact-match --first-parent --match= --exclude=',
  'name-rev': '--name-only --tags --always --refs=',
  'for-each-ref': `${GIT_REF_LISTING} --count=`,
  'show-ref':
    '-d -q -s --head --heads --branches --tags --verify --quiet --hash? --abbrev? --dereference',
  'show-branch': '-a -r --all --remotes --current --list --more?',
  'check-ignore': '-n -q -v -z --verbose --quiet --non-matching --no-index --stdin',
  'check-attr': '-a --all --cached',
  'count-objects': '-v -H --verbose --human-readable',
  cherry: '-v --abbrev?',
  fsck: '--dangling --full --no-dangling --no-progress --no-reflogs --unreachable',
  var: '-l',
  version: '',
};
